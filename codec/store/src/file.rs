//! Saves that are one file: reading within the size limit, and writing atomically.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use savecheck_codec::limits::MAX_SAVE_BYTES;

use crate::Error;
use crate::error::{At, if_found};

/// Reads a regular file.
///
/// # Errors
/// [`Error::TooLarge`], or [`Error::Io`]. A named pipe or a device is refused, since opening it
/// could block for ever.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    read_within(path, MAX_SAVE_BYTES)
}

pub(crate) fn read_within(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(path).at(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file")).at(path);
    }
    if metadata.len() > limit as u64 {
        return Err(Error::TooLarge(path.to_owned()));
    }
    read_all(
        File::open(path).at(path)?,
        path,
        metadata.len() as usize,
        limit,
    )
}

/// Reads a stream to its end. `name` stands for it in errors.
///
/// # Errors
/// [`Error::TooLarge`], or [`Error::Io`].
pub fn read_stream(stream: impl Read, name: &Path) -> Result<Vec<u8>, Error> {
    read_all(stream, name, 0, MAX_SAVE_BYTES)
}

fn read_all(
    stream: impl Read,
    name: &Path,
    expected: usize,
    limit: usize,
) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::with_capacity(expected + 1);
    stream
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .at(name)?;
    match bytes.len() > limit {
        true => Err(Error::TooLarge(name.to_owned())),
        false => Ok(bytes),
    }
}

/// What to do about a save that is already there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    /// Leave it, and fail.
    Keep,
    /// Replace it.
    Replace,
}

/// Puts a file in place atomically: a reader, or a crash, sees all of it or what was there before.
///
/// A replaced file's permissions are kept, and a symbolic link is written through.
///
/// # Errors
/// [`Error::Io`], with the old file untouched and no temporary file left.
pub fn write(path: &Path, bytes: &[u8], existing: Existing) -> Result<(), Error> {
    let target = if_found(fs::canonicalize(path))
        .at(path)?
        .unwrap_or_else(|| path.to_owned());
    let folder = parent(&target);
    let create = |path: &Path| File::create_new(path);
    let mut temporary = tempfile::Builder::new()
        .prefix(".savecheck")
        .make_in(folder, create)
        .at(folder)?;
    temporary.write_all(bytes).at(path)?;
    if let Some(old) = if_found(fs::metadata(&target)).at(path)? {
        if !old.is_file() {
            return Err(io::Error::other("not a regular file")).at(path);
        }
        temporary
            .as_file()
            .set_permissions(old.permissions())
            .at(path)?;
    }
    temporary.as_file().sync_all().at(path)?;
    let placed = match existing {
        Existing::Keep => temporary.persist_noclobber(&target),
        Existing::Replace => temporary.persist(&target),
    };
    placed.map_err(|failure| failure.error).at(path)?;
    sync_folder(folder).at(folder)
}

pub(crate) fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Makes changes to a folder's entries durable. Only Unix offers that.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) {
        File::open(folder)?.sync_all()
    } else {
        Ok(())
    }
}
