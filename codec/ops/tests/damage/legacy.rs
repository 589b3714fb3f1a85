//! Reads legacy files as arrays of 16-bit words, and compares them word by word.

use std::ops::Range;

use savecheck_codec::{Format, sav};
use savecheck_ops::account::Loss;

use crate::cases::{Damage, Kind, Place, Splice};
use crate::judge::{Case, Original};
use crate::tally::{Outcome, Verdict};

const SLOT_BYTES: usize = 60_000;
/// The first word of a slot that holds a saved game.
const GAME: i16 = 3;

// Blocks of a slot, in words.
const GOLD: Range<usize> = 9..34;
const MARKER: Range<usize> = 11_956..11_959;
const NARROW_ITEMS: Range<usize> = 11_959..12_159;
const WIDE_ITEMS: Range<usize> = 14_800..15_000;
const GLOBALS_LOW: Range<usize> = 20_013..21_038;
const GLOBALS_HIGH: Range<usize> = 21_513..22_538;
const WIDE_ITEMS_FROM_100: Range<usize> = 28_680..29_680;

fn word(slot: &[u8], at: usize) -> i16 {
    let byte = |at| slot.get(at).copied().unwrap_or(0);
    i16::from_le_bytes([byte(2 * at), byte(2 * at + 1)])
}

/// The id and the count in a slot of the 8-bit table, if it is used.
fn narrow_item(slot: &[u8], nth: usize) -> Option<[i16; 2]> {
    let [id_plus_one, count] = word(slot, NARROW_ITEMS.start + nth)
        .to_le_bytes()
        .map(i16::from);
    (id_plus_one > 0).then_some([id_plus_one - 1, count])
}

/// A word that has to change before today's engine reads an old save as it was meant.
struct Update {
    offset: usize,
    value: i16,
    path: String,
}

fn updates(file: &[u8]) -> Vec<Update> {
    let mut updates = Vec::new();
    for (index, slot) in file.chunks_exact(SLOT_BYTES).enumerate() {
        let mut update = |at: usize, value: i16, path: String| {
            if word(slot, at) != value {
                updates.push(Update {
                    offset: index * SLOT_BYTES + 2 * at,
                    value,
                    path: format!("slot[{index}]/{path}"),
                });
            }
        };
        let is_zero = |mut words: Range<usize>| words.all(|at| word(slot, at) == 0);
        if word(slot, 0) != GAME || word(slot, MARKER.start) != 1 {
            continue;
        }
        let mut slots_to_widen = 0..0;
        if MARKER.into_iter().all(|at| word(slot, at) == 1) {
            // Up to hasta-la-qb: the marker meant nothing, globals had 16 bits, and the 8-bit table
            // had two more slots, which today's engine reads only from the 16-bit tables.
            let uses_last_slots = (198..200).any(|nth| narrow_item(slot, nth).is_some());
            if uses_last_slots {
                slots_to_widen = 0..200;
            }
            for (nth, at) in MARKER.enumerate() {
                let value = i16::from(uses_last_slots && nth == 0);
                update(at, value, format!("inv_mode[{nth}]"));
            }
            if is_zero(GLOBALS_HIGH) {
                for (id, _) in GLOBALS_LOW
                    .enumerate()
                    .filter(|(_, at)| word(slot, *at) < 0)
                {
                    update(GLOBALS_HIGH.start + id, -1, format!("globals_high[{id}]"));
                }
            }
        } else if is_zero(WIDE_ITEMS_FROM_100) {
            // In voxhumana and werewaffle: items from slot 100 on were only in the 8-bit table.
            slots_to_widen = 100..198;
        }
        for nth in slots_to_widen {
            let Some([id, count]) = narrow_item(slot, nth) else {
                continue;
            };
            let (wide, path) = match nth.checked_sub(100) {
                None => (WIDE_ITEMS.start + 2 * nth, format!("inv16_a[{nth}]")),
                Some(nth) => (
                    WIDE_ITEMS_FROM_100.start + 2 * nth,
                    format!("inv16_b[{nth}]"),
                ),
            };
            update(wide, id, format!("{path}/item"));
            update(wide + 1, count, format!("{path}/num"));
        }
    }
    updates
}

