//! Compares two saves by field and key, and not by position. `diff` and every account use it.
//!
//! The newer save's fields go into a compact [`Outline`](outline::Outline), and the older save's
//! stream past it. A path is spelt out only for a field that differs.

mod change;
mod comparer;
mod outline;
mod pages;
mod pattern;
mod section;

pub use change::Change;
pub(crate) use comparer::{Comparer, count_values};
pub(crate) use pattern::Pattern;
pub(crate) use section::{Section, pair_up};
