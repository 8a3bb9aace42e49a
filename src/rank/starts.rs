//! The vector half of the scan: finds, 48 bytes at a time, the words that could begin a term.

use std::collections::BTreeSet;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

/// A 64-lane vector holds one byte of context, the lanes where words may start, and room to see
/// where nearly all of those words end.
const STRIDE: usize = 48;
const START_LANES: u64 = ((1 << STRIDE) - 1) << 1;
/// What one step may read: the vector, shifted by up to two bytes.
const WINDOW: usize = 66;

const PREFIX_BYTES: usize = 4;
const PREFIX_BITS: u32 = 14;

/// For each of a word's first three bytes, by its low four bits (which ignore case): which of eight
/// buckets hold a prefix that has such a byte there. A word passes if one bucket has all three.
type Sieve = [[u8; 16]; 3];

/// With more prefixes to a bucket, too many words pass. With more sieves, they cost more than they save.
const PREFIXES_PER_BUCKET: usize = 3;
const MAX_SIEVES: usize = 4;

/// Two filters on a word's first letters. Both let some other words through, and never lose a term.
pub(super) struct Starts {
    level: Level,
    /// The first filter, on whole vectors. Words of under three letters have a sieve of their own.
    short: Sieve,
    sieves: Vec<Sieve>,
    /// The second, word by word: hashes of up to four first letters.
    prefixes: Box<[bool; 1 << PREFIX_BITS]>,
}

/// A word that passed both filters. Its `length` is 0 if its end was out of sight.
#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    pub at: u32,
    pub length: u32,
}

impl Starts {
    /// Lets through `words`, and every word with the same first four letters as one of them.
    pub fn new(words: &[Vec<u8>]) -> Self {
        let mut prefixes = Box::new([false; 1 << PREFIX_BITS]);
        for word in words {
            prefixes[slot(
                std::array::from_fn(|at| word.get(at).copied().unwrap_or(0)),
                word.len(),
            )] = true;
        }
        // Sorted, so that the prefixes in a bucket are alike and let few others through.
        let nibbles: BTreeSet<Vec<u8>> = words
            .iter()
            .map(|word| word.iter().take(3).map(|byte| byte & 15).collect())
            .collect();
        let (short, long): (Vec<_>, Vec<_>) =
            nibbles.into_iter().partition(|prefix| prefix.len() < 3);
        let sieves = sieves(
            &long,
            long.len().div_ceil(8 * PREFIXES_PER_BUCKET).min(MAX_SIEVES),
        );
        Self {
            level: Level::new(),
            short: self::sieves(&short, 1)[0],
            sieves,
            prefixes,
        }
    }

    /// Puts the candidates of `text` at the front of `found`. Returns their number, and that of all words.
    pub fn find(&self, text: &[u8], found: &mut Vec<Start>) -> (usize, u32) {
        dispatch!(self.level, simd => self.find_with(simd, text, found))
    }

    #[inline(always)]
    fn find_with<S: Simd>(&self, simd: S, text: &[u8], found: &mut Vec<Start>) -> (usize, u32) {
        let (mut count, mut words, mut padded) = (0, 0, [0; WINDOW]);
        for offset in (0..text.len()).step_by(STRIDE) {
            let window: &[u8; WINDOW] = match text
                .get(offset.wrapping_sub(1)..)
                .and_then(<[u8]>::first_chunk)
            {
                Some(window) => window,
                None => {
                    let edge = &text[offset.saturating_sub(1)..text.len().min(offset + WINDOW - 1)];
                    padded.fill(0);
                    padded[usize::from(offset == 0)..][..edge.len()].copy_from_slice(edge);
                    &padded
                }
            };
            let (starts, ends, mut candidates) = self.classify(simd, window);
            words += starts.count_ones();
            if candidates != 0 && found.len() <= count + STRIDE {
                found.resize(2 * (count + STRIDE), Start::default());
            }
            while candidates != 0 {
                let lane = candidates.trailing_zeros() as usize;
                candidates &= candidates - 1;
                let length = ((ends >> lane) & !1).trailing_zeros() as usize;
                let head = *window[lane.min(STRIDE + 1)..]
                    .first_chunk()
                    .expect("the window reaches past the last lane");
                // Written always and kept by counting, because a branch here could not be predicted.
                found[count] = Start {
                    at: (offset + lane - 1) as u32,
                    length: length as u32 % 64,
                };
                count += usize::from(self.prefixes[slot(head, length)]);
            }
        }
        (count, words)
    }

