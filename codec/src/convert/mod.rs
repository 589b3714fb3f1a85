//! Conversions among OHRRPGCE's formats. All go through one tree, a [`Save`](crate::rsav::Save).
//!
//! | From | To | Call |
//! |---|---|---|
//! | legacy slot | tree | [`from_legacy`] |
//! | any legacy slot | tree of its globals | [`globals_from_legacy`] |
//! | a converted tree, changed | the legacy slot again | [`Converted::write_back`] |
//! | tree | slot | [`Slot::new`](crate::slot::Slot::new) |
//! | slot | tree for an RSAV file | [`to_rsav`] |
//!
//! ```
//! use savecheck_codec::{GlobalId, convert, sav, slot::Slot};
//! let mut file = sav::LegacyFile::decode(&vec![0; sav::SLOT_BYTES]);
//! file.set(&"slot[0]/globals_low[7]".parse()?, 42.into())?;
//! let bytes = file.encode();
//!
//! let legacy = convert::from_legacy(sav::slots(&bytes).next().unwrap())?;
//! let save = convert::to_rsav(Slot::new(legacy.save))?;
//! assert_eq!(save.global(GlobalId(7)), 42);
//! # Ok::<(), savecheck_codec::Error>(())
//! ```

mod builder;
mod converted;
mod party;
mod state;
mod write_back;

pub use converted::{Converted, from_legacy, from_legacy_lenient, globals_from_legacy, to_rsav};
