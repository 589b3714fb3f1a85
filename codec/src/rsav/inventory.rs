//! The items that the party holds.

use std::collections::BTreeSet;

use super::save::Save;
use super::table::last_inventory_slot;
use crate::error::Error;
use crate::id::ItemId;

/// A used inventory slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InventorySlot {
    /// Its place in the inventory, from 0.
    pub slot: i32,
    /// The item.
    pub item: ItemId,
    /// How many.
    pub count: i32,
}

impl Save {
    /// The used inventory slots, in order.
    pub fn inventory(&self) -> impl Iterator<Item = InventorySlot> {
        let entries = self.root().entries("inventory/slots/slot");
        entries.map(|entry| InventorySlot {
            slot: entry.int(),
            item: ItemId(entry.int_at("item")),
            count: entry.int_at("num"),
        })
    }

    /// Puts items into the first free inventory slot, and returns that slot. They join no stack
    /// that is there, since only the game knows how high a stack may be.
    ///
    /// # Errors
    /// [`Error::Full`], and those of [`set_inventory_slot`](Self::set_inventory_slot).
    pub fn add_item(&mut self, item: ItemId, count: i32) -> Result<i32, Error> {
        let used: BTreeSet<_> = self.inventory().map(|entry| entry.slot).collect();
        let mut slots = 0..=self.last_inventory_slot();
        let slot = slots.find(|slot| !used.contains(slot));
        let slot = slot.ok_or(Error::Full("inventory"))?;
        self.set_inventory_slot(InventorySlot { slot, item, count })?;
        Ok(slot)
    }

    /// Fills an inventory slot, or with a count of 0 empties it.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for a negative id or count, or a slot past the inventory's end.
    pub fn set_inventory_slot(&mut self, entry: InventorySlot) -> Result<(), Error> {
        let path = format!("inventory/slots/slot[{}]", entry.slot);
        let limits = [
            (entry.slot, self.last_inventory_slot()),
            (entry.item.0, i32::MAX),
            (entry.count, i32::MAX),
        ];
        for (found, highest) in limits {
            if !(0..=highest).contains(&found) {
                return Err(Error::OutOfRange {
                    path,
                    range: 0..=highest.into(),
                    found: found.into(),
                });
            }
        }
        if entry.count == 0 {
            return self.remove(&path).map(drop);
        }
        self.set(&format!("{path}/item"), entry.item.0)?;
        self.set(&format!("{path}/num"), entry.count)
    }

    fn last_inventory_slot(&self) -> i32 {
        last_inventory_slot(self.root().int_at("inventory/size").into()) as i32
    }
}
