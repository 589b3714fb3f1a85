//! Repair, and the reading of damaged saves on which it rests.
//!
//! Each format has a folder. Its `compare.rs` holds a repair of any damage to the original, and its
//! `mends.rs` says which damage must be mended, and how. `tests/damage` uses the same comparisons.

mod any_bytes;
mod attempt;
mod judge;
pub mod legacy;
mod look;
pub mod slot;
pub mod tag;
mod telling;
pub mod tree;

use arbitrary::Arbitrary;

pub use any_bytes::repair;
pub use judge::{Original, Outcome, Verdict, judge};
pub(super) use look::Look;
pub(super) use telling::check_lines;

use crate::target::{of_bytes, of_cases};
use crate::{Target, seeds};

pub(super) static TARGETS: &[Target] = &[
    of_bytes!(repair, seeds::saves, Some("save"), 4096),
    of_cases!(repair_tag),
    of_cases!(repair_tree),
    of_cases!(repair_slots),
];

/// What `repair_tag` tries.
#[derive(Debug, Arbitrary)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum TagRepair {
    Known(tag::Known),
    Harmed(tag::Harmed),
    Neighbours(tag::Neighbours),
    WithOlder(tag::WithOlder),
}

/// A damaged TAG save is read and mended as the specification says.
pub fn repair_tag(case: &TagRepair) {
    match case {
        TagRepair::Known(known) => tag::is_mended_as_specified(known),
        TagRepair::Harmed(harmed) => tag::keeps_what_is_untouched(harmed),
        TagRepair::Neighbours(edits) => tag::invents_no_value(edits),
        TagRepair::WithOlder(saves) => tag::takes_what_is_lost(saves),
    }
}

/// What `repair_tree` tries.
#[derive(Debug, Arbitrary)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum TreeRepair {
    Known(tree::Known),
    Harmed(tree::Harmed),
    Nameless(tree::LostNames),
}

/// A damaged RELOAD document or RSAV save is mended or refused as the manual says.
pub fn repair_tree(case: &TreeRepair) {
    match case {
        TreeRepair::Known(known) => tree::is_mended_as_specified(known),
        TreeRepair::Harmed(harmed) => tree::keeps_what_is_untouched(harmed),
        TreeRepair::Nameless(lost) => tree::gets_its_names_back(lost),
    }
}

/// What `repair_slots` tries.
#[derive(Debug, Arbitrary)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum SlotRepair {
    Folder(slot::Damaged),
    Legacy(legacy::Damaged),
}

/// A damaged slot, in a folder or in a legacy file, is mended or refused as the manual says.
pub fn repair_slots(case: &SlotRepair) {
    match case {
        SlotRepair::Folder(damaged) => slot::is_mended_as_specified(damaged),
        SlotRepair::Legacy(damaged) => legacy::is_mended_as_specified(damaged),
    }
}
