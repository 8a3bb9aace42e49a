//! A question that is only a name, a path or `path:line` is answered with that very thing.

use std::path::Path;

use super::listing::{ListedFile, ListedUnit, Listing};
use super::picks::MAX_FILES;
use super::ranked::Ranked;
use crate::code::{Class, PathIndex, UnitId};
use crate::navigate::{self, Part, Target};
use crate::report::{Notice, NoticeKind};
use crate::syntax::Kind;
use crate::words::{is_identifier_char, words};
use crate::workspace::FileId;

/// Above all that is ranked or judged.
const SCORE: f32 = 1.0;
const MAX_OTHER_SCORE: f32 = 0.999;

/// What became of a question that may be exact.
pub(super) enum Exact {
    /// It is a question like any other.
    No,
    Found(UnitId),
    /// The place is in several files whose paths end alike. This is the first.
    Ambiguous(UnitId, Notice),
    /// It can only be a name or a place, and there is none such.
    Missing(Notice),
    /// The name is written in places, and declared in none.
    OnlyUsed(Notice),
}

impl Exact {
    /// The confidence, where that does not depend on the ranking.
    pub fn confidence(&self) -> Option<f32> {
        match self {
            Self::Found(_) => Some(1.0),
            Self::Missing(_) => Some(0.0),
            Self::No | Self::Ambiguous(..) | Self::OnlyUsed(_) => None,
        }
    }

    pub fn unit(&self) -> Option<UnitId> {
        match self {
            Self::Found(unit) | Self::Ambiguous(unit, _) => Some(*unit),
            Self::No | Self::Missing(_) | Self::OnlyUsed(_) => None,
        }
    }

    pub fn warning(&self) -> Option<Notice> {
        match self {
            Self::Ambiguous(_, notice) | Self::Missing(notice) | Self::OnlyUsed(notice) => {
                Some(notice.clone())
            }
            Self::No | Self::Found(_) => None,
        }
    }
}

pub(super) fn find(ranked: &Ranked) -> Exact {
    match Target::of_one_word(&ranked.ranking.query.text) {
        None => Exact::No,
        Some(Target::Name(name)) => declaration(ranked, &name),
        Some(Target::Path(path, part) | Target::Partial(path, part)) => {
            let files = PathIndex::new(&ranked.corpus).find(&path);
            if files.is_empty() {
                no_such_file(ranked, &path)
            } else {
                place(ranked, &files, &part)
            }
        }
    }
}

fn look_up(ranked: &Ranked, files: impl Iterator<Item = FileId> + Clone) -> navigate::Declared {
    let Ranked {
        corpus,
        mentions,
        names,
        cancel,
        ..
    } = ranked;
    navigate::declarations(corpus, files, mentions, names, 0, cancel)
}

fn unit_of(found: &navigate::Declaration) -> Option<UnitId> {
    Some(UnitId::new(
        found.source.id,
        &found.outline.unit_named(found.id)?,
    ))
}

/// A plain word may be a topic as well as a name, so only a real declaration can claim it.
fn declaration(ranked: &Ranked, name: &str) -> Exact {
    let is_name = |c: char| is_identifier_char(c) || ".:#$`()".contains(c);
    let is_spelled_as_code = words(name).nth(1).is_some() && name.chars().all(is_name);
    let declared = look_up(ranked, ranked.corpus.inventory.top().files());
    let best = declared.found.first();
    let best = best.filter(|found| {
        let kind = found.outline[found.id].kind;
        let is_real = kind.is_declaration() && !kind.is_minor() && kind != Kind::Key;
        is_spelled_as_code
            || is_real && ranked.corpus.class(found.source.id) <= Class::Configuration
    });
    match best.and_then(unit_of) {
        Some(unit) => Exact::Found(unit),
        None if is_spelled_as_code && declared.users == 0 => {
            missing(ranked, format!("{name} is written nowhere."))
        }
        None if is_spelled_as_code => {
            let detail = format!("No declaration of {name} was found. These are its uses.");
            Exact::OnlyUsed(Notice::new(NoticeKind::NotFound, 1, detail))
        }
        None => Exact::No,
    }
}

