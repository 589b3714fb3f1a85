//! Undoes a transfer as text. That a file is whole slots again is the witness.

use super::layout::SLOT_BYTES;
use super::read::{SlotKind, slots};
use crate::transfer::{self, Original};

/// The file as it was before it was taken for text; `None` if it has no such damage.
pub fn undo(bytes: &[u8]) -> Option<Original> {
    let is_whole_slots = |bytes: &[u8]| {
        let mut kinds = slots(bytes).map(|slot| slot.kind());
        bytes.len().is_multiple_of(SLOT_BYTES)
            && slots(bytes).any(|slot| slot.has_gold())
            && kinds.all(|kind| kind != SlotKind::Unknown)
    };
    if bytes.len() <= SLOT_BYTES || is_whole_slots(bytes) {
        return None;
    }
    transfer::originals(bytes).find(|original| is_whole_slots(&original.bytes))
}
