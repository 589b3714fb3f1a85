//! Prints the reports of a run in order, and counts them.

use std::io::{self, Write};

use anyhow::Result;
use savecheck_codec::Severity;
use savecheck_ops::report::{JunitCase, Tally, write_junit};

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
            out,
        }
    }

    pub(super) fn print(&mut self, targets: &[Target], outcomes: Vec<Outcome>) -> io::Result<()> {
        for (target, outcome) in targets.iter().zip(outcomes) {
            match outcome {
                Outcome::Checked(checked) => self.print_checked(checked)?,
                Outcome::Unreadable(reason) => {
                    self.tally.unreadable += 1;
                    if self.style == ReportStyle::Junit {
                        let case = JunitCase::unreadable(&target.path, &reason);
                        self.cases.push(case);
                    }
                    // The reports so far come before the message.
                    self.out.flush()?;
                    complain(Severity::Error, reason);
                }
            }
        }
        self.out.flush()
    }

    fn print_checked(&mut self, checked: Checked) -> io::Result<()> {
        self.tally.add(checked.status);
        self.tally.hidden_notes += checked.hidden_notes;
        self.has_met_a_state |= checked.holds_a_state;
        match checked.report {
            Rendered::Human(text) => self.out.styled(&text)?,
            Rendered::Json(line) => self.out.write_all(&line)?,
            Rendered::Junit(case) => self.cases.push(case),
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Exit> {
        match self.style {
            ReportStyle::Human => self.out.styled(&self.tally.to_string())?,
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
