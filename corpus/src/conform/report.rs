use std::collections::BTreeMap;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;
use serde_json::json;

use super::{Behaviour, Case};

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub(super) enum Style {
    Text,
    Json,
    Junit,
}

#[derive(Serialize)]
pub(super) struct Outcome<'c> {
    #[serde(flatten)]
    pub(super) case: Case<'c>,
    pub(super) behaviour: Behaviour,
    /// Why it fails; `None` if it passes.
    pub(super) failure: Option<String>,
    pub(super) known_failure: bool,
}

impl Outcome<'_> {
    pub(super) fn is_as_expected(&self) -> bool {
        self.failure.is_some() == self.known_failure
    }

    fn surprise(&self) -> Option<&str> {
        (!self.is_as_expected()).then(|| {
            self.failure
                .as_deref()
                .unwrap_or("passes, but is listed as a known failure")
        })
    }
}

/// For each rule, and for the valid samples, how many cases had each behaviour.
fn by_rule<'o>(outcomes: &'o [Outcome<'_>]) -> BTreeMap<&'o str, [usize; 4]> {
    let mut scores = BTreeMap::<_, [usize; 4]>::new();
    for outcome in outcomes {
        let rules = outcome.case.rules.iter().map(String::as_str);
        for rule in rules.chain(outcome.case.rules.is_empty().then_some("(valid)")) {
            scores.entry(rule).or_default()[outcome.behaviour as usize] += 1;
        }
    }
    scores
}

pub(super) fn print(outcomes: &[Outcome<'_>], style: Style) -> Result<()> {
    let failed = outcomes
        .iter()
        .filter(|outcome| !outcome.is_as_expected())
        .count();
    let known = outcomes
        .iter()
        .filter(|outcome| outcome.is_as_expected() && outcome.known_failure)
        .count();
    let passed = outcomes.len() - failed - known;
    match style {
        Style::Text => {
            for outcome in outcomes {
                outcome
                    .surprise()
                    .inspect(|surprise| println!("FAIL {}: {surprise}", outcome.case.name));
            }
            println!(
                "{:30}{}",
                "rule",
                Behaviour::NAMES.map(|name| format!("{name:>10}")).concat()
            );
            for (rule, counts) in by_rule(outcomes) {
                println!(
                    "{rule:30}{}",
                    counts.map(|count| format!("{count:>10}")).concat()
                );
            }
            println!(
                "Cases: {}. Passed: {passed}. Failed: {failed}. Known failures: {known}.",
                outcomes.len()
            );
        }
        Style::Json => {
            let named = |(rule, counts): (_, [usize; 4])| {
                (
                    rule,
                    Behaviour::NAMES
                        .into_iter()
                        .zip(counts)
                        .collect::<BTreeMap<_, _>>(),
                )
            };
            let rules: BTreeMap<_, _> = by_rule(outcomes).into_iter().map(named).collect();
            println!(
                "{:#}",
                json!({ "passed": passed, "failed": failed, "known_failures": known, "rules": rules, "cases": outcomes })
            );
        }
        Style::Junit => {
            let (mut report, mut suite) =
                (Report::new("conformance"), TestSuite::new("conformance"));
            suite.add_test_cases(outcomes.iter().map(junit_case));
            print!("{}", report.add_test_suite(suite).to_string()?);
        }
    }
    Ok(())
}

fn junit_case(outcome: &Outcome<'_>) -> TestCase {
    let mut status = match (outcome.surprise(), outcome.known_failure) {
        (Some(_), _) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        (None, true) => TestCaseStatus::skipped(),
        (None, false) => TestCaseStatus::success(),
    };
    status.set_message(outcome.surprise().unwrap_or("a known failure"));
    let mut case = TestCase::new(outcome.case.name, status);
    case.set_classname(outcome.case.format);
    case
}
