//! Annotations, read as the runner of GitHub Actions reads them.

use savecheck_ops::report::{Prospects, Report};

use super::report::Verdict;
use crate::expect::same_items;
use crate::oracles::promises::assert_inert;

/// There is one command for each thing that the report says, and no name can add another.
pub(super) fn assert_annotations(report: Report<'_>, verdict: &Verdict, shows_notes: bool) {
    let prospects = Prospects::default();
    let text = report.annotations(&prospects, shows_notes).to_string();
    let mut found: Vec<_> = assert_inert(text.as_bytes()).lines().map(read).collect();
    if verdict.is_incomplete {
        let (_, title) = found.pop().expect("an annotation for an incomplete check");
        assert_eq!(title, "incomplete");
    }
    let listed = verdict.listed.iter().map(|one| (one.severity, one.rule));
    let omitted = verdict.omitted.iter();
    let omitted = omitted.map(|(&rule, &(severity, _))| (severity, rule));
    let mut expected: Vec<_> = listed.chain(omitted).collect();
    expected.retain(|&(severity, _)| shows_notes || severity != "note");
    expected.sort_unstable();
    found.sort_unstable();
    same_items("the annotations", expected, found);
}

/// A line's severity and title.
fn read(line: &str) -> (&str, &str) {
    assert!(!line.contains("##["), "a command of the older kind: {line}");
    let ["", head, message] = line.split("::").collect::<Vec<_>>()[..] else {
        panic!("not one command: {line}");
    };
    assert!(!message.is_empty(), "{line}");
    let (command, properties) = head.split_once(' ').expect(line);
    let [file, title] = properties.split(',').collect::<Vec<_>>()[..] else {
        panic!("not two properties: {line}");
    };
    assert!(file.starts_with("file="), "{line}");
    let severity = if command == "notice" { "note" } else { command };
    (severity, title.strip_prefix("title=").expect(line))
}
