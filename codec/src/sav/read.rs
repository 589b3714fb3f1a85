//! A slot's words, read in place.

use std::ops::Range;

use super::layout::*;
use crate::finding::Span;

/// Every engine since 2000 has written this version.
pub(crate) const USUAL_VERSION: i16 = 3;
/// The version before that, which the engine can still be made to load.
pub(crate) const OLD_VERSION: i16 = 2;

/// The slots that an engine could write: 32 for scripts, and one for the quick save.
const ENGINE_SLOTS: usize = 33;

/// The slots of a file. The last may be short.
pub fn slots(bytes: &[u8]) -> impl ExactSizeIterator<Item = LegacySlot<'_>> {
    let exporter = Exporter::of(bytes);
    let chunks = bytes.chunks(SLOT_BYTES).enumerate();
    chunks.map(move |(index, bytes)| LegacySlot {
        index,
        bytes,
        exporter,
    })
}

/// One slot of a legacy file. Words past the end of the file read as 0, as they do in the engine.
#[derive(Debug, Clone, Copy)]
pub struct LegacySlot<'a> {
    /// The slot's number, from 0.
    pub index: usize,
    /// Its bytes, as far as the file has them.
    pub bytes: &'a [u8],
    pub(super) exporter: Exporter,
}

/// What a whole file shows of the engine that exported globals to its empty slots.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Exporter {
    /// The file's saved games are from a release with 16-bit globals.
    SixteenBit,
    /// The file has no game that tells, and ends with the end of this slot. Engines with 16-bit
    /// globals exported by writing a whole slot, and later ones stop after the last global.
    EndsWithSlot(usize),
    /// Nothing shows that it had 16-bit globals.
    Unknown,
}

impl Exporter {
    fn of(file: &[u8]) -> Self {
        let mut has_early_game = false;
        for (index, bytes) in file.chunks(SLOT_BYTES).take(ENGINE_SLOTS).enumerate() {
            let slot = LegacySlot::alone(index, bytes);
            match slot.marker() {
                _ if !slot.is_used() => {}
                Marker::Early => has_early_game = true,
                // A later release has used the file, and may have exported over any slot.
                Marker::SixteenBit => return Self::Unknown,
                Marker::EightBit | Marker::Unknown => {}
            }
        }
        if has_early_game {
            Self::SixteenBit
        } else if !file.is_empty() && file.len().is_multiple_of(SLOT_BYTES) {
            Self::EndsWithSlot(file.len() / SLOT_BYTES - 1)
        } else {
            Self::Unknown
        }
    }
}

/// What a slot holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlotKind {
    /// Only zeros.
    Nothing,
    /// Globals that a script exported to the empty slot, and nothing else.
    Globals,
    /// It is marked empty, but holds a deleted save, old disk contents, or globals amid junk.
    Leftovers,
    /// A saved game, of version 2 or 3.
    Game,
    /// Its first word is no known version.
    Unknown,
}

/// What the three words of [`INV_MODE`] say of the inventory, and so of the save's age.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Marker {
    /// 1, 1, 1: the 8-bit table, in a release up to hasta-la-qb, before the marker meant anything.
    Early,
    /// 0: the 8-bit table.
    EightBit,
    /// 1: the 16-bit tables.
    SixteenBit,
    /// Anything else.
    Unknown,
}

impl<'a> LegacySlot<'a> {
    /// A slot without what the rest of its file would tell of it.
    pub(super) fn alone(index: usize, bytes: &'a [u8]) -> Self {
        Self {
            index,
            bytes,
            exporter: Exporter::Unknown,
        }
    }

