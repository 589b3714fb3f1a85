//! A Unix file system in memory, which can fail, kill its user and lose power at any step.
//!
//! With its feature `simulated-disk`, the store uses this crate's modules in place of those of the
//! same names in `std`, `same_file` and `tempfile`. They act on the [`Disk`] that the thread has
//! mounted. If it has none they pass each call on, so other tests still use the real file system.

#![cfg(unix)]

mod control;
mod file;
pub mod fs;
mod memory;
mod metadata;
mod stand_ins;

pub use control::{Access, Action, Disk, Fault, Lock, User, WORKING_FOLDER};
pub use stand_ins::{env, path, same_file, tempfile, unix};
