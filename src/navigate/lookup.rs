//! Finds the declarations of a name with no index: a scan for the files that have it, and then a
//! parse around it in the likeliest of those.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use memchr::memmem::Finder;
use rayon::prelude::*;

use super::target::{Part, Target};
use crate::cancel::Cancel;
use crate::code::{Audience, Corpus, SourceFile};
use crate::lines::Span;
use crate::syntax::{self, Kind, Outline, SymbolId, shape};
use crate::words::{identifiers, is_identifier_byte, is_identifier_char};
use crate::workspace::{FileId, Skim};

/// Once this many are found, no more files are parsed.
const ENOUGH_NAMESAKES: usize = 24;
/// A field or a key lacks the shape of a definition. So the files that only seem to use a name are
/// parsed as well, if nothing else is found or they come to no more than this.
const FEW_USERS_BYTES: u64 = 300_000;
const MAX_PARSED_FILES: usize = 200;
const FILES_AT_ONCE: usize = 8;

/// They lead a path in source, and are no part of a name.
const PATH_KEYWORDS: &[&str] = &["crate", "self", "super", "this", "prototype"];

/// A name as it was typed: `open`, `Pool::open()`, or the title of a test or a section.
pub struct SoughtName {
    pub typed: String,
    /// Outermost first, and its own name last.
    parts: Vec<String>,
    /// What any file that declares it must hold.
    needle: Finder<'static>,
    is_whole_word: bool,
}

impl SoughtName {
    pub fn new(typed: &str) -> Self {
        let bare = typed.trim().trim_matches('`');
        let bare = without_arity(bare.strip_suffix("()").unwrap_or(bare));
        // Go writes `net/db.(*Pool).open`, and PHP `Db\Pool->open`.
        let parts: Vec<String> = (bare.split(['.', ':', '#', '/', '\\']))
            .flat_map(|part| part.split("->"))
            .map(|part| {
                part.strip_prefix("(*")
                    .map_or(part, |it| it.trim_end_matches(')'))
            })
            .filter(|part| !part.is_empty() && (!PATH_KEYWORDS.contains(part) || *part == bare))
            .map(Into::into)
            .collect();
        let last_word = identifiers(bare).last().map_or(bare, |span| &bare[span]);
        Self {
            typed: typed.to_owned(),
            // A long title is cut short, perhaps inside a word.
            is_whole_word: !bare.contains(' ') && last_word.starts_with(is_identifier_char),
            needle: Finder::new(last_word).into_owned(),
            parts,
        }
    }

    /// The name in `text`, if that is one word: all of it, or what follows the path in `PATH:NAME`.
    pub fn in_one_word(text: &str) -> Option<Self> {
        match Target::of_one_word(text)? {
            Target::Partial(_, Part::Name(name)) => Some(Self::new(&name)),
            _ => Some(Self::new(text)),
        }
    }

    pub fn own(&self) -> &str {
        self.parts.last().map_or(&self.typed, String::as_str)
    }

    fn places_in<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Span> {
        let is_in_word = |at: Option<usize>| {
            let byte = at.and_then(|at| text.get(at));
            byte.is_some_and(is_identifier_byte)
        };
        let length = self.needle.needle().len();
        let places = self.needle.find_iter(text).map(move |at| at..at + length);
        places.filter(move |place| {
            let is_cut = is_in_word(place.start.checked_sub(1)) || is_in_word(Some(place.end));
            !(self.is_whole_word && is_cut)
        })
    }

    /// How a file has its owner, in its text or its path. Only one that has it can declare the name.
    fn owner_in(&self, file: &SourceFile) -> Mention {
        let [.., owner, _] = &self.parts[..] else {
            return Mention::Used;
        };
        let Some(last_word) = identifiers(owner).last().map(|span| &owner[span]) else {
            return Mention::Used;
        };
        let text = file.text.as_str();
        let mut places = text
            .match_indices(last_word)
            .map(|(at, it)| at..at + it.len());
        if is_in_path(owner, &file.path)
            || places.any(|it| shape::is_definition_at(text.as_bytes(), &it))
        {
            Mention::Defined
        } else if text.contains(last_word) {
            Mention::Used
        } else {
            Mention::None
        }
    }

