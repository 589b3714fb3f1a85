//! Saves on disk, for a game engine or a tool.
//!
//! A [`Store`] is one game's `saves` folder. A save through it is all or nothing, across a crash or
//! a full disk, and safe against other processes that read or write the same slot.
//!
//! ```
//! use savecheck_store::Store;
//! # let settings = tempfile::tempdir()?;
//! # let settings = settings.path();
//! let store = Store::in_settings(settings, "wander")?;
//! store.export_globals(0, 0..=10, [(7, 42)])?;
//!
//! assert_eq!(store.list()?.len(), 1);
//! assert_eq!(store.import_globals(0, 7..=7)?[&7], 42);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
pub mod file;
pub mod folder;
mod location;
mod shared;
mod store;
mod update;

pub use error::Error;
pub use location::{GamePlaces, settings_folder};
pub use shared::{Shared, SharedGlobals};
pub use store::{Decision, GameProfile, Listing, Store};
pub use update::{Loaded, Stale, Versions};
