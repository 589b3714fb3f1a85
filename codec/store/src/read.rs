//! Reads a save of any format from a path.

use std::path::Path;

use savecheck_codec::{Contents, Format, slot};

use crate::disk::fs;
use crate::error::{At, Error};
use crate::paths::file_name;
use crate::recognise::{is_unpacked_game, slot_of};
use crate::{file, lock};

/// Reads one save, sound or damaged: a file, or a slot's folder.
///
/// With no `format`, a file's content decides it, and a lump stands for its slot.
///
/// # Errors
/// [`Error::NotASlot`], [`Error::Codec`] if a file is of no known format, [`Error::TooLarge`], or
/// [`Error::Io`].
pub fn read(path: &Path, format: Option<&'static Format>) -> Result<Contents, Error> {
    match format {
        Some(format) if format.is_folder() => read_slot(path),
        Some(_) => read_file(path, format),
        None => match slot_of(path) {
            Some(folder) if is_unpacked_game(folder) => Err(Error::NotASlot(folder.to_owned())),
            Some(folder) => read_slot(folder),
            None => read_file(path, None),
        },
    }
}

pub(crate) fn read_file(path: &Path, format: Option<&'static Format>) -> Result<Contents, Error> {
    let bytes = file::read(path)?;
    match format {
        Some(format) => Ok(Contents::new(format, bytes)),
        None => Ok(Contents::detect(bytes, &file_name(path))?),
    }
}

fn read_slot(path: &Path) -> Result<Contents, Error> {
    let not_a_slot = || Error::NotASlot(path.to_owned());
    if !fs::metadata(path).at(path)?.is_dir() {
        return Err(not_a_slot());
    }
    let files = lock::read_between_writes(path)?.ok_or_else(not_a_slot)?;
    Ok(Contents::new(&slot::FORMAT, files))
}
