//! The runner's command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::program::Mode;
use super::report::Style;
use super::select::Selection;

/// What to run, and on what.
#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub(super) selection: Selection,
    /// What the program is asked to do
    #[arg(long, value_enum, default_value = "verdict")]
    pub(super) mode: Mode,
    /// Use the full form of values: every field of a legacy file, and a slot's other lumps
    #[arg(long)]
    pub(super) full: bool,
    /// Fail a program that rejects a save with only warnings, which the engine loads
    #[arg(long)]
    pub(super) accept_warnings: bool,
    /// Run so many generated saves in place of the fixed cases, and shrink those that fail
    #[arg(long, value_name = "N")]
    #[arg(conflicts_with_all = ["cases", "case", "rule", "known_failures"])]
    pub(super) generate: Option<NonZeroUsize>,
    /// Which saves are generated
    #[arg(long, default_value = "0", requires = "generate")]
    pub(super) seed: u64,
    /// Take the cases from a folder that --export or a failing run has written
    #[arg(long, value_name = "DIR")]
    pub(super) cases: Option<PathBuf>,
    /// Seconds for each case, after which the program counts as hung
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    pub(super) timeout: Duration,
    /// How many cases run at once [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// A file with the name of a case on each line, which is expected to fail
    #[arg(long, value_name = "FILE")]
    pub(super) known_failures: Option<PathBuf>,
    /// The report's form
    #[arg(long, value_enum, default_value = "text")]
    pub(super) report: Style,
    /// Keep the failing cases in a new folder below this one [default: the temporary folder]
    #[arg(long, value_name = "DIR")]
    pub(super) keep_in: Option<PathBuf>,
    /// Run nothing, and list the cases
    #[arg(long, conflicts_with_all = ["command", "own", "export"])]
    pub(super) list: bool,
    /// Run nothing, and write the cases with their expected results into a new folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["command", "own"])]
    pub(super) export: Option<PathBuf>,
    /// Run savecheck's own codec as the program
    #[arg(long, conflicts_with = "command")]
    pub(super) own: bool,
    /// The program. {} stands for the case's path, {format} for its format, and {out} for the
    /// folder in which to encode a slot. Without {}, the case is on standard input
    #[arg(last = true, required_unless_present_any = ["export", "list", "own"])]
    pub(super) command: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration> {
    let duration = Duration::try_from_secs_f64(text.parse()?)?;
    ensure!(!duration.is_zero(), "it must be above 0");
    Ok(duration)
}
