//! The programming languages of which a row can say everything.

use super::row::{C_LIKE, SCRIPT_LIKE, code, text};
use crate::syntax::grammar::Grammar;
use crate::syntax::language::{Language, Purpose, Structure};
use crate::syntax::lexicon::{Lexicon, Quote};

const PYTHON: Grammar = Grammar {
    functions: &["function_definition"],
    types: &["class_definition"],
    bindings: &["assignment"],
    lambdas: &["lambda"],
    lead_ins: &["decorator"],
    has_angle_brackets: false,
    ..Grammar::new(|| tree_sitter_python::LANGUAGE.into())
};

#[rustfmt::skip]
const PYTHON_LEXICON: Lexicon = Lexicon {
    quotes: &[Quote::long("\"\"\""), Quote::long("'''"), Quote::DOUBLE, Quote::SINGLE],
    has_heredocs: false,
    ..SCRIPT_LIKE
};

#[rustfmt::skip]
pub(super) static ROWS: &[Language] = &[
    Language {
        interpreters: &["python", "pypy"],
        lexicon: PYTHON_LEXICON,
        ..code("python", &["py", "pyi", "pyw"], PYTHON)
    },
    Language {
        lexicon: PYTHON_LEXICON,
        structure: Structure::Notebook(PYTHON),
        ..text(Purpose::Code, &["ipynb"])
    },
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
            fields: &["field_declaration", "enum_variant"],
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
            fields: &["field_declaration", "method_elem"],
            lambdas: &["func_literal"],
            calls: &["call_expression"],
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
        bindings: &["field_declaration", "constant_declaration"],
        fields: &["enum_constant"],
        ..Grammar::new(|| tree_sitter_java::LANGUAGE.into())
    }),
    Language {
        interpreters: &["kotlin"],
        ..code("jvm", &["kt", "kts"], Grammar {
            functions: &["function_declaration", "secondary_constructor"],
            types: &["class_declaration", "object_declaration", "type_alias"],
            bindings: &["property_declaration"],
            fields: &["enum_entry"],
            lambdas: &["lambda_literal", "getter"],
            lead_ins: &["annotation"],
            ..Grammar::new(|| tree_sitter_kotlin_ng::LANGUAGE.into())
        })
    },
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
            fields: &["variable_declarator", "enum_member_declaration"],
            lambdas: &["block", "arrow_expression_clause"],
            ..Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into())
        })
    },
    Language {
        interpreters: &["php"],
        lexicon: Lexicon {
            line_comments: &["//", "#"],
            block_comment: Some(("/*", "*/")),
            ..SCRIPT_LIKE
        },
        ..code("php", &["php", "phtml"], Grammar {
            functions: &["function_definition", "method_declaration"],
            types: &[
                "class_declaration", "interface_declaration", "trait_declaration",
                "enum_declaration",
            ],
            modules: &["namespace_definition"],
            fields: &["property_element", "const_element", "enum_case"],
            lambdas: &["anonymous_function", "arrow_function"],
            calls: &["scoped_call_expression", "member_call_expression"],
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
            fields: &["enum_entry"],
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
            has_angle_brackets: false,
            ..Grammar::new(|| tree_sitter_bash::LANGUAGE.into())
        })
    },
    Language {
        interpreters: &["scala"],
        ..code("jvm", &["scala", "sc", "sbt"], Grammar {
            functions: &["function_definition", "function_declaration"],
            types: &[
                "class_definition", "object_definition", "trait_definition", "enum_definition",
                "package_object", "given_definition",
            ],
            bindings: &["val_definition", "var_definition", "type_definition"],
            fields: &["val_declaration", "simple_enum_case", "full_enum_case"],
            lambdas: &["lambda_expression"],
            parses_in_parts: false,
            ..Grammar::new(|| tree_sitter_scala::LANGUAGE.into())
        })
    },
    Language {
        interpreters: &["lua", "luajit"],
        lexicon: Lexicon {
            line_comments: &["--"],
            block_comment: Some(("--[[", "]]")),
            quotes: &[Quote::DOUBLE, Quote::SINGLE, Quote::raw("", "[[", "]]")],
            has_heredocs: false,
        },
        ..code("lua", &["lua"], Grammar {
            functions: &["function_declaration"],
            bindings: &["assignment_statement", "field"],
            lambdas: &["function_definition"],
            calls: &["function_call"],
            parses_in_parts: false,
            has_angle_brackets: false,
            ..Grammar::new(|| tree_sitter_lua::LANGUAGE.into())
        })
    },
];
