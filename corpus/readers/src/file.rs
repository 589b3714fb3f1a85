//! Reading a file within the limit on a save's size.

use std::fs;
use std::path::Path;

use crate::error::{Result, reject};
use crate::limits::MAX_SAVE_BYTES;

/// Reads a whole file, unless it is larger than any save may be.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    if fs::metadata(path)?.len() > MAX_SAVE_BYTES {
        return reject("the file is too large");
    }
    Ok(fs::read(path)?)
}
