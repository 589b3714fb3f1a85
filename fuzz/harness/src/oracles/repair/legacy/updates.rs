//! The words that must change before today's engine reads an old legacy file as it was meant.

use std::collections::BTreeMap;
use std::ops::Range;

/// The size of a slot.
pub const SLOT_BYTES: usize = 60_000;
/// How many slots the engine looks at.
const ENGINE_SLOTS: usize = 33;

// The first word of a slot.
const EMPTY: i16 = 0;
const OLD_GAME: i16 = 2;
pub(super) const GAME: i16 = 3;

// Blocks of a slot, in words.
pub(super) const GOLD: Range<usize> = 9..34;
pub(super) const CAMERA_MODE: usize = 79;
pub(super) const CAMERA_HERO: usize = 80;
const MARKER: Range<usize> = 11_956..11_959;
pub(super) const NARROW_ITEMS: usize = 11_959;
const WIDE_ITEMS: usize = 14_800;
pub(super) const GLOBALS_LOW: Range<usize> = 20_013..21_038;
const GLOBALS_HIGH: Range<usize> = 21_513..22_538;
pub(super) const GLOBALS_END: usize = 28_680;
const WIDE_ITEMS_FROM_100: Range<usize> = 28_680..29_680;

/// The marker of the releases up to hasta-la-qb, in which it meant nothing.
const EARLY: [i16; 3] = [1, 1, 1];

pub(super) fn word(slot: &[u8], at: usize) -> i16 {
    let byte = |at| slot.get(at).copied().unwrap_or(0);
    i16::from_le_bytes([byte(2 * at), byte(2 * at + 1)])
}

fn is_zero(slot: &[u8], mut words: Range<usize>) -> bool {
    words.all(|at| word(slot, at) == 0)
}

/// Whether the slot that these bytes start with holds a saved game.
pub fn holds_a_game(slot: &[u8]) -> bool {
    [OLD_GAME, GAME].contains(&word(slot, 0))
}

fn marker(slot: &[u8]) -> [i16; 3] {
    [0, 1, 2].map(|nth| word(slot, MARKER.start + nth))
}

/// A deleted save keeps its gold.
fn has_gold(slot: &[u8]) -> bool {
    let letters = GOLD.filter_map(|at| u8::try_from(word(slot, at)).ok());
    let text: String = letters
        .filter(|&letter| letter != 0)
        .map(char::from)
        .collect();
    text.trim().parse::<i32>().is_ok()
}

/// The id and the count in a slot of the 8-bit table, if it is used.
fn narrow_item(slot: &[u8], nth: usize) -> Option<[i16; 2]> {
    let [id_plus_one, count] = word(slot, NARROW_ITEMS + nth).to_le_bytes().map(i16::from);
    (id_plus_one > 0).then_some([id_plus_one - 1, count])
}

/// A file as today's engine needs it.
pub(super) struct Updated {
    pub(super) bytes: Vec<u8>,
    /// The path of each word that has changed, by its offset.
    pub(super) paths: BTreeMap<usize, String>,
    /// The slots that had items of 16 bits only in their 8-bit table.
    pub(super) assumed: Vec<String>,
}

impl Updated {
    pub(super) fn new(file: &[u8]) -> Self {
        let mut updated = Self {
            bytes: file.to_vec(),
            paths: BTreeMap::new(),
            assumed: Vec::new(),
        };
        let slots = || file.chunks_exact(SLOT_BYTES).enumerate();
        for (index, old) in slots().filter(|(_, old)| word(old, 0) == GAME) {
            Slot {
                updated: &mut updated,
                index,
                old,
            }
            .update_game();
        }
        // The markers that showed the sign of exported globals may now be gone.
        if !updated.paths.is_empty() {
            for (index, old) in slots().filter(|&(index, old)| is_early_export(file, index, old)) {
                Slot {
                    updated: &mut updated,
                    index,
                    old,
                }
                .extend_signs();
            }
        }
        updated
    }
}

