//! The slot directory that OHRRPGCE's wiki proposes: one folder for a save, one file ("lump") for
//! each kind of data. Here a slot is a set of named byte strings; `savecheck-store` puts it on disk.
//!
//! ```
//! use savecheck_codec::GlobalId;
//! use savecheck_codec::rsav::Save;
//! use savecheck_codec::slot::{self, Slot};
//! let mut save = Save::globals_only();
//! save.set_global(GlobalId(7), 42)?;
//! let mut files = Slot::new(save).encode()?;
//! assert_eq!(Slot::decode(&files)?.save.global(GlobalId(7)), 42);
//!
//! files.get_mut("globals.bin").unwrap()[48] ^= 1;
//! let findings = slot::check(&files);
//! let error = findings.first_error().unwrap();
//! assert_eq!((error.lump.as_deref(), error.span.offset), (Some("globals.bin"), 48));
//! # Ok::<(), savecheck_codec::Error>(())
//! ```

mod check;
mod fields;
mod files;
mod fingerprint;
mod fix;
mod format;
mod interpreter;
mod layout;
mod lump_set;
mod lumps;
mod manifest;
mod map_documents;
mod map_key;
mod map_state;
mod merge;
mod model;
mod names;
mod objects;
mod read;
mod route;
pub(crate) mod rules;
mod seal;
mod split;
#[cfg(test)]
mod tests;
mod undo;
mod write;

pub use check::check;
pub use files::{FIX_BITS, MANIFEST, PENDING, README, README_TEXT, STAGING, VERSION};
pub use fingerprint::{Dependency, Fingerprints, Subject};
pub use fix::{FIXES, Fix, FixBits};
pub use format::FORMAT;
pub use interpreter::Interpreter;
pub use lump_set::{LumpSet, reseal};
pub use lumps::{Content, INTERPRETER, LUMPS, Lump, OBJECTS, Origin};
pub use manifest::Manifest;
pub use map_key::{MapKey, MapOwner, MapPart};
pub use map_state::MapState;
pub use model::Slot;
pub use names::GlobalNames;
pub use objects::{Object, ObjectIndex, ObjectView, RecordField, ScriptObjects, ScriptValue};
pub use undo::{listed_sizes, undo};
