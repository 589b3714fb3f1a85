use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use rayon::prelude::*;
use savecheck_codec::text::plural;
use savecheck_codec::{FORMATS, Findings, Format, Severity};
use savecheck_game::Comparison;
use savecheck_store::folder;

use super::options::{self, Naming};
use super::{Exit, Out, complain};
use crate::render::{Policy, Report, Status, Tally, human, json, junit};
use crate::walk::{Forced, Found, Walk};
use crate::{Contents, disk};

/// Saves are checked in parallel so many at a time, which bounds the reports that wait their turn.
const BATCH: usize = 512;
/// Fewer than this are not worth starting threads for.
const FEW: usize = 2;
const LONG_RUN: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Style {
    Human,
    Json,
    Junit,
}

#[derive(clap::Args)]
pub(super) struct Options {
    /// Saves, slot folders, or folders to search; - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The report's form
    #[arg(long, value_enum, default_value = "human")]
    format: Style,
    /// Make a rule an error; `warnings` does so for every warning
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    deny: Vec<String>,
    /// Ignore a rule
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    allow: Vec<String>,
    /// Show notes for a batch too, not only for a single save
    #[arg(long)]
    notes: bool,
    /// Read every file as this format, whatever it looks like and is named
    #[arg(long = "as", value_name = "FORMAT", value_parser = forced_parser())]
    forced: Option<Forced>,
    #[command(flatten)]
    naming: Naming,
    /// The game that the saves were made with, to report what has changed under them
    #[arg(long, value_name = "GAME", requires = "game")]
    old_game: Option<PathBuf>,
    /// Warn about a slot that another version of the game saved
    #[arg(long, value_name = "N")]
    game_version: Option<u32>,
}

fn forced_parser() -> impl TypedValueParser<Value = Forced> {
    let names = FORMATS.iter().map(|format| format.name).chain(["slot"]);
    PossibleValuesParser::new(names)
        .map(|name| Format::named(&name).map_or(Forced::Slot, Forced::File))
}

impl Options {
    fn policy(&self) -> Result<Policy> {
        let denied = self.deny.iter().filter(|id| *id != "warnings");
        let policy = Policy {
            denied: denied.map(|id| options::rule(id)).collect::<Result<_>>()?,
            allowed: self
                .allow
                .iter()
                .map(|id| options::rule(id))
                .collect::<Result<_>>()?,
            deny_warnings: self.deny.iter().any(|id| id == "warnings"),
        };
        match policy
            .denied
            .iter()
            .find(|rule| policy.allowed.contains(rule))
        {
            Some(rule) => bail!("{} is both denied and allowed", rule.id),
            None => Ok(policy),
        }
    }
}

/// What every save of a run is checked with.
struct Checker<'a> {
    options: &'a Options,
    policy: Policy,
    comparison: Comparison<'a>,
    with_notes: bool,
}

enum Outcome {
    Checked {
        status: Status,
        notes: usize,
        output: Output,
    },
    Unreadable(String),
}

enum Output {
    Human(String),
    Json(Vec<u8>),
    Junit(Box<quick_junit::TestCase>),
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    let (policy, (game, names)) = (options.policy()?, options.naming.load()?);
    let old_game = options
        .old_game
        .as_deref()
        .map(options::open_game)
        .transpose()?;
    let comparison = Comparison {
        game: game.as_ref(),
        old_game: old_game.as_ref(),
        version: options.game_version,
        names: Some(&names),
    };
    let Walk { found, skipped, .. } = Walk::over(&options.paths, options.forced);
    ensure!(
        !found.is_empty(),
        "found no save, and skipped {}; name a file to check it anyway",
        plural(skipped, "other file")
    );
    let checker = Checker {
        options,
        policy,
        comparison,
        with_notes: options.notes || found.len() == 1,
    };

