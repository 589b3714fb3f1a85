//! Rewrites what today's engine would misread in an old slot.

use super::file::LegacyFile;
use super::inventory::{HeldItem, WIDE_SLOTS, word_in_16_bit_tables};
use super::layout::{CAMERA_ARGS, INV_MODE, ITEM_COUNT, ITEM_ID};
use super::read::{LegacySlot, Marker, USUAL_VERSION};
use crate::error::Error;

const MARKER_OF_8_BITS: [i16; 3] = [0, 0, 0];
const MARKER_OF_16_BITS: [i16; 3] = [1, 0, 0];

/// The id in an empty slot of the 16-bit tables.
const NO_ITEM: i16 = -1;

impl LegacyFile {
    /// Stores a slot's items, globals and camera so that today's engine reads them as they were
    /// saved. A slot that it reads rightly, or whose version its menus do not offer, stays as it is.
    ///
    /// `slot` is one of the slots that this file was decoded from. Returns whether items that the
    /// game held in 16 bits had to be taken from their 8-bit copy.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the slot lies past the size limit.
    pub fn modernise(&mut self, slot: LegacySlot<'_>) -> Result<bool, Error> {
        if slot.version() != USUAL_VERSION || slot.is_cut() {
            return Ok(false);
        }
        if let Some(rank) = slot.rank_on_trail() {
            self.set_word(slot.index, CAMERA_ARGS.word, rank)?;
        }
        match slot.marker() {
            Marker::Early => self.replace_early_marker(slot).map(|()| false),
            Marker::SixteenBit => self.widen_items(slot),
            Marker::EightBit | Marker::Unknown => Ok(false),
        }
    }

    /// Gives 16-bit globals that were exported to an empty slot their high halves.
    ///
    /// Only the file's other slots show that they are signed, so do this after changing those.
    /// `slot` is one of the slots that this file was decoded from.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the slot lies past the size limit.
    pub fn modernise_export(&mut self, slot: LegacySlot<'_>) -> Result<(), Error> {
        if !slot.has_marker() && slot.loses_a_sign() {
            self.widen_globals(slot)?;
        }
        Ok(())
    }

    /// The engine takes an early save's first dummy item for the mark of the 16-bit tables.
    fn replace_early_marker(&mut self, slot: LegacySlot<'_>) -> Result<(), Error> {
        if slot.inventory().next().is_none() && !slot.loses_a_sign() {
            return Ok(());
        }
        // Today's engine reads slots 198 and 199 only from the 16-bit tables.
        let marker = if slot.inventory().any(HeldItem::is_in_8_bit_pad) {
            self.empty_16_bit_tables(slot)?;
            self.widen_items(slot)?;
            MARKER_OF_16_BITS
        } else {
            MARKER_OF_8_BITS
        };
        for (word, value) in INV_MODE.words().zip(marker) {
            self.set_word(slot.index, word, value)?;
        }
        // Without the early marker, a global's sign has to be in its high half.
        self.widen_globals(slot)
    }

    fn widen_globals(&mut self, slot: LegacySlot<'_>) -> Result<(), Error> {
        for (id, value) in slot.globals() {
            self.set_global(slot.index, id, value, false)?;
        }
        Ok(())
    }

    fn empty_16_bit_tables(&mut self, slot: LegacySlot<'_>) -> Result<(), Error> {
        for word in (0..WIDE_SLOTS).map(word_in_16_bit_tables) {
            self.set_word(slot.index, word + ITEM_COUNT.word, 0)?;
        }
        Ok(())
    }

    /// Copies the items that only the 8-bit table holds into the 16-bit ones.
    fn widen_items(&mut self, slot: LegacySlot<'_>) -> Result<bool, Error> {
        let mut has_widened = false;
        for item in slot.inventory().filter(|item| item.is_8_bit()) {
            let word = word_in_16_bit_tables(item.slot);
            // With a count of 0 it is an empty slot, and a table of zeros would pass for none.
            let id = if item.count == 0 { NO_ITEM } else { item.id };
            self.set_word(slot.index, word + ITEM_ID.word, id)?;
            self.set_word(slot.index, word + ITEM_COUNT.word, item.count)?;
            has_widened = true;
        }
        Ok(has_widened)
    }
}
