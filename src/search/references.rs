//! *References* between units, found by name: what a unit may call, and what may call it.

use aho_corasick::{AhoCorasick, MatchKind};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::State;
use super::evidence::UnitId;
use super::report::Relation;
use crate::lines::line_around;
use crate::rank::{Candidate, Care, Class, Document};
use crate::syntax::{self, Call, Kind, MAX_PARSED_BYTES, shape};
use crate::words::{is_identifier_char, words};
use crate::workspace::FileId;

/// A name that more files define could be any of them.
const MAX_DEFINERS: usize = 2;
const MAX_CALLERS: usize = 2;
const MAX_BASES: usize = 32;

/// The units of its own file that a unit may call, inherited methods among them, in order of call.
pub(super) fn in_same_file(state: &State, seed: UnitId) -> Vec<(UnitId, Relation)> {
    let Some(document) = state.library.get(seed.file) else {
        return Vec::new();
    };
    let scope = Scope::of(document, seed.unit);
    let resolved = calls_of(document, seed.unit)
        .into_iter()
        .filter_map(|call| scope.resolve(call));
    let mut seen = FxHashSet::from_iter([seed.unit]);
    resolved
        .filter(|(unit, _)| seen.insert(*unit))
        .map(|(unit, relation)| (UnitId { unit, ..seed }, relation))
        .collect()
}

fn calls_of(document: &Document, unit: usize) -> Vec<Call<'_>> {
    if !syntax::has_grammar(&document.path, document.text()) {
        return Vec::new();
    }
    let mut seen = FxHashSet::default();
    let calls = syntax::calls(
        document.source(unit),
        syntax::has_bare_calls(&document.path, document.text()),
    );
    calls
        .filter(|call| seen.insert((call.name, call.receiver)))
        .collect()
}

/// What one unit can reach within its file.
struct Scope<'a> {
    /// By owner and name.
    units: FxHashMap<(Option<&'a str>, &'a str), usize>,
    owner: Option<&'a str>,
    /// The owner's bases and theirs, nearest first.
    bases: Vec<&'a str>,
}

impl<'a> Scope<'a> {
    fn of(document: &'a Document, caller: usize) -> Self {
        let declared = document
            .units
            .iter()
            .enumerate()
            .rev()
            .filter(|&(at, unit)| unit.opens && at != caller);
        let owner = document.units[caller].owner();
        let (mut lineage, mut done) = (Vec::from_iter(owner), 0);
        while let Some(&name) = lineage.get(done) {
            for base in document
                .units
                .iter()
                .filter(|unit| unit.own_name() == name)
                .flat_map(|unit| &unit.bases)
            {
                if lineage.len() <= MAX_BASES && !lineage.contains(&base.as_str()) {
                    lineage.push(base);
                }
            }
            done += 1;
        }
        Self {
            units: declared
                .map(|(at, unit)| ((unit.owner(), unit.own_name()), at))
                .collect(),
            owner,
            bases: lineage.into_iter().skip(1).collect(),
        }
    }

    /// Looks in the caller's own type, then up its bases, then among the file's free functions.
    fn resolve(&self, call: Call) -> Option<(usize, Relation)> {
        let find = |owner: Option<&str>, relation| {
            self.units
                .get(&(owner, call.name))
                .map(|&unit| (unit, relation))
        };
        if !call.is_on_self() {
            // Go names its receiver as it likes, and by custom with a letter or two.
            let owner = call
                .receiver
                .filter(|receiver| receiver.len() > 2 || *receiver == ")")
                .or(self.owner);
            return find(Some(owner?), Relation::Callee);
        }
        let is_super = matches!(call.receiver, Some("super" | "base" | "parent"));
        (self
            .owner
            .filter(|_| !is_super)
            .and_then(|owner| find(Some(owner), Relation::Callee)))
        .or_else(|| {
            self.bases
                .iter()
                .find_map(|base| find(Some(base), Relation::Inherited))
        })
        .or_else(|| find(None, Relation::Callee).filter(|_| call.receiver.is_none()))
    }
}

/// Up to `most` units of other files that define what the `seeds` call, or that call the seeds. It looks
/// in the locally best files, and in the `neighbours` files nearest to the first seed.
pub(super) fn in_other_files(
    state: &mut State,
    seeds: &[UnitId],
    neighbours: usize,
    most: usize,
    care: Care,
) -> Vec<(UnitId, Relation)> {
    let names = names_sought(state, seeds);
    let Some((seed, automaton)) = seeds.first().filter(|_| !names.is_empty()).zip(
        AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(names.iter().map(|name| &name.0))
            .ok(),
    ) else {
        return Vec::new();
    };
    let (ranking, pool) = (state.ranking, pool(state, seed.file, neighbours));
    let sightings = |&file: &FileId| {
        let text = ranking
            .workspace
            .read(&ranking.inventory[file].path)
            .ok()
            .filter(|_| !ranking.cancel.is_raised());
        text.map_or(Vec::new(), |text| {
            sightings(&text, &automaton, &names)
                .into_iter()
                .map(|(name, line)| (name, file, line))
                .collect()
        })
    };
    let mut seen: Vec<(usize, FileId, usize)> = pool.par_iter().flat_map_iter(sightings).collect();
    seen.retain(|&(name, file, _)| file != names[name].2);
    seen.sort_by_key(|&(name, ..)| name);

    let by_name = seen
        .chunk_by(|a, b| a.0 == b.0)
        .flat_map(|same| match names[same[0].0].1 {
            Relation::Caller => &same[..same.len().min(MAX_CALLERS)],
            _ if same.len() <= MAX_DEFINERS => same,
            _ => &[],
        });
    let found: Vec<_> = by_name.copied().take(most).collect();
    state
        .library
        .open(found.iter().map(|&(_, file, _)| file), care);
    let locate = |(name, file, line): (usize, FileId, usize)| {
        let document = state
            .library
            .get(file)
            .filter(|document| line <= document.text().line_count())?;
        let at = document.text().line_span(line).start
            + document.text().line(line).find(&names[name].0)?;
        Some((
            UnitId {
                file,
                unit: document.unit_at(at)?,
            },
            names[name].1,
        ))
    };
    found.into_iter().filter_map(locate).collect()
}

