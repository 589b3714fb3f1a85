//! Unix can lock a folder itself.

use std::io;
use std::path::Path;

use super::{folder_exists, if_current};
use crate::disk::fs::File;
use crate::disk::same_file::Handle;
use crate::error::if_found;

/// A lock on one folder.
pub(super) struct Lock {
    _held: Handle,
}

impl Lock {
    /// Waits for writers. `None` if there is no such folder.
    pub(super) fn shared(folder: &Path) -> io::Result<Option<Self>> {
        Self::take(folder, File::lock_shared)
    }

    /// Waits for readers and writers. `None` if there is no such folder.
    pub(super) fn exclusive(folder: &Path) -> io::Result<Option<Self>> {
        Self::take(folder, File::lock)
    }

    /// Whether no writer can have been at work since this was taken.
    pub(super) fn has_kept_writers_out(&self) -> bool {
        true
    }

    fn take(folder: &Path, wait: fn(&File) -> io::Result<()>) -> io::Result<Option<Self>> {
        while folder_exists(folder)? {
            let Some(file) = if_found(File::open(folder))? else {
                break;
            };
            wait(&file)?;
            if let Some(held) = if_current(file, folder)? {
                return Ok(Some(Self { _held: held }));
            }
        }
        Ok(None)
    }
}
