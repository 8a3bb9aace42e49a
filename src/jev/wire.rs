//! The wire format: a *batch* of *items*, each with the *criteria* to ask of it, and the answers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::provider::Limits;
use crate::tokens::Tokens;

/// What Jev charges for any request, and for any question, beyond their text.
const REQUEST_TOKENS: Tokens = Tokens(259);
const QUESTION_TOKENS: Tokens = Tokens(9);
/// For the key `items` and the object under it.
const ITEMS_KEY_TOKENS: Tokens = Tokens(8);

/// Room for the envelope and the longest model id.
const ENVELOPE_BYTES: usize = 260;
/// Stands for any item's key when sizes are worked out. No batch has a longer one.
const LONGEST_KEY: &str = "k999";

/// The probability that an answer is yes.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub struct Probability(f32);

impl Probability {
    pub fn get(self) -> f32 {
        self.0
    }
}

impl TryFrom<f32> for Probability {
    type Error = &'static str;

    fn try_from(value: f32) -> Result<Self, Self::Error> {
        (0.0..=1.0)
            .contains(&value)
            .then_some(Self(value))
            .ok_or("not within 0..1")
    }
}

/// A yes/no question that can be asked of an item.
#[derive(Debug)]
pub struct Criterion {
    pub name: &'static str,
    /// `{item}` stands for the item's path in the state.
    pub wording: &'static str,
}

impl Criterion {
    fn id(&self, key: &str) -> String {
        format!("{}_{key}", self.name)
    }

    fn instructions(&self, key: &str) -> String {
        self.wording.replace("{item}", &format!("`items.{key}`"))
    }

    fn question(&self, key: &str) -> Value {
        json!({"type": "noul", "instructions": self.instructions(key)})
    }
}

/// The answers about one item, one for each of its criteria.
#[derive(Clone, Debug)]
pub struct Answers {
    criteria: &'static [Criterion],
    pub(super) probabilities: Vec<Probability>,
}

impl Answers {
    /// `probabilities` are in the order of `criteria`.
    pub fn new(criteria: &'static [Criterion], probabilities: Vec<Probability>) -> Self {
        Self {
            criteria,
            probabilities,
        }
    }

    /// `None` if the item was not asked that.
    pub fn to(&self, criterion: &Criterion) -> Option<Probability> {
        let place = self
            .criteria
            .iter()
            .position(|asked| asked.name == criterion.name)?;
        self.probabilities.get(place).copied()
    }
}

#[derive(Clone, Debug)]
pub struct Item {
    pub evidence: Value,
    pub criteria: &'static [Criterion],
    /// What it adds to a request, questions included.
    pub bytes: usize,
    pub tokens: Tokens,
}

impl Item {
    pub fn new(evidence: Value, criteria: &'static [Criterion]) -> Self {
        let member =
            |key: &str, value: &Value| key.len() + r#""":,"#.len() + value.to_string().len();
        let mut bytes = member(LONGEST_KEY, &evidence);
        let mut tokens = member_tokens(LONGEST_KEY, &evidence);
        for criterion in criteria {
            bytes += member(&criterion.id(LONGEST_KEY), &criterion.question(LONGEST_KEY));
            tokens += QUESTION_TOKENS + Tokens::estimate(criterion.instructions(LONGEST_KEY).len());
        }
        Self {
            evidence,
            criteria,
            bytes,
            tokens,
        }
    }
}

/// The items of one request, and the evidence that they share.
#[derive(Clone, Debug)]
pub struct Batch {
    shared: Arc<Map<String, Value>>,
    items: Vec<Item>,
    shared_bytes: usize,
    bytes: usize,
    questions: usize,
    tokens: Tokens,
}

impl Batch {
    pub fn new(shared: Map<String, Value>) -> Self {
        let state = Value::Object(shared.clone());
        let shared_bytes = ENVELOPE_BYTES + state.to_string().len();
        Self {
            shared: Arc::new(shared),
            items: Vec::new(),
            shared_bytes,
            bytes: shared_bytes,
            questions: 0,
            tokens: REQUEST_TOKENS + ITEMS_KEY_TOKENS + tokens_of(&state),
        }
    }

    /// One question that says nothing of any code base, about an item with `padding` bytes of filler.
    pub(super) fn harmless(padding: usize) -> Self {
        static CRITERIA: [Criterion; 1] = [Criterion {
            name: "relevant",
            wording: "Does {item} do what `query` asks?",
        }];
        const FILLER: &str = "\n    total = max(total, part_a + part_b)";
        let source =
            "def add(a, b): return a + b".to_owned() + &FILLER.repeat(padding / (FILLER.len() + 1));
        let evidence =
            json!({"kind": "declaration", "path": "sum.py", "name": "add", "source": source});
        let mut batch = Self::new(Map::from_iter([("query".into(), "add two numbers".into())]));
        batch.push(Item::new(evidence, &CRITERIA));
        batch
    }

