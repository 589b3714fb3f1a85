//! A slot's words, read in place.

use std::ops::Range;

use super::layout::*;
use crate::Span;

/// The last id of a global that a legacy save can hold.
pub const LAST_GLOBAL: usize = GLOBALS_LOW.count + GLOBALS_EXT.count - 1;

/// The slots of a file. The last may be short.
pub fn slots(bytes: &[u8]) -> impl ExactSizeIterator<Item = LegacySlot<'_>> {
    bytes
        .chunks(SLOT_BYTES)
        .enumerate()
        .map(|(index, bytes)| LegacySlot { index, bytes })
}

/// One slot of a legacy file. Words past the end of the file read as 0, as they do in the engine.
#[derive(Debug, Clone, Copy)]
pub struct LegacySlot<'a> {
    index: usize,
    pub(super) bytes: &'a [u8],
}

/// What a slot holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SlotKind {
    /// Only zeros.
    Nothing,
    /// Globals that a script exported to the empty slot, and nothing else.
    Globals,
    /// It is marked empty, but holds a deleted save or old disk contents.
    Leftovers,
    /// A saved game, of version 2 or 3.
    Game,
    /// Its first word is no known version.
    Unknown,
}

/// Which table holds the inventory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    /// 1, 1, 1: the 8-bit table, in a save from before July 2006.
    Early,
    /// 0: the 8-bit table.
    EightBit,
    /// 1: the 16-bit tables.
    SixteenBit,
    /// Anything else.
    Unknown,
}

/// A used inventory slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InventorySlot {
    /// The slot.
    pub slot: usize,
    /// The item's id.
    pub id: i16,
    /// How many.
    pub count: i16,
    /// The word that holds the id.
    pub word: usize,
}

impl InventorySlot {
    /// The word that holds the count.
    pub fn count_word(self) -> usize {
        self.word + if self.is_8_bit() { 0 } else { ITEM_COUNT.word }
    }

    pub(super) fn is_8_bit(self) -> bool {
        (INV8.word..INV8.end()).contains(&self.word)
    }
}

impl<'a> LegacySlot<'a> {
    /// The slot's number, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// The word at an offset that [`layout`](super::layout) gives.
    #[inline]
    pub fn word(self, at: usize) -> i16 {
        match self.bytes.get(2 * at..2 * at + 2) {
            Some(&[low, high]) => i16::from_le_bytes([low, high]),
            _ => self.bytes.get(2 * at).map_or(0, |&low| low.into()),
        }
    }

