//! A *grammar* is a tree-sitter parser, and which of its kinds of node are declarations.

pub(super) type NodeKinds = &'static [&'static str];

/// Any node of a kind that is not named here is searched for the nodes inside it, which is how
/// declarations under `#ifdef`, `if` and `export` are found.
#[derive(Debug)]
pub(super) struct Grammar {
    pub load: fn() -> tree_sitter::Language,
    /// `def f(): …`
    pub functions: NodeKinds,
    /// `class C: …`
    pub types: NodeKinds,
    /// `namespace n { … }`
    pub modules: NodeKinds,
    /// Names given to a value. They count if it is a function or takes several lines:
    /// `const f = () => …`.
    pub bindings: NodeKinds,
    /// Values that make a binding a function: `() => …`.
    pub lambdas: NodeKinds,
    /// Besides comments, what belongs to the declaration that follows it: `@property`, `#[test]`.
    pub lead_ins: NodeKinds,
    /// Calls that may declare a test: `it("waits", …)`.
    pub test_calls: NodeKinds,
    /// Calls whose last child is source that the grammar leaves unparsed: `cfg_rt! { fn f() {} }`.
    pub macro_calls: NodeKinds,
    /// A long function is often a module, with the real declarations inside:
    /// `(function () { … })()`.
    pub has_module_functions: bool,
    /// A call needs no parentheses: `retry_later 3`.
    pub has_bare_calls: bool,
}

impl Grammar {
    /// A grammar in which nothing is a declaration yet.
    pub const fn new(load: fn() -> tree_sitter::Language) -> Self {
        Self {
            load,
            functions: &[],
            types: &[],
            modules: &[],
            bindings: &[],
            lambdas: &[],
            lead_ins: &[],
            test_calls: &[],
            macro_calls: &[],
            has_module_functions: false,
            has_bare_calls: false,
        }
    }
}