/// `Response.json` and `Node.js` look like files, and `/api/users` may be a route.
fn no_such_file(ranked: &Ranked, path: &Path) -> Exact {
    let declared = look_up(ranked, ranked.corpus.inventory.top().files());
    match declared.found.first().and_then(unit_of) {
        Some(unit) => Exact::Found(unit),
        None if path.extension().is_none() || is_written_in_the_best_files(ranked) => Exact::No,
        None => missing(
            ranked,
            format!("No file that is searched ends in {}.", path.display()),
        ),
    }
}

fn is_written_in_the_best_files(ranked: &Ranked) -> bool {
    let best = ranked.ranking.best.iter().take(MAX_FILES);
    let mut files = best.filter_map(|file| ranked.corpus.open(file.id));
    files.any(|file| file.text.as_str().contains(&ranked.ranking.query.text))
}

/// `files` are those whose paths end as the question's does.
fn place(ranked: &Ranked, files: &[FileId], part: &Part) -> Exact {
    let mut units = files
        .iter()
        .filter_map(|&file| unit_of_part(ranked, file, part));
    let Some(first) = units.next() else {
        return match part {
            Part::Whole => Exact::No,
            _ => missing(
                ranked,
                format!("There is no {}.", ranked.ranking.query.text),
            ),
        };
    };
    let others = units
        .take(MAX_FILES)
        .map(|it| ranked.corpus.display(it.file));
    let what = "Other files fit too";
    match Notice::about_paths(NoticeKind::MoreNamesakes, what, &Vec::from_iter(others)) {
        Some(notice) => Exact::Ambiguous(first, notice),
        None => Exact::Found(first),
    }
}

fn unit_of_part(ranked: &Ranked, file: FileId, part: &Part) -> Option<UnitId> {
    match part {
        Part::Whole => ranked.best_unit_of(file),
        Part::Line(line) => unit_on_line(ranked, file, *line),
        Part::Ranges(ranges) => unit_on_line(ranked, file, ranges[0].start),
        Part::Name(_) => {
            let declared = look_up(ranked, [file].into_iter());
            declared.found.first().and_then(unit_of)
        }
    }
}

/// The unit on a line, or the next after it if the line is blank.
fn unit_on_line(ranked: &Ranked, file: FileId, line: usize) -> Option<UnitId> {
    let source = ranked.corpus.open(file)?;
    if !(1..=source.text.line_count()).contains(&line) {
        return None;
    }
    let outline = source.outline(&ranked.cancel).ok()?;
    let units = outline.units();
    let unit = units
        .iter()
        .find(|unit| unit.lines.end >= line)
        .or(units.last())?;
    Some(UnitId::new(file, unit))
}

/// A walk that was cut short cannot say that something is not there.
fn missing(ranked: &Ranked, detail: String) -> Exact {
    if ranked.corpus.inventory.is_whole() {
        Exact::Missing(Notice::new(NoticeKind::NotFound, 1, detail))
    } else {
        Exact::No
    }
}

/// Makes what was found the first unit of the listing, and its file the first file.
pub(super) fn lead_with(listing: &mut Listing, exact: &Exact) {
    let Some(id) = exact.unit() else {
        return;
    };
    let known = listing.files.iter().position(|file| file.id == id.file);
    let file = match known {
        Some(place) => listing.files.remove(place),
        None => ListedFile::alone(id.file),
    };
    for other in &mut listing.files {
        other.folded.retain(|&folded| folded != id.file);
    }
    listing.files.insert(
        0,
        ListedFile {
            score: SCORE,
            ..file
        },
    );
    // The same unit may be listed with other bounds, from a rougher outline.
    listing
        .units
        .retain(|it| it.id.file != id.file || it.id.end <= id.start || id.end <= it.id.start);
    for other in &mut listing.units {
        other.score = other.score.min(MAX_OTHER_SCORE);
    }
    let unit = listing.unit_or(ListedUnit::lead(id, SCORE));
    unit.is_selected = true;
    unit.is_shown = true;
}
