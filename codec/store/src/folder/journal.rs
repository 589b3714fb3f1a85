//! Changes many files of a folder as one.
//!
//! New files are written into `.staging`, with a list of those to remove. Renaming that to
//! `.pending` is the one step at which the save counts. The files then move into place. Readers lay
//! `.pending` over the folder, so they see the same save at every point of that move.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use savecheck_codec::slot::{PENDING, STAGING};

use super::list;
use crate::error::if_found;
use crate::file::{self, sync_folder};

/// In the journal: the names to remove, one on a line. No lump's name starts with a dot.
const REMOVALS: &str = ".remove";
const SYNC_BATCH: usize = 32;

/// Called before each change to the file system, so that tests can stop a save there.
pub(super) type Steps<'s> = &'s mut dyn FnMut() -> io::Result<()>;

/// A save that counts, and is not all in place yet.
pub(super) struct Pending {
    pub(super) put: BTreeMap<String, PathBuf>,
    pub(super) remove: BTreeSet<String>,
}

/// Only a real folder is a journal: a link could lead to someone else's files.
fn is_real_folder(path: &Path) -> io::Result<bool> {
    Ok(if_found(fs::symlink_metadata(path))?.is_some_and(|metadata| metadata.is_dir()))
}

pub(super) fn pending(folder: &Path) -> io::Result<Option<Pending>> {
    let journal = folder.join(PENDING);
    if !is_real_folder(&journal)? {
        return Ok(None);
    }
    let mut put = list(&journal)?;
    let removals = put
        .remove(REMOVALS)
        .map(|path| file::read(&path).map_err(io::Error::other));
    let removals = removals.transpose()?.unwrap_or_default();
    let remove = String::from_utf8_lossy(&removals)
        .lines()
        .map(str::to_owned)
        .collect();
    Ok(Some(Pending { put, remove }))
}

pub(super) struct Journal<'a> {
    folder: &'a Path,
    step: Steps<'a>,
}

impl<'a> Journal<'a> {
    pub(super) fn new<'s: 'a>(folder: &'a Path, step: Steps<'s>) -> Self {
        Self { folder, step }
    }

    /// Finishes a save that counts, and discards one that does not.
    pub(super) fn settle(&mut self) -> io::Result<()> {
        let (staging, journal) = (self.folder.join(STAGING), self.folder.join(PENDING));
        if is_real_folder(&staging)? {
            self.step(|| fs::remove_dir_all(&staging))?;
        }
        let Some(Pending { put, remove }) = pending(self.folder)? else {
            return Ok(());
        };
        // Names are matched against the folder's own, so that none can lead out of it.
        for (_, path) in list(self.folder)?
            .iter()
            .filter(|(name, _)| remove.contains(*name))
        {
            self.step(|| fs::remove_file(path))?;
        }
        for (name, path) in &put {
            let target = self.folder.join(name);
            self.step(|| fs::rename(path, target))?;
        }
        let folder = self.folder;
        self.step(|| sync_folder(folder))?;
        self.step(|| fs::remove_dir_all(journal))
    }

    pub(super) fn commit(
        &mut self,
        put: &BTreeMap<String, &[u8]>,
        remove: &[String],
    ) -> io::Result<()> {
        if put.is_empty() && remove.is_empty() {
            return Ok(());
        }
        if let Some(name) = put.keys().find(|name| self.folder.join(name).is_dir()) {
            return Err(io::Error::other(format!(
                "a folder is in the way of {name}"
            )));
        }
        let (folder, staging) = (self.folder, self.folder.join(STAGING));
        if let Err(error) = self.stage(&staging, put, remove) {
            // The next writer would discard it anyway, but a full disk needs the room now.
            let _ = fs::remove_dir_all(staging);
            return Err(error);
        }
        self.step(|| fs::rename(staging, folder.join(PENDING)))?;
        self.step(|| sync_folder(folder))?;
        self.settle()
    }

    fn stage(
        &mut self,
        staging: &Path,
        put: &BTreeMap<String, &[u8]>,
        remove: &[String],
    ) -> io::Result<()> {
        self.step(|| fs::create_dir(staging))?;
        let removals = remove.join("\n");
        let removals = (!remove.is_empty()).then_some((REMOVALS, removals.as_bytes()));
        let mut written = Vec::new();
        for (name, bytes) in put
            .iter()
            .map(|(name, bytes)| (name.as_str(), *bytes))
            .chain(removals)
        {
            let mut file = self.step(|| File::create_new(staging.join(name)))?;
            self.step(|| file.write_all(bytes))?;
            written.push(file);
            // Syncing in batches lets the file system commit several files at once.
            if written.len() == SYNC_BATCH {
                self.sync(&mut written)?;
            }
        }
        self.sync(&mut written)?;
        self.step(|| sync_folder(staging))
    }

    fn sync(&mut self, files: &mut Vec<File>) -> io::Result<()> {
        files
            .drain(..)
            .try_for_each(|file| self.step(|| file.sync_all()))
    }

    fn step<T>(&mut self, action: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        (self.step)()?;
        action()
    }
}