    /// The same slot of the same file, after a change to its bytes.
    pub(crate) fn with_bytes(self, bytes: &[u8]) -> LegacySlot<'_> {
        LegacySlot {
            index: self.index,
            bytes,
            exporter: self.exporter,
        }
    }

    /// The word at an offset from the slot's start.
    #[inline]
    pub(crate) fn word(self, at: usize) -> i16 {
        let start = WORD_BYTES * at;
        match self.bytes.get(start..start + WORD_BYTES) {
            Some(&[low, high]) => i16::from_le_bytes([low, high]),
            // A file of odd length ends in half a word.
            _ => self.bytes.get(start).map_or(0, |&low| low.into()),
        }
    }

    /// The bytes of some words, as far as the file has them.
    pub(crate) fn bytes_of(self, words: Range<usize>) -> &'a [u8] {
        let start = (WORD_BYTES * words.start).min(self.bytes.len());
        let end = (WORD_BYTES * words.end).min(self.bytes.len());
        &self.bytes[start..end]
    }

    /// Where some words are in the file.
    pub(crate) fn span(self, words: Range<usize>) -> Span {
        let start = (WORD_BYTES * words.start).min(self.bytes.len());
        Span {
            offset: self.index * SLOT_BYTES + start,
            len: self.bytes_of(words).len(),
        }
    }

    /// Bit `bit` of the bit field that starts at word `at`.
    pub(crate) fn bit(self, at: usize, bit: usize) -> bool {
        crate::bits::is_set(self.bytes, WORD_BITS * at + bit)
    }

    /// The text in some words. As in the engine, a word outside 1 to 255 is skipped.
    pub(crate) fn text(self, words: Range<usize>) -> impl Iterator<Item = u8> {
        let (words, _) = self.bytes_of(words).as_chunks();
        let characters = words.iter().filter(|&&[low, high]| low != 0 && high == 0);
        characters.map(|&[low, _]| low)
    }

    /// The number that some words spell: white space, an optional minus sign, and digits.
    /// `None` if they spell something else or pass 32 bits.
    pub(crate) fn number(self, words: Range<usize>) -> Option<i32> {
        let mut text = self
            .text(words)
            .skip_while(u8::is_ascii_whitespace)
            .peekable();
        let is_negative = text.next_if_eq(&b'-').is_some();
        text.peek()?;
        // Each digit takes the sign, so that the lowest number does not overflow on the way.
        text.try_fold(0_i32, |number, character| {
            let digit = char::from(character).to_digit(10)? as i32;
            let signed_digit = if is_negative { -digit } else { digit };
            number.checked_mul(10)?.checked_add(signed_digit)
        })
    }

    /// The slot's first word: 3 or 2 for a saved game, and 0 for an empty slot.
    pub fn version(self) -> i16 {
        self.word(VERSION.word)
    }

    /// Whether it holds a saved game.
    pub(crate) fn is_used(self) -> bool {
        matches!(self.version(), OLD_VERSION | USUAL_VERSION)
    }

    /// Whether it holds a saved game, and the file ends before the slot does.
    pub fn is_cut(self) -> bool {
        self.is_used() && self.bytes.len() < SLOT_BYTES
    }

    /// Whether it holds a game of today's version, as the releases up to hasta-la-qb (2006) wrote
    /// one.
    pub fn is_of_early_release(self) -> bool {
        self.version() == USUAL_VERSION && self.marker() == Marker::Early
    }

    /// Whether the gold spells a number. With no magic number, that is the best sign of a real
    /// save.
    pub(super) fn has_gold(self) -> bool {
        self.number(GOLD.words()).is_some()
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
        } else if self.version() != 0 {
            SlotKind::Unknown
        } else if !around_globals.into_iter().all(|words| self.is_zero(words)) {
            SlotKind::Leftovers
        } else if self.is_zero(GLOBALS_LOW.word..GLOBALS_EXT.end()) {
            SlotKind::Nothing
        } else {
            SlotKind::Globals
        }
    }

    pub(crate) fn is_zero(self, words: Range<usize>) -> bool {
        // No early exit, so that the loop is vectorised.
        self.bytes_of(words).iter().fold(0, |all, byte| all | byte) == 0
    }

    /// The slot without what its writer did not mean: version 2 left old memory after the globals.
    pub(crate) fn trusted(self) -> Self {
        if self.version() != OLD_VERSION {
            return self;
        }
        Self {
            bytes: self.bytes_of(0..VEHICLE.word),
            ..self
        }
    }

    /// Whether a party slot is occupied.
    pub(crate) fn has_hero(self, party_slot: usize) -> bool {
        self.word(HERO_ID.at(party_slot)) > 0
    }

    /// The occupied party slots.
    pub(crate) fn party(self) -> impl Iterator<Item = usize> {
        (0..PARTY_SLOTS).filter(move |&hero| self.has_hero(hero))
    }

    /// Which inventory tables the slot says that it uses.
    pub(crate) fn marker(self) -> Marker {
        match [0, 1, 2].map(|index| self.word(INV_MODE.at(index))) {
            [1, 1, 1] => Marker::Early,
            [0, ..] => Marker::EightBit,
            [1, ..] => Marker::SixteenBit,
            _ => Marker::Unknown,
        }
    }
}
