//! A last slot that is cut short costs what was cut, and no more.

use savecheck_codec::Contents;
use savecheck_codec::sav::{self, Block, LegacySlot, SLOT_BYTES};

use crate::account::{Account, Loss, Source};

/// The last block that each section of the state draws on.
const LAST_BLOCKS: [(&str, &str); 5] = [
    ("tags", "tags"),
    ("onetime", "tags"),
    ("shops", "stock"),
    ("state", "followers"),
    ("party", "hero_bits"),
];

/// The slot at its full length, unless too little of it is left.
pub(super) fn complete(
    cut: LegacySlot<'_>,
    other: Option<&Contents>,
    account: &mut Account,
) -> Option<Vec<u8>> {
    // A byte that was lost further up also makes a slot one byte short.
    let may_be_shifted = cut.bytes.len() == SLOT_BYTES - 1;
    if may_be_shifted && !cut.has_its_last_marks() {
        return None;
    }
    let other = other.and_then(|other| sav::slots(other.bytes(None)).nth(cut.index));
    let completed = cut.complete(other)?;
    let slot = format!("slot[{}]", cut.index);
    let source = if completed.is_from_other {
        Source::OtherSave
    } else {
        Source::Rebuilt
    };
    for &(block, first) in &completed.lost {
        let path = || format!("{slot}/{}", block.name);
        match first {
            0 => account.lose_part(&path(), block.meaning),
            _ => account.lose_possibly(path, Some(first as i64..=block.count as i64 - 1)),
        }
        account.supply(source, || elements(&slot, block, first), None);
    }
    if completed.has_half_globals {
        let reason = "the high halves of some are lost, so one below 0 or above 65,535 is wrong";
        account.assume(&format!("{slot}/globals_low"), reason);
    }
    if may_be_shifted {
        let reason = "its last byte is taken to be the one that is lost; if an earlier one is, then \
                      globals and items past the first hundred may be wrong";
        account.assume(&slot, reason);
    }
    if !completed.lost.is_empty() {
        account
            .gone
            .push(|| Loss::Rest(cut.index * SLOT_BYTES + cut.bytes.len()));
    }
    Some(completed.bytes)
}

/// The path of a block, or of its elements from `first` on.
fn elements(slot: &str, block: &Block, first: usize) -> String {
    match first {
        0 => format!("{slot}/{}", block.name),
        _ => format!("{slot}/{}[{first}-{}]", block.name, block.count - 1),
    }
}

/// A cut takes the blocks from some one on, so a section is whole if its last block is.
pub(super) fn may_have_lost(account: &Account, section: &str) -> bool {
    let mut rebuilt = account.rebuilt.listed.iter();
    match LAST_BLOCKS.iter().find(|(name, _)| *name == section) {
        Some((_, block)) => rebuilt.any(|entry| entry.path.contains(&format!("/{block}"))),
        None => rebuilt.next().is_some(),
    }
}
