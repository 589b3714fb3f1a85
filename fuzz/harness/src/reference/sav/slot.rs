//! A file's slots, and what their words mean.

use std::collections::BTreeMap;
use std::ops::Range;

use super::at::{self, SLOT_BYTES, SLOT_WORDS};

/// The slots whose games tell which releases have used a file.
const TELLING_SLOTS: usize = 33;
/// The slots of the 8-bit table that every release had. The earliest had two more.
const INV8_SLOTS: usize = 198;

/// Whether some bytes of a slot are all zeros.
pub fn is_zero(bytes: &[u8]) -> bool {
    // A loop over the bytes would be most of a fuzzer's time.
    static ZEROS: [u8; SLOT_BYTES] = [0; SLOT_BYTES];
    bytes == &ZEROS[..bytes.len()]
}

/// The slots of a file. The last may be short.
pub fn slots(file: &[u8]) -> Vec<Slot<'_>> {
    let chunks = file.chunks(SLOT_BYTES).enumerate();
    let slot = |(number, bytes)| Slot {
        number,
        bytes,
        file,
    };
    chunks.map(slot).collect()
}

/// The file up to its footer, or all of it.
pub fn without_footer(file: &[u8]) -> &[u8] {
    match slots(file)[..] {
        [.., before, last]
            if before.is_zero(at::PAD_END)
                && last.is_stub()
                && last.kind() == Kind::Unknown
                && !file.ends_with(&[0]) =>
        {
            &file[..last.start()]
        }
        _ => file,
    }
}

/// What a slot holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the specification defines them")]
pub enum Kind {
    Nothing,
    Globals,
    Leftovers,
    Game,
    Unknown,
}

/// Which tables the inventory is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the specification defines them")]
pub enum Marker {
    Early,
    EightBit,
    SixteenBit,
    Unknown,
}

/// A used inventory slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Item {
    pub slot: usize,
    pub id: i64,
    pub count: i64,
    pub id_word: usize,
    pub count_word: usize,
}

impl Item {
    /// Whether it is in the 8-bit table.
    pub fn is_8_bit(&self) -> bool {
        self.id_word == self.count_word
    }
}

/// One slot of a file.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    /// From 0.
    pub number: usize,
    /// As far as the file has them.
    pub bytes: &'a [u8],
    file: &'a [u8],
}

impl<'a> Slot<'a> {
    /// Its first byte in the file.
    pub fn start(self) -> usize {
        self.number * SLOT_BYTES
    }

    /// The bytes of the file that some words have.
    pub fn span(self, words: Range<usize>) -> Range<usize> {
        let byte = |word: usize| self.start() + self.bytes.len().min(2 * word);
        byte(words.start)..byte(words.end)
    }