    /// How many steps up a path the owner is, if it is a module: `store.open` is rather in `store/`
    /// than in `store/db/`.
    fn distance_to_module(&self, path: &Path) -> usize {
        let [.., owner, _] = &self.parts[..] else {
            return 0;
        };
        let path = path.with_extension("");
        path.iter()
            .rev()
            .position(|part| part == &**owner)
            .unwrap_or(0)
    }

    /// `Pool.open` names `open` in `Pool`, and `pool.open` one in a file or folder of that name.
    fn names(&self, file: &SourceFile, outline: &Outline, id: SymbolId) -> bool {
        let symbol = &outline[id];
        if self.typed == symbol.name.own || self.typed == symbol.label {
            return true;
        }
        if self.own() != symbol.name.own {
            return false;
        }
        let lineage = outline.lineage(id);
        let mut known = lineage.iter().flat_map(|it| it.name.parts()).rev();
        for part in self.parts.iter().rev() {
            if !known.any(|known| known == part) {
                // What stands further out, such as a crate or a host, need not be in the path.
                return is_in_path(part, &file.path);
            }
        }
        true
    }
}

/// Elixir and Erlang write `open/2`.
fn without_arity(name: &str) -> &str {
    match name.rsplit_once('/') {
        Some((name, arity)) if arity.parse::<u8>().is_ok() => name,
        _ => name,
    }
}

fn is_in_path(module: &str, path: &Path) -> bool {
    path.with_extension("").iter().any(|part| part == module)
}

/// How a file has a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Mention {
    #[default]
    None,
    Used,
    /// On a line with the shape of its definition.
    Defined,
}

/// How a file has each of the names, in their order. Empty if it has none.
#[derive(Clone, Debug, Default)]
pub struct Mentions(Box<[Mention]>);

impl Mentions {
    fn of(&self, name: usize) -> Mention {
        self.0.get(name).copied().unwrap_or_default()
    }
}

pub struct NameScan<'a> {
    names: &'a [SoughtName],
    mentions: Vec<Mention>,
}

impl<'a> NameScan<'a> {
    pub fn new(names: &'a [SoughtName]) -> Self {
        Self {
            mentions: vec![Mention::None; names.len()],
            names,
        }
    }
}

impl Skim for NameScan<'_> {
    type Summary = Mentions;

    fn feed(&mut self, text: &[u8]) {
        for (name, mention) in self.names.iter().zip(&mut self.mentions) {
            let mut places = name.places_in(text);
            while *mention != Mention::Defined
                && let Some(place) = places.next()
            {
                *mention = if shape::is_definition_at(text, &place) {
                    Mention::Defined
                } else {
                    Mention::Used
                };
            }
        }
    }

    fn finish(&mut self, _: &Path) -> Mentions {
        if self.mentions.iter().all(|it| *it == Mention::None) {
            return Mentions::default();
        }
        Mentions(self.mentions.iter_mut().map(std::mem::take).collect())
    }
}

/// A symbol, in an outline that is parsed around it.
pub struct Declaration {
    pub source: Arc<SourceFile>,
    pub outline: Arc<Outline>,
    pub id: SymbolId,
}

/// What a lookup found.
pub struct Declared {
    /// The likeliest to be meant first.
    pub found: Vec<Declaration>,
    /// How many files have the name's last word at all.
    pub users: usize,
    /// How many files were left unparsed though they may well declare it.
    pub unparsed: usize,
}

