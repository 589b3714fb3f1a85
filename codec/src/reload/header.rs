//! The 13 bytes that start a document.

use std::ops::Range;

use super::{head, rules};
use crate::file::{self, UTF8_BOM};
use crate::text::excerpt;
use crate::{Findings, Likeness};

const MAGIC: &[u8] = b"RELD";
const VERSION_AT: usize = 4;
const LENGTH_AT: usize = 5;

/// The magic, format version 1, and the header's own length.
pub(super) const FIXED_HEADER: &[u8] = b"RELD\x01\x0d\0\0\0";
pub(crate) const HEADER_LEN: usize = 13;
/// The field that holds the name table's offset.
pub(super) const TABLE_OFFSET: Range<usize> = FIXED_HEADER.len()..HEADER_LEN;

/// Judges whether a file is a RELOAD document.
pub(crate) fn by_content(bytes: &[u8]) -> Likeness {
    let bytes = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes);
    let after_magic = VERSION_AT..FIXED_HEADER.len();
    if bytes.starts_with(MAGIC) {
        Likeness::Strong
    } else if bytes.get(after_magic.clone()) == Some(&FIXED_HEADER[after_magic]) {
        Likeness::Weak
    } else {
        Likeness::No
    }
}

/// Where the header says that the name table is.
pub(super) fn table_offset(bytes: &[u8]) -> Option<usize> {
    let field = head::array(bytes, TABLE_OFFSET.start)?;
    Some(u32::from_le_bytes(field) as usize)
}

/// The one finding for a header that is wrong or cut short.
#[cold]
pub(super) fn diagnose(bytes: &[u8]) -> Findings {
    let mut findings = Findings::default();
    let first_difference = bytes
        .iter()
        .zip(FIXED_HEADER)
        .position(|(found, expected)| found != expected);
    let field = |start: usize, end: usize| start..end.min(bytes.len());
    match first_difference {
        None => {
            let found = if bytes.is_empty() {
                "an empty file".into()
            } else {
                bytes.len().to_string()
            };
            let message = format_args!("expected a header of {HEADER_LEN} bytes, found {found}");
            findings.add(&rules::TRUNCATED, bytes.len()..bytes.len(), "", message);
        }
        Some(0) if bytes.starts_with(UTF8_BOM) => {
            let message = "expected \"RELD\", found a byte-order mark";
            findings.add(&file::rules::TEXT_EDITOR, 0..UTF8_BOM.len(), "", message);
        }
        Some(..VERSION_AT) => {
            let magic = field(0, VERSION_AT);
            let found = excerpt(&bytes[magic.clone()]);
            let message = format_args!("expected \"RELD\", found \"{found}\"");
            findings.add(&rules::BAD_HEADER, magic, "", message);
        }
        Some(VERSION_AT) => {
            let message = format_args!("expected version 1, found {}", bytes[VERSION_AT]);
            findings.add(&rules::UNKNOWN_VERSION, VERSION_AT..LENGTH_AT, "", message);
        }
        Some(_) => {
            // The header's length, 13, is a carriage return and three NULs. Editors rewrite both.
            let is_rewritten = matches!(
                bytes[LENGTH_AT..],
                [b'\n', 0 | b' ', ..] | [b'\r', b'\n' | b' ', ..]
            );
            let rule = if is_rewritten {
                &file::rules::TEXT_EDITOR
            } else {
                &rules::BAD_HEADER
            };
            let length = field(LENGTH_AT, FIXED_HEADER.len());
            let found = excerpt(&bytes[length.clone()]);
            let message =
                format_args!(r#"expected the header length "\x0d\x00\x00\x00", found "{found}""#);
            findings.add(rule, length, "", message);
        }
    }
    findings
}
