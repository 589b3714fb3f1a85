//! RELOAD in the list of formats.

use super::assemble::TreeAssembler;
use super::check::check;
use super::fields::{fields, segments};
use super::header::by_content;
use super::paths::NoSchema;
use super::rules;
use crate::format::{FileCodec, Format, Likeness, Storage};

/// RELOAD documents that are no saves.
pub static FORMAT: Format = Format {
    name: "reload",
    extension: ".reld",
    rules: rules::ALL,
    storage: Storage::File(FileCodec {
        by_name: |_| Likeness::No,
        by_content,
        check,
        fields: |bytes, visit| fields(bytes, NoSchema, visit),
        segments,
        assembler: || Box::new(TreeAssembler::default()),
    }),
};
