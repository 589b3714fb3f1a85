//! The inventory marker, and the items in the tables that it points to.

use std::ops::Range;

use serde_json::json;

use super::fault::{Fault, Faults};
use super::layout::{INV_MODE, INV8, INV8_PAD_SLOTS, INV16_A, INV16_B, Table, offset};
use super::slot::Slot;
use crate::error::{Result, reject};

/// Which tables hold the items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Marker {
    /// 1, 1, 1: `inv8` and `inv8_pad`.
    Oldest,
    /// 0 and any two words: `inv8`.
    EightBit,
    /// 1 and any other two words: `inv16_a` and `inv16_b`.
    SixteenBit,
}

impl Marker {
    pub(super) fn read(slot: &Slot, faults: Faults) -> Result<Self> {
        match slot.words(INV_MODE) {
            [1, 1, 1] => Ok(Self::Oldest),
            [0, _, _] => Ok(Self::EightBit),
            [1, _, _] => Ok(Self::SixteenBit),
            _ if faults.has(Fault::MarkerUnchecked) => Ok(Self::SixteenBit),
            _ => reject("the inventory marker is neither 0 nor 1"),
        }
    }
}

/// What a used inventory slot holds.
pub(super) struct Item {
    inventory_slot: usize,
    id: i16,
    count: i16,
}

impl Item {
    pub(super) fn to_json(&self) -> serde_json::Value {
        json!([self.inventory_slot, self.id, self.count])
    }
}

/// Gives the used inventory slots, even those past `inventory_size`.
pub(super) fn read(slot: &Slot, marker: Marker, faults: Faults) -> Result<Vec<Item>> {
    match marker {
        Marker::Oldest if faults.has(Fault::OldestMarkerMissed) => read_newest(slot, faults),
        Marker::Oldest => Ok(read_8_bit(slot, 0..INV8.count + INV8_PAD_SLOTS, faults)),
        Marker::EightBit => Ok(read_8_bit(slot, 0..INV8.count, faults)),
        Marker::SixteenBit => read_newest(slot, faults),
    }
}

/// Reads the inventory as voxhumana and later releases wrote it.
fn read_newest(slot: &Slot, faults: Faults) -> Result<Vec<Item>> {
    let mut items = read_16_bit(slot, INV16_A, 0)?;
    // A writer that knows `inv16_b` marks its empty slots with -1. Earlier ones kept the slots
    // after `inv16_a` only in `inv8`.
    if slot.is_zero(INV16_B.all()) && !faults.has(Fault::MiddleSlotsLost) {
        items.extend(read_8_bit(slot, INV16_A.count..INV8.count, faults));
    } else {
        items.extend(read_16_bit(slot, INV16_B, INV16_A.count)?);
    }
    Ok(items)
}

fn read_8_bit(slot: &Slot, inventory_slots: Range<usize>, faults: Faults) -> Vec<Item> {
    let mut items = Vec::new();
    for inventory_slot in inventory_slots {
        let [low, high] = slot.word(INV8.at(inventory_slot)).to_le_bytes();
        if low == 0 {
            continue;
        }
        let stored_id = if faults.has(Fault::SignedItemByte) {
            i16::from(low.cast_signed())
        } else {
            i16::from(low)
        };
        items.push(Item {
            inventory_slot,
            id: stored_id - 1,
            count: i16::from(high),
        });
    }
    items
}

fn read_16_bit(slot: &Slot, table: Table, first_inventory_slot: usize) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for index in 0..table.count {
        let id = slot.word(table.at(index));
        let count = slot.word(table.at(index) + offset::ITEM_COUNT);
        if count <= 0 {
            continue;
        }
        if id < 0 {
            return reject("an item's id is negative");
        }
        items.push(Item {
            inventory_slot: first_inventory_slot + index,
            id,
            count,
        });
    }
    Ok(items)
}
