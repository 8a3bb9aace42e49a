//! A *searcher* is the scope and judge options, checked and ready. The command line and MCP share it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::args::{JudgeArgs, ScopeArgs};
use super::{folders, provider, scope};
use crate::cancel::{Cancel, Deadline};
use crate::code::{Audience, mask_prose};
use crate::jev::{Cache, Client, ClientSettings, Endpoint, Limits, Trace};
use crate::judge::{Budget, DEFAULT_BUDGET, Judge, Plan};
use crate::rank::Query;
use crate::tokens::Tokens;
use crate::workspace::{Policy, Workspace};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// A server on this machine is slow, and answers one request while the others wait.
const LOCAL_TIMEOUT: Duration = Duration::from_secs(300);
const LOCAL_CONCURRENCY: usize = 2;

pub(super) struct Searcher {
    pub policy: Policy,
    /// `None` if searches stay local.
    pub endpoint: Option<Endpoint>,
    pub plan: Plan,
    pub timeout: Option<Duration>,
    cache: Option<Cache>,
}

impl Searcher {
    pub fn new(scope: &ScopeArgs, judge: &JudgeArgs) -> Result<Self> {
        let policy = scope::policy(scope)?;
        let endpoint = if judge.local {
            None
        } else {
            provider::choose(&judge.choice)?.map(|choice| choice.endpoint)
        };
        let is_local = endpoint.as_ref().is_some_and(|it| it.is_loopback);
        Ok(Self {
            plan: plan(judge, endpoint.as_ref()),
            timeout: match judge.timeout {
                Some(Duration::ZERO) => None,
                None if judge.thorough => None,
                None if is_local => Some(LOCAL_TIMEOUT),
                given => given.or(Some(DEFAULT_TIMEOUT)),
            },
            cache: if judge.no_cache {
                None
            } else {
                folders::cache()
            },
            policy,
            endpoint,
        })
    }

    /// An option that only a judge would obey is an error without one, so that it is not ignored in silence.
    pub fn check_judge_options(&self, judge: &JudgeArgs, traces: bool) -> Result<()> {
        for (option, is_given) in [
            ("--thorough", judge.thorough),
            ("--budget", judge.budget.is_some()),
            ("--max-requests", judge.max_requests.is_some()),
            ("--concurrency", judge.concurrency.is_some()),
            ("--no-cache", judge.no_cache),
            ("--trace", traces),
        ] {
            if is_given && self.endpoint.is_none() {
                bail!(
                    "{option} needs a provider; run `jg auth`, or leave it out to search locally"
                );
            }
        }
        Ok(())
    }

    /// The report repeats the question, so its secrets are masked first.
    pub fn query(&self, question: &str) -> Result<Query> {
        Query::check_length(question.len())?;
        if self.policy.include_sensitive {
            return Ok(Query::new(question)?);
        }
        Ok(Query::new(&mask_prose(question, Audience::Caller))?)
    }

    pub fn workspace(&self, paths: &[PathBuf]) -> Result<Arc<Workspace>> {
        if paths.is_empty()
            && self.endpoint.is_some()
            && let Some(here) = scope::too_wide_directory()?
        {
            bail!("refusing to send from all of {here}; name a PATH, or use --local");
        }
        Ok(Arc::new(Workspace::open(paths, self.policy.clone())?))
    }

    /// A judge for one search, if there is a provider.
    pub fn judge(&self, trace: Option<Trace>, cancel: &Cancel) -> Option<Judge> {
        let settings = ClientSettings {
            endpoint: self.endpoint.clone()?,
            cache: self.cache.clone(),
            trace,
            max_requests: self.plan.max_requests,
            connections: self.plan.concurrency,
            deadline: self
                .timeout
                .and_then(|limit| Instant::now().checked_add(limit)),
        };
        Some(Judge {
            client: Arc::new(Client::new(settings, cancel.clone())),
            plan: self.plan,
        })
    }

    /// Raises `cancel` when the time is up, unless what it returns is dropped first.
    pub fn start_clock(&self, cancel: &Cancel) -> Result<Option<Deadline>> {
        let deadline = self.timeout.map(|limit| Deadline::start(cancel, limit));
        deadline.transpose().context("cannot start a thread")
    }
}

fn plan(args: &JudgeArgs, endpoint: Option<&Endpoint>) -> Plan {
    let budget = match args.budget {
        _ if args.thorough => Budget::Unlimited,
        Some(tokens) => Budget::Tokens(Tokens(tokens.get())),
        None => Budget::Tokens(DEFAULT_BUDGET),
    };
    let mut defaults = Plan::new(budget, endpoint.map_or(Limits::HOSTED, Endpoint::limits));
    if endpoint.is_some_and(|it| it.is_loopback) {
        defaults.concurrency = LOCAL_CONCURRENCY;
    }
    Plan {
        max_requests: args.max_requests.map_or(defaults.max_requests, Into::into),
        concurrency: args.concurrency.unwrap_or(defaults.concurrency),
        ..defaults
    }
}
