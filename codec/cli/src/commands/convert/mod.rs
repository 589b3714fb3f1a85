//! `convert`.

mod announce;
mod args;
mod json;
mod map_state;
mod state;

use anyhow::Result;
use savecheck_codec::{rsav, slot};

pub(super) use self::args::Options;
use self::args::OutputFormat;
use crate::failure::Exit;
use crate::terminal::Out;

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    match options.to {
        OutputFormat::Rsav => state::convert(options, &rsav::FORMAT, out),
        OutputFormat::Slot => state::convert(options, &slot::FORMAT, out),
        OutputFormat::Json => json::export(options, out),
        OutputFormat::Native => json::import(options, out),
    }
}
