//! The table of languages, which is the one rule for what a file's extension means.
//!
//! A new language is one row here and one fixture in `tests/fixtures/languages`.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::grammar::Grammar;
use super::headings::Markup;
use super::language::{Language, Purpose, Structure, Words};
use super::lexicon::{Lexicon, Quote};

impl Language {
    /// A file's language, by its name alone.
    pub fn by_name(path: &Path) -> &'static Self {
        let by_file_name = path.file_name().and_then(|name| find(&FILE_NAMES, name));
        by_file_name
            .or_else(|| find(&EXTENSIONS, path.extension()?))
            .unwrap_or(&UNKNOWN)
    }

    /// A file's language, by its name or else by its `#!` line.
    pub fn of(path: &Path, text: &str) -> &'static Self {
        let by_name = Self::by_name(path);
        if by_name.purpose != Purpose::Unknown {
            return by_name;
        }
        let Some(program) = interpreter(text) else {
            return by_name;
        };
        let mut languages = LANGUAGES.iter();
        let by_program = languages.find(|language| language.interpreters.contains(&program));
        by_program.unwrap_or(by_name)
    }
}

/// Whether a file's name is that of a programming language.
pub fn is_code(path: &Path) -> bool {
    let purpose = Language::by_name(path).purpose;
    matches!(purpose, Purpose::Code | Purpose::Shell)
}

/// Whether a file is a C header, and so mostly declares what another file does.
pub fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "h")
}

/// What people call a file: `pool` for `pool.rs`, and for `pool/mod.rs`.
pub fn module_name(path: &Path) -> &str {
    const NAMELESS: Words = &["mod", "index", "__init__", "main", "lib"];
    let stem = path.file_stem().and_then(|stem| stem.to_str());
    let stem = stem.unwrap_or_default();
    if !NAMELESS.contains(&stem) {
        return stem;
    }
    let directory = path.parent().and_then(Path::file_name);
    directory.and_then(|name| name.to_str()).unwrap_or(stem)
}

/// `src/pool` for `src/pool.ts`, which is compiled to JavaScript.
pub fn source_module(path: &Path) -> Option<&str> {
    if compiled_module(path).is_some() {
        return None;
    }
    without_ending(path, &[".ts", ".tsx", ".mts", ".cts"])
}

/// `lib/pool` for `lib/pool.js` and `lib/pool.d.ts`, which may be a compiler's output.
pub fn compiled_module(path: &Path) -> Option<&str> {
    #[rustfmt::skip]
    const ENDINGS: Words = &[".d.ts", ".d.mts", ".d.cts", ".min.js", ".js", ".mjs", ".cjs", ".jsx"];
    without_ending(path, ENDINGS)
}

fn without_ending(path: &Path, endings: Words) -> Option<&str> {
    let path = path.to_str()?;
    endings.iter().find_map(|ending| path.strip_suffix(ending))
}

/// `python`, from `#!/usr/bin/env python3.12`.
fn interpreter(text: &str) -> Option<&str> {
    let command = text.strip_prefix("#!")?.lines().next()?;
    let program = command
        .split_whitespace()
        .filter_map(|word| word.rsplit('/').next())
        .find(|word| *word != "env" && !word.starts_with('-'))?;
    Some(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// Languages by a word in lower case. It is asked about every file of a tree.
type Index = FxHashMap<&'static [u8], &'static Language>;

static EXTENSIONS: LazyLock<Index> = LazyLock::new(|| index(|language| language.extensions));
static FILE_NAMES: LazyLock<Index> = LazyLock::new(|| index(|language| language.file_names));

fn index(words_of: fn(&Language) -> Words) -> Index {
    let mut index = Index::default();
    for language in LANGUAGES {
        for word in words_of(language) {
            index.insert(word.as_bytes(), language);
        }
    }
    index
}

fn find(index: &Index, word: &OsStr) -> Option<&'static Language> {
    const LONGEST_WORD: usize = 16;
    let mut buffer = [0; LONGEST_WORD];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word.as_encoded_bytes());
    lower.make_ascii_lowercase();
    index.get(&*lower).copied()
}

const C_LIKE: Lexicon = Lexicon {
    line_comments: &["//"],
    block_comment: Some(("/*", "*/")),
    quotes: &[Quote::long("\"\"\""), Quote::DOUBLE, Quote::CHARACTER],
    has_heredocs: false,
};

