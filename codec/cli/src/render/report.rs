//! The verdict on one save, and on a run.

use std::path::Path;

use savecheck_codec::{Finding, Findings, Rule, Severity};
use serde::Serialize;

/// What `--deny` and `--allow` make of the rules.
#[derive(Debug, Default)]
pub(crate) struct Policy {
    pub(crate) denied: Vec<&'static Rule>,
    pub(crate) allowed: Vec<&'static Rule>,
    pub(crate) deny_warnings: bool,
}

impl Policy {
    /// `None` if the rule is allowed.
    fn severity(&self, rule: &'static Rule) -> Option<Severity> {
        let denied =
            self.denied.contains(&rule) || self.deny_warnings && rule.severity == Severity::Warning;
        (!self.allowed.contains(&rule)).then_some(if denied {
            Severity::Error
        } else {
            rule.severity
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Ok,
    Warning,
    Error,
}

impl Status {
    pub(crate) fn of(worst: Option<Severity>) -> Self {
        match worst {
            Some(Severity::Error) => Self::Error,
            Some(Severity::Warning) => Self::Warning,
            Some(Severity::Note) | None => Self::Ok,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        ["ok", "warning", "error"][self as usize]
    }
}

/// One save's findings, under a policy.
#[derive(Clone, Copy)]
pub(crate) struct Report<'a> {
    pub(crate) path: &'a Path,
    pub(crate) format: &'static str,
    pub(crate) findings: &'a Findings,
    pub(crate) policy: &'a Policy,
}

impl<'a> Report<'a> {
    pub(crate) fn findings(self) -> impl Iterator<Item = (Severity, &'a Finding)> {
        self.findings
            .iter()
            .filter_map(move |finding| Some((self.policy.severity(finding.rule)?, finding)))
    }

    /// Each rule that passed the cap, with its severity and by how many.
    pub(crate) fn omitted(self) -> impl Iterator<Item = (&'static Rule, Severity, usize)> {
        self.findings
            .omitted()
            .filter_map(move |(rule, count)| Some((rule, self.policy.severity(rule)?, count)))
    }

    pub(crate) fn status(self) -> Status {
        Status::of(self.findings().map(|(severity, _)| severity).max())
    }

    pub(crate) fn notes(self) -> usize {
        let notes = self
            .findings
            .counts()
            .filter(|&(rule, _)| self.policy.severity(rule) == Some(Severity::Note));
        notes.map(|(_, count)| count).sum()
    }
}

/// The counts of a run.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    /// The saves of each [`Status`].
    pub(crate) saves: [usize; 3],
    pub(crate) hidden_notes: usize,
    pub(crate) unreadable: usize,
    pub(crate) skipped: usize,
}
