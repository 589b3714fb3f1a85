//! Reads and checks one save, and renders its report. Many threads do so at once.

use std::path::Path;

use anyhow::Result;
use savecheck_codec::{Contents, Findings, Format, detect};
use savecheck_game::Comparison;
use savecheck_ops::report::{Digest, JunitCase, Policy, Prospects, Report, Status};
use savecheck_ops::{check, state, write_json_line};
use savecheck_store::Error;

use crate::input::{self, file_name};
use crate::walk::{Kind, Target};

/// What a report calls the format of a file that has none.
const UNKNOWN: &str = "unknown";

/// The values of `--format`.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum ReportStyle {
    Human,
    Json,
    Junit,
    Github,
}

/// What every save of a run is checked with.
pub(super) struct Checker<'a> {
    pub(super) forced: Option<&'static Format>,
    pub(super) comparison: Comparison<'a>,
    pub(super) policy: Policy,
    pub(super) style: ReportStyle,
    pub(super) with_notes: bool,
    /// Whether there is more than one save.
    pub(super) is_batch: bool,
}

pub(super) enum Outcome {
    Checked(Checked),
    /// The save could not be read from its disk, for this reason.
    Unreadable(String),
}

pub(super) struct Checked {
    pub(super) status: Status,
    pub(super) hidden_notes: usize,
    /// Whether it is an OHRRPGCE save, to which a game applies.
    pub(super) holds_a_state: bool,
    pub(super) report: Rendered,
}

/// A report that waits to be printed.
pub(super) enum Rendered {
    Human(String),
    /// For people, once it is folded with those of the other saves.
    Digest(Digest),
    /// For a program.
    Lines(Vec<u8>),
    Junit(JunitCase),
}

/// What was at a path.
enum Input {
    Save(Contents),
    OtherFile(Vec<u8>),
}

impl Checker<'_> {
    /// Fails only if the game turns out to be damaged, which ends the run.
    pub(super) fn check(&self, target: &Target) -> Result<Outcome> {
        let path = &target.path;
        let read = match &target.kind {
            Kind::Unreadable(reason) => return Ok(Outcome::Unreadable(reason.clone())),
            Kind::Folder(format) => savecheck_store::read(path, Some(format)).map(Input::Save),
            Kind::File | Kind::Misnamed => self.read_file(path),
        };
        let checked = match read {
            Ok(Input::Save(contents)) => {
                let mut findings = check::check(&contents, &self.comparison)?;
                if let Kind::Misnamed = target.kind {
                    findings.absorb(savecheck_codec::misnamed(&file_name(path)), None);
                }
                self.render(path, Some(&contents), &findings, |lump| {
                    contents.bytes(lump)
                })?
            }
            Ok(Input::OtherFile(bytes)) => {
                let (_, findings) = savecheck_codec::check(&bytes, "");
                self.render(path, None, &findings, |_| &bytes)?
            }
            Err(Error::TooLarge(_)) => {
                self.render(path, None, &savecheck_codec::too_large(), |_| &[])?
            }
            Err(error) => return Ok(Outcome::Unreadable(error.to_string())),
        };
        Ok(Outcome::Checked(checked))
    }

    fn read_file(&self, path: &Path) -> Result<Input, Error> {
        let bytes = input::read_bytes(path)?;
        let format = self.forced.or_else(|| detect(&bytes, &file_name(path)));
        Ok(match format {
            Some(format) => Input::Save(Contents::new(format, bytes)),
            None => Input::OtherFile(bytes),
        })
    }

    fn render<'b>(
        &self,
        path: &Path,
        save: Option<&Contents>,
        findings: &Findings,
        bytes_of: impl Fn(Option<&str>) -> &'b [u8],
    ) -> Result<Checked> {
        let format = save.map(|save| save.format);
        let report = Report {
            path,
            format: format.map_or(UNKNOWN, |format| format.name),
            findings,
            policy: &self.policy,
        };
        let prospects =
            || save.map_or_else(Prospects::default, |save| Prospects::of(save, findings));
        let rendered = match self.style {
            ReportStyle::Human if self.is_batch => {
                Rendered::Digest(report.digest(bytes_of, &prospects(), self.with_notes))
            }
            ReportStyle::Human => Rendered::Human(
                report
                    .human(bytes_of, &prospects(), self.with_notes)
                    .to_string(),
            ),
            ReportStyle::Github => {
                let lines = report
                    .annotations(&prospects(), self.with_notes)
                    .to_string();
                Rendered::Lines(lines.into_bytes())
            }
            ReportStyle::Junit => Rendered::Junit(report.into()),
            ReportStyle::Json => {
                let mut line = Vec::new();
                write_json_line(&mut line, &report)?;
                Rendered::Lines(line)
            }
        };
        Ok(Checked {
            status: report.status(),
            hidden_notes: if self.with_notes { 0 } else { report.notes() },
            holds_a_state: format.is_some_and(state::is_held_by),
            report: rendered,
        })
    }
}
