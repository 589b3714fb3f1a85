//! TAG in the list of formats.

use super::check::check;
use super::detect::{by_content, by_name};
use super::dictionary::Dictionary;
use super::fields::{fields, segments};
use super::rules;
use crate::format::{FileCodec, Format, Storage};

/// Treasure Adventure Game's `game_save_N.dat`.
pub static FORMAT: Format = Format {
    name: "tag",
    extension: ".dat",
    rules: rules::ALL,
    storage: Storage::File(FileCodec {
        by_name,
        by_content,
        check,
        fields,
        segments,
        assembler: || Box::new(Dictionary::default()),
    }),
};
