//! Parts of a game that are read when a save first needs them.

use std::sync::OnceLock;

use crate::error::Error;

/// The value in `cell`, read first if need be. A failure is not kept, so each caller gets its own.
pub(crate) fn get_or_read<T>(
    cell: &OnceLock<T>,
    read: impl FnOnce() -> Result<T, Error>,
) -> Result<&T, Error> {
    if let Some(known) = cell.get() {
        return Ok(known);
    }
    let value = read()?;
    Ok(cell.get_or_init(|| value))
}
