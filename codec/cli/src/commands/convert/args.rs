//! The options of `convert`.

use std::path::{Path, PathBuf};

use savecheck_store::Inputs;

use crate::commands::options::{Naming, Reading};
use crate::output::Output;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum OutputFormat {
    /// The file that the engine loads
    Rsav,
    /// A slot folder
    Slot,
    /// JSON that can be edited
    Json,
    /// From exported JSON back to its own format
    Native,
}

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A save, exported JSON, or - for standard input
    #[arg(value_name = "IN")]
    pub(super) input: PathBuf,
    /// The result, or - for standard output. For a legacy file without --slot, a folder of results
    #[arg(value_name = "OUT")]
    pub(super) output: PathBuf,
    /// The format to write
    #[arg(long, value_enum)]
    pub(super) to: OutputFormat,
    /// Only this save of a legacy file, from 0
    #[arg(long, value_name = "N")]
    pub(super) slot: Option<usize>,
    /// The id of the vehicle being ridden, which a legacy save does not hold
    #[arg(long, value_name = "ID")]
    pub(super) vehicle: Option<u16>,
    /// The engine's map-state files: read from DIR for --to slot, written to DIR for --to rsav
    #[arg(long, value_name = "DIR")]
    pub(super) map_state: Option<PathBuf>,
    #[command(flatten)]
    pub(super) naming: Naming,
    /// Record this version number of the game in a slot
    #[arg(long, value_name = "N")]
    pub(super) game_version: Option<u32>,
    /// Replace OUT if it exists
    #[arg(long)]
    pub(super) force: bool,
    #[command(flatten)]
    pub(super) reading: Reading,
}

impl Options {
    /// OUT, or one of the other paths that the command writes.
    pub(super) fn output<'a>(&self, path: &'a Path, inputs: &'a Inputs) -> Output<'a> {
        Output {
            path,
            force: self.force,
            inputs,
        }
    }
}
