//! Checks that the files are the ones that were saved, and then what is in them.

mod content;
mod crc;
mod folder;
mod manifest;
mod steps;

pub use steps::check;
