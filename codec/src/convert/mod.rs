//! Conversions among OHRRPGCE's formats. All go through one tree, a [`Save`].
//!
//! | From | To | Call |
//! |---|---|---|
//! | legacy slot | tree | [`from_legacy`] |
//! | tree | slot | [`Slot::new`] |
//! | slot | tree for an RSAV file | [`to_rsav`] |
//!
//! ```
//! use savecheck_codec::{convert, sav, slot::Slot};
//! let mut file = sav::LegacyFile::default();
//! file.set_global(0, 7, -1)?;
//! let bytes = file.encode();
//!
//! let legacy = convert::from_legacy(sav::slots(&bytes).next().unwrap())?;
//! let (save, left_behind) = convert::to_rsav(Slot::new(legacy.save))?;
//! assert_eq!(save.globals()[&7], -1);
//! assert!(left_behind.is_empty());
//! # Ok::<(), savecheck_codec::Error>(())
//! ```

mod builder;
mod legacy;
mod party;

pub use legacy::{Converted, from_legacy};

use crate::Error;
use crate::rsav::Save;
use crate::slot::Slot;
use crate::text::{plural, printable};

/// The save for an RSAV file, and a phrase for each thing in the slot that RSAV has no place for.
///
/// # Errors
/// [`Error::VehicleUnknown`] if the party rides a vehicle with no id: the engine would leave it on
/// foot. Set `vehicle/id` with [`Save::set`] first.
pub fn to_rsav(slot: Slot) -> Result<(Save, Vec<String>), Error> {
    if slot
        .save
        .vehicle()
        .is_some_and(|vehicle| vehicle.id.is_none())
    {
        return Err(Error::VehicleUnknown);
    }
    let lumps = [
        (
            slot.game_version.is_some(),
            "the game's version number".to_owned(),
        ),
        (
            !slot.manifest.fingerprints().is_empty(),
            "the game's fingerprints".into(),
        ),
        (
            !slot.maps.is_empty(),
            format!("{} of saved map state", plural(slot.maps.len(), "lump")),
        ),
        (slot.objects.is_some(), "the script objects".into()),
        (slot.interpreter.is_some(), "the running scripts".into()),
        (slot.global_names.is_some(), "the names of globals".into()),
        (slot.fix_bits.has_unknown(), "unknown fix bits".into()),
    ];
    let known = lumps
        .into_iter()
        .filter_map(|(present, what)| present.then_some(what));
    let unknown = slot
        .unknown_lumps
        .keys()
        .map(|name| format!("the unknown lump {}", printable(name)));
    let left_behind = known.chain(unknown).collect();
    Ok((slot.save, left_behind))
}
