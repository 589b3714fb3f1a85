//! `convert`.

mod args;
mod json;
mod map_state;
mod state;

use anyhow::Result;
use savecheck_codec::{rsav, slot};

pub(super) use self::args::Options;
use self::args::Target;
use crate::failure::Exit;
use crate::terminal::Out;

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    match options.to {
        Target::Rsav => state::convert(options, &rsav::FORMAT, out),
        Target::Slot => state::convert(options, &slot::FORMAT, out),
        Target::Json => json::export(options, out),
        Target::Native => json::import(options, out),
    }
}
