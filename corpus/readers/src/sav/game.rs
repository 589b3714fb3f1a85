//! A saved game as the JSON of `conformance.md`.

use serde_json::json;

use super::fault::{Fault, Faults};
use super::inventory::Marker;
use super::layout::{GOLD, MAP, TAGS};
use super::slot::Slot;
use super::{globals, inventory, party, ranges, text};
use crate::error::Result;

/// Tags 0 and 1 are saved, but never loaded.
const FIRST_TAG: usize = 2;
const LAST_TAG: usize = 999;
const WORD_BITS: usize = 16;

/// Checks the game in a used slot, and gives its values.
pub(super) fn read(number: usize, slot: &Slot, faults: Faults) -> Result<serde_json::Value> {
    ranges::check(slot, faults)?;
    let marker = Marker::read(slot, faults)?;
    let gold = text::read_number(slot.words(GOLD), faults)?;
    let heroes = party::read(slot, faults)?;
    let items = inventory::read(slot, marker, faults)?;
    let globals = globals::read(slot, marker, faults);
    Ok(json!({
        "slot": number,
        "map": slot.word(MAP),
        "gold": gold,
        "heroes": heroes.iter().map(party::Hero::to_json).collect::<Vec<_>>(),
        "inventory": items.iter().map(inventory::Item::to_json).collect::<Vec<_>>(),
        "globals": globals.iter().map(globals::Global::to_json).collect::<Vec<_>>(),
        "tags": read_tags(slot, faults),
    }))
}

/// Gives the tags that are on.
fn read_tags(slot: &Slot, faults: Faults) -> Vec<usize> {
    let mut first = FIRST_TAG;
    if faults.has(Fault::TagsFromZero) {
        first = 0;
    }
    let mut last = LAST_TAG;
    if faults.has(Fault::LastTagDropped) {
        last -= 1;
    }
    (first..=last).filter(|&tag| is_on(slot, tag)).collect()
}

fn is_on(slot: &Slot, tag: usize) -> bool {
    let word = slot.word(TAGS + tag / WORD_BITS).cast_unsigned();
    let mask = 1 << (tag % WORD_BITS);
    word & mask != 0
}
