//! Small questions about paths and folders.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use savecheck_codec::limits::MAX_SLOT_FILES;

use crate::disk;
use crate::disk::fs::{self, File};
use crate::error::if_found;
use crate::step::step;

/// The paths of a folder's entries, by name.
pub(crate) type Entries = BTreeMap<String, PathBuf>;

pub(crate) fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// The folder that a path is in, which for a bare name is the current one.
pub(crate) fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Where a path leads through symbolic links, even if nothing is there yet.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = without_last_slash(path);
    loop {
        // Links that form a circle make this fail, so the loop ends.
        if let Some(real) = if_found(fs::canonicalize(&path))? {
            return Ok(real);
        }
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path = without_last_slash(&parent(&path).join(target));
    }
}

pub(crate) fn without_last_slash(path: &Path) -> PathBuf {
    path.components().collect()
}

/// Whether the name is in use, if only by a link that leads nowhere.
pub(crate) fn is_taken(path: &Path) -> io::Result<bool> {
    Ok(if_found(fs::symlink_metadata(path))?.is_some())
}

/// Whether this is a folder, and not a link to one.
pub(crate) fn is_real_folder(path: &Path) -> io::Result<bool> {
    let metadata = if_found(fs::symlink_metadata(path))?;
    Ok(metadata.is_some_and(|metadata| metadata.is_dir()))
}

/// A folder's entries, or just enough of them to be too many for a slot. A missing folder has none.
pub(crate) fn list(folder: &Path) -> io::Result<Entries> {
    let mut entries = Entries::new();
    if let Some(listing) = if_found(fs::read_dir(folder))? {
        for entry in listing.take(MAX_SLOT_FILES + 1) {
            let path = entry?.path();
            entries.insert(file_name(&path).into_owned(), path);
        }
    }
    Ok(entries)
}

/// Makes changes to a folder's entries durable. Only Unix offers that.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) {
        step(|| disk::sync(&File::open(folder)?))?;
    }
    Ok(())
}
