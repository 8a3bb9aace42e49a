//! A *searcher* is the scope and judge options, checked and ready. The command line and MCP share it.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::args::{JudgeArgs, ScopeArgs};
use super::{folders, provider};
use crate::cancel::{Cancel, Deadline};
use crate::jev::{Cache, Endpoint, Judge, Limits, Trace};
use crate::rank::Question;
use crate::search::{self, Budget, DEFAULT_BUDGET, Plan, Report};
use crate::tokens::Tokens;
use crate::workspace::{FilterPatterns, Filters, GitDirectory, Policy, Workspace};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

pub(super) fn policy(scope: &ScopeArgs) -> Result<Policy> {
    let own = [
        folders::config(),
        folders::cache().map(|cache| cache.folder),
    ];
    let mut policy = Policy::new(crate::syntax::is_known);
    policy.hidden = scope.hidden;
    policy.no_ignore = scope.no_ignore;
    policy.include_dependencies = scope.include_dependencies;
    policy.include_sensitive = scope.include_sensitive;
    policy.filters = Filters::new(FilterPatterns {
        excludes: &scope.exclude,
        globs: &scope.glob,
        types: &scope.types,
        excluded_types: &scope.not_types,
    })?;
    policy.internal = own
        .into_iter()
        .flatten()
        .filter_map(|folder| folder.canonicalize().ok())
        .collect();
    policy.git_directory = env::var_os("GIT_DIR").and_then(|path| {
        GitDirectory::new(path.as_ref(), env::var_os("GIT_WORK_TREE").map(Into::into))
    });
    Ok(policy)
}

pub(super) struct Searcher {
    pub policy: Policy,
    pub endpoint: Option<Endpoint>,
    pub plan: Plan,
    cache: Option<Cache>,
    timeout: Option<Duration>,
}

impl Searcher {
    pub fn new(scope: &ScopeArgs, judge: &JudgeArgs) -> Result<Self> {
        let policy = policy(scope)?;
        let endpoint = if judge.local {
            None
        } else {
            provider::choose(&judge.choice)?.map(|choice| choice.endpoint)
        };
        let budget = match judge.budget {
            _ if judge.thorough => Budget::Unlimited,
            tokens => Budget::Tokens(tokens.map_or(DEFAULT_BUDGET, |tokens| Tokens(tokens.get()))),
        };
        let mut plan = Plan::new(
            budget,
            endpoint.as_ref().map_or(Limits::HOSTED, Endpoint::limits),
        );
        plan.max_requests = judge.max_requests.map_or(plan.max_requests, Into::into);
        plan.concurrency = judge.concurrency.unwrap_or(plan.concurrency);
        let timeout = judge
            .timeout
            .or((!judge.thorough).then_some(DEFAULT_TIMEOUT))
            .filter(|limit| !limit.is_zero());
        Ok(Self {
            policy,
            endpoint,
            plan,
            cache: folders::cache().filter(|_| !judge.no_cache),
            timeout,
        })
    }

    /// An option that only a judge would obey is an error without one, so that it is not silently ignored.
    pub fn check_judge_options(&self, judge: &JudgeArgs, traces: bool) -> Result<()> {
        let options = [
            ("--thorough", judge.thorough),
            ("--budget", judge.budget.is_some()),
            ("--max-requests", judge.max_requests.is_some()),
            ("--concurrency", judge.concurrency.is_some()),
            ("--no-cache", judge.no_cache),
            ("--trace", traces),
        ];
        match options
            .into_iter()
            .find(|(_, is_given)| *is_given && self.endpoint.is_none())
        {
            Some((option, _)) => {
                bail!("{option} needs a provider; run `jg auth`, or leave it out to search locally")
            }
            None => Ok(()),
        }
    }

    /// Opens `paths`, and takes the question apart with its secrets masked.
    pub fn prepare(
        &self,
        question: String,
        paths: &[PathBuf],
    ) -> Result<(Arc<Workspace>, Question)> {
        Question::check_length(question.len())?;
        let question = Question::new(&if self.policy.include_sensitive {
            question
        } else {
            crate::workspace::secrets::mask(question).text
        })?;
        if paths.is_empty() && self.endpoint.is_some() {
            let here = env::current_dir().context("cannot find the current directory")?;
            let is_too_wide = here == Path::new("/")
                || folders::home()
                    .and_then(|home| home.canonicalize().ok())
                    .as_ref()
                    == Some(&here);
            ensure!(
                !is_too_wide,
                "refusing to send from all of {}; name a PATH, or use --local",
                here.display()
            );
        }
        Ok((
            Arc::new(Workspace::open(paths, self.policy.clone())?),
            question,
        ))
    }

    /// A judge for one search, if there is a provider.
    pub fn judge(&self, trace: Option<Trace>, cancel: &Cancel) -> Option<Arc<Judge>> {
        let limits = (self.plan.max_requests, self.plan.concurrency);
        Some(Arc::new(Judge::new(
            self.endpoint.clone()?,
            self.cache.clone(),
            trace,
            limits,
            cancel.clone(),
        )))
    }

    pub fn search(
        &self,
        workspace: &Arc<Workspace>,
        question: &Question,
        judge: Option<&Arc<Judge>>,
        cancel: &Cancel,
    ) -> Result<Report> {
        let deadline = self.timeout.map(|limit| Deadline::start(cancel, limit));
        let _deadline = deadline.transpose().context("cannot start a thread")?;
        Ok(search::search(
            workspace,
            question,
            judge.map(|judge| (judge, self.plan)),
            cancel,
        ))
    }
}

/// Starts the pool that reads and ranks, so that a lack of threads is an error and not a panic.
pub(super) fn start_pool() -> Result<()> {
    rayon::ThreadPoolBuilder::new()
        .build_global()
        .context("cannot start threads")
}
