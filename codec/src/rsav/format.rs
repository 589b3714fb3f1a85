//! RSAV in the list of formats.

use super::check::check;
use super::rules;
use super::table::SCHEMA;
use crate::format::{FileCodec, Format, Likeness, Storage};
use crate::reload;

/// RSAV in the list of formats.
pub static FORMAT: Format = Format {
    name: "rsav",
    extension: ".rsav",
    rules: rules::ALL,
    storage: Storage::File(FileCodec {
        by_name,
        by_content,
        check,
        fields: |bytes, visit| reload::fields(bytes, Some(SCHEMA.root()), visit),
        segments: reload::segments,
        assembler: || Box::new(reload::TreeAssembler::default()),
    }),
};

fn by_name(name: &str) -> Likeness {
    if name.ends_with(".rsav") || name.ends_with(".rsav.tmp") {
        Likeness::Strong
    } else {
        Likeness::No
    }
}

/// Any RELOAD document but one whose root is plainly something else.
fn by_content(bytes: &[u8]) -> Likeness {
    let as_reload = reload::FORMAT.by_content(bytes);
    match reload::root_name(bytes) {
        Some(name) if name != b"rsav" => as_reload.min(Likeness::Weak),
        _ => as_reload,
    }
}
