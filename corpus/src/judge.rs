//! Scores savecheck's verdicts against what the real engine did with the same saves.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use savecheck_game::{Comparison, Game};
use savecheck_ops::report::Status;

use crate::Outcome;

/// The saves, their outcomes and their game.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// The folder of saves
    #[arg(value_name = "CASES_DIR")]
    cases: PathBuf,
    /// A table of tab-separated values, with the columns `file` and `engine`
    #[arg(value_name = "OUTCOMES.tsv")]
    outcomes: PathBuf,
    /// The game in which the engine played them
    #[arg(long)]
    game: PathBuf,
    /// First list each untrue verdict, with its row of the table
    #[arg(long)]
    misses: bool,
}

/// Where the table has what the score needs.
struct Columns {
    file: usize,
    engine: usize,
}

/// The verdicts on the saves that had one outcome.
#[derive(Default)]
struct Tally {
    ok: usize,
    warning: usize,
    error: usize,
    true_verdicts: usize,
}

/// Prints, for each outcome, how many saves got each verdict and the share of those that is true.
///
/// # Errors
/// If the game, the table or one of its saves cannot be read.
pub fn run(options: &Options) -> Result<()> {
    let game = Game::open(&options.game).with_context(|| options.game.display().to_string())?;
    let table_name = options.outcomes.display().to_string();
    let table = fs::read_to_string(&options.outcomes).context(table_name.clone())?;
    let mut rows = (1..).zip(table.lines()).filter(|(_, row)| !row.is_empty());
    let header = rows.next().map_or("", |(_, header)| header);
    let columns = Columns::find(header).context(table_name.clone())?;

    let mut tallies = BTreeMap::<Outcome, Tally>::new();
    for (line, row) in rows {
        let place = || format!("{table_name}, line {line}");
        let (file, outcome) = columns.read(row).with_context(place)?;
        let verdict = verdict_on(&options.cases.join(file), &game).with_context(place)?;
        let is_true = outcome.allows(verdict);
        if options.misses && !is_true {
            println!("{}\t{row}", verdict.name());
        }
        tallies.entry(outcome).or_default().add(verdict, is_true);
    }
    ensure!(!tallies.is_empty(), "{table_name} lists no save");
    print(&tallies);
    Ok(())
}

impl Columns {
    fn find(header: &str) -> Result<Self> {
        let column = |name: &str| {
            let found = header.split('\t').position(|heading| heading == name);
            found.with_context(|| format!("it has no column `{name}`"))
        };
        Ok(Self {
            file: column("file")?,
            engine: column("engine")?,
        })
    }

    fn read<'r>(&self, row: &'r str) -> Result<(&'r str, Outcome)> {
        let cell = |column| row.split('\t').nth(column).context("it has too few cells");
        let name = cell(self.engine)?;
        let outcome =
            Outcome::from_str(name, false).map_err(|_| anyhow!("`{name}` is no outcome"))?;
        Ok((cell(self.file)?, outcome))
    }
}

impl Tally {
    fn add(&mut self, verdict: Status, is_true: bool) {
        match verdict {
            Status::Ok => self.ok += 1,
            Status::Warning => self.warning += 1,
            Status::Error => self.error += 1,
        }
        self.true_verdicts += usize::from(is_true);
    }
}

/// As `check --game` gives it.
fn verdict_on(save: &Path, game: &Game) -> Result<Status> {
    let contents = savecheck_store::read(save, None)?;
    let comparison = Comparison {
        game: Some(game),
        ..Comparison::default()
    };
    let findings = savecheck_ops::check::check(&contents, &comparison)?;
    Ok(Status::of(findings.worst()))
}

fn print(tallies: &BTreeMap<Outcome, Tally>) {
    println!("outcome         cases     ok  warning  error    true");
    for (outcome, tally) in tallies {
        let value = outcome.to_possible_value().unwrap_or_default();
        let name = value.get_name();
        let Tally {
            ok, warning, error, ..
        } = tally;
        let cases = ok + warning + error;
        // Rounded down, so that only a score with no miss reads as 100%.
        let thousandths = 1000 * tally.true_verdicts / cases;
        let share = format!("{}.{}%", thousandths / 10, thousandths % 10);
        println!("{name:<14}{cases:>7}{ok:>7}{warning:>9}{error:>7}{share:>8}");
    }
}