/// The declarations of `names[index]` in `files`, given the `mentions` that a scan for `names` found.
pub fn declarations(
    corpus: &Corpus,
    files: impl Iterator<Item = FileId> + Clone,
    mentions: &[Mentions],
    names: &[SoughtName],
    index: usize,
    cancel: &Cancel,
) -> Declared {
    let name = &names[index];
    let with_mention = |wanted: Mention| {
        let files = files.clone();
        files.filter(move |file| mentions[file.0].of(index) == wanted)
    };
    let mut declared = Declared {
        found: Vec::new(),
        users: with_mention(Mention::Defined).count() + with_mention(Mention::Used).count(),
        unparsed: 0,
    };
    let definers = candidates(corpus, name, with_mention(Mention::Defined));
    declared.parse(corpus, name, &definers, cancel);
    let sizes = with_mention(Mention::Used).map(|file| corpus.inventory[file].bytes);
    if declared.found.is_empty() || sizes.sum::<u64>() <= FEW_USERS_BYTES {
        let users = candidates(corpus, name, with_mention(Mention::Used));
        declared.parse(corpus, name, &users, cancel);
    }
    declared
        .found
        .sort_by_cached_key(|it| unlikeliness(corpus, name, it));
    declared
}

/// Those of `files` that could declare `name`, the likeliest first.
fn candidates(
    corpus: &Corpus,
    name: &SoughtName,
    files: impl Iterator<Item = FileId>,
) -> Vec<FileId> {
    let owner_in = |file: FileId| match name.parts.len() {
        0 | 1 => Mention::Used,
        _ => corpus
            .peek(file)
            .map_or(Mention::None, |it| name.owner_in(&it)),
    };
    let files = Vec::from_iter(files).into_par_iter();
    let mut files: Vec<(FileId, Mention)> = files.map(|file| (file, owner_in(file))).collect();
    files.retain(|&(_, owner)| owner != Mention::None);
    files.sort_by_cached_key(|&(file, owner)| {
        let depth = corpus.path(file).iter().count();
        (Reverse(owner), corpus.class(file), depth)
    });
    files.into_iter().map(|(file, _)| file).collect()
}

impl Declared {
    fn parse(&mut self, corpus: &Corpus, name: &SoughtName, files: &[FileId], cancel: &Cancel) {
        let mut left = files.len();
        for batch in files[..left.min(MAX_PARSED_FILES)].chunks(FILES_AT_ONCE) {
            if self.found.len() >= ENOUGH_NAMESAKES || cancel.is_raised() {
                break;
            }
            let found = (batch.par_iter().with_max_len(1))
                .filter_map(|&file| declarations_in(corpus.open(file)?, name, cancel));
            self.found.par_extend(found.flatten());
            left -= batch.len();
        }
        self.unparsed += left;
    }
}

fn declarations_in(
    source: Arc<SourceFile>,
    name: &SoughtName,
    cancel: &Cancel,
) -> Option<Vec<Declaration>> {
    let places: Vec<Span> = name.places_in(source.text.as_str().as_bytes()).collect();
    let outline = source.outline_around(&places, cancel).ok()?;
    let is_sought = |id| {
        outline.is_parsed(&outline[id].name.span)
            && name.names(&source, &outline, id)
            // To find a title by its secret would be to confirm the secret.
            && source.masked_label(&outline, id, Audience::Caller) == outline[id].label
    };
    let found = outline.symbols().filter(|&(id, _)| is_sought(id));
    let found = found.map(|(id, _)| Declaration {
        source: Arc::clone(&source),
        outline: Arc::clone(&outline),
        id,
    });
    Some(found.collect())
}

/// Orders namesakes: source before tests, what goes by just this name before a member that ends in
/// it, a body before a header's line, and then the longer.
fn unlikeliness(corpus: &Corpus, name: &SoughtName, found: &Declaration) -> impl Ord + use<> {
    let symbol = &found.outline[found.id];
    let is_secondary = matches!(
        symbol.kind,
        Kind::Extension | Kind::Module | Kind::Section | Kind::Test | Kind::Suite | Kind::Text
    ) || symbol.kind.is_minor();
    (
        corpus.class(found.source.id),
        is_secondary,
        name.distance_to_module(&found.source.path),
        symbol.label != name.parts.join("."),
        syntax::is_header(&found.source.path) && symbol.kind.is_function(),
        Reverse(symbol.lines.count()),
    )
}
