//! What must be mended in a legacy file, and what must be refused: `repair` in `docs/commands.md`.

use std::fmt::{self, Debug};

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_ops::repair::Options;

use super::compare::LegacySave;
use super::cut::can_be_completed;
use super::older;
use super::updates::{
    CAMERA_HERO, CAMERA_MODE, GAME, GLOBALS_END, GLOBALS_LOW, NARROW_ITEMS, SLOT_BYTES,
    holds_a_game,
};
use crate::generate::damage::{Damage, Harm, Kind, Splice};
use crate::generate::{edges, legacy_game};
use crate::oracles::repair::attempt::attempt;
use crate::oracles::repair::judge::{Check, Original, enforce, judge_attempt, same};
use crate::oracles::repair::telling::check_advice;
use crate::reference::sav::{BLOCKS, file_faults};

/// No release writes the last bytes of a slot.
const SPARE_BYTES: usize = 640;

/// A legacy file, and damage to it.
#[derive(Debug, Arbitrary)]
pub struct Damaged {
    fault: Fault,
    first: Slot,
    second: Option<Slot>,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Fault {
    None,
    Footer {
        len: u8,
    },
    /// The last slot keeps so many bytes.
    Cut {
        left: u16,
    },
    /// The same, within a few bytes of where an element of a block starts.
    CutNear {
        block: u8,
        element: u8,
        bytes: i8,
    },
    Harm(Harm),
}

#[derive(Debug, Arbitrary)]
enum Slot {
    Game {
        followed_hero: Option<u8>,
        game: Game,
    },
    /// An engine with 32-bit globals stops after the last one.
    Export {
        global: u16,
        value: i16,
        is_whole: bool,
    },
}

struct Game(Vec<u8>);

impl Arbitrary<'_> for Game {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let mut bytes = legacy_game(u)?.bytes;
        // As voxhumana and werewaffle wrote it, with items that only the 8-bit table has.
        if edges::one_in(u, 4)? {
            let slot = edges::int(u, 98..=199)? as usize;
            put(&mut bytes, NARROW_ITEMS + slot, i16::from_le_bytes([5, 3]));
        }
        Ok(Self(bytes))
    }
}

impl Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self
            .0
            .as_chunks()
            .0
            .iter()
            .map(|&word| i16::from_le_bytes(word));
        let in_use: Vec<_> = words.enumerate().filter(|&(_, word)| word != 0).collect();
        write!(f, "{:.400}", format!("words {in_use:?}"))
    }
}

fn put(slot: &mut [u8], at: usize, word: i16) {
    slot[2 * at..][..2].copy_from_slice(&word.to_le_bytes());
}

impl Slot {
    fn bytes(&self) -> Vec<u8> {
        match *self {
            Self::Game {
                followed_hero,
                ref game,
            } => {
                let mut bytes = game.0.clone();
                if let Some(hero) = followed_hero.filter(|_| bytes.starts_with(&GAME.to_le_bytes()))
                {
                    put(&mut bytes, CAMERA_MODE, 0);
                    put(&mut bytes, CAMERA_HERO, 5 * i16::from(hero % 4));
                }
                bytes
            }
            Self::Export {
                global,
                value,
                is_whole,
            } => {
                let mut bytes = vec![
                    0;
                    if is_whole {
                        SLOT_BYTES
                    } else {
                        2 * GLOBALS_END
                    }
                ];
                put(
                    &mut bytes,
                    GLOBALS_LOW.start + usize::from(global) % GLOBALS_LOW.len(),
                    value | 1,
                );
                bytes
            }
        }
    }
}

/// What must come of some damage, beyond what holds for any.
enum Ruling {
    /// The result has so many bytes. The comparison with the original says which.
    Keeps(usize),
    Refused,
    Open,
}

