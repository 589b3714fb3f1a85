//! The `savecheck` program: arguments, walking folders, and the terminal.
//!
//! What it does to saves is in `savecheck-ops`, and how it writes them is in `savecheck-store`.

mod commands;
mod damaged;
mod failure;
mod input;
mod neighbours;
mod output;
mod terminal;
mod walk;
mod wrap;

pub use commands::{command, run};
