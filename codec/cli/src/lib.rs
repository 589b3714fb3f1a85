//! The `savecheck` program, and its work on saves in memory as a library.
//!
//! ```
//! use savecheck::{Contents, diff, repair};
//! let edited = Contents::detect(b"4 hp\0\01003 z\0Z\07".to_vec(), "game_save_1.dat")?;
//! let mended = repair::repair(&edited, repair::Options::default())?.contents;
//! let original = Contents::detect(b"4 hp\0\0993 z\0Z\07".to_vec(), "game_save_1.dat")?;
//!
//! let changes = diff::diff(&original, &mended, None)?;
//! assert_eq!(changes[0].to_string(), "hp: 99 -> 100");
//! # Ok::<(), anyhow::Error>(())
//! ```

mod commands;
mod contents;
pub mod diff;
mod disk;
pub mod dump;
pub mod edit;
pub mod json;
mod render;
pub mod repair;
pub mod show;
mod view;
mod walk;

pub use commands::{command, run};
pub use contents::Contents;
pub use disk::read;
use savecheck_codec::Rule;
pub use walk::find_saves;

/// The whole catalogue of rules.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    savecheck_codec::rules().chain(savecheck_game::rules::ALL.iter().copied())
}
