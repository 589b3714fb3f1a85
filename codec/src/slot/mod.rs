//! The slot directory that OHRRPGCE's wiki proposes: one folder for a save, one file ("lump") for
//! each kind of data. Here a slot is a set of named byte strings; `savecheck-store` puts it on disk.
//!
//! ```
//! use savecheck_codec::rsav::Save;
//! use savecheck_codec::slot::{self, Slot};
//! let mut save = Save::globals_only();
//! save.export_globals(7..=7, [(7, 42)])?;
//! let mut files = Slot::new(save).encode()?;
//! assert_eq!(Slot::decode(&files)?.save.globals()[&7], 42);
//!
//! files.get_mut("globals.bin").unwrap()[48] ^= 1;
//! let findings = slot::check(&files);
//! let error = findings.first_error().unwrap();
//! assert_eq!((error.lump.as_deref(), error.span.offset), (Some("globals.bin"), 48));
//! # Ok::<(), savecheck_codec::Error>(())
//! ```

mod check;
mod fields;
mod fingerprint;
mod fix;
mod interpreter;
mod lumps;
mod manifest;
mod map;
mod names;
mod objects;
mod read;
pub mod rules;
mod share;
mod write;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub use check::check;
pub use fields::{assembler, fields};
pub use fingerprint::{Fingerprints, Subject};
pub use fix::{FIXES, Fix, FixBits};
pub use interpreter::{Frame, Interpreter, Thread, Wait};
pub use lumps::{
    Content, LUMPS, Lump, LumpSet, MANIFEST, Origin, PENDING, README, README_TEXT, STAGING,
};
pub use manifest::{FORMAT_VERSION, Manifest, reseal};
pub use map::{Grid, MapKey, MapOwner, MapPart, MapState};
pub use names::GlobalNames;
pub use objects::{Object, ScriptObjects, ScriptValue};

use crate::Error;
use crate::rsav::Save;

/// The files of a slot by name. Names match in any letter case.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Everything that a slot holds.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// The state of the game, which most lumps hold a share of.
    pub save: Save,
    /// `version.bin`: the author's version number of the game.
    pub game_version: Option<u32>,
    /// `fixbits.bin`: which format upgrades have been applied.
    pub fix_bits: FixBits,
    /// `map#_?.bin`: saved map state.
    pub maps: BTreeMap<MapKey, MapState>,
    /// `scriptobjs.bin`: script values that are not integers.
    pub objects: Option<ScriptObjects>,
    /// `scrinterpret.bin`: the running scripts.
    pub interpreter: Option<Interpreter>,
    /// `names.bin`: the names of globals.
    pub global_names: Option<GlobalNames>,
    /// `manifest.bin`: the fingerprints. Its list of lumps is made anew when the slot is encoded.
    pub manifest: Manifest,
    /// Lumps that the manifest lists and this version does not know.
    pub unknown_lumps: Files,
}

impl Slot {
    /// A slot that holds a save as it is, with fix bits clear for the upgrades it still needs.
    pub fn new(save: Save) -> Self {
        Self {
            fix_bits: FixBits::of(&save),
            save,
            game_version: None,
            maps: BTreeMap::new(),
            objects: None,
            interpreter: None,
            global_names: None,
            manifest: Manifest::default(),
            unknown_lumps: Files::new(),
        }
    }

    /// As [`Save::export_globals`]. A global in the range that held an object now holds an integer.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the range is empty or passes the last global.
    pub fn export_globals(
        &mut self,
        range: RangeInclusive<i64>,
        values: impl IntoIterator<Item = (i64, i32)>,
    ) -> Result<(), Error> {
        self.save.export_globals(range.clone(), values)?;
        if let Some(objects) = &mut self.objects {
            objects.unbind_globals(|id| range.contains(&id));
        }
        Ok(())
    }
}
