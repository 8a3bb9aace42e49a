//! What `--dry-run` prints: the first requests, item by item, and the most that the search could cost.

use super::style::{Page, count};
use crate::escape::escape;
use crate::report::Forecast;

pub fn text(forecast: &Forecast) -> String {
    let mut page = Page::default();
    let destination = match &forecast.destination {
        Some(to) => format!(
            "A search would ask {} at {}.",
            escape(&to.model),
            to.base_url
        ),
        None => "No provider is set up, so a search would stay local. With one:".into(),
    };
    page.line(format!("jg: dry run, nothing was sent. {destination}"));
    page.line(format!(
        "First round: {}, about {}. Whole search: at most {}, ${:.4} at Jev's list price.",
        count(forecast.requests.len(), "request"),
        forecast.first_round_tokens,
        forecast.max_tokens,
        forecast.max_cost_usd,
    ));
    for (number, request) in (1..).zip(&forecast.requests) {
        page.line(format!("Request {number}, about {}:", request.tokens));
        for item in &request.items {
            page.line(format!(
                "  {} ({} bytes)",
                escape(&item.description),
                item.bytes
            ));
        }
    }
    page.0
}