    /// The bytes of some words, as far as the file has them.
    pub fn bytes_of(self, words: Range<usize>) -> &'a [u8] {
        &self.file[self.span(words)]
    }

    /// Whether the file has all of some words.
    pub fn has(self, words: Range<usize>) -> bool {
        2 * words.end <= self.bytes.len()
    }

    /// Whether some words are all 0.
    pub fn is_zero(self, words: Range<usize>) -> bool {
        is_zero(self.bytes_of(words))
    }

    /// A word. Past the end of the file, it is 0.
    pub fn word(self, word: usize) -> i64 {
        let byte = |at: usize| self.bytes.get(at).copied().unwrap_or(0);
        i16::from_le_bytes([byte(2 * word), byte(2 * word + 1)]).into()
    }

    /// The words among these that are not 0.
    pub fn used_words(self, words: Range<usize>) -> Vec<usize> {
        if self.is_zero(words.clone()) {
            return Vec::new();
        }
        if words.len() == 1 {
            return vec![words.start];
        }
        let middle = words.start.midpoint(words.end);
        let mut used = self.used_words(words.start..middle);
        used.extend(self.used_words(middle..words.end));
        used
    }

    /// A bit of the set that starts at a word.
    pub fn bit(self, first_word: usize, bit: usize) -> bool {
        self.word(first_word + bit / 16) >> (bit % 16) & 1 == 1
    }

    /// The characters in some words. Half a word is none.
    pub fn text(self, words: Range<usize>) -> Vec<u8> {
        if self.is_zero(words.clone()) {
            return Vec::new();
        }
        let whole = words.filter(|&word| self.has(word..word + 1));
        let bytes = whole.filter_map(|word| u8::try_from(self.word(word)).ok());
        bytes.filter(|&byte| byte != 0).collect()
    }

    /// The number that some words spell.
    pub fn number(self, words: Range<usize>) -> Option<i64> {
        let text = self.text(words);
        let text = str::from_utf8(text.trim_ascii_start()).ok()?;
        let number: i32 = text.parse().ok()?;
        (!text.starts_with('+')).then_some(number.into())
    }

    /// The first word that is neither a character nor 0.
    pub fn bad_character(self, mut words: Range<usize>) -> Option<usize> {
        words.find(|&word| !(0..=255).contains(&self.word(word)))
    }

    /// Word 0.
    pub fn version(self) -> i64 {
        self.word(at::VERSION)
    }

    /// Whether it holds a saved game.
    pub fn is_game(self) -> bool {
        matches!(self.version(), 2 | 3)
    }

    /// Whether the file goes on to its end.
    pub fn is_whole(self) -> bool {
        self.bytes.len() == SLOT_BYTES
    }

    /// Whether the file ends inside a saved game.
    pub fn is_cut(self) -> bool {
        self.is_game() && !self.is_whole()
    }

    /// Whether the file ends before the globals, where no engine stops.
    pub fn is_stub(self) -> bool {
        !self.has(0..at::GLOBALS_LOW.start)
    }

    /// Whether its gold is a number, as that of a game or a deleted save is.
    pub fn has_gold(self) -> bool {
        self.number(at::GOLD).is_some()
    }

    /// What it holds.
    pub fn kind(self) -> Kind {
        let has_only_globals = self.is_zero(0..at::GLOBALS_LOW.start)
            && self.is_zero(at::GLOBALS_LOW.end..at::GLOBALS_HIGH.start)
            && self.is_zero(at::GLOBALS_EXT.end..SLOT_WORDS);
        match self.version() {
            2 | 3 => Kind::Game,
            0 if is_zero(self.bytes) => Kind::Nothing,
            0 if has_only_globals => Kind::Globals,
            0 => Kind::Leftovers,
            _ => Kind::Unknown,
        }
    }

    /// The slot without the old memory at the end of version 2.
    pub fn trusted(self) -> Self {
        let end = match self.version() {
            2 => at::VEHICLE.start,
            _ => SLOT_WORDS,
        };
        let bytes = self.bytes_of(0..end);
        Self { bytes, ..self }
    }

    /// What its marker says.
    pub fn marker(self) -> Marker {
        match [0, 1, 2].map(|place| self.word(at::MARKER.start + place)) {
            [1, 1, 1] => Marker::Early,
            [1, _, _] => Marker::SixteenBit,
            [0, _, _] => Marker::EightBit,
            _ => Marker::Unknown,
        }
    }

    /// How many inventory slots its writer kept in the 16-bit tables.
    pub fn slots_of_16_bits(self) -> usize {
        if self.marker() != Marker::SixteenBit {
            0
        } else if self.trusted().is_zero(at::INV16_B) {
            at::INV16_A.len() / 2
        } else {
            at::INVENTORY_SLOTS
        }
    }

    /// The items that the player had.
    pub fn items(self) -> Vec<Item> {
        let wide = self.slots_of_16_bits();
        let narrow = match self.marker() {
            Marker::Early => at::INV8.len(),
            _ => INV8_SLOTS,
        };
        let mut items = self.items_of_16_bits(0..wide);
        items.extend(self.items_of_8_bits(wide..narrow));
        items
    }

    /// The items that today's engine loads, which goes by the marker's first word.
    pub fn items_as_loaded(self) -> Vec<Item> {
        match self.word(at::MARKER.start) {
            0 => self.items_of_8_bits(0..INV8_SLOTS),
            1 => self.items_of_16_bits(0..at::INVENTORY_SLOTS),
            _ => Vec::new(),
        }
    }

    fn items_of_16_bits(self, slots: Range<usize>) -> Vec<Item> {
        let item = |slot| Item {
            slot,
            id: self.word(at::item(slot)),
            count: self.word(at::item(slot) + 1),
            id_word: at::item(slot),
            count_word: at::item(slot) + 1,
        };
        slots.map(item).filter(|item| item.count > 0).collect()
    }

    fn items_of_8_bits(self, slots: Range<usize>) -> Vec<Item> {
        let item = |slot| {
            let word = at::INV8.start + slot;
            Item {
                slot,
                id: (self.word(word) & 0xff) - 1,
                count: self.word(word) >> 8 & 0xff,
                id_word: word,
                count_word: word,
            }
        };
        slots.map(item).filter(|item| item.id >= 0).collect()
    }

    /// Whether globals 0 to 1024 are the signed 16-bit ones of an early release.
    pub fn has_16_bit_globals(self) -> bool {
        if self.version() == 2 {
            return true;
        }
        if self.is_game() || self.has_gold() {
            return self.marker() == Marker::Early && self.is_zero(at::GLOBALS_HIGH);
        }
        let telling = slots(self.file).into_iter().take(TELLING_SLOTS);
        let games = telling.filter(|slot| slot.is_game());
        let markers: Vec<_> = games.map(Slot::marker).collect();
        let is_last = self.start() + SLOT_BYTES == self.file.len();
        self.is_whole()
            && self.is_zero(at::GLOBALS_HIGH)
            && self.is_zero(at::GLOBALS_EXT)
            && !markers.contains(&Marker::SixteenBit)
            && (markers.contains(&Marker::Early) || is_last)
    }

    /// The globals that the game had, apart from those that are 0.
    pub fn globals(self) -> BTreeMap<usize, i64> {
        let mut globals = self.trusted().globals_as_loaded();
        if self.has_16_bit_globals() {
            for (&id, value) in globals.range_mut(..=at::LAST_EARLY_GLOBAL) {
                *value = self.word(at::GLOBALS_LOW.start + id);
            }
        }
        globals
    }

    /// The globals that today's engine loads, which takes each to have 32 bits.
    pub fn globals_as_loaded(self) -> BTreeMap<usize, i64> {
        let offsets = |block: Range<usize>| {
            let used = self.used_words(block.clone()).into_iter();
            used.map(move |word| word - block.start)
        };
        let early = offsets(at::GLOBALS_LOW).chain(offsets(at::GLOBALS_HIGH));
        let later = offsets(at::GLOBALS_EXT).map(|offset| at::LAST_EARLY_GLOBAL + 1 + offset / 2);
        let global = |id| {
            let [low, high] = at::global(id).map(|word| self.word(word));
            (id, low & 0xffff | high << 16)
        };
        early.chain(later).map(global).collect()
    }
}
