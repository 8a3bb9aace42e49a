//! The vector half of the scan: finds, 48 bytes at a time, the words that could begin a term.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

/// A 64-lane vector holds one byte of context, the lanes where words may start, and room to see
/// where nearly all of those words end.
const STRIDE: usize = 48;
const START_LANES: u64 = ((1 << STRIDE) - 1) << 1;
/// What one step may read: the vector, shifted by up to two bytes.
const WINDOW: usize = 66;

const PREFIX_BYTES: usize = 4;
const PREFIX_BITS: u32 = 16;

/// Two filters on a word's first letters. Both let some other words through, and never lose a term.
pub(super) struct Starts {
    level: Level,
    /// For a word's first three bytes, by their low four bits (which ignore case): the buckets of
    /// prefixes that have such a byte there. It rejects nearly every word when terms are few.
    buckets: [[u8; 16]; 3],
    /// Hashes of up to four first letters. It still rejects most words when terms are many.
    prefixes: Box<[bool; 1 << PREFIX_BITS]>,
}

/// A word that passed both filters. Its `length` is 0 if its end was out of sight.
#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    pub at: u32,
    pub length: u32,
}

impl Starts {
    pub fn new() -> Self {
        let prefixes = vec![false; 1 << PREFIX_BITS].try_into().expect("the lengths are the same");
        Self { level: Level::new(), buckets: [[0; 16]; 3], prefixes }
    }

    /// Lets through `word`, and every word with the same first four letters.
    pub fn admit(&mut self, word: &[u8], bucket: usize) {
        let mut head = [0; PREFIX_BYTES];
        head.iter_mut().zip(word).for_each(|(slot, byte)| *slot = *byte);
        self.prefixes[slot(head, word.len())] = true;
        for (place, buckets) in self.buckets.iter_mut().enumerate() {
            let nibbles =
                word.get(place).map_or(0..16, |byte| usize::from(byte & 15)..usize::from(byte & 15) + 1);
            buckets[nibbles].iter_mut().for_each(|buckets| *buckets |= 1 << (bucket % 8));
        }
    }

    /// Puts the candidates of `text` at the front of `found`. Returns their number, and that of all words.
    pub fn find(&self, text: &[u8], found: &mut Vec<Start>) -> (usize, u32) {
        dispatch!(self.level, simd => self.find_with(simd, text, found))
    }

    #[inline(always)]
    fn find_with<S: Simd>(&self, simd: S, text: &[u8], found: &mut Vec<Start>) -> (usize, u32) {
        let table = |place: usize| u8x64::block_splat(u8x16::from_slice(simd, &self.buckets[place]));
        let tables = [table(0), table(1), table(2)];
        let (mut count, mut words, mut padded) = (0, 0, [0; WINDOW]);
        for offset in (0..text.len()).step_by(STRIDE) {
            let window: &[u8; WINDOW] = match text.get(offset.wrapping_sub(1)..).and_then(<[u8]>::first_chunk)
            {
                Some(window) => window,
                None => {
                    let edge = &text[offset.saturating_sub(1)..text.len().min(offset + WINDOW - 1)];
                    padded.fill(0);
                    padded[usize::from(offset == 0)..][..edge.len()].copy_from_slice(edge);
                    &padded
                }
            };
            let (starts, ends, mut candidates) = classify(simd, window, &tables);
            words += starts.count_ones();
            if candidates != 0 && found.len() < count + STRIDE {
                found.resize(2 * (count + STRIDE), Start::default());
            }
            while candidates != 0 {
                let lane = candidates.trailing_zeros() as usize;
                candidates &= candidates - 1;
                let length = ((ends >> lane) & !1).trailing_zeros() as usize;
                let head =
                    *window[lane.min(STRIDE)..].first_chunk().expect("the window reaches past the last lane");
                // Written always and kept by counting, because a branch here could not be predicted.
                found[count] = Start { at: (offset + lane - 1) as u32, length: length as u32 % 64 };
                count += usize::from(self.prefixes[slot(head, length)]);
            }
        }
        (count, words)
    }
}

/// One bit a lane: where words start, where they have ended, and which starts pass the first filter.
#[inline(always)]
fn classify<S: Simd>(simd: S, window: &[u8; WINDOW], tables: &[u8x64<S>; 3]) -> (u64, u64, u64) {
    let bytes = u8x64::from_slice(simd, &window[..64]);
    let (lower, upper, digit) = (within(bytes, b'a', 26), within(bytes, b'A', 26), within(bytes, b'0', 10));
    let after_capital = upper << 1;
    let starts = (lower & !((lower | upper) << 1))
        | (upper & !(after_capital & !(lower >> 1)))
        | (digit & !(digit << 1));
    // The last lane cannot see whether it starts a word, so it ends none.
    let ends = (starts | !(lower | upper | digit)) & (u64::MAX >> 1);

    let mut buckets = tables[0].swizzle_dyn_within_blocks(bytes & 15);
    buckets &= tables[1].swizzle_dyn_within_blocks(u8x64::from_slice(simd, &window[1..65]) & 15);
    buckets &= tables[2].swizzle_dyn_within_blocks(u8x64::from_slice(simd, &window[2..66]) & 15);
    (starts & START_LANES, ends, starts & START_LANES & !buckets.simd_eq(0).to_bitmask())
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
