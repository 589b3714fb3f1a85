//! The legacy file. Nearly every case is one small game with one change.

mod globals;
mod inventory;
mod party;
mod slots;
mod values;

use std::ops::Range;

use savecheck_codec::Data;
use savecheck_fuzz::reference::sav::{Words, at};

use super::Cases;
use crate::conform::case::Layer;

/// The markers of the three kinds of release.
const EARLY: [i64; 3] = [1, 1, 1];
const EIGHT_BIT: [i64; 3] = [0, 0, 0];
const SIXTEEN_BIT: [i64; 3] = [1, 0, 0];

pub(super) fn add(cases: &mut Cases) {
    slots::add(cases);
    party::add(cases);
    inventory::add(cases);
    globals::add(cases);
    cases.in_layer(Layer::Values, values::add);
}

/// The 60,000 bytes of one slot.
#[derive(Clone)]
struct Slot(Vec<u8>);

impl Slot {
    fn zeros() -> Self {
        Self(vec![0; at::SLOT_BYTES])
    }

    /// A sound game of the last release, with one hero.
    fn game() -> Self {
        Self::zeros()
            .word(at::VERSION, 3)
            .word(at::MAP, 7)
            .text(at::GOLD, "120")
            .marker(SIXTEEN_BIT)
            .hero(0, 4, "Ada")
    }

    fn words(&mut self) -> Words<'_> {
        Words {
            file: &mut self.0,
            slot: 0,
        }
    }

    fn word(mut self, word: usize, value: i64) -> Self {
        self.words().put(word, value);
        self
    }

    /// Stores values in the words from `first` on.
    fn run(self, first: usize, values: impl IntoIterator<Item = i64>) -> Self {
        let pairs = (first..).zip(values);
        pairs.fold(self, |slot, (word, value)| slot.word(word, value))
    }

    fn text(mut self, words: Range<usize>, text: impl AsRef<[u8]>) -> Self {
        self.words().put_text(words, text.as_ref());
        self
    }

    fn marker(self, marker: [i64; 3]) -> Self {
        self.run(at::MARKER.start, marker)
    }

    /// Puts a hero into a party slot, with a level that differs from slot to slot.
    fn hero(self, party_slot: usize, id: i64, name: &str) -> Self {
        let hero = at::hero(party_slot);
        self.word(hero.id, id + 1)
            .text(hero.name, name)
            .word(hero.level, party_slot as i64 + 3)
            .text(hero.exp, "15")
            .text(hero.exp_next, "30")
    }

    /// Stores both halves of a global.
    fn global(mut self, id: usize, value: i64) -> Self {
        self.words().put_global(id, value, false);
        self
    }

    /// Stores an item in the 16-bit tables.
    fn item(self, inventory_slot: usize, id: i64, count: i64) -> Self {
        self.run(at::item(inventory_slot), [id, count])
    }

    /// Stores an item in the 8-bit table.
    fn item_of_8_bits(self, inventory_slot: usize, id: i64, count: i64) -> Self {
        self.word(at::INV8.start + inventory_slot, (id + 1) | count << 8)
    }

    /// Its first bytes.
    fn cut(mut self, len: usize) -> Self {
        self.0.truncate(len);
        self
    }
}

impl From<Slot> for Data {
    fn from(slot: Slot) -> Self {
        Self::File(slot.0)
    }
}

/// The file of these slots.
fn file(slots: impl IntoIterator<Item = Slot>) -> Vec<u8> {
    slots.into_iter().flat_map(|slot| slot.0).collect()
}
