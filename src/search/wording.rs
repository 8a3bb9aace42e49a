//! What a report says of the question's own words: which are nowhere, and which were read otherwise.

use std::collections::BTreeMap;

use super::ranked::Ranked;
use crate::report::{Notice, NoticeKind};

/// They open or join a question in German, Spanish, French, Portuguese, Italian or Dutch, and are no
/// words of English.
#[rustfmt::skip]
const FOREIGN_WORDS: &[&str] = &[
    "wo", "wie", "wird", "werden", "der", "das", "und", "dónde", "donde", "cómo", "como", "los", "las", "una", "où",
    "est", "les", "sont", "une", "onde", "são", "uma", "viene", "della", "waar", "wordt", "het",
];
/// The share of its words that must be nowhere for a question to be in another language than the code.
const FOREIGN_SHARE: f32 = 0.5;

/// The project's nearest words, for each missing word that has any.
pub(super) fn nearest_words(ranked: &Ranked) -> BTreeMap<String, Vec<String>> {
    let missing = ranked.missing_with_nearest().iter();
    missing
        .filter(|word| !word.nearest.is_empty())
        .map(|word| (word.typed.clone(), word.nearest.clone()))
        .collect()
}

pub(super) fn warnings(ranked: &Ranked) -> impl Iterator<Item = Notice> {
    respelled(ranked).into_iter().chain(other_language(ranked))
}

fn respelled(ranked: &Ranked) -> Option<Notice> {
    let slips = ranked.ranking.query.respelled.iter();
    let readings: Vec<String> = slips
        .filter_map(|slip| Some(format!("{} as {}", slip.typed, slip.meant.as_ref()?)))
        .collect();
    let detail = format!("Read {}.", readings.join(", "));
    (!readings.is_empty()).then(|| Notice::new(NoticeKind::Respelled, readings.len(), detail))
}

fn other_language(ranked: &Ranked) -> Option<Notice> {
    if !ranked.ranking.files_that_may_hide_words().is_empty() {
        return None;
    }
    let query = &ranked.ranking.query;
    let missing = ranked.missing_words();
    let asked = query.terms.iter().filter(|term| term.in_headline).count();
    let headline = query.text.lines().next()?.to_lowercase();
    let has_foreign_word = headline
        .split(|c: char| !c.is_alphabetic())
        .any(|it| FOREIGN_WORDS.contains(&it));
    let is_foreign = has_foreign_word || missing.iter().any(|word| !word.is_ascii());
    let is_unknown = missing.len() > 1 && missing.len() as f32 >= FOREIGN_SHARE * asked as f32;
    let detail = "The question seems to be in another language than the code. Ask in the code's, which is usually English.";
    (is_foreign && is_unknown).then(|| Notice::new(NoticeKind::OtherLanguage, 1, detail))
}
