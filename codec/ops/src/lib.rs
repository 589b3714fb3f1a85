//! What the `savecheck` program does to saves, as a library. It works on [`Contents`] in memory and
//! writes to any [`Write`](std::io::Write). It touches no file, terminal or thread.
//!
//! Whatever makes one save from another returns an [`Account`] of what was kept, assumed and lost.
//!
//! ```
//! use savecheck_codec::Contents;
//! use savecheck_ops::{diff, repair};
//!
//! // The value was edited from 99 to 100, and the length left at 4.
//! let edited = Contents::detect(b"4 hp\0\01003 z\0Z\07".to_vec(), "game_save_1.dat")?;
//! let repaired = repair::repair(&edited, repair::Options::default())?;
//! assert_eq!(repaired.account.assumed.listed[0].path, "hp");
//!
//! let original = Contents::detect(b"4 hp\0\0993 z\0Z\07".to_vec(), "game_save_1.dat")?;
//! let changes = diff::changes(&original, &repaired.contents, None)?;
//! assert_eq!(changes[0].to_string(), "hp: 99 -> 100");
//! # Ok::<(), savecheck_ops::Error>(())
//! ```
//!
//! [`Contents`]: savecheck_codec::Contents

// The operations. Each asks `formats` for the handler of a save's format.
pub mod check;
pub mod convert;
pub mod diff;
pub mod dump;
pub mod edit;
pub mod globals;
pub mod json;
pub mod partial;
pub mod repair;
pub mod report;
pub mod sample;
pub mod search;
pub mod show;
pub mod state;
pub mod update;

// What each format can do, and the parts that several formats share.
mod flat;
mod formats;
mod handler;
mod ohrrpgce;
mod salvage;
mod tree;

// What all of those are built on.
pub mod account;
mod compare;
mod damage;
mod datum;
mod encode;
mod error;
mod fields;
mod naming;
mod options;
mod paths;
mod region;
mod screen;
mod typed;

pub use account::{Account, Rewritten};
pub use datum::Datum;
pub use encode::write_json_line;
pub use error::Error;
pub use options::Style;
pub use screen::Screen;
// The operations take and give the types of these two.
pub use savecheck_codec as codec;
pub use savecheck_game as game;
