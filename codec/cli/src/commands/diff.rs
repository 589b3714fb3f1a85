use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::options::{Naming, Reading, Style};
use super::{Exit, Out};
use crate::disk::is_standard_stream;
use crate::render::{json, shown};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The older save
    a: PathBuf,
    /// The newer save, of the same format or of another of OHRRPGCE's
    b: PathBuf,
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
    let read = |path| {
        let contents = options.reading.read(path)?;
        contents
            .require_readable()
            .with_context(|| shown(path))
            .map(|_| contents)
    };
    ensure!(
        ![&options.a, &options.b]
            .into_iter()
            .all(|path| is_standard_stream(path)),
        "only one save can be standard input"
    );
    let names = options.naming.names()?;
    let changes = crate::diff::diff(&read(&options.a)?, &read(&options.b)?, options.slot)?;
    for change in &changes {
        match options.format {
            Style::Human => writeln!(out, "{}", change.named(&names))?,
            Style::Json => json::write_line(&mut *out, change)?,
        }
    }
    Ok(if changes.is_empty() {
        Exit::Fine
    } else {
        Exit::Found
    })
}