    let (mut tally, mut cases) = (
        Tally {
            skipped,
            ..Tally::default()
        },
        Vec::new(),
    );
    let (start, mut progress) = (Instant::now(), None);
    for batch in found.chunks(BATCH) {
        let outcomes: Vec<_> = match batch.len() < FEW {
            true => batch
                .iter()
                .map(|found| checker.check(found))
                .collect::<Result<_>>()?,
            false => batch
                .par_iter()
                .map(|found| checker.check(found))
                .collect::<Result<_>>()?,
        };
        let print = || {
            let mut pairs = batch.iter().zip(outcomes);
            pairs.try_for_each(|(found, outcome)| {
                checker.emit(found, outcome, &mut tally, &mut cases, out)
            })?;
            out.flush()
        };
        if start.elapsed() > LONG_RUN && found.len() > BATCH {
            // It draws on standard error, and only if that is a terminal.
            let bar = progress.get_or_insert_with(|| ProgressBar::new(found.len() as u64));
            bar.suspend(print)?;
            bar.set_position((tally.saves.iter().sum::<usize>() + tally.unreadable) as u64);
        } else {
            print()?;
        }
    }
    progress.inspect(ProgressBar::finish_and_clear);
    match options.format {
        Style::Human => out.styled(&human::summary(&tally))?,
        Style::Junit => junit::write(out, cases)?,
        Style::Json => {}
    }
    Ok(
        match (tally.unreadable, tally.saves[Status::Error as usize]) {
            (0, 0) => Exit::Fine,
            (0, _) => Exit::Found,
            _ => Exit::Failed,
        },
    )
}

impl Checker<'_> {
    /// Fails only if the game turns out to be damaged, which ends the run.
    fn check(&self, found: &Found) -> Result<Outcome> {
        let (path, read) = match found {
            Found::Unreadable(_, reason) => return Ok(Outcome::Unreadable(reason.clone())),
            Found::Slot(path) => (
                path,
                folder::read(path).map(|files| Ok(Contents::Slot(files.unwrap_or_default()))),
            ),
            Found::File(path) => (
                path,
                disk::read_bytes(path).map(|bytes| self.classify(path, bytes)),
            ),
        };
        Ok(match read {
            Ok(Ok(contents)) => {
                let mut findings = contents.check();
                findings.absorb(
                    contents
                        .check_against(&self.comparison)
                        .context("while reading the game")?,
                    None,
                );
                findings.sort();
                self.render(path, contents.format_name(), &findings, |lump| {
                    contents.part(lump)
                })
            }
            Ok(Err(bytes)) => self.render(
                path,
                "unknown",
                &savecheck_codec::check(&bytes, "").1,
                |_| &bytes,
            ),
            Err(savecheck_store::Error::TooLarge(_)) => {
                self.render(path, "unknown", &savecheck_codec::too_large(), |_| &[])
            }
            Err(error) => Outcome::Unreadable(error.to_string()),
        })
    }

    /// The save, or the bytes back if they are of no format.
    fn classify(&self, path: &Path, bytes: Vec<u8>) -> Result<Contents, Vec<u8>> {
        let format = match self.options.forced {
            Some(Forced::File(format)) => Some(format),
            _ => savecheck_codec::detect(&bytes, &disk::file_name(path)),
        };
        match format {
            Some(format) => Ok(Contents::File(format, bytes)),
            None => Err(bytes),
        }
    }

    fn render<'b>(
        &self,
        path: &Path,
        format: &'static str,
        findings: &Findings,
        bytes_of: impl Fn(Option<&str>) -> &'b [u8],
    ) -> Outcome {
        let report = Report {
            path,
            format,
            findings,
            policy: &self.policy,
        };
        let output = match self.options.format {
            Style::Human => Output::Human(human::report(report, bytes_of, self.with_notes)),
            Style::Junit => Output::Junit(Box::new(junit::case(report))),
            Style::Json => {
                let mut line = Vec::new();
                json::write_line(&mut line, &json::Line::from(report))
                    .expect("memory takes any write");
                Output::Json(line)
            }
        };
        Outcome::Checked {
            status: report.status(),
            notes: report.notes(),
            output,
        }
    }

    fn emit(
        &self,
        found: &Found,
        outcome: Outcome,
        tally: &mut Tally,
        cases: &mut Vec<quick_junit::TestCase>,
        out: &mut Out,
    ) -> std::io::Result<()> {
        match outcome {
            Outcome::Unreadable(reason) => {
                tally.unreadable += 1;
                cases.push(junit::unreadable(found.path(), &reason));
                out.flush().map(|()| complain(Severity::Error, reason))
            }
            Outcome::Checked {
                status,
                notes,
                output,
            } => {
                tally.saves[status as usize] += 1;
                tally.hidden_notes += if self.with_notes { 0 } else { notes };
                match output {
                    Output::Human(text) => out.styled(&text)?,
                    Output::Json(line) => out.write_all(&line)?,
                    Output::Junit(case) => cases.push(*case),
                }
                Ok(())
            }
        }
    }
}
