//! How much a file looks like a TAG save.

use super::cell::{PREFIX, entry_at};
use crate::Likeness;
use crate::file::UTF8_BOM;

pub(super) fn by_name(name: &str) -> Likeness {
    if !name.ends_with(".dat") {
        Likeness::No
    } else if name.contains("game_save") {
        Likeness::Strong
    } else {
        Likeness::Weak
    }
}

pub(super) fn by_content(bytes: &[u8]) -> Likeness {
    let bytes = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes);
    if bytes.starts_with(PREFIX) || entry_at(bytes, 0).is_some() {
        return Likeness::Strong;
    }
    let starts_with_digit = bytes.first().is_some_and(u8::is_ascii_digit);
    let after_digits = bytes.iter().find(|byte| !byte.is_ascii_digit());
    if starts_with_digit && matches!(after_digits, None | Some(b' ')) {
        Likeness::Weak
    } else {
        Likeness::No
    }
}
