//! The table of languages. A new language is one row here and one fixture in `tests/fixtures/languages`.

use std::path::Path;

use super::headings::Markup;

type Names = &'static [&'static str];

pub(super) struct Language {
    /// Languages of one family call each other: `.c` and `.h`, `.js` and `.ts`.
    pub family: &'static str,
    /// Extensions, and whole names such as `Rakefile`.
    endings: Names,
    /// Programs that a `#!` line may name, without their version.
    interpreters: Names,
    pub structure: Structure,
}

pub(super) enum Structure {
    Tree(Grammar),
    Headings(Markup),
}

/// Which of a grammar's node kinds matter. Any other node is searched for the nodes inside it, which
/// is how declarations under `#ifdef`, `if`, `export` and `namespace` are found.
pub(super) struct Grammar {
    pub load: fn() -> tree_sitter::Language,
    /// One unit each, whatever is inside: `def f(): …`.
    pub functions: Names,
    /// Their members are units of their own: `class C: …`.
    pub types: Names,
    /// Names given to a value. They count if it is a function or takes several lines: `const f = () => …`.
    pub bindings: Names,
    /// Values that make a binding a function: `() => …`.
    pub lambdas: Names,
    /// Besides comments, what belongs to the declaration that follows it: `@property`, `#[test]`.
    pub lead_ins: Names,
    /// Calls that may declare a test: `it("waits", …)`.
    pub test_calls: Names,
    /// Calls whose last child is source that the grammar leaves unparsed: `cfg_rt! { fn f() {} }`.
    pub macro_calls: Names,
    /// A long function is often a module, with the real declarations inside: `(function () { … })()`.
    pub nests: bool,
    /// A call needs no parentheses: `retry_later 3`.
    pub bare_calls: bool,
}

const fn grammar(load: fn() -> tree_sitter::Language) -> Grammar {
    Grammar {
        load,
        functions: &[],
        types: &[],
        bindings: &[],
        lambdas: &[],
        lead_ins: &[],
        test_calls: &[],
        macro_calls: &[],
        nests: false,
        bare_calls: false,
    }
}

#[rustfmt::skip]
const fn ecmascript(load: fn() -> tree_sitter::Language) -> Grammar {
    Grammar {
        functions: &["function_declaration", "generator_function_declaration", "method_definition", "function_signature"],
        types: &[
            "class_declaration", "abstract_class_declaration", "class", "interface_declaration", "enum_declaration",
            "type_alias_declaration",
        ],
        bindings: &[
            "variable_declarator", "assignment_expression", "pair", "field_definition", "public_field_definition",
            "export_statement",
        ],
        lambdas: &["arrow_function", "function_expression", "generator_function"],
        lead_ins: &["decorator"],
        test_calls: &["call_expression"],
        nests: true,
        ..grammar(load)
    }
}

#[rustfmt::skip]
const fn c_like(load: fn() -> tree_sitter::Language) -> Grammar {
    Grammar {
        functions: &["function_definition", "preproc_function_def"],
        types: &["class_specifier", "struct_specifier", "union_specifier", "enum_specifier"],
        bindings: &["init_declarator", "type_definition", "alias_declaration"],
        lambdas: &["lambda_expression"],
        lead_ins: &["template_parameter_list"],
        ..grammar(load)
    }
}

const fn code(
    family: &'static str,
    endings: Names,
    interpreters: Names,
    grammar: Grammar,
) -> Language {
    Language {
        family,
        endings,
        interpreters,
        structure: Structure::Tree(grammar),
    }
}

const fn prose(endings: Names, markup: Markup) -> Language {
    Language {
        family: "prose",
        endings,
        interpreters: &[],
        structure: Structure::Headings(markup),
    }
}

