//! The reader of Treasure Adventure Game's saves, after `tag.md`.

mod entry;
mod fault;
mod integer;

use std::path::Path;

use serde_json::json;

use crate::error::{Result, reject};
use crate::fault::Switch;
use crate::{file, text};
use entry::Entry;
pub use fault::Fault;
use fault::Faults;

const PREFIX: &[u8] = b"ASSBF1.0";
const PREFIX_WITHOUT_VERSION: &[u8] = b"ASSBF";
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Reads a TAG file with at most one fault on, and gives its entries as JSON.
///
/// # Errors
///
/// Fails if the reader rejects the file or cannot read it.
pub fn read(path: &Path, fault: Option<Fault>) -> Result<serde_json::Value> {
    let faults = Switch(fault);
    let bytes = file::read(path)?;
    let mut entries = read_entries(&bytes, faults)?;
    if faults.has(Fault::EntriesSorted) {
        entries.sort_by_key(|entry| entry.key);
    }
    let entries: Vec<_> = entries.iter().map(|entry| to_json(entry, faults)).collect();
    Ok(json!({ "entries": entries }))
}

fn read_entries(bytes: &[u8], faults: Faults) -> Result<Vec<Entry<'_>>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut rest = skip_prefix(bytes, faults)?;
    while !rest.is_empty() {
        if faults.has(Fault::FinalLineEndIgnored) && rest.trim_ascii().is_empty() {
            break;
        }
        let offset = bytes.len() - rest.len();
        let (entry, after) = match entry::read(rest, faults) {
            Ok(found) => found,
            Err(_) if faults.has(Fault::BadEntryEndsFile) => break,
            Err(error) => return Err(error.within(format!("the entry at byte {offset}"))),
        };
        if faults.has(Fault::RepeatedKeyReplaces) {
            entries.retain(|earlier| earlier.key != entry.key);
        }
        entries.push(entry);
        rest = after;
    }
    Ok(entries)
}

/// Gives the file from its first entry on.
fn skip_prefix(mut bytes: &[u8], faults: Faults) -> Result<&[u8]> {
    if faults.has(Fault::ByteOrderMarkSkipped) {
        bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    }
    let has_prefix = if faults.has(Fault::PrefixVersionUnchecked) {
        bytes.starts_with(PREFIX_WITHOUT_VERSION)
    } else {
        bytes.starts_with(PREFIX)
    };
    if has_prefix && !faults.has(Fault::PrefixUnknown) {
        return Ok(bytes.get(PREFIX.len()..).unwrap_or_default());
    }
    if faults.has(Fault::PrefixRequired) {
        return reject("the prefix is missing");
    }
    Ok(bytes)
}

fn to_json(entry: &Entry, faults: Faults) -> serde_json::Value {
    let mut key = decode_text(entry.key, faults);
    if faults.has(Fault::KeyLowerCased) {
        key.make_ascii_lowercase();
    }
    let mut string = entry.string;
    if faults.has(Fault::StringTrimmed) {
        string = string.trim_ascii();
    }
    json!({
        "key": key,
        "string": decode_text(string, faults),
        "int": entry.integer,
    })
}

fn decode_text(bytes: &[u8], faults: Faults) -> String {
    if faults.has(Fault::TextAsUtf8) {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    text::latin1(bytes)
}
