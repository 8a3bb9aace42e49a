//! The one MCP tool: the command line's search and text report, confined to the server's roots.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cancel::Cancel;
use crate::cli::args::{McpArgs, byte_limit};
use crate::cli::scope::start_pool;
use crate::cli::searcher::Searcher;
use crate::render::{self, DEFAULT_OUTPUT_BYTES, Options};

pub(super) const NAME: &str = "search";

/// Its types are plain, because some clients refuse nullable ones.
pub(super) fn description() -> Value {
    json!({
        "name": NAME,
        "description": "Find the code that answers a question in plain words, or that is behind a pasted bug report or \
            error message. Returns the best files and declarations with verbatim, numbered source. Use it when you do \
            not know the file or the exact name. The result is ranked and never a list of all uses: for an exact \
            string or every use of a name, use grep.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "query": {"type": "string", "description": "One question, with any names that you know: \"where are retries delayed?\""},
                "path": {"type": "string", "description": "A directory or file within the project, to narrow the search"},
                "max_output_bytes": {"type": "integer", "minimum": 0, "default": DEFAULT_OUTPUT_BYTES, "description": "The most to return; 0 is no limit"},
            },
            "required": ["query"],
            "additionalProperties": false,
        },
        "annotations": {"readOnlyHint": true},
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arguments {
    query: String,
    path: Option<String>,
    max_output_bytes: Option<usize>,
}

pub(super) struct Tool {
    searcher: Searcher,
    /// As given. None means the current directory.
    roots: Vec<PathBuf>,
    /// The same places, with links resolved.
    confines: Vec<PathBuf>,
}

impl Tool {
    pub fn new(
        McpArgs {
            roots,
            scope,
            judge,
        }: McpArgs,
    ) -> Result<Self> {
        let searcher = Searcher::new(&scope, &judge)?;
        searcher.check_judge_options(&judge, false)?;
        let resolve = |root: &PathBuf| {
            root.canonicalize()
                .with_context(|| format!("cannot serve {root:?}"))
        };
        let confines = roots
            .iter()
            .chain(roots.is_empty().then_some(&".".into()))
            .map(resolve)
            .collect::<Result<_>>()?;
        start_pool()?;
        Ok(Self {
            searcher,
            roots,
            confines,
        })
    }

    pub fn search(&self, arguments: Value, cancel: &Cancel) -> Result<String> {
        let Arguments {
            query,
            path,
            max_output_bytes,
        } = serde_json::from_value(arguments).context("bad arguments")?;
        let paths = match path.as_deref() {
            None | Some("" | "." | "./") => self.roots.clone(),
            Some(path) => vec![self.confine(path.as_ref())?],
        };
        let query = self.searcher.query(&query)?;
        let workspace = self.searcher.workspace(&paths)?;
        let _deadline = self.searcher.start_clock(cancel)?;
        let report = crate::search::search(
            workspace,
            query,
            self.searcher.judge(None, cancel).as_ref(),
            cancel,
        );
        let options = Options {
            max_output_bytes: max_output_bytes.map_or(DEFAULT_OUTPUT_BYTES, byte_limit),
            ..Options::default()
        };
        Ok(String::from_utf8(render::render(&report, options))?)
    }

    /// A relative path starts at the current directory or at a root. Where it leads decides, not how it is spelled.
    fn confine(&self, path: &Path) -> Result<PathBuf> {
        let mut readings = [path.to_owned()]
            .into_iter()
            .chain(self.roots.iter().map(|root| root.join(path)));
        let is_inside = |path: &PathBuf| {
            path.canonicalize()
                .is_ok_and(|path| self.confines.iter().any(|root| path.starts_with(root)))
        };
        readings
            .find(is_inside)
            .with_context(|| format!("{path:?} does not exist within the server's roots"))
    }
}
