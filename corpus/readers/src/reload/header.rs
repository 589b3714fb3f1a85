//! The header.

use super::cursor::Cursor;
use super::fault::{Fault, Faults};
use crate::error::Result;

const MAGIC: [u8; 4] = *b"RELD";
const VERSION: u8 = 1;
const HEADER_LENGTH: i32 = 13;

/// Checks the header, and gives the offset of the name table.
pub(super) fn read(cursor: &mut Cursor, faults: Faults) -> Result<usize> {
    let magic = cursor.array()?;
    if magic != MAGIC && !faults.has(Fault::MagicUnchecked) {
        return cursor.reject("the file does not start with RELD");
    }
    let version = cursor.byte()?;
    if version != VERSION && !faults.has(Fault::VersionUnchecked) {
        return cursor.reject("the format version is unknown");
    }
    let header_length = cursor.i32()?;
    if header_length != HEADER_LENGTH && !faults.has(Fault::HeaderLengthUnchecked) {
        return cursor.reject("the header's length is wrong");
    }
    let table_offset = cursor.i32()?;
    usize::try_from(table_offset).or_else(|_| cursor.reject("the table's offset is negative"))
}
