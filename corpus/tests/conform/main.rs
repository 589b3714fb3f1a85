//! The conformance suite: its cases, its runner, and the faulty readers that it must catch.

mod cases;
mod encoders;
mod generated;
mod readers;
mod runner;

use std::path::Path;
use std::sync::LazyLock;

use clap::Parser;
use savecheck_corpus::Corpus;
use savecheck_corpus::conform::{self, Case, Format, Options, Program, Source};
use serde_json::Value as Json;

/// Every fixed case.
static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let corpus = Corpus::own().unwrap();
    let cases = conform::fixed_cases(&corpus, &Format::ALL);
    let mut cases = cases.unwrap_or_else(|error| panic!("{error:#}"));
    cases.retain(Case::can_be_held);
    cases
});

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: Options,
}

/// Runs the suite in this process, keeps the failing cases in a folder, and gives the JSON report.
fn report_of(program: &dyn Program, line: &str, more: &[&str], folder: &Path) -> Json {
    let start = [
        "conform",
        "--own",
        "--report",
        "json",
        "--keep-in",
        folder.to_str().unwrap(),
    ];
    let words = line.split(' ').chain(more.iter().copied());
    let options = Arguments::parse_from(start.into_iter().chain(words)).options;
    let source = Source::Corpus(Corpus::own().unwrap());
    let mut text = Vec::new();
    let is_as_expected = conform::run_with(program, &source, &options, &mut text).unwrap();
    let report: Json = serde_json::from_slice(&text).unwrap();
    assert_eq!(is_as_expected, report["failed"] == 0);
    report
}

/// Fails with the first few problems, if there are any.
#[track_caller]
fn assert_none(problems: &[String]) {
    const SHOWN: usize = 30;
    let shown = problems[..problems.len().min(SHOWN)].join("\n");
    assert!(problems.is_empty(), "{} problems:\n{shown}", problems.len());
}
