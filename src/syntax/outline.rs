//! A file's *outline* is its tree of symbols, and the units that they cut it into.
//!
//! Parsing a few large files costs as much as scanning a whole project. So an outline can start
//! *rough*, from the shape of its lines, and be parsed only around the places that matter. A rough
//! part is good enough to rank by. Only what [`Outline::is_parsed`] is fit to print.

use std::ops::Index;

use super::grammar::Grammar;
use super::language::{Language, Structure};
use super::parser::{Cancelled, ParseError};
use super::readers::notebook;
use super::symbol::{Declaration, Kind, Symbol, SymbolId};
use super::unit::{self, Unit};
use super::{nest, rough, tree};
use crate::cancel::Cancel;
use crate::lines::{Span, Text, overlapping, overlaps_any};

/// A larger file is generated, and parsing it would take longer than the rest of a search.
pub const MAX_PARSED_BYTES: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct Outline {
    /// By their starts, and each after its parent.
    symbols: Vec<Symbol>,
    units: Vec<Unit>,
    /// The parts that are known only by the shape of their lines, in order.
    rough_parts: Vec<Span>,
}

impl Outline {
    /// The outline of all of `text`, by its grammar.
    pub fn parse(language: &Language, text: &Text, cancel: &Cancel) -> Result<Self, Cancelled> {
        let Some(grammar) = grammar_for(language, text) else {
            return Ok(Self::rough(language, text));
        };
        let by_shape = || declarations_by_shape(grammar, language, text);
        let mut declarations = match tree::declarations(grammar, text, &[], cancel) {
            Ok(mut parsed) if parsed.has_errors => {
                rough::add_lost_functions(&mut parsed.declarations, &by_shape(), text);
                parsed.declarations
            }
            Ok(parsed) => parsed.declarations,
            Err(ParseError::TooCostly) => by_shape(),
            Err(ParseError::Cancelled) => return Err(Cancelled),
        };
        (grammar.finish)(&mut declarations, text);
        Ok(Self::new(declarations, Vec::new(), language, text))
    }

    /// The outline as far as it can be known without a parser. With no grammar, that is all of it.
    pub fn rough(language: &Language, text: &Text) -> Self {
        let everything = 0..text.as_str().len();
        let mut rough_parts = Vec::new();
        let declarations = match &language.structure {
            // It is images that make a notebook large.
            Structure::Notebook(grammar) => return Self::of_notebook(grammar, language, text),
            _ if everything.len() > MAX_PARSED_BYTES => Vec::new(),
            Structure::Reader(read) => read(text, language.lexicon),
            Structure::Tree(grammar) => {
                rough_parts.push(everything);
                declarations_by_shape(grammar, language, text)
            }
        };
        Self::new(declarations, rough_parts, language, text)
    }

    /// Only cells are units. The rest is the format's scaffolding, and outputs.
    fn of_notebook(grammar: &Grammar, language: &Language, text: &Text) -> Self {
        let parse_cell = |code: &Text| {
            let parsed = tree::declarations(grammar, code, &[], &Cancel::default());
            parsed.map_or_else(|_| Vec::new(), |parsed| parsed.declarations)
        };
        let declarations = notebook::declarations(text, parse_cell);
        let mut outline = Self::new(declarations, Vec::new(), language, text);
        outline.units.retain(|unit| unit.symbol.is_some());
        outline
    }

