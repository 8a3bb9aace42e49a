//! Runs the tools: the command line's text reports, confined to the server's roots.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::catalogue::{CommonArguments, GrepArguments, SearchArguments, ShowArguments, Tool};
use super::protocol;
use crate::cancel::{Cancel, Stop};
use crate::cli::args::{McpArgs, byte_limit};
use crate::cli::progress::{Ticker, activity};
use crate::cli::scope;
use crate::cli::searcher::Searcher;
use crate::judge::Judge;
use crate::navigate::{self, Access, Case, Pattern, PatternOptions, Request, Surroundings};
use crate::render::{self, Options};

/// Clients give up after a minute, and the best so far is worth more than nothing.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(50);
const PROGRESS_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Tools {
    searcher: Searcher,
    access: Access,
}

/// One call's arguments, as far as all tools share them.
struct Call<'a> {
    arguments: &'a Value,
    /// Within the roots. None means all of them.
    paths: Vec<PathBuf>,
    options: Options,
    cancel: &'a Cancel,
}

impl Call<'_> {
    fn arguments<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(self.arguments).context("bad arguments")
    }
}

impl Tools {
    pub fn new(args: McpArgs) -> Result<Self> {
        let mut searcher = Searcher::new(&args.scope, &args.judge)?;
        searcher.check_judge_options(&args.judge, false)?;
        if args.judge.timeout.is_none() {
            searcher.timeout = Some(DEFAULT_TIMEOUT);
        }
        if args.roots.is_empty()
            && let Some(here) = scope::too_wide_directory()?
        {
            bail!("refusing to serve all of {here}; name the project as ROOT");
        }
        let here = [PathBuf::from(".")];
        let named = if args.roots.is_empty() {
            &here
        } else {
            &args.roots[..]
        };
        let resolve = |root: &PathBuf| {
            root.canonicalize()
                .with_context(|| format!("cannot serve {root:?}"))
        };
        let access = Access {
            confines: Some(named.iter().map(resolve).collect::<Result<_>>()?),
            policy: searcher.policy.clone(),
            roots: args.roots,
        };
        scope::start_pool()?;
        Ok(Self { searcher, access })
    }

    pub fn may_spend(&self, tool: Tool) -> bool {
        tool == Tool::Search && self.searcher.endpoint.is_some()
    }

    pub fn call(&self, tool: Tool, parameters: &Value, cancel: &Cancel) -> Result<String> {
        let no_arguments = json!({});
        let arguments = parameters.get("arguments").filter(|it| !it.is_null());
        let call = self.prepare(arguments.unwrap_or(&no_arguments), cancel)?;
        let judge = self
            .may_spend(tool)
            .then(|| self.searcher.judge(None, cancel))
            .flatten();
        let _deadline = self.searcher.start_clock(cancel)?;
        let _progress = report_progress(
            &parameters["_meta"]["progressToken"],
            judge.as_ref(),
            cancel,
        );
        let text = match tool {
            Tool::Search => self.search(&call, judge.as_ref())?,
            Tool::Show => self.show(&call)?,
            Tool::Grep => self.grep(&call)?,
            Tool::Outline => {
                let report = navigate::outline(&self.access, &call.paths, cancel);
                render::outline::render(&report, call.options)
            }
        };
        Ok(String::from_utf8(text)?)
    }

    fn prepare<'a>(&self, arguments: &'a Value, cancel: &'a Cancel) -> Result<Call<'a>> {
        let mut call = Call {
            arguments,
            paths: Vec::new(),
            options: Options::default(),
            cancel,
        };
        let common: CommonArguments = call.arguments()?;
        if let Some(bytes) = common.max_output_bytes {
            call.options.max_output_bytes = byte_limit(bytes.0);
        }
        if let Some(path) = common.path.filter(|it| !matches!(&**it, "" | "." | "./")) {
            let found = self.access.locate(path.as_ref());
            let missing = || format!("{path:?} does not exist within the server's roots");
            call.paths.push(found.with_context(missing)?);
        }
        Ok(call)
    }

    fn roots_of<'a>(&'a self, call: &'a Call) -> &'a [PathBuf] {
        if call.paths.is_empty() {
            &self.access.roots
        } else {
            &call.paths
        }
    }

    fn search(&self, call: &Call, judge: Option<&Judge>) -> Result<Vec<u8>> {
        let SearchArguments { query, brief } = call.arguments()?;
        let query = self.searcher.query(&query)?;
        let workspace = self.searcher.workspace(self.roots_of(call))?;
        let report = crate::search::search(workspace, query, judge, None, call.cancel);
        let options = Options {
            is_brief: brief.unwrap_or(false),
            ..call.options
        };
        Ok(render::render(&report, options))
    }

    fn show(&self, call: &Call) -> Result<Vec<u8>> {
        let ShowArguments { targets, text } = call.arguments()?;
        let targets = targets
            .into_iter()
            .flatten()
            .map(|it| Request::Target(it.into()));
        let pasted = text.filter(|text| !text.is_empty()).map(Request::Pasted);
        let requests: Vec<Request> = targets.chain(pasted).collect();
        ensure!(!requests.is_empty(), "give `targets` or `text`");
        let max_bytes = call.options.max_output_bytes;
        let access = Access {
            roots: self.roots_of(call).to_vec(),
            ..self.access.clone()
        };
        let reading = navigate::show(&access, &requests, max_bytes, call.cancel);
        Ok(render::show::render(&reading, call.options))
    }

    fn grep(&self, call: &Call) -> Result<Vec<u8>> {
        let arguments: GrepArguments = call.arguments()?;
        let options = PatternOptions {
            case: match arguments.ignore_case {
                Some(true) => Case::Ignored,
                _ => Case::Sensitive,
            },
            whole_words: arguments.word.unwrap_or_default(),
            is_plain_text: arguments.literal.unwrap_or_default(),
        };
        let pattern = Pattern::new(&[arguments.pattern], options)?;
        let context = arguments.context.map_or(0, |lines| lines.0);
        let surroundings = Surroundings {
            lines_before: context,
            lines_after: context,
            whole_declaration: false,
        };
        let matches = navigate::grep(&self.access, &pattern, &call.paths, call.cancel);
        let report = matches.report(
            surroundings,
            call.options.max_files,
            call.options.max_output_bytes,
        );
        Ok(render::grep::render(&report, call.options))
    }
}

/// Tells a client that gave a token how its call is going, until what this returns is dropped.
fn report_progress(token: &Value, judge: Option<&Judge>, cancel: &Cancel) -> Option<Ticker> {
    if token.is_null() {
        return None;
    }
    let client = judge.map(|judge| judge.client.clone());
    let (token, cancel) = (token.clone(), cancel.clone());
    protocol::send_progress(&token, 0, &activity(None));
    let mut step = 0;
    Some(Ticker::start(PROGRESS_EVERY, PROGRESS_EVERY, move || {
        step += 1;
        if cancel.reason() != Some(&Stop::Interrupted) {
            protocol::send_progress(&token, step, &activity(client.as_deref()));
        }
    }))
}
