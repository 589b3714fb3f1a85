//! RSAV, the save that OHRRPGCE has written since 2010: one RELOAD document for each slot.
//!
//! ```
//! use savecheck_codec::rsav::{self, Save};
//! use savecheck_codec::{GlobalId, HeroId, ItemId, TagId};
//!
//! let mut save = Save::new(HeroId(0))?;
//! save.hero_mut(0)?.set_name("Zoë")?;
//! save.set_gold(120);
//! save.set_tag(TagId(42), true)?;
//! save.set_global(GlobalId(7), -1)?;
//! save.add_item(ItemId(3), 5)?;
//!
//! let bytes = save.encode()?;
//! rsav::check(&bytes).require_sound()?;
//! assert_eq!(Save::decode(&bytes)?.party().next().unwrap().name(), "Zoë");
//! # Ok::<(), savecheck_codec::Error>(())
//! ```

mod check;
mod extra;
mod format;
mod hero;
mod hero_mut;
mod inventory;
mod order;
mod party;
pub(crate) mod playable;
pub(crate) mod rules;
mod save;
mod script;
mod slices;
mod state;
mod table;
mod view;

pub(crate) use check::{Context, check_share};
pub use check::{check, decode, is_known_name, misfit, misfits, undo};
pub(crate) use extra::check_extra;
pub use format::FORMAT;
pub use hero::{Equipped, Experience, Hero, Spell, Sprite, Stat, StatValues};
pub use hero_mut::HeroMut;
pub use inventory::InventorySlot;
pub(crate) use order::put_achievements_last;
pub(crate) use save::SCRIPT_TRIGGERS;
pub use save::Save;
pub use state::{Direction, Location, PlayTime, Vehicle};
pub use table::{ACTIVE_SLOTS, CURRENT_VERSION, LAST_GLOBAL, SCHEMA};
pub(crate) use table::{LAST_INVENTORY_SLOT, LAST_NPC, MAX_EXTRA_LENGTH, last_inventory_slot};
pub use view::SaveView;
