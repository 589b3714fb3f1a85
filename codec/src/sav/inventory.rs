//! The inventory, which moved from an 8-bit table to two 16-bit ones in steps.

use super::layout::*;
use super::read::{LegacySlot, Marker};

/// The slots of the two 16-bit tables together.
pub(super) const WIDE_SLOTS: usize = INV16_A.count + INV16_B.count;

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
        (INV8.word..INV8_PAD.end()).contains(&self.word)
    }

    /// Whether it is in a slot that only the earliest releases had in their 8-bit table.
    pub(super) fn is_in_8_bit_pad(self) -> bool {
        INV8_PAD.words().contains(&self.word)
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
        let wide_slots = trusted.wide_slots();
        let wide = (0..wide_slots).filter_map(move |slot| trusted.item_of_16_bits(slot));
        let narrow_slots = wide_slots..trusted.narrow_slots();
        let narrow = narrow_slots.filter_map(move |slot| trusted.item_of_8_bits(slot));
        wide.chain(narrow)
    }

    /// How many slots its writer kept in the 16-bit tables.
    pub(super) fn wide_slots(self) -> usize {
        match self.marker() {
            // Voxhumana and werewaffle did not write the second table, not even its empty slots.
            Marker::SixteenBit if self.is_zero(INV16_B.words()) => INV16_A.count,
            Marker::SixteenBit => WIDE_SLOTS,
            _ => 0,
        }
    }

    /// Whether a count in the 16-bit tables is negative, whether or not they are in use.
    pub(super) fn may_have_a_negative_count(self) -> bool {
        [INV16_A, INV16_B].iter().any(|table| {
            let (items, _) = self.bytes_of(table.words()).as_chunks();
            // A count is the high half of an item, so it gives the whole its sign. There is no
            // early exit, so that the loop is vectorised.
            let items = items.iter().map(|&item| i32::from_le_bytes(item));
            items.fold(0, |all, item| all | item) < 0
        })
    }

    /// How many slots its writer kept in the 8-bit table.
    fn narrow_slots(self) -> usize {
        match self.marker() {
            // Up to hasta-la-qb, the engine filled two more slots than its menu showed.
            Marker::Early => INV8.count + INV8_PAD.count,
            _ => INV8.count,
        }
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
