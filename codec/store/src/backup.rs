//! The copy that an edit keeps of the old save.
//!
//! The newest backup is always `SAVE.bak`. An earlier one moves to the first free `SAVE.bak.N`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use savecheck_codec::Contents;

use crate::disk::fs::{self, File};
use crate::error::{At, Error};
use crate::paths::{is_taken, parent, sync_folder, without_last_slash};
use crate::step::step;
use crate::temporary::{self, SyncBatch, Temporary};
use crate::{access, disk};

const SUFFIX: &str = ".bak";

/// Where a save's newest backup goes. For a link, that is beside the link.
pub(crate) fn path_for(save: &Path) -> io::Result<PathBuf> {
    let named = match save.file_name() {
        Some(_) => without_last_slash(save),
        None => fs::canonicalize(save)?,
    };
    Ok(with_suffix(&named, SUFFIX))
}

/// The name of the save that a backup with this name is of; `None` if it is no backup's name.
pub(crate) fn original_name(name: &str) -> Option<&str> {
    let unnumbered = match name.rsplit_once('.') {
        Some((rest, number)) if number.parse::<u64>().is_ok() => rest,
        _ => name,
    };
    unnumbered.strip_suffix(SUFFIX)
}

/// A backup in the making. Unless it is kept, dropping it puts the earlier one back.
pub(crate) struct Backup {
    path: PathBuf,
    copy: Temporary,
    /// Each rename so far, to be undone in reverse.
    renames: Vec<Rename>,
}

struct Rename {
    from: PathBuf,
    to: PathBuf,
}

impl Backup {
    /// Copies the old save, with its mode, owner and time, to a temporary name.
    pub(crate) fn stage(save: &Path, old: &Contents) -> Result<Self, Error> {
        let path = path_for(save).at(save)?;
        let copy = Temporary {
            path: temporary::path_for(&path),
        };
        if old.format.is_folder() {
            copy_slot(save, old, &copy.path).at(&path)?;
        } else {
            let file = copy_file(save, old.bytes(None), &copy.path).at(&path)?;
            step(|| disk::sync(&file)).at(&path)?;
        }
        Ok(Self {
            path,
            copy,
            renames: Vec::new(),
        })
    }

    /// Gives the copy its name, moving an earlier backup aside.
    pub(crate) fn place(&mut self) -> Result<(), Error> {
        let path = self.path.clone();
        if is_taken(&path).at(&path)? {
            let free = first_free(&path).at(&path)?;
            self.rename(path.clone(), free).at(&path)?;
        }
        self.rename(self.copy.path.clone(), path.clone())
            .at(&path)?;
        // The backup must be on the disk before the old save goes.
        sync_folder(parent(&path)).at(&path)
    }

    /// Leaves the backup in place for good, and says where.
    pub(crate) fn keep(mut self) -> PathBuf {
        self.renames.clear();
        self.path.clone()
    }

    fn rename(&mut self, from: PathBuf, to: PathBuf) -> io::Result<()> {
        step(|| disk::rename(&from, &to))?;
        self.renames.push(Rename { from, to });
        Ok(())
    }
}

impl Drop for Backup {
    fn drop(&mut self) {
        for Rename { from, to } in self.renames.iter().rev() {
            if disk::rename(to, from).is_err() {
                // Both backups are whole where they are, and going on would overwrite one.
                break;
            }
        }
    }
}

fn copy_file(original: &Path, bytes: &[u8], copy: &Path) -> io::Result<File> {
    let metadata = fs::metadata(original)?;
    let mut file = access::create_file(copy, Some(&metadata))?;
    step(|| file.write_all(bytes))?;
    step(|| file.set_modified(metadata.modified()?))?;
    Ok(file)
}

/// Strays are no part of the save, and are not copied.
fn copy_slot(folder: &Path, old: &Contents, copy: &Path) -> io::Result<()> {
    let metadata = fs::metadata(folder)?;
    access::create_folder(copy, &metadata)?;
    let mut written = SyncBatch::default();
    for lump in old.parts() {
        let name = lump.name.unwrap_or_default();
        written.add(copy_file(&folder.join(name), lump.bytes, &copy.join(name))?)?;
    }
    written.sync()?;
    // Only Unix opens a folder as a file. The time comes last, since each new lump changes it.
    if cfg!(unix) {
        step(|| File::open(copy)?.set_modified(metadata.modified()?))?;
    }
    sync_folder(copy)
}

fn first_free(backup: &Path) -> io::Result<PathBuf> {
    let mut number = 1_u64;
    loop {
        let path = with_suffix(backup, &format!(".{number}"));
        if !is_taken(&path)? {
            return Ok(path);
        }
        number += 1;
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
