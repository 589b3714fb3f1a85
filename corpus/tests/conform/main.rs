//! The conformance suite: its cases, its runner, and the faulty readers that it must catch.

mod cases;
mod readers;

use std::sync::LazyLock;

use savecheck_corpus::Corpus;
use savecheck_corpus::conform::{self, Case, Format};

/// Every fixed case.
static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let corpus = Corpus::own().unwrap();
    let cases = conform::fixed_cases(&corpus, &Format::ALL);
    let mut cases = cases.unwrap_or_else(|error| panic!("{error:#}"));
    cases.retain(Case::can_be_held);
    cases
});

/// Fails with the first few problems, if there are any.
#[track_caller]
fn assert_none(problems: &[String]) {
    const SHOWN: usize = 30;
    let shown = problems[..problems.len().min(SHOWN)].join("\n");
    assert!(problems.is_empty(), "{} problems:\n{shown}", problems.len());
}
