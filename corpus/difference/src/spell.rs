//! How a listing writes a value.

use std::fmt::Write;

use savecheck_codec::Value;
use savecheck_codec::field::{Field, FieldKind, Role};
use savecheck_codec::text::{escape, plural};

/// A blob of up to so many bytes, such as a checksum, is one value.
pub(crate) const SHORT_BLOB: usize = 16;
/// So many equal characters in a row are written once, with their count.
const SHORTEST_RUN: usize = 32;

pub(crate) fn value_of(field: &Field<'_>) -> String {
    let is_text = !matches!(field.kind, FieldKind::Bits | FieldKind::Blob);
    let is_short_blob =
        |bytes: &[u8]| field.kind == FieldKind::Blob && (1..=SHORT_BLOB).contains(&bytes.len());
    let mut text = match field.value {
        Value::Null if field.role == Role::Unparsed => {
            let span = field.span;
            format!("{} at {}", plural(span.len, "byte"), span.offset)
        }
        Value::Null => "null".to_owned(),
        Value::Int(int) => int.to_string(),
        Value::Float(float) if float.is_nan() => format!("NaN({:#x})", float.to_bits()),
        Value::Float(float) => format!("{float:?}"),
        Value::Bytes(bytes) if is_text => quote(bytes),
        Value::Bytes(bytes) if is_short_blob(bytes) => hex(bytes),
        Value::Bytes(bytes) => plural(bytes.len(), "byte").to_string(),
    };
    if let Some(string) = field.string.filter(|string| !string.is_empty()) {
        let _ = write!(text, " {}", quote(string));
    }
    // A node's path tells whether the game uses it, but a TAG entry's does not.
    if field.twin > 0 && field.string.is_some() {
        text += " (overridden)";
    }
    if let Some(doubt) = field.doubt {
        let _ = write!(
            text,
            " (doubt: {})",
            quote_escaped(&doubt.replace('"', "'"))
        );
    }
    text
}

fn quote(bytes: &[u8]) -> String {
    quote_escaped(&escape(bytes).to_string())
}

/// Such as `"name" 2000*"\x00"`.
pub(crate) fn quote_escaped(text: &str) -> String {
    let text = escape_also(text, "\"");
    let mut pieces = Vec::new();
    let mut plain = String::new();
    for run in characters(&text).chunk_by(|left, right| left == right) {
        if run.len() < SHORTEST_RUN {
            plain += &run.concat();
            continue;
        }
        if !plain.is_empty() {
            pieces.push(format!("\"{}\"", std::mem::take(&mut plain)));
        }
        pieces.push(format!("{}*\"{}\"", run.len(), run[0]));
    }
    if !plain.is_empty() || pieces.is_empty() {
        pieces.push(format!("\"{plain}\""));
    }
    pieces.join(" ")
}

/// Splits escaped text so that each `\xNN` stays whole.
fn characters(mut text: &str) -> Vec<&str> {
    let mut characters = Vec::new();
    while let Some(first) = text.chars().next() {
        let escape = text.get(..4).filter(|start| start.starts_with("\\x"));
        let (character, rest) = text.split_at(escape.map_or(first.len_utf8(), str::len));
        characters.push(character);
        text = rest;
    }
    characters
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("0x{digits}")
}

pub(crate) fn escape_also(text: &str, reserved: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if reserved.contains(character) {
            let _ = write!(escaped, "\\x{:02x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
