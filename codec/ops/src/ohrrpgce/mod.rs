//! Work on the state of an OHRRPGCE game, which is the same whichever format holds it.

mod show;
mod stats;
mod summary;
mod values;

pub(crate) use show::{show, show_numbered};
pub(crate) use values::{edit, get, global_at, section};
