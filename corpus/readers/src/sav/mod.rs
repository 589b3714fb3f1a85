//! The reader of the legacy SAV file, after `sav.md`.

mod fault;
mod game;
mod globals;
mod inventory;
mod layout;
mod party;
mod ranges;
mod slot;
mod text;
mod whole_file;

use std::path::Path;

use serde_json::json;

use crate::error::{Result, reject};
use crate::fault::Switch;
use crate::file;
pub use fault::Fault;
use fault::Faults;
use layout::SLOT_BYTES;
use slot::{Slot, Version};

/// Reads a legacy SAV file with at most one fault on, and gives its games as JSON.
///
/// # Errors
///
/// Fails if the reader rejects the file or cannot read it.
pub fn read(path: &Path, fault: Option<Fault>) -> Result<serde_json::Value> {
    let faults = Switch(fault);
    let bytes = file::read(path)?;
    whole_file::check(&bytes)?;

    let mut games = Vec::new();
    let slots = whole_file::without_footer(&bytes).chunks(SLOT_BYTES);
    for (number, slot_bytes) in slots.enumerate() {
        let game = read_slot(number, slot_bytes, faults)
            .map_err(|error| error.within(format!("slot {number}")))?;
        match game {
            Some(game) => games.push(game),
            None if faults.has(Fault::StopsAtEmptySlot) => break,
            None => {}
        }
    }
    Ok(json!({ "slots": games }))
}

/// Gives the game in a slot, or `None` if the slot is empty.
fn read_slot(number: usize, bytes: &[u8], faults: Faults) -> Result<Option<serde_json::Value>> {
    let is_short = bytes.len() < SLOT_BYTES;
    let mut slot = Slot::new(bytes);
    match slot.version() {
        Version::Empty if is_short && faults.has(Fault::ShortEmptySlotRejected) => {
            return reject("the file ends inside it");
        }
        Version::Empty => return Ok(None),
        Version::Unknown if faults.has(Fault::UnknownVersionAsEmpty) => return Ok(None),
        Version::Unknown => return reject("its version is unknown"),
        Version::Two if faults.has(Fault::OldMemoryKept) => {}
        Version::Two => slot.clear_old_memory(),
        Version::Three => {}
    }
    if is_short && !faults.has(Fault::CutSlotPadded) {
        return reject("the file ends inside it");
    }
    game::read(number, &slot, faults).map(Some)
}