    /// The size of the request for the items at `part`, erring high.
    pub fn bytes_of(&self, part: &[usize]) -> usize {
        self.shared_bytes + part.iter().map(|&at| self.items[at].bytes).sum::<usize>()
    }

    /// `part` in runs that each make a request of at most `bytes`, or are one item.
    pub(super) fn pieces<'p>(&self, mut part: &'p [usize], bytes: usize) -> Vec<&'p [usize]> {
        let mut pieces = Vec::new();
        while !part.is_empty() {
            let fitting =
                (2..=part.len()).take_while(|&count| self.bytes_of(&part[..count]) <= bytes);
            let (piece, rest) = part.split_at(fitting.last().unwrap_or(1));
            pieces.push(piece);
            part = rest;
        }
        pieces
    }

    pub fn has_room_for(&self, item: &Item, limits: Limits) -> bool {
        self.bytes + item.bytes <= limits.bytes
            && self.questions + item.criteria.len() <= limits.questions
    }

    pub fn push(&mut self, item: Item) {
        self.bytes += item.bytes;
        self.questions += item.criteria.len();
        self.tokens += item.tokens;
        self.items.push(item);
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// What it is expected to be billed, erring high.
    pub fn tokens(&self) -> Tokens {
        self.tokens
    }

    /// The request for the items at `part`, which are keyed by their place in it.
    pub fn request(&self, model: Option<&str>, part: &[usize]) -> Value {
        let keyed = || {
            part.iter()
                .enumerate()
                .map(|(place, &at)| (key(place), &self.items[at]))
        };
        let mut state = Map::clone(&self.shared);
        state.insert(
            "items".into(),
            keyed()
                .map(|(key, item)| (key, item.evidence.clone()))
                .collect(),
        );
        let questions = keyed().flat_map(|(key, item)| {
            item.criteria
                .iter()
                .map(move |c| (c.id(&key), c.question(&key)))
        });
        let model = model.map(|model| ("model", model.into()));
        let rest = [
            ("state", state.into()),
            ("questions", questions.collect::<Value>()),
        ];
        model.into_iter().chain(rest).collect()
    }

    /// The answers to [`Self::request`], item by item. `None` unless every one is there and sound.
    pub(super) fn answers(&self, reply: &Value, part: &[usize]) -> Option<Vec<Vec<Probability>>> {
        let answer = |place: usize, criterion: &Criterion| {
            let answer = &reply["answers"][criterion.id(&key(place))];
            let is_noul = answer.get("type").is_none_or(|kind| kind == "noul");
            answer["noul"]
                .as_f64()
                .filter(|p| is_noul && (0.0..=1.0).contains(p))
                .map(|p| Probability(p as f32))
        };
        let of_item = |(place, &at): (usize, &usize)| {
            self.items[at]
                .criteria
                .iter()
                .map(|c| answer(place, c))
                .collect()
        };
        part.iter().enumerate().map(of_item).collect()
    }
}

fn key(place: usize) -> String {
    format!("k{:02}", place + 1)
}

/// What a reply says that it was billed, in tokens and dollars. Gateways put the cost in several places.
pub(super) fn bill(reply: &Value) -> (Option<Tokens>, Option<f64>) {
    let mut costs = ["/usage/cost", "/cost", "/provider_metadata/gateway/cost"]
        .into_iter()
        .filter_map(|at| reply.pointer(at));
    let cost = costs.find_map(|cost| cost.as_f64().or_else(|| cost.as_str()?.parse().ok()));
    (
        reply["usage"]["input_tokens"].as_u64().map(Tokens),
        cost.filter(|cost| cost.is_finite() && *cost >= 0.0),
    )
}

/// Jev's published formula for structured state.
fn tokens_of(value: &Value) -> Tokens {
    Tokens(2)
        + match value {
            Value::String(text) => Tokens::estimate(text.len()),
            Value::Array(values) => values
                .iter()
                .map(|value| Tokens(1) + tokens_of(value))
                .sum(),
            Value::Object(members) => members
                .iter()
                .map(|(key, value)| member_tokens(key, value))
                .sum(),
            other => Tokens::estimate(other.to_string().len()),
        }
}

fn member_tokens(key: &str, value: &Value) -> Tokens {
    Tokens(4) + Tokens::estimate(key.len()) + tokens_of(value)
}
