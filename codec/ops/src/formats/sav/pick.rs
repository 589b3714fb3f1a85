//! Which of a legacy file's saves is meant.

use savecheck_codec::sav::{self, LegacySlot, SlotKind};

use crate::error::Error;
use crate::handler::NumberedSave;

/// The slots that hold a game, exported globals, or what may have been either.
pub(super) fn occupied(bytes: &[u8]) -> impl Iterator<Item = LegacySlot<'_>> {
    sav::slots(bytes).filter(|slot| !matches!(slot.kind(), SlotKind::Nothing | SlotKind::Leftovers))
}

/// The slot with this number, or else the only one that holds something.
pub(super) fn pick(bytes: &[u8], picked: Option<usize>) -> Result<LegacySlot<'_>, Error> {
    let named = picked.and_then(|number| sav::slots(bytes).nth(number));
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

pub(super) fn numbered_saves(bytes: &[u8]) -> Vec<NumberedSave> {
    let written = sav::slots(bytes).filter(|slot| slot.kind() != SlotKind::Nothing);
    let describe = |slot: LegacySlot<'_>| NumberedSave {
        slot: slot.index,
        is_leftovers: slot.kind() == SlotKind::Leftovers,
        findings: sav::check_slot(slot),
    };
    written.map(describe).collect()
}
