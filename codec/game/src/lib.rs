//! The little that a save checker needs from an OHRRPGCE game: its limits, its names, and
//! fingerprints of what saves depend on.
//!
//! ```no_run
//! use savecheck_game::{Comparison, Game};
//! let game = Game::open("wander.rpg".as_ref())?;
//! let comparison = Comparison { game: Some(&game), ..Comparison::default() };
//! for finding in &comparison.check_rsav(&std::fs::read("wander.saves/0.rsav")?)? {
//!     println!("{finding}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod achievements;
mod bounds;
mod bytecode;
mod check;
mod counts;
mod defining_lumps;
mod definitions;
mod error;
mod fingerprint;
mod game;
mod general;
mod grid;
mod heroes;
mod hooks;
mod layout;
mod lazy;
pub mod limits;
mod lumps;
mod maps;
mod names;
mod nodes;
mod record_names;
mod records;
mod rules;
mod scripts;
mod shops;
mod sprites;
mod terrain;
mod update;
mod walls;

pub use check::Comparison;
pub use error::Error;
pub use game::Game;
pub use names::Names;
pub use update::{Change, Harm, Update};

/// The rules that hold between a save and its game.
pub fn rules() -> impl Iterator<Item = &'static savecheck_codec::Rule> {
    rules::ALL.iter().copied()
}
