//! A test case for each save. Errors fail it; warnings and notes go into its output.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use savecheck_codec::Severity;

use super::{Report, shown};

pub(crate) fn case(report: Report<'_>) -> TestCase {
    let listed = report.findings().map(|(_, finding)| format!("{finding}\n"));
    let omitted = report
        .omitted()
        .map(|(rule, _, count)| format!("and {count} more of {}\n", rule.id));
    let text: String = listed.chain(omitted).collect();
    let mut status = TestCaseStatus::success();
    if let Some((_, error)) = report
        .findings()
        .find(|(severity, _)| *severity == Severity::Error)
    {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status
            .set_type(error.rule.id)
            .set_message(error.to_string())
            .set_description(&text);
    }
    let mut case = TestCase::new(shown(report.path), status);
    case.set_classname(report.format);
    if !text.is_empty() {
        case.set_system_out(text);
    }
    case
}

pub(crate) fn unreadable(path: &Path, reason: &str) -> TestCase {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(reason);
    TestCase::new(shown(path), status)
}

pub(crate) fn write(mut out: impl Write, cases: Vec<TestCase>) -> Result<()> {
    let (mut report, mut suite) = (
        quick_junit::Report::new("savecheck"),
        TestSuite::new("savecheck"),
    );
    suite.add_test_cases(cases);
    report.add_test_suite(suite);
    Ok(out.write_all(report.to_string()?.as_bytes())?)
}
