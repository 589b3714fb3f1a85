//! Rewrites what today's engine would misread in an old slot.

use super::file::LegacyFile;
use super::inventory::word_in_16_bit_tables;
use super::layout::{GLOBALS_LOW, INV_MODE, ITEM_COUNT, ITEM_ID};
use super::read::{LegacySlot, Marker, USUAL_VERSION};
use crate::error::Error;

impl LegacyFile {
    /// Stores a slot's items and globals so that today's engine reads them as they were saved.
    /// A slot that it reads rightly, or whose version its menus do not offer, stays as it is.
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
        match slot.marker() {
            Marker::Early => self.mark_as_8_bit(slot).map(|()| false),
            Marker::SixteenBit => self.widen_items(slot),
            Marker::EightBit | Marker::Unknown => Ok(false),
        }
    }

    /// The engine takes an early save's first dummy item for the mark of the 16-bit tables.
    fn mark_as_8_bit(&mut self, slot: LegacySlot<'_>) -> Result<(), Error> {
        // Later globals always have 32 bits.
        let is_narrow_and_negative = |(id, value)| id < GLOBALS_LOW.count && value < 0;
        let loses_a_sign = slot.has_16_bit_globals() && slot.globals().any(is_narrow_and_negative);
        if slot.inventory().next().is_none() && !loses_a_sign {
            return Ok(());
        }
        for word in INV_MODE.words() {
            self.set_word(slot.index, word, 0)?;
        }
        // Without the early marker, a global's sign has to be in its high half.
        for (id, value) in slot.globals() {
            self.set_global(slot.index, id, value, false)?;
        }
        Ok(())
    }

    /// The releases of 2008 put slots from 100 on only into the 8-bit table, which is not read.
    fn widen_items(&mut self, slot: LegacySlot<'_>) -> Result<bool, Error> {
        let mut has_widened = false;
        for item in slot.inventory().filter(|item| item.is_8_bit()) {
            let word = word_in_16_bit_tables(item.slot);
            self.set_word(slot.index, word + ITEM_ID.word, item.id)?;
            self.set_word(slot.index, word + ITEM_COUNT.word, item.count)?;
            has_widened = true;
        }
        Ok(has_widened)
    }
}
