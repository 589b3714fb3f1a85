//! The name table.

use super::cursor::Cursor;
use super::fault::{Fault, Faults};
use crate::error::Result;
use crate::limits::{MAX_NAME_BYTES, MAX_NAMES};
use crate::text;

/// The names of a document by their index, with the empty name at index 0.
pub(super) struct NameTable {
    names: Vec<String>,
}

impl NameTable {
    /// Reads the table that starts at the cursor.
    pub(super) fn read(cursor: &mut Cursor, faults: Faults) -> Result<Self> {
        let count = cursor.vli()?;
        if count > MAX_NAMES {
            return cursor.reject("the table has too many names");
        }
        let mut names = vec![String::new()];
        for _ in 0..count {
            let mut name = read_name(cursor, faults)?;
            if faults.has(Fault::NameCaseFolded)
                && let Some(earlier) = names.iter().find(|other| other.eq_ignore_ascii_case(&name))
            {
                name = earlier.clone();
            }
            names.push(name);
        }
        Ok(Self { names })
    }

    /// Reads a node's name index, and gives the name that it stands for.
    pub(super) fn look_up(&self, cursor: &mut Cursor, faults: Faults) -> Result<String> {
        let mut index = cursor.vli()?;
        if faults.has(Fault::NameIndexInByte) {
            index = usize::from(index as u8);
        }
        if faults.has(Fault::EmptyNameRejected) && index == 0 {
            return cursor.reject("a node has no name");
        }
        match self.names.get(index) {
            Some(name) => Ok(name.clone()),
            None if faults.has(Fault::NameIndexUnchecked) => Ok(String::new()),
            None => cursor.reject("a name index is past the end of the table"),
        }
    }
}

fn read_name(cursor: &mut Cursor, faults: Faults) -> Result<String> {
    let mut length = cursor.vli()?;
    if length > MAX_NAME_BYTES {
        return cursor.reject("a name is too long");
    }
    if faults.has(Fault::CutNameAccepted) {
        length = length.min(cursor.remaining());
    }
    let name = cursor.take(length)?;
    if name.contains(&0) && !faults.has(Fault::ZeroInName) {
        return cursor.reject("a name holds a zero byte");
    }
    Ok(text::latin1(name))
}
