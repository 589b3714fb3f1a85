//! An advisory lock on a slot. The system releases it when its holder dies.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::error::if_found;
use crate::file::{parent, sync_folder};

pub(super) struct Lock {
    _held: Option<Handle>,
}

/// Unix can lock the folder itself. Elsewhere writers make a file for it.
fn lock_path(folder: &Path) -> PathBuf {
    if cfg!(unix) {
        folder.to_owned()
    } else {
        folder.join(".lock")
    }
}

impl Lock {
    /// Waits for writers. `None` if there is no such folder.
    pub(super) fn shared(folder: &Path) -> io::Result<Option<Self>> {
        let path = lock_path(folder);
        while let Some(metadata) = if_found(fs::metadata(folder))? {
            if !metadata.is_dir() {
                return Err(io::ErrorKind::NotADirectory.into());
            }
            let Some(file) = if_found(File::open(&path))? else {
                return Ok(folder.is_dir().then_some(Self { _held: None }));
            };
            file.lock_shared()?;
            if let Some(lock) = Self::if_current(file, &path)? {
                return Ok(Some(lock));
            }
        }
        Ok(None)
    }

    /// Waits for readers and writers, making the folder if need be.
    pub(super) fn exclusive(folder: &Path) -> io::Result<Self> {
        let path = lock_path(folder);
        loop {
            if !folder.is_dir() {
                fs::create_dir_all(folder)?;
                sync_folder(parent(folder))?;
            }
            let opened = File::options()
                .read(true)
                .append(!cfg!(unix))
                .create(!cfg!(unix))
                .open(&path);
            if let Some(file) = if_found(opened)? {
                file.lock()?;
                if let Some(lock) = Self::if_current(file, &path)? {
                    return Ok(lock);
                }
            }
        }
    }

    /// While we waited, the holder may have deleted the slot, and another may have made it anew.
    fn if_current(file: File, path: &Path) -> io::Result<Option<Self>> {
        let held = Handle::from_file(file)?;
        let current = if_found(Handle::from_path(path))?;
        Ok((current.as_ref() == Some(&held)).then_some(Self { _held: Some(held) }))
    }

    pub(super) fn remove_folder_if_empty(self, folder: &Path) {
        // It fails, as it should, if anything is in the folder.
        let _ = fs::remove_dir(folder);
    }
}
