//! The inventory, which moved from an 8-bit table to two 16-bit ones in steps.

use super::layout::*;
use super::read::{LegacySlot, Marker};

/// A used inventory slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct HeldItem {
    pub(crate) slot: usize,
    pub(crate) id: i16,
    pub(crate) count: i16,
    /// The word that holds the id.
    pub(crate) word: usize,
}

impl HeldItem {
    /// The word that holds the count.
    pub(crate) fn count_word(self) -> usize {
        if self.is_8_bit() {
            self.word
        } else {
            self.word + ITEM_COUNT.word
        }
    }

    pub(super) fn is_8_bit(self) -> bool {
        INV8.words().contains(&self.word)
    }
}

/// The first word of an inventory slot in the 16-bit tables.
pub(super) fn word_in_16_bit_tables(slot: usize) -> usize {
    match slot.checked_sub(INV16_A.count) {
        None => INV16_A.at(slot),
        Some(in_second_table) => INV16_B.at(in_second_table),
    }
}

impl LegacySlot<'_> {
    /// The used inventory slots, from whichever table really holds each.
    pub(crate) fn inventory(self) -> impl Iterator<Item = HeldItem> {
        let trusted = self.trusted();
        let wide_slots = match trusted.marker() {
            // For most of 2008 the second table was not written, not even its empty slots.
            Marker::SixteenBit if trusted.is_zero(INV16_B.words()) => INV16_A.count,
            Marker::SixteenBit => INV16_A.count + INV16_B.count,
            _ => 0,
        };
        let wide = (0..wide_slots).filter_map(move |slot| trusted.item_of_16_bits(slot));
        let narrow = (wide_slots..INV8.count).filter_map(move |slot| trusted.item_of_8_bits(slot));
        wide.chain(narrow)
    }

    fn item_of_16_bits(self, slot: usize) -> Option<HeldItem> {
        let word = word_in_16_bit_tables(slot);
        let count = self.word(word + ITEM_COUNT.word);
        (count > 0).then(|| HeldItem {
            slot,
            id: self.word(word + ITEM_ID.word),
            count,
            word,
        })
    }

    fn item_of_8_bits(self, slot: usize) -> Option<HeldItem> {
        let word = INV8.at(slot);
        let [id_plus_one, count] = self.word(word).to_le_bytes().map(i16::from);
        (id_plus_one > 0).then_some(HeldItem {
            slot,
            id: id_plus_one - 1,
            count,
            word,
        })
    }
}
