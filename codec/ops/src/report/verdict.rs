//! The verdict on one save, and on a run.

use std::path::Path;

use savecheck_codec::{Finding, Findings, Rule, Severity};
use serde::Serialize;

/// What a report says when an allowed error has kept other checks from running.
pub(super) const INCOMPLETE: &str =
    "not fully checked: an error that is allowed keeps other checks from running";

/// Whether a report that may leave out notes gives a finding of this severity.
pub(super) fn is_shown(severity: Severity, with_notes: bool) -> bool {
    with_notes || severity > Severity::Note
}

/// What the user makes of the rules.
#[derive(Debug, Default)]
pub struct Policy {
    /// Rules that count as errors.
    pub denied: Vec<&'static Rule>,
    /// Rules that are not reported.
    pub allowed: Vec<&'static Rule>,
    /// Whether every warning counts as an error.
    pub deny_warnings: bool,
}

impl Policy {
    /// `None` if the rule is allowed.
    pub(super) fn severity(&self, rule: &'static Rule) -> Option<Severity> {
        if self.allowed.contains(&rule) {
            None
        } else if self.denied.contains(&rule) {
            Some(Severity::Error)
        } else {
            Some(self.raised(rule.severity))
        }
    }

    fn raised(&self, severity: Severity) -> Severity {
        match severity {
            Severity::Warning if self.deny_warnings => Severity::Error,
            other => other,
        }
    }
}

/// The verdict on a save.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Every check ran, and none objected. Notes do not count.
    Ok,
    /// It has a warning, or was not fully checked.
    Warning,
    /// It has an error.
    Error,
}

impl Status {
    /// The status of a save whose gravest finding has this severity.
    pub fn of(worst: Option<Severity>) -> Self {
        match worst {
            Some(Severity::Error) => Self::Error,
            Some(Severity::Warning) => Self::Warning,
            Some(Severity::Note) | None => Self::Ok,
        }
    }

    /// `ok`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One save's findings, under a policy. It serialises as a line of `check --format json`.
#[derive(Debug, Clone, Copy)]
pub struct Report<'a> {
    /// What to call the save.
    pub path: &'a Path,
    /// The name of its format, or `unknown`.
    pub format: &'static str,
    /// What was found.
    pub findings: &'a Findings,
    /// What to make of that.
    pub policy: &'a Policy,
}

/// A rule that is broken more often than is listed.
pub(super) struct Omitted {
    pub(super) rule: &'static Rule,
    pub(super) severity: Severity,
    pub(super) count: usize,
}

impl<'a> Report<'a> {
    /// The findings that are not allowed, each with its severity under the policy.
    pub(super) fn listed(self) -> impl Iterator<Item = (Severity, &'a Finding)> {
        let findings = self.findings.iter();
        findings.filter_map(move |finding| Some((self.policy.severity(finding.rule)?, finding)))
    }

    /// Those of the [`listed`](Self::listed) findings that a report for people gives.
    pub(super) fn shown(self, with_notes: bool) -> impl Iterator<Item = (Severity, &'a Finding)> {
        let listed = self.listed();
        listed.filter(move |(severity, _)| is_shown(*severity, with_notes))
    }

    pub(super) fn omitted(self) -> impl Iterator<Item = Omitted> {
        self.findings.omitted().filter_map(move |(rule, count)| {
            let severity = self.policy.severity(rule)?;
            Some(Omitted {
                rule,
                severity,
                count,
            })
        })
    }

    /// How grave it is that an allowed error has kept other checks from running; `None` if none
    /// has. Where the error is reported, that goes without saying.
    pub(super) fn incompleteness(self) -> Option<Severity> {
        let is_allowed_error = |(rule, _): (&'static Rule, usize)| {
            rule.severity == Severity::Error && self.policy.allowed.contains(&rule)
        };
        let is_hidden =
            !self.findings.is_complete() && self.findings.counts().any(is_allowed_error);
        is_hidden.then(|| self.policy.raised(Severity::Warning))
    }

    /// The verdict.
    pub fn status(self) -> Status {
        let severities = self.listed().map(|(severity, _)| severity);
        Status::of(severities.chain(self.incompleteness()).max())
    }

    /// How many notes there are.
    pub fn notes(self) -> usize {
        let is_note = |rule| self.policy.severity(rule) == Some(Severity::Note);
        let notes = self.findings.counts().filter(|&(rule, _)| is_note(rule));
        notes.map(|(_, count)| count).sum()
    }
}

/// The counts of a run. It displays as the run's closing lines.
#[derive(Debug, Default)]
pub struct Tally {
    /// Saves with the status [`Status::Ok`].
    pub ok: usize,
    /// Saves with the status [`Status::Warning`].
    pub with_warnings: usize,
    /// Saves with the status [`Status::Error`].
    pub with_errors: usize,
    /// Saves that could not be read from their disk.
    pub unreadable: usize,
    /// Files that were passed over as no saves.
    pub skipped: usize,
    /// Notes that were not shown.
    pub hidden_notes: usize,
}

impl Tally {
    /// Counts a save.
    pub fn add(&mut self, status: Status) {
        match status {
            Status::Ok => self.ok += 1,
            Status::Warning => self.with_warnings += 1,
            Status::Error => self.with_errors += 1,
        }
    }

    /// How many saves have been counted, readable or not.
    pub fn saves(&self) -> usize {
        self.ok + self.with_warnings + self.with_errors + self.unreadable
    }
}
