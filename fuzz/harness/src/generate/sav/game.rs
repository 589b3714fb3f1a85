//! A saved game of any era, with no error.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use arbitrary::{Arbitrary, Result, Unstructured};

use super::era::Era;
use super::patch::Patch;
use super::pick::{WORD, details_of, index, inventory_slot, legacy_global, legacy_value};
use crate::generate::edges::{self, I32, int, one_in};
use crate::reference::sav::{Words, at, slots};

/// The blocks that hold nothing but what the plan names.
const PLANNED_BLOCKS: [Range<usize>; 8] = [
    at::TAGS,
    at::HERO_IDS,
    at::INV8,
    at::INV16_A,
    at::INV16_B,
    at::GLOBALS_LOW,
    at::GLOBALS_HIGH,
    at::GLOBALS_EXT,
];

/// What goes into a slot.
#[derive(Debug, Clone)]
pub struct LegacyPlan {
    era: Era,
    /// The map's id.
    pub map: i64,
    /// The money.
    pub gold: i64,
    /// By party slot.
    pub heroes: BTreeMap<usize, HeroPlan>,
    /// Each used inventory slot's item and count.
    pub inventory: BTreeMap<usize, [i64; 2]>,
    /// Those that are not 0.
    pub globals: BTreeMap<usize, i64>,
    /// The tags that are on, and after them the one-time flags, each plus 1000.
    pub bits: BTreeSet<usize>,
    /// The vehicle's NPC instance, when riding.
    pub riding: Option<i64>,
    has_pictures: bool,
    has_hero_bits: bool,
    /// Whether an empty slot of the 16-bit inventory is -1, 0.
    marks_empty_slots: bool,
    /// Every other field. They are written first, so that they cannot spoil the ones above.
    others: Vec<Patch>,
}

/// A hero in the party.
#[derive(Debug, Clone)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct HeroPlan {
    pub id: i64,
    pub name: String,
    pub level: i64,
    pub experience: i64,
    pub experience_needed: i64,
}

impl HeroPlan {
    fn any(u: &mut Unstructured<'_>) -> Result<Self> {
        let name = edges::text(u, at::hero(0).name.len())?;
        Ok(Self {
            id: int(u, 0..=WORD.end() - 1)?,
            name: name.into_iter().map(char::from).collect(),
            level: int(u, WORD)?,
            experience: int(u, I32)?,
            experience_needed: int(u, I32)?,
        })
    }

    /// The name as the slot has it.
    pub fn name_bytes(&self) -> Vec<u8> {
        self.name.chars().map(|character| character as u8).collect()
    }
}

impl Arbitrary<'_> for LegacyPlan {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let era: Era = u.arbitrary()?;
        // A sound game has an active hero.
        let (party_slot, active_hero) = hero(u)?;
        let mut heroes = BTreeMap::from([(party_slot % 4, active_hero)]);
        heroes.extend(edges::list(u, 1, hero)?);
        let party: Vec<_> = heroes.keys().copied().collect();
        let is_riding = one_in(u, 3)? && era != Era::Version2;
        let npc = index(u, at::NPCS)? as i64;
        Ok(Self {
            era,
            map: int(u, 0..=*WORD.end())?,
            gold: int(u, I32)?,
            heroes,
            inventory: edges::list(u, 2, |u| stack(u, era))?.into_iter().collect(),
            globals: globals(u, era)?,
            bits: edges::list(u, 2, bit)?.into_iter().collect(),
            riding: is_riding.then_some(npc),
            has_pictures: !one_in(u, 4)?,
            has_hero_bits: !one_in(u, 4)?,
            marks_empty_slots: one_in(u, 16)?,
            others: others(u, &party)?,
        })
    }
}

/// A hero in a party slot, which is often at an end of the active party or of the reserve.
fn hero(u: &mut Unstructured<'_>) -> Result<(usize, HeroPlan)> {
    let party_slot = if u.arbitrary()? {
        index(u, at::PARTY_SLOTS)?
    } else {
        *u.choose(&[0, 3, 4, 40])?
    };
    Ok((party_slot, HeroPlan::any(u)?))
}

fn stack(u: &mut Unstructured<'_>, era: Era) -> Result<(usize, [i64; 2])> {
    let slots = era.slots_of_16_bits().max(era.slots_of_8_bits());
    let slot = inventory_slot(u, slots)?;
    let most = if slot < era.slots_of_16_bits() {
        *WORD.end()
    } else {
        u8::MAX.into()
    };
    Ok((slot, [int(u, 0..=most - 1)?, int(u, 1..=most)?]))
}

/// Globals that a release could hold, none of them 0.
pub(super) fn globals(u: &mut Unstructured<'_>, era: Era) -> Result<BTreeMap<usize, i64>> {
    let pairs = edges::list(u, 2, |u| {
        let id = legacy_global(u, era.last_global())?;
        let values = if era.has_16_bit_globals() { WORD } else { I32 };
        Ok((id, int(u, values)?))
    })?;
    Ok(pairs.into_iter().filter(|&(_, value)| value != 0).collect())
}

/// Writes globals as a release did.
pub(super) fn write_globals(slot: &mut Words<'_>, globals: &BTreeMap<usize, i64>, era: Era) {
    for (&id, &value) in globals {
        slot.put_global(id, value, era.has_16_bit_globals());
    }
}

/// A tag or a one-time flag. The engine loads neither 0 nor 1 of either.
fn bit(u: &mut Unstructured<'_>) -> Result<usize> {
    let set = u.choose(&[
        0..at::FIRST_ONETIME_BIT,
        at::FIRST_ONETIME_BIT..at::TAG_BITS,
    ])?;
    Ok(set.start + index(u, set.len())?.max(2))
}

