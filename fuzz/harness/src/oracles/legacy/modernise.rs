//! The rewriting of old slots for today's engine.

use std::ops::Range;

use savecheck_codec::sav::{self, LegacyFile};

use crate::expect::{same_bytes, same_items};
use crate::reference::sav::{self as reference, Item, Marker, Slot, Words, at};

/// Legacy engines named a hero by a place on the leader's trail, with so many places to a hero.
const TRAIL_PLACES: i64 = 5;

/// Afterwards today's engine loads the items, the globals and the camera as they were saved. No
/// other word changes, and none at all of what it loaded rightly before.
pub fn is_loaded_rightly_once_modernised(file: &[u8]) {
    let old = reference::without_footer(file);
    let mut rewritten = LegacyFile::decode(old);
    let mut took_8_bit_copies = Vec::new();
    for slot in sav::slots(old) {
        took_8_bit_copies.push(rewritten.modernise(slot).unwrap());
        rewritten.modernise_export(slot).unwrap();
    }
    let new = rewritten.encode();

    let mut expected = old.to_vec();
    for (before, after) in reference::slots(old)
        .into_iter()
        .zip(reference::slots(&new))
    {
        let mut words = Words {
            file: &mut expected,
            slot: before.number,
        };
        if let Some(rank) = rank_on_trail(before) {
            words.put(at::CAMERA_ARGS, rank);
        }
        for block in assert_loads_as_saved(before, after) {
            words.put_bytes(block.clone(), after.bytes_of(block));
        }
        let has_copies = before.marker() == Marker::SixteenBit && loses_items(before);
        assert_eq!(has_copies, took_8_bit_copies[before.number], "8-bit copies");
    }
    same_bytes("the other words", &expected, &new);
}

/// Whether the engine's menus offer the slot, and it is all there.
fn is_offered(slot: Slot<'_>) -> bool {
    slot.version() == 3 && slot.is_whole()
}

fn rank_on_trail(slot: Slot<'_>) -> Option<i64> {
    let place = slot.word(at::CAMERA_ARGS);
    let follows_a_hero = is_offered(slot) && slot.word(at::CAMERA_MODE) == 0;
    (follows_a_hero && [5, 10, 15].contains(&place)).then_some(place / TRAIL_PLACES)
}

fn loses_items(slot: Slot<'_>) -> bool {
    let reads_16_bits = matches!(slot.marker(), Marker::Early | Marker::SixteenBit);
    is_offered(slot) && reads_16_bits && slot.items().iter().any(Item::is_8_bit)
}

/// Of a deleted save the marker is left alone, so it goes on telling the sign.
fn loses_a_sign(slot: Slot<'_>) -> bool {
    let is_export = !slot.is_game() && !slot.has_gold();
    (is_offered(slot) || is_export) && slot.globals() != slot.globals_as_loaded()
}

/// Returns the blocks that this may have changed.
fn assert_loads_as_saved(before: Slot<'_>, after: Slot<'_>) -> Vec<Range<usize>> {
    if !loses_items(before) && !loses_a_sign(before) {
        return Vec::new();
    }
    same_items("the globals", before.globals(), after.globals_as_loaded());
    let mut blocks = vec![at::GLOBALS_HIGH];
    if before.is_game() {
        // Only the 8-bit table can hold none of an item.
        let stacks = |items: Vec<Item>| {
            let held = items.into_iter().filter(|item| item.count > 0);
            held.map(|item| (item.slot, item.id, item.count))
        };
        let loaded = after.items_as_loaded();
        same_items("the items", stacks(before.items()), stacks(loaded));
        assert_ne!(after.marker(), Marker::Early, "the marker");
        blocks.push(at::MARKER);
        if after.marker() == Marker::SixteenBit {
            blocks.extend([at::INV16_A, at::INV16_B]);
        }
    }
    blocks
}
