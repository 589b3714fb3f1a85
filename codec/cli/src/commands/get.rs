//! `get`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use savecheck_ops::edit;

use super::options::{Addressing, Reading};
use crate::damaged::read_on;
use crate::failure::Exit;
use crate::input::warn_of_junk;
use crate::terminal::{Out, note, shown};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A file, a slot's folder, or - for standard input
    save: PathBuf,
    /// Such as state/gold, party/slot[3]/name or tags/data[42]; in a TAG save, the entry's key
    #[arg(allow_hyphen_values = true)]
    path: String,
    #[command(flatten)]
    addressing: Addressing,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    let contents = options.reading.read(&options.save)?;
    let how = options.addressing.options();
    let out = &mut out.text();
    let (hints, exit) = match edit::get(&contents, &options.path, how, out) {
        Ok(hints) => (hints, Exit::Fine),
        Err(failure) => {
            let partial = read_on(&options.save, &contents, failure)?;
            let hints = partial.get(&options.path, how, out);
            (hints.with_context(|| shown(&options.save))?, Exit::Found)
        }
    };
    warn_of_junk(&contents, how.legacy_slot);
    hints.iter().for_each(note);
    Ok(exit)
}
