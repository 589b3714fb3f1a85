//! Where the fields are in a slot, after the layout table of `sav.md`. Positions count words.

use std::ops::Range;

pub(super) const WORD_BYTES: usize = 2;
pub(super) const SLOT_WORDS: usize = 30_000;
pub(super) const SLOT_BYTES: usize = SLOT_WORDS * WORD_BYTES;

pub(super) const PARTY_SLOTS: usize = 41;
pub(super) const ACTIVE_PARTY_SLOTS: usize = 4;

/// A field that consists of records of one length.
#[derive(Clone, Copy)]
pub(super) struct Table {
    start: usize,
    pub(super) count: usize,
    record_words: usize,
}

impl Table {
    /// Gives the words of the whole table.
    pub(super) const fn all(self) -> Range<usize> {
        self.start..self.at(self.count)
    }

    /// Gives the position of a record's first word.
    pub(super) const fn at(self, index: usize) -> usize {
        self.start + index * self.record_words
    }

    /// Gives the words of a record.
    pub(super) const fn record(self, index: usize) -> Range<usize> {
        self.at(index)..self.at(index + 1)
    }
}

const fn table(start: usize, count: usize, record_words: usize) -> Table {
    Table {
        start,
        count,
        record_words,
    }
}

pub(super) const VERSION: usize = 0;
pub(super) const MAP: usize = 1;
pub(super) const LEADER: usize = 2;
pub(super) const GOLD: Range<usize> = 9..34;
pub(super) const CAMERA_MODE: usize = 79;
pub(super) const CAMERA_FIRST_ARG: usize = 80;
pub(super) const TAGS: usize = 2636;
pub(super) const HERO_ID: Table = table(2763, PARTY_SLOTS, 1);
pub(super) const HERO_STATS: Table = table(3305, PARTY_SLOTS, 28);
pub(super) const EXPERIENCE: Table = table(9127, PARTY_SLOTS, 52);
pub(super) const HERO_NAME: Table = table(11_259, PARTY_SLOTS, 17);
pub(super) const INV_MODE: Range<usize> = 11_956..11_959;
pub(super) const INV8: Table = table(11_959, 198, 1);
/// The slots that follow `inv8` directly, under the oldest marker.
pub(super) const INV8_PAD_SLOTS: usize = 2;
pub(super) const INV16_A: Table = table(14_800, 100, 2);
pub(super) const FOLLOWERS: Table = table(20_004, 3, 3);
pub(super) const GLOBALS_LOW: Table = table(20_013, 1025, 1);
/// From this word on, a slot of version 2 holds only old memory.
pub(super) const VERSION_2_END: usize = 21_038;
pub(super) const VEHICLE_ACTIVE: usize = 21_038;
pub(super) const VEHICLE_NPC: usize = 21_043;
pub(super) const PICS_MAGIC: usize = 21_060;
pub(super) const HERO_PICS: Table = table(21_061, PARTY_SLOTS, 6);
pub(super) const GLOBALS_HIGH: Table = table(21_513, 1025, 1);
pub(super) const GLOBALS_EXT: Table = table(22_538, 3071, 2);
pub(super) const INV16_B: Table = table(28_680, 500, 2);
pub(super) const PAD_END: Range<usize> = 29_680..SLOT_WORDS;

/// Positions that count from the start of a record.
pub(super) mod offset {
    /// In `leader` and `followers`.
    pub(in crate::sav) const DIRECTION: usize = 2;
    /// In `hero_stats`.
    pub(in crate::sav) const LEVEL: usize = 12;
    /// In `experience`, where `exp` fills the words before it.
    pub(in crate::sav) const EXP_NEXT: usize = 26;
    /// In `inv16_a` and `inv16_b`, after the item.
    pub(in crate::sav) const ITEM_COUNT: usize = 1;
    /// In `hero_pics`, after the battle picture.
    pub(in crate::sav) const BATTLE_PALETTE: usize = 1;
    /// In `globals_ext`, after the low half.
    pub(in crate::sav) const HIGH_HALF: usize = 1;
}