    /// From a rough outline, one that is parsed at the `wanted` spans, which are in order and apart.
    ///
    /// It parses the file without the symbols that lie elsewhere, so what is wanted is still read
    /// in its place: inside its class, or inside a string. `None` if it takes a whole parse to be sure.
    pub fn parse_around(&self, wanted: &[Span], language: &Language, text: &Text) -> Option<Self> {
        let grammar = grammar_for(language, text).filter(|it| it.parses_in_parts)?;
        if self.may_be_cut_short_at(wanted, language, text) {
            return None;
        }
        let omitted = self.spans_apart_from(wanted);
        let mut parsed = tree::declarations(grammar, text, &omitted, &Cancel::default()).ok()?;
        // What was left behind of an omitted symbol may have run into the next one's name.
        if (parsed.declarations.iter()).any(|it| overlaps_any(&omitted, &it.name.span)) {
            return None;
        }
        let (reparsed, left_rough): (Vec<_>, Vec<_>) = (self.symbols.iter().map(Declaration::from))
            .partition(|it| !overlaps_any(&omitted, &(it.span.start..it.span.start + 1)));
        if parsed.has_errors {
            rough::add_lost_functions(&mut parsed.declarations, &reparsed, text);
        }
        (grammar.finish)(&mut parsed.declarations, text);
        parsed.declarations.extend(left_rough);
        let outline = Self::new(parsed.declarations, omitted, language, text);
        // What is left of a file that was cut in the wrong places may still parse with no error.
        outline.agrees_with(self, wanted).then_some(outline)
    }

    /// This outline, with what it knows only roughly taken from an `earlier` one of the same text.
    pub fn filled_in_from(&self, earlier: &Self, language: &Language, text: &Text) -> Self {
        let is_rough_here = |symbol: &&Symbol| !self.is_parsed(&symbol.name.span);
        let own = self.symbols.iter().filter(|it| !is_rough_here(it));
        let taken = earlier.symbols.iter().filter(is_rough_here);
        let mut rough_in_both = Vec::new();
        for part in &self.rough_parts {
            let others = overlapping(&earlier.rough_parts, part).iter();
            rough_in_both.extend(others.map(|it| it.start.max(part.start)..it.end.min(part.end)));
        }
        let declarations = own.chain(taken).map(Declaration::from).collect();
        Self::new(declarations, rough_in_both, language, text)
    }

    fn new(
        found: Vec<Declaration>,
        rough_parts: Vec<Span>,
        language: &Language,
        text: &Text,
    ) -> Self {
        let symbols = nest::symbols(found, text, language.lexicon);
        Self {
            units: unit::units(&symbols, text),
            symbols,
            rough_parts,
        }
    }

    /// Whether the names and ranges within `span` are sure.
    pub fn is_parsed(&self, span: &Span) -> bool {
        !overlaps_any(&self.rough_parts, span)
    }

    pub fn symbols(&self) -> impl DoubleEndedIterator<Item = (SymbolId, &Symbol)> {
        let numbered = self.symbols.iter().enumerate();
        numbered.map(|(at, symbol)| (SymbolId(at), symbol))
    }

    /// The innermost symbol that holds the byte at `offset`, other than a module or a minor one.
    pub fn symbol_at(&self, offset: usize) -> Option<SymbolId> {
        let begun = self.symbols.partition_point(|it| it.span.start <= offset);
        let latest = begun.checked_sub(1).map(SymbolId);
        let mut outwards = std::iter::successors(latest, |&id| self[id].parent);
        outwards.find(|&id| {
            let Symbol { span, kind, .. } = &self[id];
            span.contains(&offset) && *kind != Kind::Module && !kind.is_minor()
        })
    }

    /// The symbols inside one, at any depth.
    pub fn descendants(&self, id: SymbolId) -> impl Iterator<Item = SymbolId> {
        let later = (id.0 + 1..self.symbols.len()).map(SymbolId);
        later.take_while(move |&it| self[it].span.start < self[id].span.end)
    }

    /// A symbol's ancestors and then itself, outermost first.
    pub fn lineage(&self, id: SymbolId) -> Vec<&Symbol> {
        nest::lineage(&self.symbols, id)
    }

    /// The name of what a symbol is a member of: `Pool`, for a method in it or for `Pool::acquire`.
    pub fn owner_name<'a>(&'a self, symbol: &'a Symbol) -> Option<&'a str> {
        match symbol.name.qualifiers.last() {
            Some(qualifier) => Some(qualifier),
            None => Some(&self.owner(symbol)?.name.own),
        }
    }