#[rustfmt::skip]
static LANGUAGES: &[Language] = &[
    code("python", &["py", "pyi", "pyw"], &["python", "pypy"], Grammar {
        functions: &["function_definition"],
        types: &["class_definition"],
        bindings: &["assignment"],
        lambdas: &["lambda"],
        lead_ins: &["decorator"],
        ..grammar(|| tree_sitter_python::LANGUAGE.into())
    }),
    code("js", &["js", "jsx", "mjs", "cjs"], &["node", "bun"], ecmascript(|| tree_sitter_javascript::LANGUAGE.into())),
    code("js", &["ts", "mts", "cts"], &["deno", "ts-node", "tsx"], ecmascript(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into())),
    code("js", &["tsx"], &[], ecmascript(|| tree_sitter_typescript::LANGUAGE_TSX.into())),
    code("rust", &["rs"], &[], Grammar {
        functions: &["function_item", "function_signature_item", "macro_definition"],
        types: &["struct_item", "enum_item", "union_item", "trait_item", "impl_item"],
        bindings: &["const_item", "static_item", "type_item"],
        lead_ins: &["attribute_item"],
        macro_calls: &["macro_invocation"],
        ..grammar(|| tree_sitter_rust::LANGUAGE.into())
    }),
    code("go", &["go"], &[], Grammar {
        functions: &["function_declaration", "method_declaration"],
        types: &["type_spec", "type_alias"],
        bindings: &["var_spec", "const_spec"],
        lambdas: &["func_literal"],
        ..grammar(|| tree_sitter_go::LANGUAGE.into())
    }),
    code("jvm", &["java"], &[], Grammar {
        functions: &["method_declaration", "constructor_declaration", "compact_constructor_declaration"],
        types: &[
            "class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
            "annotation_type_declaration",
        ],
        ..grammar(|| tree_sitter_java::LANGUAGE.into())
    }),
    code("jvm", &["kt", "kts"], &["kotlin"], Grammar {
        functions: &["function_declaration", "secondary_constructor"],
        types: &["class_declaration", "object_declaration", "type_alias"],
        bindings: &["property_declaration"],
        lambdas: &["lambda_literal", "getter"],
        lead_ins: &["annotation"],
        ..grammar(|| tree_sitter_kotlin_ng::LANGUAGE.into())
    }),
    code("c", &["c"], &[], c_like(|| tree_sitter_c::LANGUAGE.into())),
    // A header may be either language, and this grammar reads both.
    code("c", &["h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "ipp", "inl", "cu"], &[], c_like(|| tree_sitter_cpp::LANGUAGE.into())),
    code("csharp", &["cs"], &[], Grammar {
        functions: &[
            "method_declaration", "constructor_declaration", "destructor_declaration", "operator_declaration",
            "conversion_operator_declaration", "indexer_declaration", "local_function_statement",
        ],
        types: &[
            "class_declaration", "struct_declaration", "interface_declaration", "enum_declaration",
            "record_declaration", "delegate_declaration",
        ],
        bindings: &["property_declaration"],
        lambdas: &["block", "arrow_expression_clause"],
        ..grammar(|| tree_sitter_c_sharp::LANGUAGE.into())
    }),
    code("ruby", &["rb", "rake", "gemspec", "Rakefile"], &["ruby"], Grammar {
        functions: &["method", "singleton_method"],
        types: &["class", "module"],
        bindings: &["assignment"],
        lambdas: &["lambda"],
        test_calls: &["call"],
        bare_calls: true,
        ..grammar(|| tree_sitter_ruby::LANGUAGE.into())
    }),
    code("php", &["php"], &["php"], Grammar {
        functions: &["function_definition", "method_declaration"],
        types: &["class_declaration", "interface_declaration", "trait_declaration", "enum_declaration"],
        ..grammar(|| tree_sitter_php::LANGUAGE_PHP.into())
    }),
    code("swift", &["swift"], &["swift"], Grammar {
        functions: &[
            "function_declaration", "protocol_function_declaration", "init_declaration", "deinit_declaration",
            "subscript_declaration",
        ],
        types: &["class_declaration", "protocol_declaration"],
        bindings: &["property_declaration"],
        lambdas: &["computed_property", "lambda_literal"],
        ..grammar(|| tree_sitter_swift::LANGUAGE.into())
    }),
    code("shell", &["sh", "bash", "zsh", "ksh"], &["sh", "bash", "zsh", "ksh", "dash"], Grammar {
        functions: &["function_definition"],
        bare_calls: true,
        ..grammar(|| tree_sitter_bash::LANGUAGE.into())
    }),
    prose(&["md", "markdown", "mdx"], Markup::Markdown),
    prose(&["rst"], Markup::Underlined),
];

/// A file's language, by its name or else by its `#!` line.
pub(super) fn of(path: &Path, first_line: &str) -> Option<&'static Language> {
    let ending = path.extension().or(path.file_name())?;
    let by_name = |language: &&Language| {
        language
            .endings
            .iter()
            .any(|known| ending.eq_ignore_ascii_case(known))
    };
    LANGUAGES.iter().find(by_name).or_else(|| {
        let mut programs = first_line
            .strip_prefix("#!")?
            .split_whitespace()
            .filter_map(|word| word.rsplit('/').next());
        let program = programs.find(|word| *word != "env" && !word.starts_with('-'))?;
        let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        LANGUAGES
            .iter()
            .find(|language| language.interpreters.contains(&program))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_node_kind_in_the_table_is_one_that_a_grammar_of_its_family_has() {
        let grammars = || {
            LANGUAGES
                .iter()
                .filter_map(|language| match &language.structure {
                    Structure::Tree(grammar) => Some((language.family, grammar)),
                    Structure::Headings(_) => None,
                })
        };
        for (family, g) in grammars() {
            for kind in [
                g.functions,
                g.types,
                g.bindings,
                g.lambdas,
                g.lead_ins,
                g.test_calls,
                g.macro_calls,
            ]
            .concat()
            {
                let mut kin = grammars().filter(|(other, _)| *other == family);
                assert!(
                    kin.any(|(_, g)| (g.load)().id_for_node_kind(kind, true) != 0),
                    "{family} has no {kind}"
                );
            }
        }
    }
}
