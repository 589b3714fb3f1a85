//! Places in a slot and values for them, which reach the format's edges on purpose.

use std::ops::{Range, RangeInclusive};

use arbitrary::{Result, Unstructured};

use crate::generate::edges::{self, int, one_in};
use crate::reference::sav::{BLOCKS, Shape, at};

/// Every value of a word.
pub(super) const WORD: RangeInclusive<i64> = i16::MIN as i64..=i16::MAX as i64;

/// Values at which some word changes its meaning or its verdict.
#[rustfmt::skip]
const TELLING_VALUES: [i64; 26] = [
    -1, -2, -4, -5, -9, -10, -11, 4, 5, 10, 15, 20, 99, 197, 198, 255, 256, 299, 300, 597, 599, 600,
    at::MAGIC, at::MAGIC + 1, 127, 128,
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

pub(super) fn hero_of(u: &mut Unstructured<'_>, party: &[usize]) -> Result<at::Hero> {
    let party_slot = if party.is_empty() {
        0
    } else {
        *u.choose(party)?
    };
    Ok(at::hero(party_slot))
}

fn word_of_a_hero(u: &mut Unstructured<'_>, party: &[usize]) -> Result<usize> {
    let hero = hero_of(u, party)?;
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

/// One of so many inventory slots, often at the end of some table.
pub(super) fn inventory_slot(u: &mut Unstructured<'_>, count: usize) -> Result<usize> {
    if u.arbitrary()? {
        return Ok(*u.choose(&[99, 100, 197, 198, 199, 599])?.min(&(count - 1)));
    }
    index(u, count)
}

/// The id of a global, up to `last` and often at the end of a block.
pub fn legacy_global(u: &mut Unstructured<'_>, last: usize) -> Result<usize> {
    if u.arbitrary()? {
        let edge = u.choose(&[at::LAST_EARLY_GLOBAL, at::LAST_GLOBAL])?;
        return Ok(last.min(edge + u.int_in_range(0..=1)?));
    }
    index(u, last + 1)
}

/// Text that is often as long as there is room for, or one longer.
pub fn legacy_text(u: &mut Unstructured<'_>, room: usize) -> Result<Vec<u8>> {
    let mut text = edges::bytes(u, room)?;
    if one_in(u, 3)? {
        text.resize(room + u.int_in_range(0..=1)?, b'z');
    }
    Ok(text)
}
