//! Who calls whom. Calls are matched to declarations by name, which works in every language with
//! no types. So a reference is only ever possible, never proven.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::class::Class;
use super::corpus::Corpus;
use super::source_file::SourceFile;
use crate::cancel::Cancel;
use crate::lines::{Span, line_around};
use crate::syntax::{
    self, Call, Language, MAX_PARSED_BYTES, Outline, Receiver, Symbol, Unit, shape,
};
use crate::words::{is_identifier_char, words};
use crate::workspace::FileId;

/// A name that more files define could be any of them.
const MAX_DEFINERS: usize = 2;
const MAX_CALLERS: usize = 2;
const MAX_BASES: usize = 32;
const MIN_NAME_BYTES: usize = 3;

/// How a unit stands to the one that a reference was sought for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Relation {
    #[serde(rename = "possible_callee")]
    Callee,
    #[serde(rename = "possible_inherited")]
    Inherited,
    #[serde(rename = "possible_caller")]
    Caller,
}

/// A unit whose references are sought.
pub struct Origin {
    pub file: Arc<SourceFile>,
    pub outline: Arc<Outline>,
    pub unit: Unit,
}

/// A name that stands in a file: a callee's where it is declared, or the origin's where it is called.
#[derive(Clone, Debug)]
pub struct Reference {
    pub file: FileId,
    pub name: Span,
    pub relation: Relation,
}

impl Reference {
    /// The unit that it leads to. A declaration that only had the shape of one leads nowhere.
    pub fn unit<'a>(&self, outline: &'a Outline) -> Option<&'a Unit> {
        let unit = outline.unit_at(self.name.start)?;
        let is_declared_here = outline
            .symbol_named_in(unit)
            .is_some_and(|symbol| symbol.name.span.contains(&self.name.start));
        (self.relation == Relation::Caller || is_declared_here).then_some(unit)
    }
}

/// What `origin` may call in its own file, inherited methods among them, in the order of the calls.
pub fn in_same_file(origin: &Origin) -> Vec<Reference> {
    let scope = Scope::of(origin);
    let mut seen = FxHashSet::default();
    let mut references = Vec::new();
    for call in calls_of(origin) {
        if let Some((symbol, relation)) = scope.resolve(call)
            && seen.insert(symbol.span.start)
        {
            references.push(Reference {
                file: origin.file.id,
                name: symbol.name.span.clone(),
                relation,
            });
        }
    }
    references
}

/// Where the files of `pool` declare what the `origins` call, or call an origin. Likeliest first.
pub fn in_other_files(
    corpus: &Corpus,
    origins: &[Origin],
    pool: &[FileId],
    cancel: &Cancel,
) -> Vec<Reference> {
    let Some(sought) = SoughtNames::new(origins) else {
        return Vec::new();
    };
    let mut sightings: Vec<Sighting> = pool
        .par_iter()
        .filter(|_| !cancel.is_raised())
        .filter_map(|&file| corpus.peek(file))
        .flat_map_iter(|file| sought.sightings_in(&file))
        .collect();
    sightings.sort_by_key(|sighting| sighting.sought);

    let mut references = Vec::new();
    for of_one_name in sightings.chunk_by(|a, b| a.sought == b.sought) {
        let found = of_one_name.iter().map(|it| it.reference.clone());
        if of_one_name[0].reference.relation == Relation::Caller {
            references.extend(found.take(MAX_CALLERS));
        } else if found.len() <= MAX_DEFINERS {
            references.extend(found);
        }
    }
    references
}

/// Whether `origin` could call `file`, or be called from it: it is source in a language of its family.
pub fn is_within_reach(corpus: &Corpus, origin: &SourceFile, file: FileId) -> bool {
    corpus.inventory[file].bytes <= MAX_PARSED_BYTES as u64
        && origin
            .language
            .can_call(Language::by_name(corpus.path(file)))
        && [Class::Source, corpus.class(origin.id)].contains(&corpus.class(file))
}

fn calls_of(origin: &Origin) -> Vec<Call<'_>> {
    let source = &origin.file.text[origin.unit.span.clone()];
    let mut calls = syntax::calls(source, origin.file.language);
    let mut seen = FxHashSet::default();
    let own_symbol = origin.outline.symbol_of(&origin.unit);
    let is_recursive = |call: &Call| {
        matches!(call.receiver, Receiver::None | Receiver::Own)
            && own_symbol.is_some_and(|own| own.name.own == call.name)
    };
    calls.retain(|call| !is_recursive(call) && seen.insert(*call));
    calls
}

/// What one unit can reach within its file.
struct Scope<'a> {
    symbols: FxHashMap<Member<'a>, &'a Symbol>,
    owner: Option<&'a str>,
    /// The owner's bases and theirs, nearest first.
    bases: Vec<&'a str>,
}

#[derive(PartialEq, Eq, Hash)]
struct Member<'a> {
    owner: Option<&'a str>,
    name: &'a str,
}

impl<'a> Scope<'a> {
    fn of(origin: &'a Origin) -> Self {
        let outline = &*origin.outline;
        let mut symbols = FxHashMap::default();
        for (id, symbol) in outline.symbols() {
            if Some(id) != origin.unit.symbol
                && symbol.kind.is_declaration()
                && !symbol.kind.is_minor()
            {
                let member = Member {
                    owner: outline.owner_name(symbol),
                    name: &symbol.name.own,
                };
                symbols.entry(member).or_insert(symbol);
            }
        }
        let own_symbol = outline.symbol_of(&origin.unit);
        let owner = own_symbol.and_then(|symbol| outline.owner_name(symbol));
        Self {
            bases: owner.map_or_else(Vec::new, |owner| ancestry(outline, owner)),
            symbols,
            owner,
        }
    }