    /// One bit a lane: where words start, where they have ended, and which starts pass the first filter.
    #[inline(always)]
    fn classify<S: Simd>(&self, simd: S, window: &[u8; WINDOW]) -> (u64, u64, u64) {
        let bytes = u8x64::from_slice(simd, &window[..64]);
        let (lower, upper, digit) = (
            within(bytes, b'a', 26),
            within(bytes, b'A', 26),
            within(bytes, b'0', 10),
        );
        let after_capital = upper << 1;
        let starts = (lower & !((lower | upper) << 1))
            | (upper & !(after_capital & !(lower >> 1)))
            | (digit & !(digit << 1));
        // The last lane cannot see whether it starts a word, so it ends none.
        let ends = (starts | !(lower | upper | digit)) & (u64::MAX >> 1);

        let nibbles = [
            bytes & 15,
            u8x64::from_slice(simd, &window[1..65]) & 15,
            u8x64::from_slice(simd, &window[2..66]) & 15,
        ];
        let mut buckets = u8x64::splat(simd, 0);
        for sieve in &self.sieves {
            buckets |= sift(simd, sieve, &nibbles);
        }
        let is_short = (ends >> 1) | (ends >> 2);
        let rejected = (is_short & sift(simd, &self.short, &nibbles).simd_eq(0).to_bitmask())
            | (!is_short & buckets.simd_eq(0).to_bitmask());
        let starts = starts & START_LANES;
        let candidates = (starts | after_escapes(bytes) & lower) & !rejected;
        (starts, ends, candidates)
    }
}

/// Spreads `prefixes`, in order, over the buckets of `count` sieves. A missing byte matches any.
fn sieves(prefixes: &[Vec<u8>], count: usize) -> Vec<Sieve> {
    let mut sieves = vec![Sieve::default(); count];
    for (at, prefix) in prefixes.iter().enumerate() {
        let bucket = at * 8 * count / prefixes.len();
        for (place, table) in sieves[bucket / 8].iter_mut().enumerate() {
            let nibbles = prefix
                .get(place)
                .map_or(0..=15, |&nibble| usize::from(nibble)..=usize::from(nibble));
            table[nibbles]
                .iter_mut()
                .for_each(|buckets| *buckets |= 1 << (bucket % 8));
        }
    }
    sieves
}

/// For each lane, the buckets that a word starting there could be in.
#[inline(always)]
fn sift<S: Simd>(simd: S, sieve: &Sieve, nibbles: &[u8x64<S>; 3]) -> u8x64<S> {
    let mut buckets = u8x64::splat(simd, u8::MAX);
    for (table, nibbles) in sieve.iter().zip(nibbles) {
        buckets &=
            u8x64::block_splat(u8x16::from_slice(simd, table)).swizzle_dyn_within_blocks(*nibbles);
    }
    buckets
}

/// The lanes after `\n`, `\r` and `\t`, so that `"\nusage"` has the word `usage`. It keeps `nusage`
/// too, since the backslash may be a path's.
#[inline(always)]
fn after_escapes<S: Simd>(bytes: u8x64<S>) -> u64 {
    let backslashes = bytes.simd_eq(b'\\').to_bitmask() & (START_LANES >> 1);
    if backslashes == 0 {
        return 0;
    }
    let letters = within(bytes, b'n', 1) | within(bytes, b'r', 1) | within(bytes, b't', 1);
    ((backslashes << 1) & letters) << 1
}

#[inline(always)]
fn within<S: Simd>(bytes: u8x64<S>, first: u8, count: u8) -> u64 {
    (bytes - first).simd_lt(count).to_bitmask()
}

/// Where a word of `length` bytes that starts with `head` stands in the table of prefixes.
#[inline(always)]
fn slot(head: [u8; PREFIX_BYTES], length: usize) -> usize {
    let own_bytes = ((1u64 << (8 * length.min(PREFIX_BYTES))) - 1) as u32;
    let key = (u32::from_le_bytes(head) | 0x2020_2020) & own_bytes;
    (key.wrapping_mul(0x9e37_79b1) >> (32 - PREFIX_BITS)) as usize
}
