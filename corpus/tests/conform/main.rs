//! The conformance suite: its cases, its runner, and the faulty readers that it must catch.

mod cases;

use std::sync::LazyLock;

use savecheck_corpus::Corpus;
use savecheck_corpus::conform::{self, Case, Format};

/// Every fixed case.
static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let corpus = Corpus::own().unwrap();
    conform::fixed_cases(&corpus, &Format::ALL).unwrap_or_else(|error| panic!("{error:#}"))
});

/// Fails with the first few problems, if there are any.
#[track_caller]
fn assert_none(problems: &[String]) {
    const SHOWN: usize = 200;
    let shown = problems[..problems.len().min(SHOWN)].join("\n");
    assert!(problems.is_empty(), "{} problems:\n{shown}", problems.len());
}
