//! Typed values from any stream of choices. When the stream ends, they take the least choice, so a
//! shorter stream gives a smaller value.
//!
//! They are built and written as the specification says, and not by the product.

pub mod commands;
pub mod damage;
mod document;
pub mod edges;
mod engine_save;
pub mod game;
mod rsav;
mod sav;
pub mod script;
pub mod slot;
mod tag;
mod tree;

pub use document::{disturb, document, grow, least_node, pick_route, usual_value, value_near};
pub use engine_save::EngineSave;
pub use game::{GamePlan, container};
pub use rsav::{OddSave, SoundSave, make_extras_fit};
pub use sav::{
    AnyLegacyFile, HeroPlan, LegacyGame, LegacyPlan, legacy_game, legacy_global, legacy_text,
    legacy_value, legacy_word,
};
pub use tag::{AnyTag, GameTag, tag_entry, tag_integer};
pub use tree::{AnyTree, any_value};

/// The same well-mixed bytes for the same seed, as choices for a generator.
pub fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(|| random.u8(..)).take(len).collect()
}
