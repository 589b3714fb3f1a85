//! Changes to any field of a slot.

use std::fmt::{self, Debug};
use std::ops::Range;

use arbitrary::{Result, Unstructured};

use super::pick::{hero_of, inventory_slot, legacy_value, legacy_word};
use crate::generate::edges::{self, I32, int, one_in};
use crate::reference::sav::{Element, Shape, Words, at};

const BYTE_EDGES: [i64; 5] = [1, 0, 127, 128, 255];

/// Texts that are just a number, or just not.
#[rustfmt::skip]
const TELLING_NUMBERS: [&str; 20] = [
    "", " ", "-", "-0", "+1", "1 ", " -1", "- 1", "--1", "\t\n\r 7", "1a", "/", ":", "2147483648",
    "-2147483649", "4294967296", "9999999999", "-21474836480",
    "0000000000000000000000012", "                        9",
];

/// New contents for some words of a slot.
#[derive(Clone)]
pub(super) struct Patch {
    words: Range<usize>,
    filling: Filling,
}

#[derive(Debug, Clone)]
enum Filling {
    /// Each word gets this value.
    Same(i64),
    /// Values from this one up, which differ from their neighbours so that a swap shows.
    Distinct(i64),
    /// A value for each word.
    Each(Vec<i64>),
    Text(String),
}

impl Patch {
    pub(super) fn distinct(words: Range<usize>, lowest: i64) -> Self {
        let filling = Filling::Distinct(lowest);
        Self { words, filling }
    }

    pub(super) fn same(words: Range<usize>, value: i64) -> Self {
        let filling = Filling::Same(value);
        Self { words, filling }
    }

    fn each(first: usize, values: &[i64]) -> Self {
        Self {
            words: at::run(first, values.len()),
            filling: Filling::Each(values.to_vec()),
        }
    }

    /// Neighbouring words that mean something only together, which single patches would seldom give.
    fn combination(u: &mut Unstructured<'_>, party: &[usize]) -> Result<Self> {
        let hero = hero_of(u, party)?;
        let small = |u: &mut Unstructured<'_>| u.choose(&[-1, 0, 1, -2]).copied();
        Ok(match u.int_in_range(0..=5)? {
            0 => Self::each(hero.battle_picture, &[small(u)?, small(u)?]),
            1 => {
                let mode = *u.choose(&[0, 0, 0, 1, -1])?;
                let place = *u.choose(&[5, 10, 15, 20, 3, 4, 6, -1, -5])?;
                Self::each(at::CAMERA_MODE, &[mode, place])
            }
            2 => {
                let marker = [
                    u.int_in_range(0..=2)?,
                    u.int_in_range(0..=1)?,
                    u.int_in_range(0..=1)?,
                ];
                Self::each(at::MARKER.start, &marker)
            }
            3 => {
                let word = at::item(inventory_slot(u, at::INVENTORY_SLOTS)?);
                Self::each(word, &[small(u)?, small(u)?])
            }
            4 => {
                let word = at::INV8.start + inventory_slot(u, at::INV8.len())?;
                let id_plus_one = *u.choose(&BYTE_EDGES)?;
                let count = *u.choose(&BYTE_EDGES)?;
                Self::each(word, &[id_plus_one | count << 8])
            }
            _ => {
                // One bit alone, of those that have a name or are the first with none.
                let bits: i64 = 1 << u.int_in_range(0..=27)?;
                Self::each(hero.bits.start, &[bits & 0xffff, bits >> 16])
            }
        })
    }

    /// Mostly one word or one text, and else a run of words.
    pub(super) fn any(u: &mut Unstructured<'_>, party: &[usize]) -> Result<Self> {
        /// Long enough for a rule to have more findings than are listed.
        const LONGEST_RUN: usize = 48;
        if one_in(u, 4)? {
            return Self::combination(u, party);
        }
        let word = legacy_word(u, party)?;
        let element = Element::holding(word);
        let is_text = matches!(element.block().shape, Shape::Text | Shape::Number);
        if is_text && !one_in(u, 3)? {
            let filling = Filling::Text(text(u, &element)?);
            let words = element.words;
            return Ok(Self { words, filling });
        }
        let run = |u: &mut Unstructured<'_>| -> Result<_> {
            Ok(word..at::SLOT_WORDS.min(word + u.int_in_range(2..=LONGEST_RUN)?))
        };
        Ok(match u.int_in_range(0..=15)? {
            0..=10 => Self::same(word..word + 1, legacy_value(u)?),
            11 => Self::same(run(u)?, legacy_value(u)?),
            12 | 13 => Self::distinct(run(u)?, legacy_value(u)?),
            14 => Self::same(element.steps[0].0.words(), 0),
            // As when the first part of a save never reached the disk.
            _ => Self::same(0..word + 1, 0),
        })
    }

    pub(super) fn write(&self, slot: &mut Words<'_>) {
        /// A prime, so that no record's length is a multiple of it.
        const DISTINCT_VALUES: usize = 31;
        let words = self.words.clone();
        match self.filling {
            Filling::Same(0) => slot.put_bytes(words, &[]),
            Filling::Same(value) => words.for_each(|word| slot.put(word, value)),
            Filling::Distinct(lowest) => {
                words.for_each(|word| slot.put(word, lowest + (word % DISTINCT_VALUES) as i64));
            }
            Filling::Each(ref values) => {
                for (word, &value) in words.zip(values) {
                    slot.put(word, value);
                }
            }
            Filling::Text(ref text) => {
                let latin1: Vec<_> = text.chars().map(|character| character as u8).collect();
                slot.put_text(words, &latin1);
            }
        }
    }
}

fn text(u: &mut Unstructured<'_>, element: &Element) -> Result<String> {
    if element.block().shape == Shape::Text || one_in(u, 6)? {
        let bytes = edges::bytes(u, element.words.len())?;
        return Ok(bytes.into_iter().map(char::from).collect());
    }
    if !one_in(u, 4)? {
        return Ok(u.choose(&TELLING_NUMBERS)?.to_string());
    }
    Ok(int(u, I32)?.to_string())
}

impl Debug for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { words, filling } = self;
        let element = Element::holding(words.start);
        write!(f, "words {words:?}, from {element:?}: {filling:?}")
    }
}
