//! `check`: its options, and the run over many saves.

mod checker;
mod printer;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;
use savecheck_codec::text::plural;
use savecheck_game::Comparison;
use savecheck_ops::report::Policy;

use self::checker::{Checker, Outcome, ReportStyle};
use self::printer::Printer;
use super::options::{self, Naming, Reading, open_game};
use crate::failure::Exit;
use crate::terminal::{Out, note};
use crate::walk::{Target, Walk};

/// Saves are checked in parallel so many at a time, which bounds the reports that wait their turn.
const BATCH: usize = 512;

/// A run that has taken this long gets a progress bar.
const LONG_RUN: Duration = Duration::from_millis(500);

/// In `--deny`, this stands for every warning.
const ALL_WARNINGS: &str = "warnings";

#[derive(clap::Args)]
pub(super) struct Options {
    /// Saves, slot folders, or folders to search; - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The report's form; `github` gives annotations in GitHub Actions
    #[arg(long, value_enum, default_value = "human")]
    format: ReportStyle,
    /// Make a rule an error; `warnings` does so for every warning
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    deny: Vec<String>,
    /// Ignore a rule
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    allow: Vec<String>,
    /// Show notes for a batch too, not only for a single save
    #[arg(long)]
    notes: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    naming: Naming,
    /// The game that the saves were made with, to report what has changed under them
    #[arg(long, value_name = "GAME", requires = "game")]
    old_game: Option<PathBuf>,
    /// Warn about a slot that another version of the game saved
    #[arg(long, value_name = "N")]
    game_version: Option<u32>,
}

impl Options {
    fn policy(&self) -> Result<Policy> {
        let mut policy = Policy::default();
        for id in &self.allow {
            policy.allowed.push(options::rule(id)?);
        }
        for id in &self.deny {
            if id.eq_ignore_ascii_case(ALL_WARNINGS) {
                policy.deny_warnings = true;
                continue;
            }
            let rule = options::rule(id)?;
            if policy.allowed.contains(&rule) {
                bail!("{} is both denied and allowed", rule.id);
            }
            policy.denied.push(rule);
        }
        Ok(policy)
    }

    /// Says which options have had no save to apply to.
    fn note_unused(&self, has_game: bool, has_met_a_state: bool) {
        let is_about_a_game = self.naming.is_given() || self.game_version.is_some();
        if is_about_a_game && !has_met_a_state {
            note("none of these is an OHRRPGCE save, so no game, names or version applied");
        } else if self.naming.is_given() && !has_game {
            note("--names only names the ids in findings about a game, and so needs --game");
        }
    }
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    let policy = options.policy()?;
    let named = options.naming.load()?;
    let old_game = options.old_game.as_deref().map(open_game).transpose()?;
    let walk = Walk::over(&options.paths, options.reading.forced);
    ensure!(
        !walk.targets.is_empty(),
        "found no save, and skipped {}; name a file to check it anyway",
        plural(walk.skipped, "other file")
    );
    let is_batch = walk.targets.len() > 1;
    let checker = Checker {
        forced: options.reading.forced,
        comparison: Comparison {
            game: named.game.as_ref(),
            old_game: old_game.as_ref(),
            version: options.game_version,
            names: Some(&named.names),
        },
        policy,
        style: options.format,
        with_notes: options.notes || !is_batch,
        is_batch,
    };
    let mut printer = Printer::new(options.format, walk.skipped, out);
    let checked = check_all(&walk.targets, &checker, &mut printer);
    // What was found before a game turned out to be damaged is still worth telling.
    printer.print_folded()?;
    checked?;
    options.note_unused(named.game.is_some(), printer.has_met_a_state);
    if named.game.is_none() && options.game_version.is_none() {
        note_idle_rules(&checker.policy);
    }
    printer.finish()
}

/// With no game, a rule about the game cannot be broken, so denying it gives a false assurance.
fn note_idle_rules(policy: &Policy) {
    for rule in savecheck_game::rules().filter(|rule| policy.denied.contains(rule)) {
        note(format_args!("{} is checked only against a game", rule.id));
    }
}

fn check_all(targets: &[Target], checker: &Checker<'_>, printer: &mut Printer<'_>) -> Result<()> {
    let start = Instant::now();
    let mut progress = None;
    for batch in targets.chunks(BATCH) {
        let outcomes = check_batch(batch, checker)?;
        if start.elapsed() > LONG_RUN && targets.len() > BATCH {
            // It draws on standard error, and only if that is a terminal.
            let bar = progress.get_or_insert_with(|| ProgressBar::new(targets.len() as u64));
            bar.suspend(|| printer.print(batch, outcomes))?;
            bar.set_position(printer.tally.saves() as u64);
        } else {
            printer.print(batch, outcomes)?;
        }
    }
    if let Some(bar) = progress {
        bar.finish_and_clear();
    }
    Ok(())
}

fn check_batch(batch: &[Target], checker: &Checker<'_>) -> Result<Vec<Outcome>> {
    // One save is checked in less time than it takes to start threads.
    if let [only] = batch {
        return Ok(vec![checker.check(only)?]);
    }
    let outcomes = batch.par_iter().map(|target| checker.check(target));
    outcomes.collect()
}
