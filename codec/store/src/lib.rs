//! Saves on disk, for a game engine or a tool.
//!
//! A tool uses [`read()`], [`edit()`] and [`Destination`], which treat files and slots alike. Every
//! write takes the same steps, in `write.rs`: lock, read, change, check, back up, replace.
//!
//! A [`Store`] is one game's `saves` folder. A save through it is all or nothing, across a crash or
//! a full disk, and safe against other processes that read or write the same slot.
//!
//! ```
//! use savecheck_codec::GlobalId;
//! use savecheck_store::Store;
//! # let settings = tempfile::tempdir()?;
//! # let settings = settings.path();
//! let store = Store::in_settings(settings, "wander")?;
//! let id = GlobalId(7);
//! store.export_globals(0, id..=id, [(id, 42)])?;
//!
//! assert_eq!(store.list()?.len(), 1);
//! assert_eq!(store.import_globals(0, id..=id)?[&id], 42);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod backup;
mod check;
mod classify;
mod destination;
mod difference;
mod disk;
mod edit;
mod error;
pub mod file;
pub mod folder;
mod inputs;
mod journal;
mod loaded;
mod location;
mod lock;
mod lumps;
mod paths;
mod permit;
mod profile;
mod read;
mod recognise;
mod replace;
mod shared;
mod step;
mod store;
mod temporary;
#[cfg(test)]
mod tests;
#[cfg(windows)]
mod windows;
mod write;

pub use classify::{Found, classify};
pub use destination::Destination;
pub use edit::{edit, permit_edit};
pub use error::Error;
pub use inputs::Inputs;
pub use loaded::{Loaded, Stale, Versions};
pub use location::{GamePlaces, settings_folder};
pub use permit::Existing;
pub use profile::GameProfile;
pub use read::read;
pub use recognise::slot_of;
pub use shared::{Shared, SharedGlobals};
pub use store::{Decision, Listing, Store};
pub use write::Edited;