const SCRIPT_LIKE: Lexicon = Lexicon {
    line_comments: &["#"],
    block_comment: None,
    quotes: &[Quote::DOUBLE, Quote::SINGLE],
    has_heredocs: true,
};

/// For a language of which nothing more is known.
const ANY_MARKS: Lexicon = Lexicon {
    line_comments: &["//", "# ", "-- "],
    quotes: &[Quote::long("\"\"\""), Quote::DOUBLE, Quote::SINGLE],
    ..C_LIKE
};

static UNKNOWN: Language = text(Purpose::Unknown, &[]);

const fn text(purpose: Purpose, extensions: Words) -> Language {
    Language {
        purpose,
        lexicon: ANY_MARKS,
        structure: Structure::None,
        family: None,
        extensions,
        file_names: &[],
        interpreters: &[],
    }
}

const fn code(family: &'static str, extensions: Words, grammar: Grammar) -> Language {
    Language {
        lexicon: C_LIKE,
        structure: Structure::Tree(grammar),
        family: Some(family),
        ..text(Purpose::Code, extensions)
    }
}

const fn document(extensions: Words, markup: Markup) -> Language {
    Language {
        structure: Structure::Headings(markup),
        ..text(Purpose::Prose, extensions)
    }
}

#[rustfmt::skip]
const fn ecmascript(extensions: Words, load: fn() -> tree_sitter::Language) -> Language {
    const QUOTES: &[Quote] = &[Quote::DOUBLE, Quote::SINGLE, Quote::long("`")];
    Language {
        lexicon: Lexicon { quotes: QUOTES, ..C_LIKE },
        ..code("js", extensions, Grammar {
            functions: &[
                "function_declaration", "generator_function_declaration", "method_definition",
                "function_signature",
            ],
            types: &[
                "class_declaration", "abstract_class_declaration", "class",
                "interface_declaration", "enum_declaration", "type_alias_declaration",
            ],
            modules: &["internal_module"],
            bindings: &[
                "variable_declarator", "assignment_expression", "pair", "field_definition",
                "public_field_definition", "export_statement",
            ],
            lambdas: &["arrow_function", "function_expression", "generator_function"],
            lead_ins: &["decorator"],
            test_calls: &["call_expression"],
            has_module_functions: true,
            ..Grammar::new(load)
        })
    }
}

#[rustfmt::skip]
const fn c_family(extensions: Words, load: fn() -> tree_sitter::Language) -> Language {
    const QUOTES: &[Quote] = &[Quote::raw("R", "\"(", ")\""), Quote::DOUBLE, Quote::CHARACTER];
    Language {
        lexicon: Lexicon { quotes: QUOTES, ..C_LIKE },
        ..code("c", extensions, Grammar {
            functions: &["function_definition", "preproc_function_def"],
            types: &["class_specifier", "struct_specifier", "union_specifier", "enum_specifier"],
            modules: &["namespace_definition"],
            bindings: &["init_declarator", "type_definition", "alias_declaration"],
            lambdas: &["lambda_expression"],
            lead_ins: &["template_parameter_list"],
            ..Grammar::new(load)
        })
    }
}