    /// Looks in the caller's own type, then up its bases, then among the file's free functions.
    fn resolve(&self, call: Call) -> Option<(&'a Symbol, Relation)> {
        let name = call.name;
        let own = || self.find(Some(self.owner?), name, Relation::Callee);
        let inherited = || {
            let mut bases = self.bases.iter();
            bases.find_map(|base| self.find(Some(base), name, Relation::Inherited))
        };
        match call.receiver {
            Receiver::None => own()
                .or_else(inherited)
                .or_else(|| self.find(None, name, Relation::Callee)),
            Receiver::Own => own().or_else(inherited),
            Receiver::Base => inherited(),
            Receiver::Named(owner) => self.find(Some(owner), name, Relation::Callee),
            Receiver::Expression => None,
        }
    }

    fn find(
        &self,
        owner: Option<&str>,
        name: &str,
        relation: Relation,
    ) -> Option<(&'a Symbol, Relation)> {
        Some((self.symbols.get(&Member { owner, name })?, relation))
    }
}

/// The bases of the type `name`, and theirs as far as the file declares them, breadth first.
fn ancestry<'a>(outline: &'a Outline, name: &'a str) -> Vec<&'a str> {
    let mut types = vec![name];
    let mut next = 0;
    while let Some(&name) = types.get(next) {
        let namesakes = outline.symbols().filter(|(_, it)| it.name.own == name);
        for base in namesakes.flat_map(|(_, symbol)| &symbol.bases) {
            if types.len() <= MAX_BASES && !types.contains(&base.as_str()) {
                types.push(base);
            }
        }
        next += 1;
    }
    types.split_off(1)
}

/// A name to look for in other files.
struct Sought<'a> {
    name: &'a str,
    /// What a unit that has it would be.
    relation: Relation,
    origin: FileId,
}

struct Sighting {
    /// Its place in [`SoughtNames::sought`].
    sought: usize,
    reference: Reference,
}

struct SoughtNames<'a> {
    /// Likeliest first. A method that delegates to a namesake has that name here twice.
    sought: Vec<Sought<'a>>,
    /// Finds any of them, and of two that start alike the longer.
    finder: Regex,
}

impl<'a> SoughtNames<'a> {
    fn new(origins: &'a [Origin]) -> Option<Self> {
        let mut seen = FxHashSet::default();
        let mut sought: Vec<Sought> = origins.iter().flat_map(names_to_seek).collect();
        sought.retain(|it| {
            it.name.len() >= MIN_NAME_BYTES
                && seen.insert((it.name, it.relation == Relation::Caller))
        });
        // The more words a name has, the likelier it is that a namesake is the real thing.
        sought.sort_by_key(|it| {
            Reverse(words(it.name).count().min(3) + usize::from(it.relation == Relation::Caller))
        });
        let mut names: Vec<String> = sought.iter().map(|it| regex::escape(it.name)).collect();
        names.sort_by_key(|name| Reverse(name.len()));
        let finder = Regex::new(&names.join("|")).ok()?;
        (!sought.is_empty()).then_some(Self { sought, finder })
    }

    /// For each name, the first place where `file` declares it or, if callers are sought, calls it.
    fn sightings_in(&self, file: &SourceFile) -> Vec<Sighting> {
        let text = file.text.as_str();
        let mut sightings: Vec<Sighting> = Vec::new();
        for found in self.finder.find_iter(text) {
            let name = found.range();
            if text[..name.start].ends_with(is_identifier_char)
                || text[name.end..].starts_with(is_identifier_char)
            {
                continue;
            }
            for (index, sought) in self.sought.iter().enumerate() {
                if sought.name == &text[name.clone()]
                    && sought.origin != file.id
                    && sightings.iter().all(|seen| seen.sought != index)
                    && stands_as(sought.relation, file, &name)
                {
                    sightings.push(Sighting {
                        sought: index,
                        reference: Reference {
                            file: file.id,
                            name: name.clone(),
                            relation: sought.relation,
                        },
                    });
                }
            }
        }
        sightings
    }
}

/// The calls that an origin's own file does not answer, and then its own name.
fn names_to_seek(origin: &Origin) -> Vec<Sought<'_>> {
    let sought = |name, relation| Sought {
        name,
        relation,
        origin: origin.file.id,
    };
    let scope = Scope::of(origin);
    let mut names = Vec::new();
    for call in calls_of(origin) {
        match call.receiver {
            _ if scope.resolve(call).is_some() => {}
            Receiver::Own | Receiver::Base => names.push(sought(call.name, Relation::Inherited)),
            Receiver::None => names.push(sought(call.name, Relation::Callee)),
            _ if is_distinctive(call.name) => names.push(sought(call.name, Relation::Callee)),
            _ => {}
        }
    }
    if let Some(symbol) = origin.outline.symbol_of(&origin.unit)
        && symbol.kind.is_function()
        && (scope.owner.is_none() || is_distinctive(&symbol.name.own))
    {
        names.push(sought(&symbol.name.own, Relation::Caller));
    }
    names
}

/// A method called `get` or `close` is too likely to be some other type's.
fn is_distinctive(name: &str) -> bool {
    words(name).nth(1).is_some() && !name.starts_with("__")
}

/// Whether `name` is called where it stands, if callers are sought, or else declared there.
fn stands_as(relation: Relation, file: &SourceFile, name: &Span) -> bool {
    let line = line_around(file.text.as_str(), name.start, shape::MAX_LINE_BYTES);
    let in_line = name.start - line.start..name.end.min(line.end) - line.start;
    let line = &file.text[line];
    if relation == Relation::Caller {
        syntax::call_at(line, in_line, file.language).is_some()
    } else {
        shape::definition(line).is_some_and(|found| found.name == in_line)
    }
}
