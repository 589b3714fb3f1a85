//! Damaged slots.

mod compare;
mod mends;

pub use compare::{MANIFEST, README, SlotRepairs};
pub use mends::{Damaged, is_mended_as_specified};
