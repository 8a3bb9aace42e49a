//! Makes a tree of symbols from the declarations that a reader found, and gives each its label.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexicon::Lexicon;
use super::shape;
use super::symbol::{Declaration, Kind, Symbol, SymbolId};
use crate::lines::{Span, Text, clip};

/// A declaration takes in this much before it on its line: `export const `, `template `.
const MAX_MODIFIER_BYTES: usize = 80;
const MAX_TRAILING_COMMENT_BYTES: usize = 160;
/// A test's attributes are sought this far into its comments.
const MAX_LEAD_IN_BYTES: usize = 4096;
/// Deeper symbols are left out, so that no input makes their paths long.
const MAX_NESTING: usize = 64;

/// The symbols, by their starts, and each after its parent.
pub(super) fn symbols(
    mut declarations: Vec<Declaration>,
    text: &Text,
    lexicon: Lexicon,
) -> Vec<Symbol> {
    declarations.sort_by_key(|declaration| declaration.span.start);
    let mut tree = Tree {
        text,
        lexicon,
        symbols: Vec::new(),
        open: Vec::new(),
        claimed: 0,
    };
    for declaration in declarations {
        tree.add(declaration);
    }
    tell_namesakes_apart(&mut tree.symbols);
    tree.symbols
}

/// A symbol's ancestors and then itself, outermost first.
pub(super) fn lineage(symbols: &[Symbol], id: SymbolId) -> Vec<&Symbol> {
    let upwards = std::iter::successors(Some(id), |id| symbols[id.0].parent);
    let mut lineage: Vec<_> = upwards.map(|id| &symbols[id.0]).collect();
    lineage.reverse();
    lineage
}

struct Tree<'a> {
    text: &'a Text,
    lexicon: Lexicon,
    symbols: Vec<Symbol>,
    /// The symbols around the current place, outermost first.
    open: Vec<SymbolId>,
    /// No later symbol may start before this.
    claimed: usize,
}

impl Tree<'_> {
    fn add(&mut self, declaration: Declaration) {
        let source = self.text.as_str();
        let start = source.floor_char_boundary(declaration.span.start);
        let end = source.ceil_char_boundary(declaration.span.end);
        self.close_before(start);
        let mut span = self.widen(start.max(self.claimed)..end);
        // Error recovery can report declarations that overlap without nesting.
        span.end = span
            .end
            .min(self.parent().map_or(usize::MAX, |outer| outer.span.end));
        if !span.contains(&declaration.name.span.start) || self.open.len() == MAX_NESTING {
            return;
        }
        let symbol = Symbol {
            label: self.short_label(&declaration),
            kind: self.exact_kind(&declaration, span.start),
            lines: self.text.lines_of(&span),
            parent: self.open.last().copied(),
            name: declaration.name,
            bases: declaration.bases,
            span,
        };
        self.claimed = symbol.span.start;
        self.open.push(SymbolId(self.symbols.len()));
        self.symbols.push(symbol);
    }

    fn parent(&self) -> Option<&Symbol> {
        Some(&self.symbols[self.open.last()?.0])
    }

    fn close_before(&mut self, offset: usize) {
        while let Some(end) = self.parent().map(|parent| parent.span.end)
            && end <= offset
        {
            self.claimed = self.claimed.max(end);
            self.open.pop();
        }
    }

    /// Takes in the modifiers before a declaration, and the `;` or comment after it.
    fn widen(&self, mut span: Span) -> Span {
        let lines = self.text.lines_of(&span);
        let line_start = self.text.line_span(lines.start).start;
        let shares_line_with_parent = self
            .parent()
            .is_some_and(|parent| (line_start..span.start).contains(&parent.name.span.start));
        if line_start >= self.claimed
            && span.start - line_start <= MAX_MODIFIER_BYTES
            && !shares_line_with_parent
        {
            span.start = line_start;
        }
        let line_end = self.text.line_span(lines.end).end;
        if let Some(rest) = self.text.as_str().get(span.end..line_end) {
            let after = rest.trim_start_matches([';', ',', ')', ' ', '\t']);
            let is_comment =
                rest.len() <= MAX_TRAILING_COMMENT_BYTES && self.lexicon.is_comment_line(after);
            span.end = if is_comment {
                line_end
            } else {
                line_end - after.len()
            };
        }
        span
    }

    /// A member is named after its owner alone, however deep that owner is. A key has its whole path.
    fn short_label(&self, declaration: &Declaration) -> String {
        let name = &declaration.name;
        match self.parent() {
            Some(parent) if matches!(parent.kind, Kind::Key | Kind::Field) => {
                format!("{}.{}", parent.label, name.own)
            }
            Some(parent) if name.qualifiers.is_empty() && parent.kind.is_declaration() => {
                format!("{}.{}", parent.name.own, name.own)
            }
            _ => name.parts().collect::<Vec<_>>().join("."),
        }
    }

    /// Readers find functions. Which of them are tests and methods shows from their surroundings.
    fn exact_kind(&self, declaration: &Declaration, start: usize) -> Kind {
        if declaration.kind != Kind::Function {
            return declaration.kind;
        }
        let name = &declaration.name;
        let before_name = self.text.as_str().get(start..name.span.start);
        let before_name = clip(before_name.unwrap_or_default(), MAX_LEAD_IN_BYTES);
        let is_in_type = self.parent().is_some_and(|parent| parent.kind.is_type());
        if shape::is_test_function(&name.own, before_name) {
            Kind::Test
        } else if is_in_type || !name.qualifiers.is_empty() {
            Kind::Method
        } else {
            Kind::Function
        }
    }
}

/// Where symbols of different paths have one label, as `alpha::open` and `beta::open` do, each
/// takes its whole path. Overloads have one path, and keep their label.
fn tell_namesakes_apart(symbols: &mut [Symbol]) {
    let ids = || (0..symbols.len()).map(SymbolId);
    let mut first_with_label = FxHashMap::default();
    let mut ambiguous = FxHashSet::default();
    for id in ids() {
        let label = &symbols[id.0].label;
        match first_with_label.entry(label) {
            Entry::Vacant(entry) => drop(entry.insert(id)),
            Entry::Occupied(first) => {
                if whole_path(symbols, *first.get()) != whole_path(symbols, id) {
                    ambiguous.insert(label);
                }
            }
        }
    }
    let relabelled: Vec<_> = ids()
        .filter(|id| symbols[id.0].kind != Kind::Text && ambiguous.contains(&symbols[id.0].label))
        .map(|id| (id, whole_path(symbols, id)))
        .collect();
    for (id, path) in relabelled {
        symbols[id.0].label = path;
    }
}

fn whole_path(symbols: &[Symbol], id: SymbolId) -> String {
    let lineage = lineage(symbols, id);
    let parts: Vec<&str> = lineage.iter().flat_map(|it| it.name.parts()).collect();
    // A heading may have dots of its own.
    let is_section = symbols[id.0].kind == Kind::Section;
    parts.join(if is_section { " > " } else { "." })
}
