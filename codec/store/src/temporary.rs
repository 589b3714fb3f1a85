//! Files and folders that are being written, and do not count yet.

use std::io;
use std::path::{Path, PathBuf};

use crate::disk;
use crate::disk::fs::{self, File};
use crate::error::if_found;
use crate::paths::{file_name, parent};
use crate::step::step;

/// What the name of each temporary file or folder beside a save starts with.
pub(crate) const PREFIX: &str = ".savecheck-";

/// Where the next content of `target` is written.
///
/// The name is the same each time, so that a retry finds what a killed write left. It is made from
/// a checksum since the target's own name may be too long to add to.
pub(crate) fn path_for(target: &Path) -> PathBuf {
    let checksum = crc32fast::hash(file_name(target).as_bytes());
    parent(target).join(format!("{PREFIX}{checksum:08x}"))
}

/// Removes a temporary file or folder, if it is there. A link is not followed.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    match if_found(fs::symlink_metadata(path))? {
        Some(metadata) if metadata.is_dir() => {
            // An empty folder can go even if a kill left it closed to this user.
            fs::remove_dir(path).or_else(|_| fs::remove_dir_all(path))
        }
        Some(_) => fs::remove_file(path),
        None => Ok(()),
    }
}

/// A temporary name. Whatever still has it when this is dropped is removed.
///
/// It must be dropped before the lock is, since the next writer uses the same name.
pub(crate) struct Temporary {
    pub(crate) path: PathBuf,
}

impl Drop for Temporary {
    fn drop(&mut self) {
        // If this fails, the next writer tries again.
        let _ = remove(&self.path);
    }
}

/// Syncs files in batches, which lets the file system commit several at once.
#[derive(Default)]
pub(crate) struct SyncBatch(Vec<File>);

impl SyncBatch {
    /// Far below any system's limit on open files.
    const SIZE: usize = 32;

    pub(crate) fn add(&mut self, file: File) -> io::Result<()> {
        self.0.push(file);
        if self.0.len() == Self::SIZE {
            self.sync()?;
        }
        Ok(())
    }

    pub(crate) fn sync(&mut self) -> io::Result<()> {
        for file in self.0.drain(..) {
            step(|| disk::sync(&file))?;
        }
        Ok(())
    }
}
