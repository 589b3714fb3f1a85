//! A test case for each save. Errors fail it; warnings and notes go into its output.

use std::io::{self, Write};
use std::path::Path;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use savecheck_codec::text::printable;
use savecheck_codec::{Finding, Severity};

use super::style::shown;
use super::verdict::{INCOMPLETE, Report};

/// One save in a JUnit report.
#[derive(Debug)]
pub struct JunitCase(Box<TestCase>);

impl JunitCase {
    /// The case for a save that could not be read from its disk.
    pub fn unreadable(path: &Path, reason: &str) -> Self {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(printable(reason).to_string());
        Self(Box::new(TestCase::new(shown(path), status)))
    }
}

impl From<Report<'_>> for JunitCase {
    fn from(report: Report<'_>) -> Self {
        let text = output(report);
        let mut case = TestCase::new(shown(report.path), status(report, &text));
        case.set_classname(report.format);
        if !text.is_empty() {
            case.set_system_out(text);
        }
        Self(Box::new(case))
    }
}

/// A finding displays with its rule's own severity first, which the policy may have raised.
fn line(severity: Severity, finding: &Finding) -> String {
    let own = finding.rule.severity.name();
    let text = finding.to_string().replacen(own, severity.name(), 1);
    printable(&text).to_string()
}

fn output(report: Report<'_>) -> String {
    let mut text = String::new();
    for (severity, finding) in report.listed() {
        text += &format!("{}\n", line(severity, finding));
    }
    for omitted in report.omitted() {
        text += &format!("and {} more of {}\n", omitted.count, omitted.rule.id);
    }
    if report.incompleteness().is_some() {
        text += &format!("{INCOMPLETE}\n");
    }
    text
}

fn status(report: Report<'_>, output: &str) -> TestCaseStatus {
    let mut listed = report.listed();
    if let Some((_, error)) = listed.find(|(severity, _)| *severity == Severity::Error) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_type(error.rule.id);
        status.set_message(line(Severity::Error, error));
        status.set_description(output);
        return status;
    }
    let mut status = match report.incompleteness() {
        None => return TestCaseStatus::success(),
        Some(Severity::Error) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Some(_) => TestCaseStatus::skipped(),
    };
    status.set_message(INCOMPLETE);
    status
}

/// Writes a whole report.
///
/// # Errors
/// If `out` fails.
pub fn write_junit(cases: Vec<JunitCase>, out: &mut dyn Write) -> io::Result<()> {
    let mut suite = TestSuite::new("savecheck");
    suite.add_test_cases(cases.into_iter().map(|case| *case.0));
    let mut report = quick_junit::Report::new("savecheck");
    report.add_test_suite(suite);
    let xml = report.to_string().map_err(io::Error::other)?;
    out.write_all(xml.as_bytes())
}