    /// The bytes of some words, as far as the file has them.
    pub fn bytes(self, words: Range<usize>) -> &'a [u8] {
        let len = self.bytes.len();
        &self.bytes[(2 * words.start).min(len)..(2 * words.end).min(len)]
    }

    /// Where some words are in the file.
    pub fn span(self, words: Range<usize>) -> Span {
        let offset = self.index * SLOT_BYTES + (2 * words.start).min(self.bytes.len());
        Span {
            offset,
            len: self.bytes(words).len(),
        }
    }

    /// Bit `bit` of the bit field that starts at word `at`.
    pub fn bit(self, at: usize, bit: usize) -> bool {
        self.word(at + bit / 16) >> (bit % 16) & 1 != 0
    }

    /// The text in some words. As in the engine, a word outside 1 to 255 is skipped.
    pub fn text(self, words: Range<usize>) -> impl Iterator<Item = u8> {
        let (words, _) = self.bytes(words).as_chunks();
        words
            .iter()
            .filter_map(|&[low, high]| (low != 0 && high == 0).then_some(low))
    }

    /// The number that some words spell: white space, an optional minus sign, and digits.
    /// `None` if they spell something else or pass 32 bits.
    pub fn number(self, words: Range<usize>) -> Option<i32> {
        let mut text = self
            .text(words)
            .skip_while(u8::is_ascii_whitespace)
            .peekable();
        let sign = if text.next_if_eq(&b'-').is_some() {
            -1
        } else {
            1
        };
        text.peek()?;
        text.try_fold(0_i32, |number, digit| {
            number
                .checked_mul(10)?
                .checked_add(sign * char::from(digit).to_digit(10)? as i32)
        })
    }

    /// Whether it holds a saved game.
    pub fn is_used(self) -> bool {
        matches!(self.word(VERSION.word), 2 | 3)
    }

    pub(super) fn has_gold(self) -> bool {
        self.number(GOLD.word..GOLD.end()).is_some()
    }

    /// What it holds.
    pub fn kind(self) -> SlotKind {
        let around_globals = [
            0..GLOBALS_LOW.word,
            GLOBALS_LOW.end()..GLOBALS_HIGH.word,
            GLOBALS_EXT.end()..SLOT_WORDS,
        ];
        if self.is_used() {
            SlotKind::Game
        } else if self.word(VERSION.word) != 0 {
            SlotKind::Unknown
        } else if !around_globals.into_iter().all(|words| self.is_zero(words)) {
            SlotKind::Leftovers
        } else if self.is_zero(GLOBALS_LOW.word..GLOBALS_EXT.end()) {
            SlotKind::Nothing
        } else {
            SlotKind::Globals
        }
    }

    pub(super) fn is_zero(self, words: Range<usize>) -> bool {
        // No early exit, so that the loop is vectorised.
        self.bytes(words).iter().fold(0, |all, byte| all | byte) == 0
    }

    /// The slot without what its writer did not mean: version 2 left old memory after the globals.
    pub fn trusted(self) -> Self {
        match self.word(VERSION.word) {
            2 => Self {
                bytes: self.bytes(0..VEHICLE.word),
                ..self
            },
            _ => self,
        }
    }

    /// The occupied party slots.
    pub fn party(self) -> impl Iterator<Item = usize> {
        (0..PARTY_SLOTS).filter(move |&hero| self.word(HERO_ID.at(hero)) > 0)
    }

    /// Which table holds the inventory.
    pub fn marker(self) -> Marker {
        match [0, 1, 2].map(|index| self.word(INV_MODE.at(index))) {
            [1, 1, 1] => Marker::Early,
            [0, ..] => Marker::EightBit,
            [1, ..] => Marker::SixteenBit,
            _ => Marker::Unknown,
        }
    }

    /// The used inventory slots, from whichever table really holds each.
    pub fn inventory(self) -> impl Iterator<Item = InventorySlot> {
        let this = self.trusted();
        // For most of 2008 the second 16-bit table was not written, not even its empty slots.
        let wide = match this.marker() {
            Marker::SixteenBit if this.is_zero(INV16_B.word..INV16_B.end()) => INV16_A.count,
            Marker::SixteenBit => INV16_A.count + INV16_B.count,
            _ => 0,
        };
        let sixteen_bit = (0..wide).filter_map(move |slot| {
            let word = slot
                .checked_sub(INV16_A.count)
                .map_or(INV16_A.at(slot), |b| INV16_B.at(b));
            let count = this.word(word + ITEM_COUNT.word);
            (count > 0).then(|| InventorySlot {
                slot,
                id: this.word(word),
                count,
                word,
            })
        });
        let eight_bit = (wide..INV8.count).filter_map(move |slot| {
            let word = INV8.at(slot);
            let [id, count] = this.word(word).to_le_bytes().map(i16::from);
            (id > 0).then_some(InventorySlot {
                slot,
                id: id - 1,
                count,
                word,
            })
        });
        sixteen_bit.chain(eight_bit)
    }

    /// Whether the globals are the signed 16-bit ones of a save from before July 2006.
    pub fn has_16_bit_globals(self) -> bool {
        let high_halves = GLOBALS_HIGH.word..GLOBALS_HIGH.end();
        self.word(VERSION.word) == 2
            || self.is_used() && self.marker() == Marker::Early && self.is_zero(high_halves)
    }

    /// The globals that are not 0, with their ids.
    pub fn globals(self) -> impl Iterator<Item = (usize, i32)> {
        let (this, narrow) = (self.trusted(), self.has_16_bit_globals());
        let value = move |id| {
            let (low, high) = global_words(id);
            match narrow && id < GLOBALS_LOW.count {
                true => this.word(low).into(),
                false => i32::from(this.word(low) as u16) | i32::from(this.word(high)) << 16,
            }
        };
        (0..=LAST_GLOBAL)
            .map(move |id| (id, value(id)))
            .filter(|&(_, value)| value != 0)
    }
}

/// The words of a global's low and high halves.
pub(super) fn global_words(id: usize) -> (usize, usize) {
    match id.checked_sub(GLOBALS_LOW.count) {
        None => (GLOBALS_LOW.at(id), GLOBALS_HIGH.at(id)),
        Some(index) => (
            GLOBALS_EXT.at(index) + LOW.word,
            GLOBALS_EXT.at(index) + HIGH.word,
        ),
    }
}
