//! One slot folder, at any path: reading, replacing and deleting its lumps under a lock.
//!
//! Files that are no lumps are never moved, read or deleted.

use std::borrow::Cow;
use std::path::Path;

use savecheck_codec::{Contents, Files, slot};

use crate::disk::{self, fs};
use crate::error::{At, Error};
use crate::lock;
use crate::recognise;
pub use crate::recognise::is_slot;
use crate::write::{self, New, Purpose, files_of};

/// Reads a slot's lumps, as the last save that counts left them. A stray is given with no bytes.
///
/// Returns `None` if there is no such folder, or no lump in it. Nothing on disk changes.
///
/// # Errors
/// [`Error::TooLarge`], or [`Error::Io`].
pub fn read(path: &Path) -> Result<Option<Files>, Error> {
    lock::read_between_writes(path)
}

/// Makes `files` the slot's lumps, all or nothing, making the folder if need be.
///
/// # Errors
/// [`Error::Unsound`] if the files have an error, [`Error::Stray`], [`Error::ReadOnly`], or
/// [`Error::Io`]. After any of them the slot is whole: the old save or the new one.
pub fn write(path: &Path, files: &Files) -> Result<(), Error> {
    update(path, |_| Ok::<_, Error>(files.clone()))
}

/// As [`write()`], with the new lumps made from the present ones while no other writer can run.
///
/// # Errors
/// Those of [`read`] and [`write()`], and whatever `change` returns.
pub fn update<E: From<Error>>(
    path: &Path,
    change: impl FnOnce(Option<&Files>) -> Result<Files, E>,
) -> Result<(), E> {
    write::write::<E>(path, Purpose::Engine, |old| {
        let files = change(old.and_then(files_of))?;
        Ok(New::Save(Cow::Owned(Contents::new(&slot::FORMAT, files))))
    })?;
    Ok(())
}

/// Deletes a slot's lumps, all or nothing, and then the folder if nothing else is in it.
///
/// # Errors
/// Those of [`read`], [`Error::ReadOnly`], and [`Error::Io`].
pub fn delete(path: &Path) -> Result<(), Error> {
    if fs::exists(path).at(path)? {
        write::write::<Error>(path, Purpose::Engine, |_| Ok(New::NoSlot))?;
    }
    Ok(())
}

/// Whether nothing is at a path, or a folder with no more in it than a killed write leaves.
pub fn is_vacant(path: &Path) -> bool {
    let is_absent = fs::symlink_metadata(path).is_err();
    is_absent || (disk::is_dir(path) && recognise::holds_nothing(path).unwrap_or(false))
}
