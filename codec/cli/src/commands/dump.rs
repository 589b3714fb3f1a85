//! `dump`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use savecheck_ops::dump;

use super::options::{Naming, Reading};
use crate::failure::Exit;
use crate::input;
use crate::output::Output;
use crate::terminal::{Out, shown};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A file, a slot's folder, or - for standard input
    save: PathBuf,
    /// Write a page with a map, the bytes and the fields
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Only paths and values, without offsets and bytes, as `git diff` wants them
    #[arg(long, conflicts_with = "html")]
    values: bool,
    /// Replace OUT if it exists
    #[arg(long, requires = "html")]
    force: bool,
    #[command(flatten)]
    naming: Naming,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    let mut named = options.naming.load()?;
    let contents = options.reading.read(&options.save)?;
    options.naming.note_if_unused(contents.format);
    if let Some(path) = &options.html {
        input::protect(&mut named.inputs, &options.save);
        let output = Output {
            path,
            force: options.force,
            inputs: &named.inputs,
        };
        // A page gets passed on, so it does not tell where its save was kept.
        let title = shown(options.save.file_name().map_or(&options.save, Path::new));
        output.stream(out, |page| {
            Ok(dump::html(&contents, &title, &named.names, page)?)
        })?;
    } else if options.values {
        dump::values(&contents, &named.names, out.screen(), &mut out.text())?;
    } else {
        dump::text(&contents, &named.names, out.screen(), &mut out.text())?;
    }
    let is_sound = contents.check().first_error().is_none();
    Ok(if is_sound { Exit::Fine } else { Exit::Found })
}