/// An old save is brought up to date, a footer is dropped, and a cut last game is completed, or else
/// dropped. An odd length, and a cut that leaves no hero, are refused.
pub fn is_mended_as_specified(case: &Damaged) {
    let mut bytes = case.first.bytes();
    if let Some(second) = &case.second {
        bytes.resize(SLOT_BYTES, 0);
        bytes.extend(second.bytes());
    }
    let (damage, ruling) = case.fault.ruled(&bytes);
    if damage.kind == Kind::Cut && !matches!(ruling, Ruling::Open) {
        let cut = damage.apply(&bytes);
        enforce(&damage, older::check(&bytes, &cut));
    }
    enforce(&damage, check(&LegacySave::new(bytes), &damage, &ruling));
}

/// Whether a file is just what a transfer as text makes of another.
fn passes_for_a_transfer(bytes: &[u8]) -> bool {
    let faults = file_faults(bytes);
    faults.iter().any(|fault| fault.rule == "file/text-editor")
}

fn check(save: &LegacySave, damage: &Damage, ruling: &Ruling) -> Check {
    let damaged = save.damaged(damage);
    let attempt = attempt(&damaged, Options::default())?;
    check_advice(&damaged, &attempt, None)?;
    if damage.kind == Kind::Insertion && passes_for_a_transfer(damaged.bytes(None)) {
        return Ok(());
    }
    judge_attempt(save, damage, &attempt)?;
    match *ruling {
        Ruling::Keeps(len) => {
            let repaired = attempt.repaired()?;
            same(
                "the result's length",
                [len],
                [repaired.contents.bytes(None).len()],
            )?;
            // Where no engine stops writing, the user is told to look at the values.
            let ends_early = (1..2 * GLOBALS_LOW.start).contains(&(len % SLOT_BYTES));
            let has_values = save.bytes()[..len].iter().any(|&byte| byte != 0);
            let hints = usize::from(ends_early && has_values);
            same(
                "the number of hints",
                [hints],
                [repaired.account.hints.len()],
            )
        }
        Ruling::Refused => attempt.refusal().map(drop),
        Ruling::Open => Ok(()),
    }
}

impl Fault {
    fn ruled(self, bytes: &[u8]) -> (Damage, Ruling) {
        let end = bytes.len();
        let last_slot = (end - 1) / SLOT_BYTES * SLOT_BYTES;
        match self {
            Self::None => (Damage::new(Kind::Edit, []), Ruling::Keeps(end)),
            Self::Footer { len } => {
                let footer = Splice::insert(end, b"-".repeat(1 + usize::from(len)));
                // Old memory at the slot's end may hide that it is in its place.
                let ends_in_place = end.is_multiple_of(SLOT_BYTES)
                    && bytes[end - SPARE_BYTES..].iter().all(|&byte| byte == 0);
                let ruling = if ends_in_place {
                    Ruling::Keeps(end)
                } else {
                    Ruling::Open
                };
                (Damage::new(Kind::Insertion, [footer]), ruling)
            }
            Self::Cut { left } => {
                let len = last_slot + 2 + usize::from(left) % (end - last_slot - 2);
                let ruling = if !holds_a_game(&bytes[last_slot..]) {
                    if len.is_multiple_of(2) {
                        Ruling::Keeps(len)
                    } else {
                        Ruling::Refused
                    }
                } else if can_be_completed(&bytes[last_slot..len]) {
                    Ruling::Keeps(last_slot + SLOT_BYTES)
                } else if last_slot > 0 && holds_a_game(bytes) {
                    Ruling::Keeps(last_slot)
                } else {
                    Ruling::Refused
                };
                (Damage::new(Kind::Cut, [Splice::new(len..end, [])]), ruling)
            }
            Self::CutNear {
                block,
                element,
                bytes: off,
            } => {
                let block = &BLOCKS[usize::from(block) % BLOCKS.len()];
                let word = block.first + usize::from(element) % block.count * block.width;
                // A cut leaves at least the first word.
                let left = (2 * word).saturating_add_signed(isize::from(off % 8) - 2);
                Self::Cut { left: left as u16 }.ruled(bytes)
            }
            Self::Harm(harm) => (harm.damage(bytes), Ruling::Open),
        }
    }
}
