//! Treasure Adventure Game's save: entries of `LENGTH SPACE KEY NUL STRING NUL INTEGER`.
//!
//! ```
//! use savecheck_codec::tag::Dictionary;
//! let mut save = Dictionary::decode(b"4 hp\0\099")?;
//! save.set_integer(b"hp", 100.into())?;
//! assert_eq!(save.encode()?, b"5 hp\0\0100");
//! # Ok::<(), savecheck_codec::Error>(())
//! ```

mod check;
mod dictionary;
mod fields;
mod integer;
mod read;
mod recover;
pub mod rules;
mod write;

pub use check::check;
pub use dictionary::Dictionary;
pub use integer::Integer;
pub use read::{Document, Entry, decode};

use crate::file::UTF8_BOM;
use crate::{Format, Likeness};

/// What Chowdren's writer puts before the first entry.
pub const PREFIX: &[u8] = b"ASSBF1.0";

/// TAG in the list of formats.
pub static FORMAT: Format = Format {
    name: "tag",
    rules: rules::ALL,
    by_name,
    by_content,
    check,
    fields: fields::fields,
    assembler: || Box::new(Dictionary::default()),
};

fn by_name(name: &str) -> Likeness {
    match name.ends_with(".dat") {
        true if name.contains("game_save") => Likeness::Strong,
        true => Likeness::Weak,
        false => Likeness::No,
    }
}

fn by_content(bytes: &[u8]) -> Likeness {
    let bytes = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes);
    let digits = bytes
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    if bytes.starts_with(PREFIX) || read::entry_at(bytes, 0).is_some() {
        Likeness::Strong
    } else if digits > 0 && bytes.get(digits).is_none_or(|&byte| byte == b' ') {
        Likeness::Weak
    } else {
        Likeness::No
    }
}
