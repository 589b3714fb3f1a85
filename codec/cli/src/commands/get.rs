use std::io::Write;

use anyhow::{Context, Result};

use super::options::Place;
use super::{Exit, Out};
use crate::render::shown;

#[derive(clap::Args)]
pub(super) struct Options {
    #[command(flatten)]
    place: Place,
}

pub(super) fn run(Options { place }: &Options, out: &mut Out) -> Result<Exit> {
    let contents = place.reading.read(&place.save)?;
    writeln!(
        out,
        "{}",
        crate::edit::get(&contents, place.address()).with_context(|| shown(&place.save))?
    )?;
    Ok(Exit::Fine)
}
