//! Windows locks only files, so a writer makes one in the folder, and removes it when it is done.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{LOCK_FILE, folder_exists, if_current};
use crate::disk;
use crate::disk::fs::{self, File, OpenOptions};
use crate::disk::same_file::Handle;
use crate::error::if_found;
use crate::windows::patiently;

/// A lock on one folder.
pub(super) struct Lock {
    path: PathBuf,
    /// `None` for a reader that found no lock file, since a reader changes nothing.
    held: Option<Handle>,
    is_exclusive: bool,
}

impl Lock {
    /// Waits for writers. `None` if there is no such folder.
    pub(super) fn shared(folder: &Path) -> io::Result<Option<Self>> {
        let held = take(folder, File::options().read(true), File::lock_shared)?;
        Ok(disk::is_dir(folder).then(|| Self {
            path: folder.join(LOCK_FILE),
            held,
            is_exclusive: false,
        }))
    }

    /// Waits for readers and writers. `None` if there is no such folder.
    pub(super) fn exclusive(folder: &Path) -> io::Result<Option<Self>> {
        let mut options = File::options();
        options.read(true).append(true).create(true);
        let held = take(folder, &options, File::lock)?;
        Ok(held.map(|held| Self {
            path: folder.join(LOCK_FILE),
            held: Some(held),
            is_exclusive: true,
        }))
    }

    /// Whether no writer can have been at work since this was taken.
    pub(super) fn has_kept_writers_out(&self) -> bool {
        self.held.is_some()
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.is_exclusive {
            // It goes while it is still locked. If this fails, the next writer uses it again.
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// `None` if there is no such folder, or no lock file to open.
fn take(
    folder: &Path,
    options: &OpenOptions,
    wait: fn(&File) -> io::Result<()>,
) -> io::Result<Option<Handle>> {
    let path = folder.join(LOCK_FILE);
    while folder_exists(folder)? {
        let Some(file) = if_found(patiently(|| options.open(&path)))? else {
            break;
        };
        wait(&file)?;
        match if_current(file, &path) {
            Ok(None) => {}
            // It is removed, and keeps its name until all who waited for it have let go.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {}
            current => return current,
        }
    }
    Ok(None)
}
