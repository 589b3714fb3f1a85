//! Undoes a transfer as text. That a file is whole slots again is the witness.

use super::layout::{BITS_MAGIC, MAGIC, PICS_MAGIC, SLOT_BYTES};
use super::read::{LegacySlot, SlotKind, slots};
use crate::transfer::{self, Original};

/// The tests of whether a slot's words are in their places.
const LANDMARKS: [fn(LegacySlot<'_>) -> bool; 3] = [
    |slot| slot.has_gold(),
    |slot| slot.word(PICS_MAGIC.word) == MAGIC,
    |slot| slot.word(BITS_MAGIC.word) == MAGIC,
];

/// The file as it was before it was taken for text; `None` if it has no such damage.
pub fn undo(bytes: &[u8]) -> Option<Original> {
    if bytes.len() <= SLOT_BYTES || is_whole_slots(bytes) {
        return None;
    }
    transfer::originals(bytes).find(|original| {
        is_whole_slots(&original.bytes) && !displaces_a_landmark(bytes, &original.bytes)
    })
}

fn is_whole_slots(bytes: &[u8]) -> bool {
    let mut kinds = slots(bytes).map(|slot| slot.kind());
    bytes.len().is_multiple_of(SLOT_BYTES)
        && slots(bytes).any(|slot| slot.has_gold())
        && kinds.all(|kind| kind != SlotKind::Unknown)
}

/// A file may hold a CRLF by chance, and be a byte too long for another reason. To take out the
/// carriage return would then shift every later value.
fn displaces_a_landmark(bytes: &[u8], original: &[u8]) -> bool {
    let mut pairs = slots(bytes).zip(slots(original));
    pairs.any(|(now, undone)| LANDMARKS.iter().any(|has| has(now) && !has(undone)))
}
