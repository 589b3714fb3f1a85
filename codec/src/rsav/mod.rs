//! RSAV, the save that OHRRPGCE has written since 2010: one RELOAD document for each slot.
//!
//! ```
//! use savecheck_codec::rsav::{self, Save};
//! let mut save = Save::globals_only();
//! save.export_globals(0..=10, [(7, 42)])?;
//! let bytes = save.encode()?;
//!
//! assert!(rsav::check(&bytes).is_empty());
//! assert_eq!(Save::decode(&bytes)?.globals().get(&7), Some(&42));
//! # Ok::<(), savecheck_codec::Error>(())
//! ```

mod check;
mod edit;
mod hero;
pub mod rules;
mod save;
mod table;

pub use check::check;
pub(crate) use check::{Context, check_extra, check_tree};
pub use hero::{Hero, Stat};
pub use save::{Item, Npc, PlayTime, PlotString, Position, Save, Stock, Vehicle};
pub use table::{LAST_GLOBAL, SCHEMA};
pub(crate) use table::{LAST_INVENTORY_SLOT, LAST_NPC, MAX_EXTRA_LENGTH};

use crate::{Format, Likeness, reload};

/// The format version that today's engine writes.
pub const CURRENT_VERSION: i64 = 7;

/// RSAV in the list of formats.
pub static FORMAT: Format = Format {
    name: "rsav",
    rules: rules::ALL,
    by_name,
    by_content,
    check,
    fields: |bytes, visit| reload::fields_by_schema(bytes, Some(&SCHEMA), visit),
    assembler: || Box::new(reload::TreeAssembler::default()),
};

fn by_name(name: &str) -> Likeness {
    match name.ends_with(".rsav") || name.ends_with(".rsav.tmp") {
        true => Likeness::Strong,
        false => Likeness::No,
    }
}

/// Any RELOAD document but one whose root is plainly something else.
fn by_content(bytes: &[u8]) -> Likeness {
    match reload::root_name(bytes) {
        Some(name) if name != b"rsav" => reload::by_content(bytes).min(Likeness::Weak),
        _ => reload::by_content(bytes),
    }
}

/// The last inventory slot that the engine loads, given the saved `inventory/size`.
pub fn last_inventory_slot(size: i64) -> i64 {
    match size {
        // The menu has three columns, so the engine fills up the last row.
        1..=LAST_INVENTORY_SLOT => size / 3 * 3 + 2,
        _ => LAST_INVENTORY_SLOT,
    }
}
