//! Which of a legacy file's saves is meant.

use savecheck_codec::convert::{self, Converted};
use savecheck_codec::sav::{self, LegacySlot, SlotKind};

use crate::error::Error;
use crate::handler::NumberedSave;

/// The file's slots. A footer is none.
fn slots(bytes: &[u8]) -> impl Iterator<Item = LegacySlot<'_>> {
    sav::slots(sav::without_footer(bytes))
}

/// The slots that hold a game, exported globals, or what may have been either.
pub(super) fn occupied(bytes: &[u8]) -> impl Iterator<Item = LegacySlot<'_>> {
    slots(bytes).filter(|slot| !matches!(slot.kind(), SlotKind::Nothing | SlotKind::Leftovers))
}

/// The slot with this number, or else the only one that holds something.
pub(super) fn pick(bytes: &[u8], picked: Option<usize>) -> Result<LegacySlot<'_>, Error> {
    let named = picked.and_then(|number| slots(bytes).nth(number));
    if let Some(slot) = named.filter(|slot| slot.kind() != SlotKind::Nothing) {
        return Ok(slot);
    }
    let candidates: Vec<_> = occupied(bytes).collect();
    let in_use = candidates.iter().map(|slot| slot.index).collect();
    match (picked, &candidates[..]) {
        (None, [only]) => Ok(*only),
        (None, [_, _, ..]) => Err(Error::SlotNeeded(in_use)),
        _ => Err(Error::NoSuchSlot { picked, in_use }),
    }
}

/// The slot with this number, if it holds no game and more than globals.
pub(super) fn junk_slot(bytes: &[u8], number: usize) -> Option<LegacySlot<'_>> {
    let slot = slots(bytes).nth(number)?;
    matches!(slot.kind(), SlotKind::Leftovers | SlotKind::Unknown).then_some(slot)
}

/// The state in a picked slot that has no error.
pub(super) fn read(slot: LegacySlot<'_>) -> Result<Converted, Error> {
    match slot.kind() {
        // Such a slot is picked only by its number, and the engine too would import from it.
        SlotKind::Leftovers => Ok(convert::globals_from_legacy(slot)),
        _ => Ok(convert::from_legacy(slot)?),
    }
}

/// As [`read`], but a game may have wrong values, so that they can be seen and mended.
pub(super) fn read_lenient(slot: LegacySlot<'_>) -> Result<Converted, Error> {
    match slot.kind() {
        SlotKind::Game => Ok(convert::from_legacy_lenient(slot)?),
        _ => read(slot),
    }
}

pub(super) fn numbered_saves(bytes: &[u8]) -> Vec<NumberedSave> {
    let written = slots(bytes).filter(|slot| slot.kind() != SlotKind::Nothing);
    let describe = |slot: LegacySlot<'_>| NumberedSave {
        slot: slot.index,
        is_leftovers: slot.kind() == SlotKind::Leftovers,
        findings: sav::check_slot(slot),
    };
    written.map(describe).collect()
}