/// Whole groups of fields with a value of its own in each, and then single ones.
fn others(u: &mut Unstructured<'_>, party: &[usize]) -> Result<Vec<Patch>> {
    let groups = edges::list(u, 2, |u| {
        let runs: Vec<_> = match u.int_in_range(0..=4)? {
            0 => details_of(&at::hero(*u.choose(party)?)).into(),
            1 => details_of(&at::hero(index(u, at::PARTY_SLOTS)?)).into(),
            2 => vec![
                at::WALKERS[0]..at::INVENTORY_SIZE,
                at::HERO_LOCKS.start..at::GLOBALS_LOW.start,
            ],
            3 => vec![at::VEHICLE],
            _ => {
                let x = at::NPC_X + index(u, at::NPCS)?;
                let words = (x..at::NPC_YGO + at::NPCS).step_by(at::NPCS);
                words.map(|word| word..word + 1).collect()
            }
        };
        let lowest = legacy_value(u)?;
        let patches = runs.into_iter().map(|run| Patch::distinct(run, lowest));
        Ok(patches.collect::<Vec<_>>())
    })?;
    let mut patches = groups.concat();
    patches.extend(edges::list(u, 4, |u| Patch::any(u, party))?);
    Ok(patches)
}

impl LegacyPlan {
    /// The occupied party slots.
    pub fn party(&self) -> Vec<usize> {
        self.heroes.keys().copied().collect()
    }

    /// The slot's 60,000 bytes.
    pub fn bytes(&self) -> Vec<u8> {
        let mut file = vec![0; at::SLOT_BYTES];
        let slot = &mut Words {
            file: &mut file,
            slot: 0,
        };
        for patch in &self.others {
            patch.write(slot);
        }
        for words in PLANNED_BLOCKS {
            slot.put_bytes(words, &[]);
        }
        self.write_state(slot);
        self.write_heroes(slot);
        self.write_inventory(slot);
        write_globals(slot, &self.globals, self.era);
        if self.era == Era::Version2 {
            leave_old_memory(slot);
        }
        remove_errors(slot);
        file
    }

    /// The DOS writer put a space before a number that is not negative.
    fn spell(&self, number: i64) -> Vec<u8> {
        if self.era.has_16_bit_globals() && number >= 0 {
            return format!(" {number}").into();
        }
        number.to_string().into()
    }

    fn write_state(&self, slot: &mut Words<'_>) {
        slot.put(at::VERSION, if self.era == Era::Version2 { 2 } else { 3 });
        slot.put(at::MAP, self.map);
        slot.put_text(at::GOLD, &self.spell(self.gold));
        for &bit in &self.bits {
            slot.put_bit(at::TAGS, bit, true);
        }
        slot.put(at::RIDING, -i64::from(self.riding.is_some()));
        if let Some(npc) = self.riding {
            slot.put(at::VEHICLE_NPC, npc);
        }
    }

    fn write_heroes(&self, slot: &mut Words<'_>) {
        slot.put(at::PICS_MAGIC, at::MAGIC * i64::from(self.has_pictures));
        slot.put(at::BITS_MAGIC, at::MAGIC * i64::from(self.has_hero_bits));
        for (&party_slot, hero) in &self.heroes {
            let words = at::hero(party_slot);
            slot.put(words.id, hero.id + 1);
            slot.put_text(words.name, &hero.name_bytes());
            slot.put(words.level, hero.level);
            slot.put_text(words.exp, &self.spell(hero.experience));
            slot.put_text(words.exp_next, &self.spell(hero.experience_needed));
        }
    }

    fn write_inventory(&self, slot: &mut Words<'_>) {
        for (word, value) in at::MARKER.zip(self.era.marker()) {
            slot.put(word, value);
        }
        if self.marks_empty_slots {
            for word in (0..self.era.slots_of_16_bits()).map(at::item) {
                slot.put(word, -1);
            }
        }
        for (&place, &[id, count]) in &self.inventory {
            if place < self.era.slots_of_16_bits() {
                slot.put(at::item(place), id);
                slot.put(at::item(place) + 1, count);
            }
            // Even the last releases kept a copy of the low 8 bits.
            if place < self.era.slots_of_8_bits() {
                slot.put(at::INV8.start + place, (id + 1) & 0xff | count << 8);
            }
        }
    }
}

/// Puts something that would count into each block past the end of version 2.
fn leave_old_memory(slot: &mut Words<'_>) {
    let blocks = [at::VEHICLE, at::GLOBALS_HIGH, at::GLOBALS_EXT, at::INV16_B];
    for block in blocks {
        Patch::distinct(at::run(block.start, 8), 300).write(slot);
    }
}

/// Puts right the few values of [`LegacyPlan::others`] that can be an error.
fn remove_errors(words: &mut Words<'_>) {
    const ACTIVE_HEROES: usize = 4;
    let slot = slots(words.file)[0];
    let mut wrong = Vec::new();
    wrong.extend(at::DIRECTIONS.iter().filter(|&&word| slot.word(word) > 3));
    if slot.word(at::CAMERA_MODE) == 0 {
        wrong.push(at::CAMERA_ARGS);
    }
    let pictures = (0..ACTIVE_HEROES).map(|hero| at::hero(hero).battle_picture);
    wrong.extend(pictures.filter(|&word| slot.word(word) < 0 && slot.word(word + 1) == -1));
    // Each of them may be anything from 0 to 3.
    let mended = wrong.into_iter().map(|word| (word, slot.word(word) & 3));
    for (word, value) in mended.collect::<Vec<_>>() {
        words.put(word, value);
    }
}
