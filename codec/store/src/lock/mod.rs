//! Advisory locks on folders. The system releases a lock when its holder dies.
//!
//! A writer locks the folder that the save is in, since the save itself may not exist yet, and a
//! file is a new one after each write. It then locks a slot's own folder, as the slot format asks.
//! A reader locks only that. Locks are taken from the outside in, so two writers cannot deadlock.

#[cfg(windows)]
mod on_file;
#[cfg(unix)]
mod on_folder;

use std::io;
use std::path::{Path, PathBuf};

use savecheck_codec::Files;
use savecheck_codec::slot::MANIFEST;

#[cfg(windows)]
use self::on_file::Lock;
#[cfg(unix)]
use self::on_folder::Lock;
use crate::disk::fs::{self, File};
use crate::disk::same_file::Handle;
use crate::error::{At, Error, if_found};
use crate::paths::{parent, sync_folder};
use crate::step::step;
use crate::{disk, file, lumps};

/// Unix can lock a folder itself. Elsewhere writers make a file of this name in it.
pub(crate) const LOCK_FILE: &str = ".lock";

/// Reads a slot between two writes. `None` if there is no such folder, or no lump in it.
pub(crate) fn read_between_writes(folder: &Path) -> Result<Option<Files>, Error> {
    loop {
        let Some(lock) = Lock::shared(folder).at(folder)? else {
            return Ok(None);
        };
        if lock.has_kept_writers_out() {
            return lumps::read(folder);
        }
        // With no lock to take, a writer may come between. It leaves another manifest, or is still
        // at work.
        let manifest = || file::read(&folder.join(MANIFEST)).ok();
        let before = manifest();
        let files = lumps::read(folder);
        if !disk::is_file(&folder.join(LOCK_FILE)) && manifest() == before {
            return files;
        }
    }
}

/// While we waited, the holder may have deleted what is locked, and another may have made it anew.
fn if_current(file: File, path: &Path) -> io::Result<Option<Handle>> {
    let held = Handle::from_file(file)?;
    let current = if_found(Handle::from_path(path))?;
    Ok((current.as_ref() == Some(&held)).then_some(held))
}

/// Anything but a folder is an error, since opening a named pipe could block for ever.
fn folder_exists(folder: &Path) -> io::Result<bool> {
    match if_found(fs::metadata(folder))? {
        Some(metadata) if metadata.is_dir() => Ok(true),
        Some(_) => Err(io::ErrorKind::NotADirectory.into()),
        None => Ok(false),
    }
}

/// The sole right to write one save. Dropping it removes the folders that were made in vain.
#[derive(Default)]
pub(crate) struct WriteLock {
    locks: Vec<Lock>,
    /// From the outside in.
    remove_if_empty: Vec<PathBuf>,
}

impl WriteLock {
    /// Waits for the other users of `target`, which is a resolved path.
    pub(crate) fn take(target: &Path, make_parents: bool) -> io::Result<Self> {
        if target.file_name().is_none() {
            return Err(io::Error::other("no save can have this name"));
        }
        let mut lock = Self::default();
        while !lock.add(parent(target))? {
            if !make_parents {
                return Err(io::Error::new(
                    io::ErrorKind::NotFound,
                    "there is no such folder",
                ));
            }
            lock.make_folders(parent(target))?;
        }
        if disk::is_dir(target) {
            lock.add(target)?;
        }
        Ok(lock)
    }

    /// Makes and locks the folder of a new slot.
    pub(crate) fn make_slot(&mut self, target: &Path) -> io::Result<()> {
        self.make_folder(target)?;
        self.add(target)?;
        Ok(())
    }

    /// Has a folder removed at the end, unless something is in it then.
    pub(crate) fn remove_if_empty(&mut self, folder: &Path) {
        self.remove_if_empty.push(folder.to_owned());
    }

    /// Locks one more folder, and says whether it is there.
    fn add(&mut self, folder: &Path) -> io::Result<bool> {
        let Some(lock) = Lock::exclusive(folder)? else {
            return Ok(false);
        };
        self.locks.push(lock);
        Ok(true)
    }

    fn make_folders(&mut self, folder: &Path) -> io::Result<()> {
        let outer = parent(folder);
        if outer != folder && !disk::exists(outer) {
            self.make_folders(outer)?;
        }
        match self.make_folder(folder) {
            // Another writer was faster. A link that leads nowhere would be in the way for ever.
            Err(error)
                if error.kind() == io::ErrorKind::AlreadyExists && !disk::is_symlink(folder) =>
            {
                Ok(())
            }
            result => result,
        }
    }

    fn make_folder(&mut self, folder: &Path) -> io::Result<()> {
        step(|| fs::create_dir(folder))?;
        self.remove_if_empty(folder);
        sync_folder(parent(folder))
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        self.locks.clear();
        for folder in self.remove_if_empty.iter().rev() {
            let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
            // The lock keeps the folder from vanishing under a writer that has just found it.
            // A writer that locks a file has put that in the folder, which protects it as well.
            let _lock = (is_empty && cfg!(unix)).then(|| Lock::exclusive(folder));
            if is_empty {
                // This fails, as it should, if that writer has put something in it.
                let _ = fs::remove_dir(folder);
            }
        }
    }
}
