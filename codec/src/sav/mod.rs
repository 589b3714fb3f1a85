//! OHRRPGCE's legacy save, written until 2010: slots of 30,000 words at fixed offsets.
//!
//! ```
//! use savecheck_codec::sav::{self, LegacyFile, SlotKind};
//! let mut file = LegacyFile::decode(&vec![0; 120_000]);
//! file.set(&"slot[1]/globals_low[7]".parse()?, 42.into())?;
//! let bytes = file.encode();
//!
//! let kinds: Vec<_> = sav::slots(&bytes).map(|slot| slot.kind()).collect();
//! assert_eq!(kinds, [SlotKind::Nothing, SlotKind::Globals]);
//! # Ok::<(), savecheck_codec::Error>(())
//! ```

mod camera;
mod check;
mod cut;
mod element;
mod fields;
mod file;
mod footer;
mod format;
mod globals;
pub(crate) mod inventory;
pub(crate) mod layout;
mod modernise;
mod playable;
mod read;
mod report;
pub(crate) mod rules;
mod undo;
mod values;

pub use check::{check, check_slot};
pub use cut::Completed;
pub(crate) use element::Element;
pub use element::kind_of;
pub use file::LegacyFile;
pub use footer::{footer_start, without_footer};
pub use format::FORMAT;
pub use layout::{Block, SLOT as LAYOUT, SLOT_BYTES, Shape};
pub use read::{LegacySlot, SlotKind, slots};
pub use undo::undo;
