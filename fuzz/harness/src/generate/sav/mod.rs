//! Legacy slots, written by the offsets in the specification and not by the product's layout table.

mod era;
mod file;
mod game;
mod patch;
mod pick;

use arbitrary::{Result, Unstructured};

pub use file::AnyLegacyFile;
pub use game::{HeroPlan, LegacyPlan};
pub use pick::{legacy_global, legacy_text, legacy_value, legacy_word};

/// A used slot with no error, and the plan that it was written from.
#[derive(Debug, Clone)]
pub struct LegacyGame {
    /// The slot's 60,000 bytes.
    pub bytes: Vec<u8>,
    /// What was put into them.
    pub plan: LegacyPlan,
}

/// A save of any era.
pub fn legacy_game(u: &mut Unstructured<'_>) -> Result<LegacyGame> {
    let plan: LegacyPlan = u.arbitrary()?;
    let bytes = plan.bytes();
    Ok(LegacyGame { bytes, plan })
}