pub(crate) struct LegacySave {
    bytes: Vec<u8>,
    /// The same save, as today's engine needs it.
    updated: Vec<u8>,
}

impl LegacySave {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let mut updated = bytes.clone();
        for update in updates(&bytes) {
            updated[update.offset..][..2].copy_from_slice(&update.value.to_le_bytes());
        }
        Self { bytes, updated }
    }

    /// Judges a result that is shorter than the damaged file.
    fn compare_dropped_end(&self, case: &Case<'_>) -> Result<(), String> {
        let kept = case.result.len();
        let gone = &case.account.gone.listed;
        let says_so = |loss: &Loss| match loss {
            Loss::Rest(_) => true,
            Loss::Bytes { span, .. } => span.range() == (kept..case.damaged.len()),
            _ => false,
        };
        if !kept.is_multiple_of(SLOT_BYTES) || !gone.iter().any(says_so) {
            return Err(format!("the bytes from {kept} on are lost in silence"));
        }
        for start in (kept..self.bytes.len()).step_by(SLOT_BYTES) {
            let name = format!("slot[{}]", start / SLOT_BYTES);
            if !case.damage.touches(&(start..start + SLOT_BYTES)) {
                return Err(format!("{name} is dropped, though untouched"));
            }
            let names_it = |loss: &Loss| loss.to_string().starts_with(&name);
            if word(case.damaged, start / 2) == GAME && !gone.iter().any(names_it) {
                return Err(format!("{name} is dropped, and not named"));
            }
        }
        Ok(())
    }
}

/// The result without its updates. Each must be a right one, and be in the account.
fn without_updates(case: &Case<'_>) -> Result<Vec<u8>, String> {
    let mut result = case.result.to_vec();
    for update in updates(case.damaged) {
        let word = update.offset..update.offset + 2;
        if result.get(word.clone()) != Some(&update.value.to_le_bytes()) {
            continue;
        }
        let mut changes = case.account.changed.listed.iter();
        if !changes.any(|change| change.path == update.path) {
            return Err(format!("{} is changed in silence", update.path));
        }
        result[word.clone()].copy_from_slice(&case.damaged[word]);
    }
    Ok(result)
}

impl Original for LegacySave {
    fn format(&self) -> &'static Format {
        &sav::FORMAT
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn place(&self, at: usize) -> Place {
        let slot_start = at - at % SLOT_BYTES;
        if slot_start > 0 && word(&self.bytes, slot_start / 2) == GAME {
            Place::LaterGame
        } else {
            Place::Other
        }
    }

    /// A larger sum of gold: typed over the old one, and typed in so that the rest moves.
    fn edits_by_hand(&self) -> Vec<Damage> {
        let mut edits = Vec::new();
        for digits in 1..10 {
            let start = 2 * GOLD.start + 2;
            let nines = b"9\0".repeat(digits);
            for old in [start..start + nines.len(), start..start] {
                let splice = Splice::new(old, nines.clone());
                edits.push(Damage::new(Kind::Edit, vec![splice]));
            }
        }
        edits
    }

    fn compare(&self, case: &Case<'_>) -> Verdict {
        let last_slot = case.result.chunks(SLOT_BYTES).last().unwrap_or_default();
        let is_cut = last_slot.len() < SLOT_BYTES && word(last_slot, 0) == GAME;
        if is_cut || !case.result.len().is_multiple_of(2) {
            return Err("the result is cut short".into());
        }
        let kept = without_updates(case)?;
        if !case.damaged.starts_with(&kept) {
            return Err("a word is changed that needed no update".into());
        }
        let is_shortened = kept.len() < case.damaged.len();
        if is_shortened {
            self.compare_dropped_end(case)?;
        }
        if case.result == self.updated {
            return Ok(Outcome::Whole);
        }
        if case.result == case.damaged {
            return Ok(Outcome::Undetectable);
        }
        if is_shortened {
            if !self.updated.starts_with(case.result) {
                return Err("the slots that are kept differ from the original".into());
            }
            return Ok(Outcome::Accounted);
        }

        // Repair saw no damage, and made its updates. They are right only if no word has moved.
        if kept.len() != self.bytes.len() && case.damage.kind != Kind::Appended {
            return Err("a file whose words have moved is updated".into());
        }
        Ok(Outcome::Undetectable)
    }
}