/// Whether a whole slot holds globals that an engine with 16-bit ones has exported.
fn is_early_export(file: &[u8], index: usize, slot: &[u8]) -> bool {
    let games = file.chunks(SLOT_BYTES).take(ENGINE_SLOTS);
    let markers: Vec<_> = games
        .filter(|game| holds_a_game(game))
        .map(marker)
        .collect();
    let has_later_game = markers
        .iter()
        .any(|marker| marker[0] == 1 && *marker != EARLY);
    let is_last = (index + 1) * SLOT_BYTES == file.len();
    word(slot, 0) == EMPTY
        && !has_gold(slot)
        && is_zero(slot, GLOBALS_HIGH.start..GLOBALS_END)
        && !has_later_game
        && (markers.contains(&EARLY) || is_last)
}

/// One slot that is being updated.
struct Slot<'a> {
    updated: &'a mut Updated,
    index: usize,
    old: &'a [u8],
}

impl Slot<'_> {
    fn set(&mut self, at: usize, value: i16, path: impl FnOnce() -> String) {
        let offset = self.index * SLOT_BYTES + 2 * at;
        self.updated.bytes[offset..][..2].copy_from_slice(&value.to_le_bytes());
        if word(self.old, at) == value {
            self.updated.paths.remove(&offset);
        } else {
            let path = format!("slot[{}]/{}", self.index, path());
            self.updated.paths.insert(offset, path);
        }
    }

    fn update_game(&mut self) {
        let old = self.old;
        // A hero was named by a place on the leader's trail.
        if let (0, place @ (5 | 10 | 15)) = (word(old, CAMERA_MODE), word(old, CAMERA_HERO)) {
            self.set(CAMERA_HERO, place / 5, || "camera_args[0]".into());
        }
        let has_item_in =
            |mut slots: Range<usize>| slots.any(|nth| narrow_item(old, nth).is_some());
        if marker(old) == EARLY {
            let loses_a_sign = is_zero(old, GLOBALS_HIGH) && self.extend_signs();
            if !loses_a_sign && !has_item_in(0..200) {
                return;
            }
            // The 8-bit table had two more slots, which today's engine reads only from the 16-bit ones.
            let needs_wide_tables = has_item_in(198..200);
            for (nth, at) in MARKER.enumerate() {
                let value = i16::from(needs_wide_tables && nth == 0);
                self.set(at, value, || format!("inv_mode[{nth}]"));
            }
            if needs_wide_tables {
                (0..600).for_each(|nth| self.set_wide_item(nth, "num", 0));
                self.widen(0..200);
            }
        } else if marker(old)[0] == 1 && is_zero(old, WIDE_ITEMS_FROM_100) && has_item_in(100..198)
        {
            // In voxhumana and werewaffle, items from slot 100 on were only in the 8-bit table.
            self.widen(100..198);
            self.updated.assumed.push(format!("slot[{}]", self.index));
        }
    }

    /// Gives each negative 16-bit global its high half, and says whether there is any.
    fn extend_signs(&mut self) -> bool {
        let mut has_negative = false;
        for (id, low) in GLOBALS_LOW.enumerate() {
            if word(self.old, low) < 0 {
                self.set(GLOBALS_HIGH.start + id, -1, || {
                    format!("globals_high[{id}]")
                });
                has_negative = true;
            }
        }
        has_negative
    }

    fn widen(&mut self, slots: Range<usize>) {
        for nth in slots {
            if let Some([id, count]) = narrow_item(self.old, nth) {
                // None of an item is an empty slot, which later writers mark as -1, 0.
                self.set_wide_item(nth, "item", if count == 0 { -1 } else { id });
                self.set_wide_item(nth, "num", count);
            }
        }
    }

    fn set_wide_item(&mut self, nth: usize, field: &str, value: i16) {
        let (table, first, nth) = match nth.checked_sub(100) {
            None => ("inv16_a", WIDE_ITEMS, nth),
            Some(nth) => ("inv16_b", WIDE_ITEMS_FROM_100.start, nth),
        };
        let at = first + 2 * nth + usize::from(field == "num");
        self.set(at, value, || format!("{table}[{nth}]/{field}"));
    }
}
