//! Checks that the files are the ones that were saved, and then what is in them.

mod content;
pub(super) mod crc;
mod folder;
pub(super) mod manifest;
mod steps;

pub use steps::check;
