//! A *round* is the requests that go out together. Stages offer items to it, best first, while they fit.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::ledger::Ledger;
use super::verdicts::Subject;
use crate::code::SourceFile;
use crate::jev::{Batch, Item, Limits};
use crate::tokens::Tokens;

/// The more unrelated source a request holds, the less well each body in it is judged.
const MAX_BODIES: usize = 16;
const MAX_BYTES_WITH_BODIES: usize = 24_000;

/// Each stage has its own workers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Directories,
    Files,
    Declarations,
}

/// A path that evidence draws on, which must be unchanged when it is sent.
#[derive(Clone, Debug)]
pub(super) struct Dependency {
    pub path: PathBuf,
    /// `None` if only its name is sent.
    pub hash: Option<blake3::Hash>,
}

impl From<&SourceFile> for Dependency {
    fn from(file: &SourceFile) -> Self {
        Self {
            path: file.path.clone(),
            hash: Some(file.hash()),
        }
    }
}

/// An item that a stage would like to ask about.
pub(super) struct Offer {
    subject: Subject,
    item: Item,
    dependencies: Vec<Dependency>,
}

impl Offer {
    pub fn new(subject: Subject, evidence: Value, dependencies: Vec<Dependency>) -> Self {
        Self {
            item: Item::new(evidence, subject.criteria()),
            subject,
            dependencies,
        }
    }

    /// An offer whose evidence is all from one file.
    pub fn from_file(subject: Subject, evidence: Value, file: &SourceFile) -> Self {
        Self::new(subject, evidence, vec![file.into()])
    }
}

/// One request. `subjects` and `dependencies` have an entry for each item of the batch.
#[derive(Clone)]
pub(super) struct Request {
    pub stage: Stage,
    pub batch: Batch,
    pub subjects: Vec<Subject>,
    pub dependencies: Vec<Vec<Dependency>>,
    /// What the evidence that all the items share draws on.
    pub shared_dependencies: Vec<Dependency>,
}

impl Request {
    fn has_room_for(&self, offer: &Offer, limits: Limits) -> bool {
        if !self.batch.has_room_for(&offer.item, limits) {
            return false;
        }
        let bodies = self.subjects.iter().filter(|it| it.is_body()).count();
        let bytes: usize = self.batch.items().iter().map(|item| item.bytes).sum();
        !offer.subject.is_body()
            || bodies < MAX_BODIES && bytes + offer.item.bytes <= MAX_BYTES_WITH_BODIES
    }

    fn push(&mut self, offer: Offer) {
        self.batch.push(offer.item);
        self.subjects.push(offer.subject);
        self.dependencies.push(offer.dependencies);
    }
}

pub(super) struct Round<'a> {
    ledger: &'a mut Ledger,
    /// What stands beside the items in every request.
    preamble: Map<String, Value>,
    shared_dependencies: Vec<Dependency>,
    requests: Vec<Request>,
    /// How many of them have an earlier preamble, and so take no more items.
    closed: usize,
    /// A subject whose later items the ledger refused. The rest cannot speak for all of it.
    pub cut_short: Option<Subject>,
}

impl<'a> Round<'a> {
    pub fn new(ledger: &'a mut Ledger, preamble: Map<String, Value>) -> Self {
        Self {
            ledger,
            preamble,
            shared_dependencies: Vec::new(),
            requests: Vec::new(),
            closed: 0,
            cut_short: None,
        }
    }

    /// Puts `evidence` beside all items that are offered from now on.
    pub fn add_to_preamble(&mut self, key: &str, evidence: Value, dependencies: Vec<Dependency>) {
        self.preamble.insert(key.to_owned(), evidence);
        self.shared_dependencies = dependencies;
        self.closed = self.requests.len();
    }

