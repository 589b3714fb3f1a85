//! The names that a manifest may list.

use super::fault::{Fault, Faults};
use super::lump_table;
use crate::error::{Result, reject};
use crate::limits::MAX_LUMP_NAME_BYTES;

const PUNCTUATION: &[u8] = b"._-";

/// Checks a listed name, which must be given in lower case.
pub(super) fn check(name: &str, faults: Faults) -> Result<()> {
    if !name.bytes().all(is_allowed) {
        return reject(format!("the name {name:?} has a forbidden character"));
    }
    if name.is_empty() || name.len() > MAX_LUMP_NAME_BYTES {
        return reject(format!("the name {name:?} is empty or too long"));
    }
    if name.starts_with('.') || name.ends_with('.') {
        return reject(format!("the name {name:?} starts or ends with a dot"));
    }
    if is_device(name) && !faults.has(Fault::DeviceNameAccepted) {
        return reject(format!("the name {name:?} is that of a device"));
    }
    if lump_table::is_never_listed(name) {
        return reject(format!("{name} must not be listed"));
    }
    Ok(())
}

fn is_allowed(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || PUNCTUATION.contains(&byte)
}

/// Tells whether Windows would take the name for a device.
fn is_device(name: &str) -> bool {
    let stem = name.split_once('.').map_or(name, |(stem, _)| stem);
    match stem.as_bytes() {
        b"con" | b"prn" | b"aux" | b"nul" => true,
        [start @ .., b'0'..=b'9'] => start == b"com" || start == b"lpt",
        _ => false,
    }
}
