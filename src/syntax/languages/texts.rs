//! What has no grammar: documents, settings, schemas, data, and all other text.

use super::row::{ANY_MARKS, SCRIPT_LIKE, read_by, text};
use crate::syntax::language::{Language, Purpose};
use crate::syntax::lexicon::{Lexicon, Quote};
use crate::syntax::readers;

pub(super) static UNKNOWN: Language = Language {
    true_extension: extension_by_opening,
    ..text(Purpose::Unknown, &[])
};

/// For Drupal's `.module`, many an `.inc`, and the `.orig` that a merge leaves of a notebook.
fn extension_by_opening(text: &str) -> Option<&'static str> {
    let first_key = text.strip_prefix('{').map(str::trim_start);
    if first_key.is_some_and(|it| it.starts_with("\"cells\"")) {
        return Some("ipynb");
    }
    text.starts_with("<?php").then_some("php")
}

#[rustfmt::skip]
pub(super) static ROWS: &[Language] = &[
    read_by(readers::markdown, Purpose::Prose, &["md", "markdown", "mdx"]),
    read_by(readers::underlined, Purpose::Prose, &["rst"]),
    Language {
        lexicon: Lexicon {
            line_comments: &["--"],
            quotes: &[
                Quote::SQL, Quote::raw("", "$$", "$$"),
                Quote::raw("", "$function$", "$function$"), Quote::raw("", "$body$", "$body$"),
                Quote::DOUBLE,
            ],
            ..ANY_MARKS
        },
        ..read_by(readers::sql, Purpose::Code, &["sql", "psql", "ddl"])
    },
    read_by(readers::schema, Purpose::Code, &["proto", "thrift", "graphql", "gql", "prisma"]),
    Language {
        lexicon: Lexicon {
            line_comments: &["#", "//"],
            quotes: &[Quote::DOUBLE],
            has_heredocs: true,
            ..ANY_MARKS
        },
        ..read_by(readers::terraform, Purpose::Settings, &["tf", "hcl"])
    },
    Language {
        lexicon: SCRIPT_LIKE,
        file_names: &["makefile", "gnumakefile"],
        stems: &["makefile"],
        ..read_by(readers::makefile, Purpose::Settings, &["mk"])
    },
    Language {
        lexicon: SCRIPT_LIKE,
        file_names: &["dockerfile", "containerfile"],
        stems: &["dockerfile"],
        ..read_by(readers::dockerfile, Purpose::Settings, &["dockerfile"])
    },
    Language { lexicon: SCRIPT_LIKE, ..read_by(readers::yaml, Purpose::Settings, &["yaml", "yml"]) },
    read_by(readers::json, Purpose::Settings, &["json", "jsonc"]),
    Language {
        lexicon: Lexicon {
            quotes: &[Quote::long("\"\"\""), Quote::long("'''"), Quote::DOUBLE, Quote::SINGLE],
            has_heredocs: false,
            ..SCRIPT_LIKE
        },
        ..read_by(readers::toml, Purpose::Settings, &["toml", "ini", "cfg"])
    },
    read_by(readers::code_blocks, Purpose::Code, &[
        "erl", "ml", "mli", "clj", "cljs", "elm", "fs", "groovy", "jl", "lisp", "el", "scm", "rkt",
        "matlab", "nim", "pl", "pm", "r", "sol", "tcl", "v", "sv", "vhd", "vb", "vim", "f", "f90",
        "pas", "adb", "cr", "gleam", "nix", "pyx", "s", "asm", "y", "l", "glsl", "wgsl", "gd", "d",
    ]),
    read_by(readers::code_blocks, Purpose::Shell, &["fish", "ps1"]),
    Language {
        file_names: &[
            "readme", "license", "copying", "changelog", "changes", "news", "authors", "pkg-info",
        ],
        ..text(Purpose::Prose, &["txt", "adoc", "org", "tex", "rdoc", "pod", "sgml"])
    },
    Language {
        file_names: &["cmakelists.txt", "kconfig", "gemfile", "procfile"],
        ..text(Purpose::Settings, &["conf", "config", "properties", "xml", "plist"])
    },
    read_by(|_, _| Vec::new(), Purpose::Data, &[
        "csv", "tsv", "jsonl", "ndjson", "log", "lock", "sum", "dat", "po", "pot", "map", "svg",
        "eps", "ps", "geojson", "out", "patch", "diff",
    ]),
];
