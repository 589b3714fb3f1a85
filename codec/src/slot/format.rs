//! The slot in the list of formats.

use super::check::check;
use super::fields::{assembler, fields, segments};
use super::files::{is_clutter, is_journal};
use super::lump_set::{LumpSet, reseal};
use super::rules;
use crate::format::{Files, FolderCodec, Format, Storage};

/// OHRRPGCE's proposed folder of lumps.
pub static FORMAT: Format = Format {
    name: "slot",
    extension: "",
    rules: rules::ALL,
    storage: Storage::Folder(FolderCodec {
        check,
        members,
        is_clutter: |name| is_clutter(name) || is_journal(name),
        fields,
        segments,
        assembler,
        seal: reseal,
    }),
};

fn members(files: &Files) -> Vec<&str> {
    let lumps = LumpSet::of(files);
    let names = files.keys().map(String::as_str);
    names.filter(|name| lumps.has(name)).collect()
}
