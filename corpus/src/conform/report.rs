//! The report of a run, as text, JSON or JUnit XML.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use savecheck_codec::text::{plural, printable};
use serde::Serialize;
use serde_json::json;

use super::case::Expect;
use super::export::Listed;
use super::program::Behaviour;
use super::record::{Kept, Record};

/// The text report gives the details of so many failures, and one line for each of the others.
const MOST_DETAILED: usize = 10;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub(super) enum Style {
    Text,
    Json,
    Junit,
}

/// All that a report tells.
pub(super) struct Run<'a> {
    pub(super) records: &'a [Record],
    /// Where the failing cases are, if any failed.
    pub(super) kept_in: Option<&'a Path>,
    /// Set if the cases were generated.
    pub(super) seed: Option<u64>,
}

#[derive(Default)]
struct Totals {
    passed: usize,
    failed: usize,
    known_failures: usize,
}

/// A record in the JSON report.
#[derive(Serialize)]
struct Row<'r> {
    #[serde(flatten)]
    case: Listed<'r>,
    behaviour: Behaviour,
    failure: Option<&'r str>,
    known_failure: bool,
    exit_code: Option<i32>,
    stderr: &'r str,
    size: usize,
    stands_for: Option<usize>,
    kept: Option<&'r Kept>,
}

impl Run<'_> {
    pub(super) fn write(&self, style: Style, out: &mut dyn Write) -> Result<()> {
        match style {
            Style::Text => self.write_text(out),
            Style::Json => self.write_json(out),
            Style::Junit => self.write_junit(out),
        }
    }

    fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        for record in self.records {
            if record.surprise().is_some() {
                totals.failed += 1;
            } else if record.is_known_failure {
                totals.known_failures += 1;
            } else {
                totals.passed += 1;
            }
        }
        totals
    }

    /// For each rule, and for the cases that name none, how many had each behaviour.
    fn by_rule(&self) -> BTreeMap<&str, [usize; 4]> {
        let mut scores = BTreeMap::<_, [usize; 4]>::new();
        for Record { case, outcome, .. } in self.records {
            let mut rules: Vec<_> = case.rules.iter().map(String::as_str).collect();
            if case.expect == Expect::Accept {
                rules.push("(valid)");
            } else if rules.is_empty() {
                rules.push("(damaged)");
            }
            for rule in rules {
                scores.entry(rule).or_default()[outcome.answer.behaviour as usize] += 1;
            }
        }
        scores
    }

    fn write_text(&self, out: &mut dyn Write) -> Result<()> {
        let mut detailed = 0;
        for record in self.records {
            let Some(surprise) = record.surprise() else {
                continue;
            };
            // Of generated cases that fail alike, only the shrunk one is worth reading.
            if self.seed.is_some() && record.kept.is_none() {
                continue;
            }
            let name = printable(&record.case.name);
            writeln!(out, "FAIL {name}: {}", printable(surprise))?;
            if record.is_new_failure() && detailed < MOST_DETAILED {
                detailed += 1;
                for line in details(record) {
                    writeln!(out, "    {line}")?;
                }
                writeln!(out)?;
            }
        }

        let heading = Behaviour::NAMES.map(|name| format!("{name:>10}"));
        writeln!(out, "{:30}{}", "rule", heading.concat())?;
        for (rule, counts) in self.by_rule() {
            let counts = counts.map(|count| format!("{count:>10}"));
            writeln!(out, "{:30}{}", printable(rule).to_string(), counts.concat())?;
        }
        if detailed == MOST_DETAILED {
            writeln!(
                out,
                "For the details of another failure, run it with `--case NAME`."
            )?;
        }
        if let Some(folder) = self.kept_in {
            let folder = folder.display();
            writeln!(
                out,
                "To run the failing cases again, give `--cases {folder}`."
            )?;
        }
        if let Some(seed) = self.seed {
            writeln!(out, "The cases were generated with `--seed {seed}`.")?;
        }
        let totals = self.totals();
        Ok(writeln!(
            out,
            "Cases: {}. Passed: {}. Failed: {}. Known failures: {}.",
            self.records.len(),
            totals.passed,
            totals.failed,
            totals.known_failures
        )?)
    }

    fn write_json(&self, out: &mut dyn Write) -> Result<()> {
        let mut rules = BTreeMap::new();
        for (rule, counts) in self.by_rule() {
            let named = Behaviour::NAMES.into_iter().zip(counts);
            rules.insert(rule, BTreeMap::from_iter(named));
        }
        let totals = self.totals();
        let report = json!({
            "passed": totals.passed,
            "failed": totals.failed,
            "known_failures": totals.known_failures,
            "seed": self.seed.map(|seed| seed.to_string()),
            "kept_in": self.kept_in.map(Path::to_string_lossy),
            "rules": rules,
            "cases": self.records.iter().map(row).collect::<Vec<_>>(),
        });
        Ok(writeln!(out, "{report:#}")?)
    }

    fn write_junit(&self, out: &mut dyn Write) -> Result<()> {
        let mut suite = TestSuite::new("conformance");
        suite.add_test_cases(self.records.iter().map(junit_case));
        let mut report = Report::new("conformance");
        report.add_test_suite(suite);
        Ok(write!(out, "{}", report.to_string()?)?)
    }
}

/// What it takes to act on a failure. No line has a control character.
fn details(record: &Record) -> Vec<String> {
    let case = &record.case;
    let answer = &record.outcome.answer;
    let mut lines = Vec::new();
    let mut add = |label: &str, text: &str| lines.push(format!("{label:10}{}", printable(text)));

    add("case:", &case.about);
    if let Some(count) = record.stands_for {
        let size = plural(case.size(), "byte");
        add(
            "shrunk:",
            &format!("to {size}; {} failed in this way", plural(count, "case")),
        );
    }
    add("verdict:", &format!("a reader {} it", case.expect));
    for sentence in &case.proves {
        add("spec:", &format!("{}: {}", sentence.section, sentence.text));
    }
    if let Some(kept) = &record.kept {
        add("save:", &kept.save);
        if let Some(expected) = &kept.expected {
            add("expected:", expected);
            add("actual:", &kept.actual);
        }
        if let Some(command) = &kept.command {
            add("command:", command);
        }
    }
    if let Some(code) = answer.exit_code {
        add("exit:", &code.to_string());
    }
    for line in answer.stderr.lines() {
        add("stderr:", line);
    }
    lines
}

fn row(record: &Record) -> Row<'_> {
    let outcome = &record.outcome;
    Row {
        case: Listed::new(&record.case),
        behaviour: outcome.answer.behaviour,
        failure: outcome.failure.as_ref().map(|failure| &failure.message[..]),
        known_failure: record.is_known_failure,
        exit_code: outcome.answer.exit_code,
        stderr: &outcome.answer.stderr,
        size: record.case.size(),
        stands_for: record.stands_for,
        kept: record.kept.as_ref(),
    }
}

fn junit_case(record: &Record) -> TestCase {
    let mut status = match record.surprise() {
        Some(_) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        None if record.is_known_failure => TestCaseStatus::skipped(),
        None => TestCaseStatus::success(),
    };
    let message = record.surprise().unwrap_or("a known failure");
    status.set_message(printable(message).to_string());
    if record.is_new_failure() {
        status.set_description(details(record).join("\n"));
    }
    let mut case = TestCase::new(printable(&record.case.name).to_string(), status);
    case.set_classname(record.case.format.name());
    case
}
