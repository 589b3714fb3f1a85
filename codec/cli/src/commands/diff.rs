//! `diff`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use savecheck_codec::Contents;
use savecheck_ops::{check, diff};

use super::options::{Naming, Reading, Style};
use crate::damaged::read_on;
use crate::failure::Exit;
use crate::input::{is_standard_input, warn_of_junk};
use crate::terminal::Out;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The older save
    a: PathBuf,
    /// The newer save, of the same format or of another of OHRRPGCE's
    b: PathBuf,
    /// Compare only what is at these paths or below them, such as party/slot[0] or tags
    #[arg(value_name = "PATH")]
    only: Vec<String>,
    /// Text, or a line of JSON for each difference
    #[arg(long, value_enum, default_value_t)]
    format: Style,
    /// Compare this save of a legacy file, from 0
    #[arg(long, value_name = "N")]
    slot: Option<usize>,
    #[command(flatten)]
    naming: Naming,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    ensure!(
        !(is_standard_input(&options.a) && is_standard_input(&options.b)),
        "only one save can be standard input"
    );
    let names = options.naming.load()?.names;
    let mut is_damaged = false;
    let old = read(&options.a, options, &mut is_damaged)?;
    let new = read(&options.b, options, &mut is_damaged)?;
    options.naming.note_if_unused(old.format);
    let how = diff::Options {
        style: options.format.into(),
        names: &names,
        legacy_slot: options.slot,
        only: &options.only,
        screen: out.screen(),
    };
    let changes = diff::write(&old, &new, how, &mut out.in_style(how.style))?;
    warn_of_junk(&old, options.slot);
    warn_of_junk(&new, options.slot);
    Ok(if changes == 0 && !is_damaged {
        Exit::Fine
    } else {
        Exit::Found
    })
}

/// The save, or what is left of it.
fn read(path: &Path, options: &Options, is_damaged: &mut bool) -> Result<Contents> {
    let contents = options.reading.read(path)?;
    let Err(failure) = check::require_readable(&contents, options.slot) else {
        return Ok(contents);
    };
    *is_damaged = true;
    Ok(read_on(path, &contents, failure)?.contents)
}
