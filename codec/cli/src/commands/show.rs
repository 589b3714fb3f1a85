//! `show`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use savecheck_ops::show;

use super::options::{Naming, Reading, Style};
use crate::damaged::read_on;
use crate::failure::Exit;
use crate::input::warn_of_junk;
use crate::terminal::{Out, shown};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A file, a slot's folder, or - for standard input
    save: PathBuf,
    /// Text or JSON
    #[arg(long, value_enum, default_value_t)]
    format: Style,
    /// Only this save of a legacy file, from 0
    #[arg(long, value_name = "N")]
    slot: Option<usize>,
    #[command(flatten)]
    naming: Naming,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    let names = options.naming.load()?.names;
    let contents = options.reading.read(&options.save)?;
    options.naming.note_if_unused(contents.format);
    let how = show::Options {
        style: options.format.into(),
        names: &names,
        legacy_slot: options.slot,
    };
    let out = &mut out.in_style(how.style);
    if let Err(failure) = show::show(&contents, how, out) {
        let partial = read_on(&options.save, &contents, failure)?;
        partial
            .show(how, out)
            .with_context(|| shown(&options.save))?;
        return Ok(Exit::Found);
    }
    warn_of_junk(&contents, options.slot);
    Ok(Exit::Fine)
}
