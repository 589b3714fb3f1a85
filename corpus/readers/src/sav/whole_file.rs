//! What can be told only from the file as a whole: a footer, a transfer as text, another game.

use super::layout::{
    GLOBALS_EXT, GLOBALS_HIGH, GLOBALS_LOW, GOLD, PAD_END, SLOT_BYTES, SLOT_WORDS,
};
use super::slot::{Slot, Version};
use super::text;
use crate::error::{Result, reject};
use crate::fault::Switch;

/// No engine stops before this many bytes of a slot, which is where its globals start.
const FEWEST_BYTES_IN_A_SLOT: usize = 40_026;

/// Rejects a file that is no legacy save, although its slots might pass one by one.
pub(super) fn check(bytes: &[u8]) -> Result<()> {
    if was_transferred_as_text(bytes) {
        return reject("the file was rewritten as text");
    }
    if is_from_another_game(bytes) {
        return reject("the file is not an OHRRPGCE save");
    }
    Ok(())
}

/// Gives the file without any bytes that another program added after the last slot.
pub(super) fn without_footer(bytes: &[u8]) -> &[u8] {
    let tail_length = bytes.len() % SLOT_BYTES;
    let (whole_slots, tail) = bytes.split_at(bytes.len() - tail_length);
    let Some(last_slot) = whole_slots.chunks(SLOT_BYTES).next_back() else {
        return bytes;
    };
    let is_footer = Slot::new(last_slot).is_zero(PAD_END)
        && tail.len() < FEWEST_BYTES_IN_A_SLOT
        && Slot::new(tail).version() == Version::Unknown
        && !tail.ends_with(&[0]);
    if is_footer { whole_slots } else { bytes }
}

/// Tells whether the file is whole slots only once CRLF is made LF, UTF-8 is made 8-bit, or both.
///
/// UTF-16 needs no test here, since its mark is an unknown version.
fn was_transferred_as_text(bytes: &[u8]) -> bool {
    if bytes.len().is_multiple_of(SLOT_BYTES) {
        return false;
    }
    let line_ends = bytes.windows(2).filter(|pair| pair == b"\r\n").count();
    let characters = str::from_utf8(bytes).map_or(bytes.len(), |text| text.chars().count());
    let former_lengths = [bytes.len() - line_ends, characters, characters - line_ends];
    former_lengths
        .iter()
        .any(|length| length.is_multiple_of(SLOT_BYTES))
}

/// Tells whether the file has data, but no game, no exported globals and no whole empty slot.
///
/// Only a file that is one short empty slot can be so and have no other error.
fn is_from_another_game(bytes: &[u8]) -> bool {
    if bytes.len() >= SLOT_BYTES {
        return false;
    }
    let slot = Slot::new(bytes);
    if slot.version() != Version::Empty {
        return false;
    }
    let is_deleted_game = text::read_number(slot.words(GOLD), Switch(None)).is_ok();
    let has_only_globals = slot.is_zero(0..GLOBALS_LOW.all().start)
        && slot.is_zero(GLOBALS_LOW.all().end..GLOBALS_HIGH.all().start)
        && slot.is_zero(GLOBALS_EXT.all().end..SLOT_WORDS);
    !is_deleted_game && !has_only_globals
}
