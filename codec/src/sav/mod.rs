//! OHRRPGCE's legacy save, written until 2010: slots of 30,000 words at fixed offsets.
//!
//! ```
//! use savecheck_codec::sav::{self, SlotKind, layout};
//! let mut file = sav::LegacyFile::default();
//! file.set_global(1, 7, -42)?;
//! let bytes = file.encode();
//!
//! let slot = sav::slots(&bytes).nth(1).unwrap();
//! assert_eq!(slot.kind(), SlotKind::Globals);
//! assert_eq!(slot.word(layout::GLOBALS_LOW.at(7)), -42);
//! # Ok::<(), savecheck_codec::Error>(())
//! ```

mod check;
mod fields;
pub mod layout;
mod read;
pub mod rules;
mod write;

pub use check::{check, check_slot};
pub use fields::resolve;
pub use read::{InventorySlot, LAST_GLOBAL, LegacySlot, Marker, SlotKind, slots};
pub use write::LegacyFile;

use crate::{Format, Likeness};

/// The legacy save in the list of formats.
pub static FORMAT: Format = Format {
    name: "sav",
    rules: rules::ALL,
    by_name: |name| {
        if name.ends_with(".sav") {
            Likeness::Strong
        } else {
            Likeness::No
        }
    },
    by_content,
    check,
    fields: fields::fields,
    assembler: || Box::new(fields::FileAssembler::default()),
};

fn by_content(bytes: &[u8]) -> Likeness {
    match slots(bytes).next() {
        Some(slot) if slot.is_used() && slot.has_gold() => Likeness::Strong,
        _ => Likeness::No,
    }
}
