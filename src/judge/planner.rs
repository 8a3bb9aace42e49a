//! The *planner* makes the requests of the next round, from all that has been heard so far.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::beliefs::Beliefs;
use super::context::Context;
use super::files::{Breadth, WALKED_PREVIEW_BYTES};
use super::ledger::Ledger;
use super::plan::{Budget, Plan};
use super::round::{Request, Round};
use super::strategy::{self, Shares, Strategy};
use super::verdicts::{Subject, Verdicts};
use super::{declarations, directories, files, follow_up, prompts, second_hearing};
use crate::cancel::Cancel;
use crate::code::{Audience, Corpus, mask_prose};
use crate::jev::{Batch, Fault, Limits, Outcome};
use crate::rank::Ranking;
use crate::tokens::Tokens;
use crate::workspace::FileId;

/// About what an item costs beyond its source: its path, name and questions.
const ITEM_TOKENS: Tokens = Tokens(130);
/// The same in bytes, erring high.
const ITEM_BYTES: usize = 900;
const MIN_EVIDENCE_BYTES: usize = 300;
/// A tree is judged whole if that takes no more than this many percent of a pass.
const WHOLE_TREE_PERCENT: u64 = 75;

#[derive(Clone, Copy)]
pub(super) enum RoundKind {
    /// Previews and bodies of the locally best.
    Opening(Shares),
    /// All three stages at once, each within its share.
    Stages(Shares),
    SecondHearing,
    FollowUp,
}

/// All that the next round is planned from.
pub(super) struct Planner<'a> {
    pub context: Context<'a>,
    /// As the judge may see it.
    query: String,
    pub verdicts: Verdicts,
    pub ledger: Ledger,
    pub breadth: Breadth,
}

impl<'a> Planner<'a> {
    pub fn new(corpus: &'a Corpus, ranking: &'a Ranking, plan: Plan, cancel: &'a Cancel) -> Self {
        let query = if corpus.masks_secrets() {
            mask_prose(&ranking.query.text, Audience::Judge).into_owned()
        } else {
            ranking.query.text.clone()
        };
        Self {
            context: Context {
                strategy: choose_strategy(corpus, plan, cancel),
                item_bytes: item_bytes(&query, plan.limits),
                corpus,
                ranking,
                cancel,
            },
            query,
            verdicts: Verdicts::new(ranking),
            ledger: Ledger::open(plan),
            breadth: Breadth::Narrow,
        }
    }

    /// Keeps to `limits` from now on. If they are new, returns the subjects that were too large,
    /// which can be asked about again with less evidence.
    pub fn shrink_to(&mut self, limits: Limits, outcomes: &[(Subject, Outcome)]) -> Vec<Subject> {
        if limits == self.ledger.limits() {
            return Vec::new();
        }
        self.ledger.set_limits(limits);
        self.context.item_bytes = item_bytes(&self.query, limits);
        let misfits = outcomes.iter().filter(|(_, outcome)| {
            matches!(outcome, Outcome::Failed(failure) if failure.fault == Fault::TooLarge)
        });
        misfits.map(|&(subject, _)| subject).collect()
    }

    /// With no budget, all that can be asked is.
    pub fn may_stop(&self) -> bool {
        let Context {
            strategy, ranking, ..
        } = self.context;
        strategy.has_budget && Beliefs::new(&self.verdicts).is_settled(ranking)
    }

    pub fn plan(&mut self, kind: RoundKind) -> Vec<Request> {
        let files_to_read = match kind {
            RoundKind::Opening(_) | RoundKind::Stages(_) => self.choose_files_to_read(),
            RoundKind::SecondHearing | RoundKind::FollowUp => Vec::new(),
        };
        let Self {
            context, verdicts, ..
        } = self;
        let beliefs = &Beliefs::new(verdicts);
        let mut round = Round::new(&mut self.ledger, prompts::preamble(&self.query));
        match kind {
            RoundKind::Opening(shares) | RoundKind::Stages(shares) => {
                let breadth = match kind {
                    RoundKind::Opening(_) => Breadth::Opening,
                    _ => self.breadth,
                };
                files::offer_previews(context, verdicts, breadth, shares.files, &mut round);
                declarations::offer(context, beliefs, &files_to_read, shares, &mut round);
                directories::offer(context, verdicts, shares.directories, &mut round);
            }
            RoundKind::SecondHearing => second_hearing::offer(context, beliefs, &mut round),
            RoundKind::FollowUp => {
                files::offer_roles(
                    context,
                    beliefs,
                    context.strategy.follow_up.roles_share,
                    &mut round,
                );
                follow_up::offer(context, beliefs, &mut round);
            }
        }
        if let Some(subject) = round.cut_short {
            verdicts.record(subject, Outcome::Cancelled);
        }
        round.into_requests()
    }

    /// Also learns their units.
    fn choose_files_to_read(&mut self) -> Vec<FileId> {
        let files = declarations::files_to_read(&self.context, &Beliefs::new(&self.verdicts));
        (self.verdicts.priors).learn_units(files.iter().copied(), self.context.scorer());
        files
    }

    pub fn into_verdicts(mut self) -> Verdicts {
        // The follow-up may have reached into further files.
        let read: BTreeSet<FileId> = self.verdicts.units().map(|(id, _)| id.file).collect();
        (self.verdicts.priors).learn_units(read.into_iter(), self.context.scorer());
        self.verdicts.shortfall = self.ledger.shortfall();
        self.verdicts
    }
}

/// How much evidence one item can have in a request of its own.
fn item_bytes(query: &str, limits: Limits) -> usize {
    let shared = Batch::new(prompts::preamble(query)).bytes_of(&[]);
    limits
        .bytes
        .saturating_sub(shared + ITEM_BYTES)
        .max(MIN_EVIDENCE_BYTES)
}

fn choose_strategy(corpus: &Corpus, plan: Plan, cancel: &Cancel) -> &'static Strategy {
    if plan.budget == Budget::Unlimited {
        &strategy::THOROUGH
    } else if fits_whole(corpus, plan.pass().percent(WHOLE_TREE_PERCENT), cancel) {
        &strategy::WHOLE_TREE
    } else {
        &strategy::BEST_FIRST
    }
}

/// Whether a preview of every file and the body of every unit come to no more than `room`.
fn fits_whole(corpus: &Corpus, room: Tokens, cancel: &Cancel) -> bool {
    let mut tokens = Tokens(0);
    for entry in corpus.inventory.entries() {
        let bytes = entry.bytes as usize;
        tokens += Tokens::estimate(bytes + bytes.min(WALKED_PREVIEW_BYTES)) + ITEM_TOKENS;
        if tokens > room {
            return false;
        }
    }
    let files: Vec<_> = corpus.inventory.top().files().collect();
    let units: usize = files
        .into_par_iter()
        .filter_map(|file| Some(corpus.open(file)?.outline(cancel).ok()?.units().len()))
        .sum();
    tokens + Tokens(ITEM_TOKENS.0 * units as u64) <= room
}