    /// Takes `offers` in order until `share` percent of a pass are spent, or the ledger refuses.
    ///
    /// Each element is all the items for one subject, and the share never splits one. The first
    /// goes in however small the share. Offers are drawn only as needed, so they can be costly to make.
    pub fn take<Items>(&mut self, stage: Stage, share: u64, offers: impl Iterator<Item = Items>)
    where
        Items: IntoIterator<Item = Offer>,
    {
        if share == 0 {
            return;
        }
        let allowance = self.ledger.allowance(share);
        let empty = self.empty_request(stage);
        let mut spent = Tokens(0);
        for items in offers {
            for (place, offer) in items.into_iter().enumerate() {
                // Previews are cut to fit, so only an absurd path can be too long for any request.
                if !empty.batch.has_room_for(&offer.item, self.ledger.limits()) {
                    continue;
                }
                let opens_request = !self.can_join_latest_request(stage, &offer);
                let overhead = if opens_request {
                    empty.batch.tokens()
                } else {
                    Tokens(0)
                };
                let cost = offer.item.tokens + overhead;
                let may_overdraw = spent == Tokens(0) || place > 0;
                if spent + cost > allowance && !may_overdraw {
                    return;
                }
                if !self.ledger.charge(cost, opens_request) {
                    if place > 0 {
                        self.cut_short = Some(offer.subject);
                    }
                    return;
                }
                spent += cost;
                if opens_request {
                    self.requests.push(empty.clone());
                }
                let latest = self.requests.len() - 1;
                self.requests[latest].push(offer);
            }
        }
    }

    pub fn into_requests(self) -> Vec<Request> {
        self.requests
    }

    fn empty_request(&self, stage: Stage) -> Request {
        Request {
            stage,
            batch: Batch::new(self.preamble.clone()),
            subjects: Vec::new(),
            dependencies: Vec::new(),
            shared_dependencies: self.shared_dependencies.clone(),
        }
    }

    fn can_join_latest_request(&self, stage: Stage, offer: &Offer) -> bool {
        self.requests[self.closed..].last().is_some_and(|latest| {
            latest.stage == stage && latest.has_room_for(offer, self.ledger.limits())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::UnitId;
    use crate::judge::{Budget, Plan};
    use crate::workspace::FileId;

    /// An item of about `tokens` tokens.
    fn offer(subject: Subject, tokens: usize) -> Offer {
        Offer::new(subject, "x".repeat(3 * tokens).into(), Vec::new())
    }

    /// How many items each request has, when a pass is 10,000 tokens.
    fn pack(share: u64, offers: Vec<Vec<Offer>>) -> Vec<usize> {
        let mut ledger = Ledger::open(Plan::new(Budget::Tokens(Tokens(10_000)), Limits::HOSTED));
        let mut round = Round::new(&mut ledger, Map::new());
        round.take(Stage::Files, share, offers.into_iter());
        let requests = round.into_requests();
        requests.iter().map(|it| it.subjects.len()).collect()
    }

    fn files(chunks: &[usize]) -> Vec<Vec<Offer>> {
        let of_file = |&count| {
            (0..count)
                .map(|_| offer(Subject::File(FileId(0)), 1_000))
                .collect()
        };
        chunks.iter().map(of_file).collect()
    }

    #[test]
    fn a_stage_stops_at_its_share_but_may_always_ask_about_one_subject() {
        assert_eq!(pack(40, files(&[1; 9])), [3]);
        assert_eq!(pack(1, files(&[1; 9])), [1]);
        assert!(pack(0, files(&[1; 9])).is_empty());
    }

    #[test]
    fn the_chunks_of_one_file_go_in_together() {
        assert_eq!(pack(30, files(&[1, 4, 1])), [5]);
    }

    #[test]
    fn a_request_holds_at_most_sixteen_bodies() {
        let unit = UnitId {
            file: FileId(0),
            start: 0,
            end: 1,
        };
        let bodies = (0..20).map(|_| vec![offer(Subject::Body(unit), 10)]);
        assert_eq!(pack(100, bodies.collect()), [16, 4]);
    }
}
