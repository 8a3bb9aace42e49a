//! Keeping any text within the output limit.

use super::options::Options;
use crate::lines::clip;

/// The largest of `0..=most` that `fits`, which holds for all below it too. 0 if none does.
pub(super) fn most_that_fit(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    if fits(most) {
        return most;
    }
    Vec::from_iter(1..most).partition_point(|&count| fits(count))
}

/// What `write` gives for a report that was fitted. If even its notices pass the limit, they are
/// cut too.
pub(super) fn within_limit(write: impl Fn(Options) -> String, options: Options) -> String {
    let plain = write(options.without_colour());
    if plain.len() > options.max_output_bytes {
        clip_lines(&plain, options.max_output_bytes).to_owned()
    } else if options.colour {
        write(options)
    } else {
        plain
    }
}

/// The whole lines that fit in `bytes`, or else what fits of the first.
fn clip_lines(text: &str, bytes: usize) -> &str {
    let room = clip(text, bytes);
    room.rfind('\n').map_or(room, |end| &room[..=end])
}