    /// The symbol's parent, unless that is only a module or a section.
    pub fn owner(&self, symbol: &Symbol) -> Option<&Symbol> {
        let parent = &self[symbol.parent?];
        parent.kind.is_declaration().then_some(parent)
    }

    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// The unit that holds the byte at `offset`.
    pub fn unit_at(&self, offset: usize) -> Option<&Unit> {
        let index = self.units.partition_point(|unit| unit.span.end <= offset);
        self.units.get(index).filter(|it| it.span.contains(&offset))
    }

    /// The unit that a symbol's name is in. A minor symbol has none, and is made one.
    pub fn unit_named(&self, id: SymbolId) -> Option<Unit> {
        let symbol = &self[id];
        if !symbol.kind.is_minor() {
            return self.unit_at(symbol.name.span.start).cloned();
        }
        Some(Unit {
            span: symbol.span.clone(),
            lines: symbol.lines,
            symbol: Some(id),
            holds_name: true,
        })
    }

    /// The unit with just this span, if a minor symbol has it, or else the one that it starts in.
    pub fn unit_of(&self, span: &Span) -> Option<Unit> {
        let first = self
            .symbols
            .partition_point(|it| it.span.start < span.start);
        let same_start =
            (first..self.symbols.len()).take_while(|&at| self.symbols[at].span.start == span.start);
        match same_start
            .map(SymbolId)
            .find(|&id| self[id].span == *span && self[id].kind.is_minor())
        {
            Some(id) => self.unit_named(id),
            None => self.unit_at(span.start).cloned(),
        }
    }

    pub fn symbol_of(&self, unit: &Unit) -> Option<&Symbol> {
        Some(&self[unit.symbol?])
    }

    /// Whether a unit is in no declaration or section. It may still go by its first line.
    pub fn is_loose_text(&self, unit: &Unit) -> bool {
        self.symbol_of(unit).is_none_or(|it| it.kind == Kind::Text)
    }

    /// What a unit declares, if this unit is the one that holds its name.
    pub fn symbol_named_in(&self, unit: &Unit) -> Option<&Symbol> {
        self.symbol_of(unit)
            .filter(|_| unit.holds_name && !self.is_loose_text(unit))
    }

    /// The outermost symbols that a parse of `wanted` can do without. A type that is kept keeps its
    /// last member too, since in some languages that is where it ends.
    fn spans_apart_from(&self, wanted: &[Span]) -> Vec<Span> {
        let mut last_members = vec![None; self.symbols.len()];
        for (id, symbol) in self.symbols() {
            if let Some(parent) = symbol.parent {
                last_members[parent.0] = Some(id);
            }
        }
        let mut omitted: Vec<Span> = Vec::new();
        for (id, symbol) in self.symbols() {
            let is_inside_omitted = omitted.last().is_some_and(|it| symbol.span.start < it.end);
            let is_last_member = symbol
                .parent
                .is_some_and(|it| last_members[it.0] == Some(id));
            if !is_inside_omitted && !is_last_member && !overlaps_any(wanted, &symbol.span) {
                omitted.push(symbol.span.clone());
            }
        }
        omitted
    }

    /// A line at the margin, such as a `#define`, ends a rough symbol before its brackets close.
    /// What is `wanted` may be in that symbol, or in its rest.
    fn may_be_cut_short_at(&self, wanted: &[Span], language: &Language, text: &Text) -> bool {
        let functions = Vec::from_iter(self.symbols.iter().filter(|it| it.kind.is_function()));
        let functions_before = wanted.iter().filter_map(|span| {
            let begun = functions.partition_point(|it| it.span.start <= span.start);
            Some(functions[begun.checked_sub(1)?])
        });
        let mut doubted = Vec::from_iter(functions_before);
        doubted.dedup_by_key(|it| it.span.start);
        doubted.extend(
            self.symbols
                .iter()
                .filter(|it| overlaps_any(wanted, &it.span)),
        );
        (doubted.iter()).any(|it| {
            language
                .lexicon
                .leaves_brackets_open(&text[it.span.clone()])
        })
    }

