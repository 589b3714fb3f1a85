//! Tells bytes that were added after the last slot from a slot.

use super::layout::{GLOBALS_LOW, PAD_END, SLOT_BYTES, WORD_BYTES};
use super::read::{LegacySlot, SlotKind, slots};

impl LegacySlot<'_> {
    /// Whether the file ends earlier in the slot than any engine stops. The least that one writes
    /// is an export of globals.
    pub fn is_stub(self) -> bool {
        self.bytes.len() < WORD_BYTES * GLOBALS_LOW.word
    }
}

/// Where a footer starts, such as the line end of a text editor or the signature of a file host.
pub fn footer_start(bytes: &[u8]) -> Option<usize> {
    let last = slots(bytes).last()?;
    let before = slots(bytes).nth(last.index.checked_sub(1)?)?;
    // Bytes that are added inside a slot push its spare last words, which are zeros, out of it.
    let is_in_place = before.is_zero(PAD_END.words()) && !bytes.ends_with(&[0]);
    let is_no_slot = last.is_stub() && last.kind() == SlotKind::Unknown;
    (is_in_place && is_no_slot).then_some(last.index * SLOT_BYTES)
}

/// The file up to its footer, or all of it if it has none.
pub fn without_footer(bytes: &[u8]) -> &[u8] {
    &bytes[..footer_start(bytes).unwrap_or(bytes.len())]
}
