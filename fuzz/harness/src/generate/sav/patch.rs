//! Changes to any field of a slot.

use std::fmt::{self, Debug};
use std::ops::{Range, RangeInclusive};

use arbitrary::{Result, Unstructured};

use crate::generate::edges::{self, I32, int, one_in};
use crate::reference::sav::{BLOCKS, Element, Shape, Words, at};

/// Every value of a word.
pub(super) const WORD: RangeInclusive<i64> = i16::MIN as i64..=i16::MAX as i64;

/// Values at which some word changes its meaning or its verdict.
#[rustfmt::skip]
const TELLING_VALUES: [i64; 28] = [
    -1, -2, -4, -5, -9, -10, -11, 4, 5, 10, 15, 20, 99, 197, 198, 255, 256, 299, 300, 597, 599, 600,
    at::MAGIC, at::MAGIC + 1, 0x7f01, 0x80ff - 0x1_0000, 0x0100, 0x00ff,
];

/// Texts that are just a number, or just not.
#[rustfmt::skip]
const TELLING_NUMBERS: [&str; 18] = [
    "", " ", "-", "-0", "+1", "1 ", " -1", "- 1", "--1", "\t\n\r 7", "1a", "/", ":", "2147483648",
    "-2147483649", "4294967296", "0000000000000000000000012", "                        9",
];

/// The words that say how others are read, or that have a range.
#[rustfmt::skip]
const RULED_WORDS: [usize; 20] = [
    at::VERSION, at::MAP, at::DIRECTIONS[0], at::DIRECTIONS[1], at::DIRECTIONS[2], at::DIRECTIONS[3],
    at::GOLD.start, at::SUSPEND, at::CAMERA_MODE, at::CAMERA_ARGS, at::CAMERA_ARGS,
    at::INVENTORY_SIZE, at::MARKER.start, at::MARKER.start + 1, at::MARKER.start + 2, at::RIDING,
    at::VEHICLE_NPC, at::VEHICLE_SPEED, at::PICS_MAGIC, at::BITS_MAGIC,
];

/// A value for a word.
pub fn legacy_value(u: &mut Unstructured<'_>) -> Result<i64> {
    Ok(match u.int_in_range(0..=5)? {
        0..=2 => int(u, WORD)?,
        3 | 4 => *u.choose(&TELLING_VALUES)?,
        _ => (1_i16 << u.int_in_range(0..=15)?).into(),
    })
}

/// A word of a slot. Each block is as likely as another, whatever its size, and the words of these
/// party slots are likelier than those of the others.
pub fn legacy_word(u: &mut Unstructured<'_>, party: &[usize]) -> Result<usize> {
    match u.int_in_range(0..=7)? {
        0 | 1 => return Ok(*u.choose(&RULED_WORDS)?),
        2 | 3 => return word_of_a_hero(u, party),
        _ => {}
    }
    let mut word = 0;
    let mut blocks = &BLOCKS[..];
    loop {
        let block = u.choose(blocks)?;
        word += block.first + block.width * index(u, block.count)?;
        if block.shape != Shape::Record {
            return Ok(word + index(u, block.width)?);
        }
        blocks = &block.parts;
    }
}

fn word_of_a_hero(u: &mut Unstructured<'_>, party: &[usize]) -> Result<usize> {
    let hero = at::hero(u.choose(party).copied().unwrap_or(0));
    let mut runs = vec![at::run(hero.id, 1), hero.name.clone()];
    runs.extend([hero.exp.clone(), hero.exp_next.clone()]);
    runs.extend(details_of(&hero));
    let run = u.choose(&runs)?;
    Ok(run.start + index(u, run.len())?)
}

/// A hero's words that are neither its id nor text.
pub(super) fn details_of(hero: &at::Hero) -> [Range<usize>; 7] {
    [
        hero.current_stats.start..hero.weapon_palette + 1,
        hero.battle_menu.clone(),
        hero.spell_lists[0].start..hero.spell_lists[3].end,
        hero.level_mp.clone(),
        hero.equipment.clone(),
        hero.battle_picture..hero.walkabout_picture + 2,
        hero.bits.clone(),
    ]
}

/// One of so many places, often at an end.
pub(super) fn index(u: &mut Unstructured<'_>, count: usize) -> Result<usize> {
    let last = count - 1;
    if count <= 12 {
        return u.int_in_range(0..=last);
    }
    Ok(match u.int_in_range(0..=3)? {
        0 => u.int_in_range(0..=4)?,
        1 => last - u.int_in_range(0..=2)?,
        _ => u.int_in_range(0..=last)?,
    })
}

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

    /// Mostly one word or one text, and else a run of words.
    pub(super) fn any(u: &mut Unstructured<'_>, party: &[usize]) -> Result<Self> {
        /// Long enough for a rule to have more findings than are listed.
        const LONGEST_RUN: usize = 48;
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
    if u.arbitrary()? {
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