#[rustfmt::skip]
static LANGUAGES: &[Language] = &[
    Language {
        interpreters: &["python", "pypy"],
        lexicon: Lexicon {
            quotes: &[Quote::long("\"\"\""), Quote::long("'''"), Quote::DOUBLE, Quote::SINGLE],
            has_heredocs: false,
            ..SCRIPT_LIKE
        },
        ..code("python", &["py", "pyi", "pyw"], Grammar {
            functions: &["function_definition"],
            types: &["class_definition"],
            bindings: &["assignment"],
            lambdas: &["lambda"],
            lead_ins: &["decorator"],
            ..Grammar::new(|| tree_sitter_python::LANGUAGE.into())
        })
    },
    Language {
        interpreters: &["node", "bun"],
        ..ecmascript(&["js", "jsx", "mjs", "cjs"], || tree_sitter_javascript::LANGUAGE.into())
    },
    Language {
        interpreters: &["deno", "ts-node", "tsx"],
        ..ecmascript(&["ts", "mts", "cts"], || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into())
    },
    ecmascript(&["tsx"], || tree_sitter_typescript::LANGUAGE_TSX.into()),
    Language {
        lexicon: Lexicon {
            quotes: &[
                Quote::raw("r", "##\"", "\"##"), Quote::raw("r", "#\"", "\"#"),
                Quote::raw("r", "\"", "\""), Quote::long("\""), Quote::CHARACTER,
            ],
            ..C_LIKE
        },
        ..code("rust", &["rs"], Grammar {
            functions: &["function_item", "function_signature_item", "macro_definition"],
            types: &["struct_item", "enum_item", "union_item", "trait_item", "impl_item"],
            modules: &["mod_item"],
            bindings: &["const_item", "static_item", "type_item"],
            lead_ins: &["attribute_item"],
            macro_calls: &["macro_invocation"],
            ..Grammar::new(|| tree_sitter_rust::LANGUAGE.into())
        })
    },
    Language {
        lexicon: Lexicon {
            quotes: &[Quote::DOUBLE, Quote::CHARACTER, Quote::raw("", "`", "`")],
            ..C_LIKE
        },
        ..code("go", &["go"], Grammar {
            functions: &["function_declaration", "method_declaration"],
            types: &["type_spec", "type_alias"],
            bindings: &["var_spec", "const_spec"],
            lambdas: &["func_literal"],
            ..Grammar::new(|| tree_sitter_go::LANGUAGE.into())
        })
    },
    code("jvm", &["java"], Grammar {
        functions: &[
            "method_declaration", "constructor_declaration", "compact_constructor_declaration",
        ],
        types: &[
            "class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
            "annotation_type_declaration",
        ],
        ..Grammar::new(|| tree_sitter_java::LANGUAGE.into())
    }),
    Language {
        interpreters: &["kotlin"],
        ..code("jvm", &["kt", "kts"], Grammar {
            functions: &["function_declaration", "secondary_constructor"],
            types: &["class_declaration", "object_declaration", "type_alias"],
            bindings: &["property_declaration"],
            lambdas: &["lambda_literal", "getter"],
            lead_ins: &["annotation"],
            ..Grammar::new(|| tree_sitter_kotlin_ng::LANGUAGE.into())
        })
    },
    c_family(&["c"], || tree_sitter_c::LANGUAGE.into()),
    // A header may be either language, and this grammar reads both.
    c_family(
        &["h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "ipp", "inl", "cu"],
        || tree_sitter_cpp::LANGUAGE.into(),
    ),
    Language {
        lexicon: Lexicon {
            quotes: &[
                Quote::raw("@", "\"", "\""), Quote::raw("", "\"\"\"", "\"\"\""), Quote::DOUBLE,
                Quote::CHARACTER,
            ],
            ..C_LIKE
        },
        ..code("csharp", &["cs"], Grammar {
            functions: &[
                "method_declaration", "constructor_declaration", "destructor_declaration",
                "operator_declaration", "conversion_operator_declaration", "indexer_declaration",
                "local_function_statement",
            ],
            types: &[
                "class_declaration", "struct_declaration", "interface_declaration",
                "enum_declaration", "record_declaration", "delegate_declaration",
            ],
            modules: &["namespace_declaration"],
            bindings: &["property_declaration"],
            lambdas: &["block", "arrow_expression_clause"],
            ..Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into())
        })
    },
    Language {
        file_names: &["rakefile"],
        interpreters: &["ruby"],
        lexicon: SCRIPT_LIKE,
        ..code("ruby", &["rb", "rake", "gemspec"], Grammar {
            functions: &["method", "singleton_method"],
            types: &["class", "module"],
            bindings: &["assignment"],
            lambdas: &["lambda"],
            test_calls: &["call"],
            has_bare_calls: true,
            ..Grammar::new(|| tree_sitter_ruby::LANGUAGE.into())
        })
    },
    Language {
        interpreters: &["php"],
        lexicon: Lexicon {
            line_comments: &["//", "#"],
            block_comment: Some(("/*", "*/")),
            ..SCRIPT_LIKE
        },
        ..code("php", &["php"], Grammar {
            functions: &["function_definition", "method_declaration"],
            types: &[
                "class_declaration", "interface_declaration", "trait_declaration",
                "enum_declaration",
            ],
            modules: &["namespace_definition"],
            ..Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into())
        })
    },
    Language {
        interpreters: &["swift"],
        ..code("swift", &["swift"], Grammar {
            functions: &[
                "function_declaration", "protocol_function_declaration", "init_declaration",
                "deinit_declaration", "subscript_declaration",
            ],
            types: &["class_declaration", "protocol_declaration"],
            bindings: &["property_declaration"],
            lambdas: &["computed_property", "lambda_literal"],
            ..Grammar::new(|| tree_sitter_swift::LANGUAGE.into())
        })
    },
    Language {
        purpose: Purpose::Shell,
        interpreters: &["sh", "bash", "zsh", "ksh", "dash"],
        lexicon: SCRIPT_LIKE,
        ..code("shell", &["sh", "bash", "zsh", "ksh"], Grammar {
            functions: &["function_definition"],
            has_bare_calls: true,
            ..Grammar::new(|| tree_sitter_bash::LANGUAGE.into())
        })
    },
    document(&["md", "markdown", "mdx"], Markup::Markdown),
    document(&["rst"], Markup::Underlined),

    // The rest are cut into blocks, not declarations.
    text(Purpose::Code, &[
        "hs", "scala", "lua", "zig", "ex", "exs", "erl", "ml", "mli", "clj", "cljs", "dart", "elm",
        "fs", "groovy", "jl", "lisp", "el", "scm", "rkt", "m", "mm", "nim", "pl", "pm", "r", "sol",
        "sql", "svelte", "vue", "astro", "tcl", "v", "sv", "vhd", "vb", "vim", "f", "f90", "pas",
        "adb", "cr", "gleam", "nix", "pyx", "s", "asm", "y", "l", "proto", "glsl", "wgsl", "gd",
        "d",
    ]),
    text(Purpose::Shell, &["fish", "ps1"]),
    Language {
        file_names: &[
            "readme", "license", "copying", "changelog", "changes", "news", "authors", "pkg-info",
        ],
        ..text(Purpose::Prose, &["txt", "adoc", "org", "tex", "rdoc", "pod", "sgml"])
    },
    Language {
        file_names: &["dockerfile", "makefile", "cmakelists.txt", "kconfig", "gemfile", "procfile"],
        ..text(Purpose::Settings, &[
            "toml", "yaml", "yml", "json", "jsonc", "ini", "cfg", "conf", "config", "properties",
            "xml", "plist", "tf",
        ])
    },
    text(Purpose::Data, &[
        "csv", "tsv", "jsonl", "ndjson", "log", "lock", "sum", "dat", "po", "pot", "map", "svg",
        "ipynb", "eps", "ps", "geojson", "out", "patch", "diff",
    ]),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::RegionKind::{Comment, String};

    #[test]
    fn every_node_kind_in_the_table_is_one_that_a_grammar_of_its_family_has() {
        for language in LANGUAGES {
            let Some(g) = language.grammar() else {
                continue;
            };
            let declarations = [g.functions, g.types, g.modules, g.bindings];
            let others = [g.lambdas, g.lead_ins, g.test_calls, g.macro_calls];
            for kind in [declarations, others].concat().concat() {
                let is_known = LANGUAGES
                    .iter()
                    .filter(|other| other.can_call(language))
                    .filter_map(Language::grammar)
                    .any(|grammar| (grammar.load)().id_for_node_kind(kind, true) != 0);
                assert!(is_known, "{:?} has no {kind}", language.family);
            }
        }
    }

    #[test]
    fn every_word_of_the_table_finds_its_own_row() {
        for language in LANGUAGES {
            let by_extension = language.extensions.iter().map(|end| format!("a.{end}"));
            let by_name = language.file_names.iter().map(|name| name.to_uppercase());
            for name in by_extension.chain(by_name) {
                assert!(
                    std::ptr::eq(Language::by_name(name.as_ref()), language),
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn comments_and_strings_are_found_as_each_language_writes_them() {
        let regions = |name: &str, text: &'static str| -> Vec<_> {
            let regions = Language::by_name(name.as_ref()).lexicon.regions(text);
            regions
                .map(|found| (found.kind, &text[found.span]))
                .collect()
        };
        assert_eq!(
            regions("a.py", "x = '#' // 2  # it's\n'''a\n\"b'''"),
            [
                (String, "'#'"),
                (Comment, "# it's"),
                (String, "'''a\n\"b'''")
            ]
        );
        assert_eq!(
            regions("a.rs", "fn f<'life>(c = '\"', r#\"a\"b\"#) /* \" */"),
            [
                (String, "'\"'"),
                (String, "#\"a\"b\"#"),
                (Comment, "/* \" */")
            ]
        );
        assert_eq!(
            regions("a.rb", "a << B\nx = <<~SQL\n  # no\n  SQL\ny"),
            [(String, "<<~SQL\n  # no\n  SQL")]
        );
    }
}
