//! The legacy save in the list of formats.

use super::check::check;
use super::fields::{FileAssembler, fields};
use super::read::slots;
use super::rules;
use crate::format::{FileCodec, Format, Likeness, Storage};

/// The legacy save in the list of formats.
pub static FORMAT: Format = Format {
    name: "sav",
    extension: ".sav",
    rules: rules::ALL,
    storage: Storage::File(FileCodec {
        by_name,
        by_content,
        check,
        fields,
        segments: |_| Vec::new(),
        assembler: || Box::new(FileAssembler::default()),
    }),
};

fn by_name(name: &str) -> Likeness {
    if name.ends_with(".sav") {
        Likeness::Strong
    } else {
        Likeness::No
    }
}

/// The format has no magic number, so only a game in the first slot tells it by its content.
fn by_content(bytes: &[u8]) -> Likeness {
    match slots(bytes).next() {
        Some(slot) if slot.is_used() && slot.has_gold() => Likeness::Strong,
        _ => Likeness::No,
    }
}
