//! Damaged legacy files, and old ones that today's engine would misread.

mod compare;
mod cut;
mod mends;
mod older;
mod updates;

pub use compare::LegacySave;
pub use mends::{Damaged, is_mended_as_specified};
pub use updates::{SLOT_BYTES, holds_a_game};
