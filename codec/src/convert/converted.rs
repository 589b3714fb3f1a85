//! The ways into the one tree from a legacy slot, and out of a slot into RSAV.

use super::builder::{Builder, Misfits, Origin};
use crate::error::{Error, invalid};
use crate::finding::Finding;
use crate::reload::{NodeId, Tree};
use crate::rsav::{SCHEMA, Save};
use crate::sav::{self, Element, LegacySlot, SlotKind, layout};
use crate::slot::Slot;

/// The result of converting a legacy slot.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Converted {
    /// The state.
    pub save: Save,
    /// The names of the slot's blocks that hold something which the state does not.
    pub left_behind: Vec<&'static str>,
    pub(super) origins: Vec<Origin>,
    pub(super) misfits: Misfits,
}

impl Converted {
    /// Points a finding about a node of the state at the bytes that the node came from.
    pub fn locate(&self, slot: LegacySlot<'_>, node: Option<NodeId>, finding: &mut Finding) {
        let origin = self.origins.iter().find(|origin| Some(origin.node) == node);
        let word = origin.map_or(0, |origin| origin.word);
        if let Some((element, path)) = Element::holding(slot.index, word) {
            finding.span = slot.span(element.words());
            finding.field = path;
        }
    }
}

/// Converts a slot that holds a game, or only exported globals.
///
/// Unlike the engine, it keeps the inventory and the negative globals of an early save, and tags
/// 992 to 999. It takes nothing from the old memory at the end of a version 2 slot. A value
/// that would be an error only in RSAV, such as a negative picture, becomes the nearest that is
/// not.
///
/// # Errors
/// [`Error::Damaged`] if the slot has an error; [`Error::Invalid`] if it is empty, leftovers or not.
pub fn from_legacy(slot: LegacySlot<'_>) -> Result<Converted, Error> {
    sav::check_slot(slot).require_sound()?;
    convert(slot, Misfits::Replace)
}

/// As [`from_legacy`], but a wrong value is no obstacle, and is taken as the engine takes it.
///
/// # Errors
/// [`Error::Damaged`] if the slot is cut; [`Error::Invalid`] if it holds no game and no globals.
pub fn from_legacy_lenient(slot: LegacySlot<'_>) -> Result<Converted, Error> {
    sav::check_slot(slot).require_readable()?;
    convert(slot, Misfits::Keep)
}

/// Takes only the globals of a slot, whatever else it holds, as a script that imports them does.
///
/// Amid leftovers they may be real, or junk themselves: nothing in the slot tells.
pub fn globals_from_legacy(slot: LegacySlot<'_>) -> Converted {
    let mut builder = Builder::new(slot.trusted(), Tree::new(SCHEMA.root_name), Misfits::Keep);
    let script = builder.node(builder.tree.root().id(), "script");
    builder.globals(script);
    finish(slot, builder)
}

pub(super) fn convert(slot: LegacySlot<'_>, misfits: Misfits) -> Result<Converted, Error> {
    let index = slot.index;
    match slot.kind() {
        SlotKind::Game => {
            let mut builder = Builder::new(slot.trusted(), Save::with_version().tree, misfits);
            builder.game();
            Ok(finish(slot, builder))
        }
        SlotKind::Globals => Ok(globals_from_legacy(slot)),
        SlotKind::Leftovers => Err(invalid!("slot {index} is empty but for leftovers")),
        SlotKind::Nothing | SlotKind::Unknown => Err(invalid!("slot {index} is empty")),
    }
}

fn finish(slot: LegacySlot<'_>, builder: Builder<'_>) -> Converted {
    Converted {
        left_behind: left_behind(slot, &builder),
        save: Save { tree: builder.tree },
        origins: builder.origins,
        misfits: builder.misfits,
    }
}

/// Compares the slot with what the builder took of it.
fn left_behind(slot: LegacySlot<'_>, builder: &Builder<'_>) -> Vec<&'static str> {
    // The builder may have been shown less than the whole slot.
    let shown_words = builder.slot.bytes.len().div_ceil(layout::WORD_BYTES);
    let is_lost = |word: usize| {
        let is_carried = word < shown_words && builder.carried[word];
        slot.word(word) != 0 && !is_carried
    };
    let blocks = layout::SLOT.iter();
    let lossy = blocks.filter(|block| block.words().any(is_lost));
    lossy.map(|block| block.name).collect()
}

/// The state of a slot, as an RSAV file can hold it. The slot's other lumps have no place there.
///
/// # Errors
/// [`Error::VehicleUnknown`] if the party rides a vehicle with no id: the engine would leave it on
/// foot. Set `vehicle/id` with [`Save::set`] first.
pub fn to_rsav(slot: Slot) -> Result<Save, Error> {
    match slot.save.vehicle() {
        Some(vehicle) if vehicle.id.is_none() => Err(Error::VehicleUnknown),
        _ => Ok(slot.save),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_memory_of_version_2_is_left_behind_with_only_the_globals_taken() {
        let mut file = sav::LegacyFile::decode(&vec![0; sav::SLOT_BYTES]);
        for (path, value) in [("slot[0]/version", 2), ("slot[0]/globals_high[7]", 1)] {
            file.set(&path.parse().unwrap(), value.into()).unwrap();
        }
        let bytes = file.encode();
        let converted = globals_from_legacy(sav::slots(&bytes).next().unwrap());
        assert_eq!(converted.left_behind, ["version", "globals_high"]);
    }
}
