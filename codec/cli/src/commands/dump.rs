use std::path::PathBuf;

use anyhow::Result;

use super::options::{Naming, Reading};
use super::{Exit, Out};
use crate::disk::Destination;
use crate::render::shown;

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
    let (names, contents) = (
        options.naming.names()?,
        options.reading.read(&options.save)?,
    );
    if let Some(path) = &options.html {
        let (destination, mut page) = (
            Destination {
                path,
                force: options.force,
            },
            Vec::new(),
        );
        destination.permit(&options.save, false)?;
        let title = shown(
            options
                .save
                .file_name()
                .map_or(&*options.save, AsRef::as_ref),
        );
        crate::dump::html(&contents, &title, &names, &mut page)?;
        destination.write_bytes(&page)?;
    } else if options.values {
        crate::dump::values(&contents, out)?;
    } else {
        crate::dump::text(&contents, &names, out)?;
    }
    Ok(contents
        .check()
        .first_error()
        .map_or(Exit::Fine, |_| Exit::Found))
}
