//! Globals as users name them.

use savecheck_codec::GlobalId;
use savecheck_codec::rsav::LAST_GLOBAL;
use savecheck_codec::slot::Slot;
use savecheck_game::Names;

use crate::error::Error;

/// An error takes only fixed text here, so the assertion keeps the number true.
const EXPECTED_ID: &str = "an id from 0 to 50000";
const _: () = assert!(LAST_GLOBAL == 50_000);

/// Adds the names that the user has given to those that the slot has.
pub(super) fn add_names(slot: &mut Slot, names: &Names) {
    if let Some(names) = names.globals() {
        slot.add_global_names(&names);
    }
}

/// The global with this id or this name.
pub(super) fn id_of(global: &str, slot: &Slot) -> Result<GlobalId, Error> {
    match global.trim().parse::<i64>() {
        Ok(id @ 0..=LAST_GLOBAL) => Ok(GlobalId(id as i32)),
        Ok(_) => Err(Error::bad_value(EXPECTED_ID, global)),
        Err(_) => {
            let id = slot
                .global_names
                .as_ref()
                .and_then(|names| names.id_of(global));
            id.ok_or_else(|| Error::UnknownGlobal(global.to_owned()))
        }
    }
}