/// A name to look for, what a unit that has it would be, and the file of the seed that it comes from.
type Sought = (String, Relation, FileId);

fn names_sought(state: &State, seeds: &[UnitId]) -> Vec<Sought> {
    // `get` or `close` on some object is too likely to be someone else's.
    let is_distinct = |name: &str| words(name).nth(1).is_some() && !name.starts_with("__");
    let mut names: Vec<Sought> = Vec::new();
    for (seed, document) in seeds
        .iter()
        .filter_map(|seed| Some((seed, state.library.get(seed.file)?)))
    {
        let unit = &document.units[seed.unit];
        let is_callable =
            unit.kind == Kind::Function && (is_distinct(unit.own_name()) || unit.owner().is_none());
        let own = is_callable.then(|| (unit.own_name(), Relation::Caller));
        let scope = Scope::of(document, seed.unit);
        let calls = calls_of(document, seed.unit)
            .into_iter()
            .filter(|&call| scope.resolve(call).is_none());
        let callees = calls
            .filter(|call| call.is_on_self() || is_distinct(call.name))
            .map(|call| match call.receiver {
                Some(_) if call.is_on_self() => (call.name, Relation::Inherited),
                _ => (call.name, Relation::Callee),
            });
        for (name, relation) in callees.chain(own).filter(|(name, _)| name.len() > 2) {
            if !names.iter().any(|known| known.0 == name) {
                names.push((name.to_owned(), relation, seed.file));
            }
        }
    }
    // The more words a name has, the likelier it is that a namesake is the real thing.
    names.sort_by_key(|(name, relation, _)| {
        std::cmp::Reverse(words(name).count().min(3) + usize::from(*relation == Relation::Caller))
    });
    names
}

/// Source files of the seed's language, the locally best first.
fn pool(state: &State, seed: FileId, neighbours: usize) -> Vec<FileId> {
    let inventory = &state.ranking.inventory;
    let nearest = (1..inventory.entries().len())
        .flat_map(|step| [seed.0.checked_sub(step), Some(seed.0 + step)])
        .flatten();
    let nearest = nearest
        .filter(|&at| at < inventory.entries().len())
        .map(FileId)
        .take(neighbours);
    let seed_class = Class::of(&inventory[seed].path);
    let mut seen: FxHashSet<_> = state
        .ranking
        .best
        .iter()
        .flat_map(Candidate::folded)
        .collect();
    let is_kin = |&file: &FileId| {
        let entry = &inventory[file];
        let class = || Class::of(&entry.path);
        entry.bytes <= MAX_PARSED_BYTES as u64
            && syntax::same_family(&entry.path, &inventory[seed].path)
            && (class().is_none() || class() == seed_class)
    };
    state
        .ranking
        .best
        .iter()
        .map(|file| file.id)
        .chain(nearest)
        .filter(|&file| seen.insert(file))
        .filter(is_kin)
        .collect()
}

/// For each name that `text` defines, or calls if callers are sought, the first line where it does.
fn sightings(text: &str, automaton: &AhoCorasick, names: &[Sought]) -> Vec<(usize, usize)> {
    let mut found: Vec<(usize, usize)> = Vec::new();
    for hit in automaton.find_iter(text) {
        let (name, before, after) = (
            hit.pattern().as_usize(),
            &text[..hit.start()],
            &text[hit.end()..],
        );
        if before.ends_with(is_identifier_char)
            || after.starts_with(is_identifier_char)
            || found.iter().any(|seen| seen.0 == name)
        {
            continue;
        }
        let line = line_around(text, hit.start(), shape::MAX_LINE_BYTES);
        let defines = shape::definition(&text[line.clone()])
            .is_some_and(|(_, span)| line.start + span.start == hit.start());
        let is_indented = text[line.clone()].starts_with([' ', '\t']);
        let calls = !defines
            && after.starts_with('(')
            && !shape::is_comment(&text[line.clone()])
            && (is_indented || !text[line].ends_with(';'));
        if if names[name].1 == Relation::Caller {
            calls
        } else {
            defines
        } {
            found.push((
                name,
                1 + memchr::memchr_iter(b'\n', before.as_bytes()).count(),
            ));
        }
    }
    found
}
