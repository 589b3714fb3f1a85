//! Prints the reports of a run in order, and counts them.

use std::io::{self, Write};
use std::mem;
use std::path::Path;

use anyhow::Result;
use savecheck_codec::Severity;
use savecheck_ops::report::{Annotation, Batch, Digest, JunitCase, Tally, write_junit};

use super::checker::{Checked, Outcome, Rendered, ReportStyle};
use crate::failure::Exit;
use crate::terminal::{Out, complain};
use crate::walk::Target;

pub(super) struct Printer<'o> {
    pub(super) tally: Tally,
    /// Whether any save was an OHRRPGCE one.
    pub(super) has_met_a_state: bool,
    style: ReportStyle,
    /// A JUnit report starts with its totals, so its cases wait for the end.
    cases: Vec<JunitCase>,
    /// So do the findings of a batch, to be folded.
    batch: Batch,
    out: &'o mut Out,
}

impl<'o> Printer<'o> {
    pub(super) fn new(style: ReportStyle, skipped: usize, out: &'o mut Out) -> Self {
        Self {
            tally: Tally {
                skipped,
                ..Tally::default()
            },
            has_met_a_state: false,
            style,
            cases: Vec::new(),
            batch: Batch::default(),
            out,
        }
    }

    pub(super) fn print(&mut self, targets: &[Target], outcomes: Vec<Outcome>) -> io::Result<()> {
        for (target, outcome) in targets.iter().zip(outcomes) {
            match outcome {
                Outcome::Checked(checked) => self.print_checked(&target.path, checked)?,
                Outcome::Unreadable(reason) => self.print_unreadable(&target.path, &reason)?,
            }
        }
        self.out.flush()
    }

    fn print_checked(&mut self, path: &Path, checked: Checked) -> io::Result<()> {
        self.tally.add(checked.status);
        self.tally.hidden_notes += checked.hidden_notes;
        self.has_met_a_state |= checked.holds_a_state;
        match checked.report {
            Rendered::Human(text) => self.out.styled(&text)?,
            Rendered::Digest(digest) => self.out.styled(&self.batch.add(path, digest))?,
            Rendered::Lines(lines) => self.out.write_all(&lines)?,
            Rendered::Junit(case) => self.cases.push(case),
        }
        Ok(())
    }

    fn print_unreadable(&mut self, path: &Path, reason: &str) -> io::Result<()> {
        self.tally.unreadable += 1;
        match self.style {
            // GitHub reads commands from standard error too, so the save's name must not go there.
            ReportStyle::Github => {
                let annotation = Annotation {
                    severity: Severity::Error,
                    file: path,
                    title: "unreadable",
                    message: reason,
                };
                return writeln!(self.out, "{annotation}");
            }
            ReportStyle::Junit => self.cases.push(JunitCase::unreadable(path, reason)),
            // The batch must not count it among "all saves" that have a finding.
            ReportStyle::Human => self.out.styled(&self.batch.add(path, Digest::default()))?,
            ReportStyle::Json => {}
        }
        // The reports so far come before the message.
        self.out.flush()?;
        complain(Severity::Error, reason);
        Ok(())
    }

    /// Prints the findings of a batch that have waited for its end.
    pub(super) fn print_folded(&mut self) -> io::Result<()> {
        self.out.styled(&mem::take(&mut self.batch).finish())?;
        self.out.flush()
    }

    pub(super) fn finish(self) -> Result<Exit> {
        match self.style {
            ReportStyle::Human | ReportStyle::Github => self.out.styled(&self.tally.to_string())?,
            ReportStyle::Junit => write_junit(self.cases, self.out)?,
            ReportStyle::Json => {}
        }
        Ok(if self.tally.unreadable > 0 {
            Exit::Failed
        } else if self.tally.with_errors > 0 {
            Exit::Found
        } else {
            Exit::Fine
        })
    }
}
