use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::options::{Naming, Reading, Style};
use super::{Exit, Out};
use crate::render::{json, shown};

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
    let (names, contents) = (
        options.naming.names()?,
        options.reading.read(&options.save)?,
    );
    let summary = crate::show::summary(&contents, &names, options.slot)
        .with_context(|| shown(&options.save))?;
    match options.format {
        Style::Human => write!(out, "{summary}")?,
        Style::Json => json::write_line(out, &summary)?,
    }
    Ok(Exit::Fine)
}
