//! Whole legacy files: several slots, sound or not, and any ending.

use std::collections::BTreeMap;

use arbitrary::{Arbitrary, Result, Unstructured};

use super::era::Era;
use super::game::{LegacyPlan, globals, write_globals};
use super::patch::Patch;
use super::pick::{legacy_global, legacy_word};
use crate::generate::edges::{self, one_in};
use crate::reference::sav::at::{self, SLOT_BYTES};
use crate::reference::sav::{Words, may_have_a_signature};

/// The last slot that an engine wrote.
const QUICK_SAVE: usize = 32;

/// Lengths of a last slot, in words, at which what it is taken for changes.
const TELLING_LENGTHS: [usize; 7] = [
    1,
    at::GOLD.end,
    at::GLOBALS_LOW.start,
    at::GLOBALS_LOW.end,
    at::GLOBALS_HIGH.end,
    at::GLOBALS_EXT.end,
    at::SLOT_WORDS - 1,
];

/// A file, which may break any rule.
#[derive(Debug)]
pub struct AnyLegacyFile {
    /// By number. The slots between them are zeros.
    slots: BTreeMap<usize, AnySlot>,
    ending: Ending,
}

#[derive(Debug)]
struct AnySlot {
    base: Base,
    patches: Vec<Patch>,
}

#[derive(Debug)]
enum Base {
    Game(LegacyPlan),
    Deleted(LegacyPlan),
    Export(Era, BTreeMap<usize, i64>),
    /// An export of which only one other word can tell whether an early global is negative.
    DoubtfulSign {
        global: usize,
        other_word: usize,
    },
    Zeros,
}

#[derive(Debug)]
enum Ending {
    Whole,
    /// The last slot has only so many bytes.
    Cut(usize),
    /// So many bytes follow the last slot, which start and end with these.
    Added(usize, Vec<u8>),
}

impl Arbitrary<'_> for AnyLegacyFile {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let ending = ending(u)?;
        if one_in(u, 24)? {
            let slots = export_and_game(u)?;
            return Ok(Self { slots, ending });
        }
        // Each slot costs time, so most files have one.
        let count = *u.choose(&[1, 1, 1, 1, 1, 2, 2, 3])?;
        let mut slots = BTreeMap::new();
        for place in 0..count {
            let number = match u.int_in_range(0..=31)? {
                31 => u.int_in_range(9..=11)?,
                28..=30 => place + 1,
                _ => place,
            };
            slots.insert(number, u.arbitrary()?);
        }
        Ok(Self { slots, ending })
    }
}

/// A negative global in an empty slot, whose sign only the game in the other slot can tell.
fn export_and_game(u: &mut Unstructured<'_>) -> Result<BTreeMap<usize, AnySlot>> {
    let [export, game] = *u.choose(&[
        [0, 1],
        [1, 0],
        [1, 0],
        [1, 0],
        [0, QUICK_SAVE],
        [0, QUICK_SAVE + 1],
    ])?;
    let globals = BTreeMap::from([(legacy_global(u, at::LAST_EARLY_GLOBAL)?, -1)]);
    let unpatched = |base| AnySlot {
        base,
        patches: Vec::new(),
    };
    Ok(BTreeMap::from([
        (export, unpatched(Base::Export(Era::HastaLaQb, globals))),
        (game, unpatched(Base::Game(u.arbitrary()?))),
    ]))
}

fn ending(u: &mut Unstructured<'_>) -> Result<Ending> {
    Ok(match u.int_in_range(0..=7)? {
        0..=4 => Ending::Whole,
        5 | 6 => Ending::Cut(short_length(u)?),
        _ => {
            let len = if one_in(u, 4)? {
                short_length(u)?
            } else {
                u.int_in_range(1..=4)?
            };
            Ending::Added(len, edges::bytes(u, 4)?)
        }
    })
}