    /// Whether every symbol of `rough` at the `wanted` spans ends on the same line here.
    fn agrees_with(&self, rough: &Self, wanted: &[Span]) -> bool {
        let mut doubted = rough
            .symbols
            .iter()
            .filter(|it| overlaps_any(wanted, &it.span));
        doubted.all(|expected| {
            let unit = self.unit_at(expected.name.span.start);
            match unit.and_then(|unit| self.symbol_of(unit)) {
                Some(found) => found.lines.end == expected.lines.end,
                // It is no unit by the grammar, as a short variable is not.
                None => !expected.kind.is_function() && !expected.kind.is_type(),
            }
        })
    }
}

impl Index<SymbolId> for Outline {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0]
    }
}

fn declarations_by_shape(grammar: &Grammar, language: &Language, text: &Text) -> Vec<Declaration> {
    let mut declarations = rough::declarations(text, language);
    if !grammar.parses_in_parts {
        let foreign = (grammar.foreign_parts)(text);
        declarations.retain(|it| !overlaps_any(&foreign, &it.name.span));
    }
    (grammar.finish)(&mut declarations, text);
    declarations
}

fn grammar_for<'a>(language: &'a Language, text: &Text) -> Option<&'a Grammar> {
    let is_small_enough = text.as_str().len() <= MAX_PARSED_BYTES;
    language.grammar().filter(|_| is_small_enough)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Kind;

    fn parse(name: &str, source: &str) -> Outline {
        let language = Language::by_name(name.as_ref());
        Outline::parse(language, &Text::new(source.into()), &Cancel::default()).unwrap()
    }

    fn labels(outline: &Outline) -> Vec<&str> {
        outline.symbols().map(|(_, it)| &*it.label).collect()
    }

    #[test]
    fn a_class_has_its_whole_range_and_is_the_parent_of_its_methods() {
        let source = "class Pool(Base):\n    def close(\n        self,\n    ):\n        pass\n";
        let outline = parse("a.py", source);
        let [class, method] = &outline.symbols[..] else {
            panic!("{outline:?}")
        };
        assert_eq!(
            (class.lines.end, &class.bases[..]),
            (5, &["Base".to_owned()][..])
        );
        assert_eq!(
            (method.kind, method.parent),
            (Kind::Method, Some(SymbolId(0)))
        );
        let signature = method.signature(&Text::new(source.into()));
        assert_eq!(&source[signature], "    def close(\n        self,\n    ):");
    }

    #[test]
    fn namesakes_in_two_modules_are_told_apart() {
        let source = "mod alpha {\n fn open() {}\n fn read() {}\n}\nmod beta {\n fn open() {}\n}\n";
        assert_eq!(
            labels(&parse("a.rs", source)),
            ["alpha", "alpha.open", "read", "beta", "beta.open"]
        );
    }

    #[test]
    fn headings_keep_their_dots_and_nest_by_level() {
        let outline = parse("a.md", "# 1.2.1\n## Fixed\nx\n\n# 1.2.0\n## Fixed\ny\n");
        assert_eq!(
            labels(&outline),
            ["1.2.1", "1.2.1 > Fixed", "1.2.0", "1.2.0 > Fixed"]
        );
        assert_eq!(outline.symbols[0].lines.end, 3);
    }

    #[test]
    fn a_return_type_on_its_own_line_goes_with_its_function() {
        let function = |name| format!("Result\nPool::{name}()\n{{\n  work();\n}}\n\n");
        let text = Text::new(["open", "drain", "close"].map(function).concat());
        let cpp = Language::by_name("a.cpp".as_ref());
        let rough = Outline::rough(cpp, &text);
        let outline = rough
            .parse_around(&[text.line_span(8)], cpp, &text)
            .unwrap();
        assert_eq!(labels(&outline), ["Pool.open", "Pool.drain", "Pool.close"]);
        assert_eq!(outline.symbols[1].lines.start, 7);
    }

    #[test]
    fn a_function_that_looks_like_a_call_is_known_by_its_return_type() {
        let text = Text::new("static void\nOpenPool(int size)\n{\n}\n\nExport(OpenPool)\n".into());
        let rough = Outline::rough(Language::by_name("a.c".as_ref()), &text);
        assert_eq!(labels(&rough), ["OpenPool"]);
    }

    /// Each line, once the rough outline has led to a parse around it, is in the same declaration as
    /// by a whole parse.
    #[track_caller]
    fn assert_parts_agree_with_whole(name: &str, source: &str) {
        let language = Language::by_name(name.as_ref());
        let text = Text::new(source.into());
        let rough = Outline::rough(language, &text);
        let whole = parse(name, source);
        for line in (1..=text.line_count()).filter(|&line| text.line(line).len() > 1) {
            let at = text.line_span(line).end - 1;
            let holder = |it: &Outline| it.symbol_at(at).map(|id| it[id].lines);
            if let Some(part) = rough.parse_around(&[text.line_with_end(line)], language, &text) {
                assert_eq!(holder(&part), holder(&whole), "{name}:{line}");
            }
        }
    }

    #[test]
    fn what_is_omitted_neither_lengthens_nor_shortens_a_declaration() {
        #[rustfmt::skip]
        let sources = [
            ("comment.py", "class A:\n    def a():\n        x()\n\n    def b():\n        y()\n\n    # Other.\n\n    def c():\n        z()\n"),
            ("margin.py", "def a():\n    x = dict(\nk=1,\n    )\n    return x\n\ndef b():\n    pass\n"),
            ("template.py", "class A:\n    pass\n\nclass B:\n    x = 1\n    template = 2\n\nclass C:\n    pass\n"),
            ("comment.ts", "export class A {\n}\n\nexport class B {\n}\n\n// Other.\n\nexport class C {\n}\n"),
            ("define.c", "int a(int n)\n{\n\tn++;\n#define B 16\n\twhile (n)\n\t\tn -= B;\n\treturn n;\n}\n"),
            ("ensure.rb", "class A\n  def a\n    x\n  ensure\n    y\n  end\n  def b\n    z\n  end\nend\n"),
            ("macro.rs", "cfg_rt! {\n    fn a() {\n        x();\n    }\n}\n\nfn b() {}\n"),
        ];
        for (name, source) in sources {
            assert_parts_agree_with_whole(name, source);
        }
    }

    #[test]
    fn two_parses_of_parts_add_up() {
        let source = "class A:\n    x = 1\n\nclass B:\n    y = 2\n\nclass C:\n    z = 3\n";
        let text = Text::new(source.into());
        let python = Language::by_name("a.py".as_ref());
        let rough = Outline::rough(python, &text);
        let around = |line| rough.parse_around(&[text.line_span(line)], python, &text);
        let both = (around(8).unwrap()).filled_in_from(&around(2).unwrap(), python, &text);
        assert_eq!(labels(&both), ["A", "A.x", "B", "C", "C.z"]);
        let is_parsed = [2, 5, 8].map(|line| both.is_parsed(&text.line_span(line)));
        assert_eq!(is_parsed, [true, false, true]);
    }

    #[test]
    fn a_parse_around_one_method_agrees_with_a_whole_parse_there() {
        let source = "def a():\n    pass\n\nclass B:\n    def c(self):\n        pass\n\n    def d(self):\n        pass\n\n    def e(self):\n        pass\n";
        let text = Text::new(source.into());
        let python = Language::by_name("a.py".as_ref());
        let wanted = [text.line_span(8)];
        let outline = Outline::rough(python, &text).parse_around(&wanted, python, &text);
        let outline = outline.unwrap();
        assert!(outline.is_parsed(&wanted[0]) && !outline.is_parsed(&text.line_span(5)));
        assert_eq!(outline.units, parse("a.py", source).units);
    }
}
