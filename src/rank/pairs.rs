//! A *pair* is two terms that are neighbours in the query. A text that has them as neighbours too
//! is more likely about the same thing.

use super::hits::Hit;
use super::terms::TermId;

/// Two terms this close are a phrase, with room for a short word between them.
const PAIR_BYTES: u32 = 20;

/// Stands before the first hit of a text, and is near to none.
const FAR_AWAY: Hit = Hit {
    at: u32::MAX / 2,
    term: 0,
};

pub(super) struct Pairs {
    terms: usize,
    /// By two terms' ids: 0 unless they are neighbours in the query, and then which pair they are.
    numbers: Vec<u16>,
    count: u16,
}

/// By a pair's number. What is no pair is written to place 0, which nobody reads.
pub(super) struct PairsSeen(Vec<bool>);

impl Pairs {
    pub fn new(sequence: &[TermId], terms: usize) -> Self {
        let mut numbers = vec![0; terms * terms];
        let mut count = 0;
        for &[first, second] in sequence.array_windows() {
            let number = &mut numbers[usize::from(first) * terms + usize::from(second)];
            if first != second && *number == 0 {
                count += 1;
                *number = count;
            }
        }
        Self {
            terms,
            numbers,
            count,
        }
    }

    pub fn none_seen(&self) -> PairsSeen {
        PairsSeen(vec![false; usize::from(self.count) + 1])
    }

    /// Free of branches, since a long query has a hit at every fourth word.
    pub fn note(&self, hits: &[Hit], seen: &mut PairsSeen) {
        let mut last = FAR_AWAY;
        for &hit in hits {
            let pair = self.numbers[usize::from(last.term) * self.terms + usize::from(hit.term)];
            let is_near = hit.at.wrapping_sub(last.at) <= PAIR_BYTES;
            seen.0[usize::from(pair * u16::from(is_near))] = true;
            last = std::hint::select_unpredictable(hit.at == last.at, last, hit);
        }
    }

    /// How many different pairs `hits` have.
    pub fn count_in(&self, hits: &[Hit]) -> usize {
        let mut seen = self.none_seen();
        self.note(hits, &mut seen);
        seen.take_count()
    }
}

impl PairsSeen {
    /// How many there were. It then starts again from none.
    pub fn take_count(&mut self) -> usize {
        let count = self.0[1..].iter().filter(|&&seen| seen).count();
        self.0.fill(false);
        count
    }
}