/// A length in bytes, of at most a slot.
fn short_length(u: &mut Unstructured<'_>) -> Result<usize> {
    let words = if u.arbitrary()? {
        legacy_word(u, &[])?
    } else {
        *u.choose(&TELLING_LENGTHS)?
    };
    let nudge = *u.choose(&[0, 0, 2, -2, 1, -1])?;
    Ok((2 * words).saturating_add_signed(nudge))
}

impl Arbitrary<'_> for AnySlot {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let base = match u.int_in_range(0..=11)? {
            0..=7 => Base::Game(u.arbitrary()?),
            8 => Base::Deleted(u.arbitrary()?),
            9 | 10 => {
                let era = u.arbitrary()?;
                Base::Export(era, globals(u, era)?)
            }
            _ if u.arbitrary()? => {
                let other_words = at::global(legacy_global(u, at::LAST_GLOBAL)?);
                Base::DoubtfulSign {
                    global: legacy_global(u, at::LAST_EARLY_GLOBAL)?,
                    other_word: *u.choose(&other_words)?,
                }
            }
            _ => Base::Zeros,
        };
        let party = base.party();
        let patches = edges::list(u, 1, |u| Patch::any(u, &party))?;
        Ok(Self { base, patches })
    }
}

impl Base {
    fn party(&self) -> Vec<usize> {
        match self {
            Self::Game(plan) | Self::Deleted(plan) => plan.party(),
            Self::Export(..) | Self::DoubtfulSign { .. } | Self::Zeros => Vec::new(),
        }
    }
}

impl AnySlot {
    fn write(&self, slot: &mut Words<'_>) {
        let all = 0..at::SLOT_WORDS;
        match &self.base {
            Base::Game(plan) => slot.put_bytes(all, &plan.bytes()),
            Base::Deleted(plan) => {
                slot.put_bytes(all, &plan.bytes());
                slot.put(at::VERSION, 0);
            }
            Base::Export(era, globals) => write_globals(slot, globals, *era),
            Base::DoubtfulSign { global, other_word } => {
                slot.put(*other_word, 1);
                slot.put(at::GLOBALS_LOW.start + global, -1);
            }
            Base::Zeros => {}
        }
        for patch in &self.patches {
            patch.write(slot);
        }
    }
}

impl AnyLegacyFile {
    /// The occupied party slots of all its games.
    pub fn party(&self) -> Vec<usize> {
        let slots = self.slots.values();
        slots.flat_map(|slot| slot.base.party()).collect()
    }

    /// A slot's number: mostly of one that has been written, and else of one beside it.
    pub fn slot_number(&self, u: &mut Unstructured<'_>) -> Result<usize> {
        let number = *u.choose_iter(self.slots.keys())?;
        Ok(match u.int_in_range(0..=15)? {
            14 => number.saturating_sub(1),
            15 => number + 1,
            _ => number,
        })
    }

    /// The file.
    pub fn bytes(&self) -> Vec<u8> {
        let last = self.slots.keys().next_back().expect("a file has a slot");
        let mut file = vec![0; (last + 1) * SLOT_BYTES];
        for (&number, slot) in &self.slots {
            slot.write(&mut Words {
                file: &mut file,
                slot: number,
            });
        }
        match &self.ending {
            Ending::Whole => {}
            Ending::Cut(len) => file.truncate(last * SLOT_BYTES + len),
            Ending::Added(len, ends) => file.extend(added_bytes(*len, ends)),
        }
        // Other kinds of file are a matter for detection.
        if may_have_a_signature(&file) {
            file[1] = 0;
        }
        file
    }
}

/// Only their ends decide whether added bytes are a footer, so those between are zeros.
fn added_bytes(len: usize, ends: &[u8]) -> Vec<u8> {
    let ends = &ends[..ends.len().min(len)];
    let mut bytes = vec![0; len];
    bytes[len - ends.len()..].copy_from_slice(ends);
    bytes[..ends.len()].copy_from_slice(ends);
    bytes
}
