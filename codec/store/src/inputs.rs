//! What a command reads, and so must not replace.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use savecheck_codec::slot::Lump;

use crate::disk::same_file::Handle;
use crate::disk::{self, fs};
use crate::error::Error;
use crate::lumps;
use crate::paths::{file_name, parent};
use crate::recognise::{is_slot, slot_of};

/// The files and folders that a command reads. A [`Destination`](crate::Destination) replaces none
/// of them, under any name.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    paths: Vec<PathBuf>,
    has_stdin: bool,
}

impl Inputs {
    /// Adds a file, or a folder with all that is in it. A lump stands for its slot.
    pub fn add(&mut self, path: &Path) {
        self.paths.push(slot_of(path).unwrap_or(path).to_owned());
    }

    /// Adds the file that standard input is redirected from, if there is one.
    pub fn add_stdin(&mut self) {
        self.has_stdin = true;
    }

    /// Refuses a write to `path` if it would change an input.
    pub(crate) fn protect(&self, path: &Path) -> Result<(), Error> {
        if self.paths.is_empty() && !self.has_stdin {
            return Ok(());
        }
        let inputs = self.identities();
        let is_input = |path: &Path| identity(path).is_some_and(|id| inputs.contains(&id));
        let is_in_input =
            |path: &Path| fs::canonicalize(path).is_ok_and(|real| real.ancestors().any(is_input));
        let refuse = |path: &Path| Err(Error::IsInput(path.to_owned()));

        if disk::is_dir(path) {
            if is_input(path) {
                return refuse(path);
            }
            for lump in lumps::paths(path)? {
                if is_in_input(&lump) {
                    return refuse(&lump);
                }
            }
        } else if disk::exists(path) {
            if is_input(path) || is_in_input(path) {
                return refuse(path);
            }
        } else if Lump::named(&file_name(path)).is_some() {
            // A new file with a lump's name would damage the slot that it is put in.
            let folder = parent(path);
            if is_input(folder) && is_slot(folder) {
                return refuse(folder);
            }
        }
        Ok(())
    }

    /// They are looked up afresh, since another writer may have replaced an input meanwhile.
    fn identities(&self) -> HashSet<Identity> {
        let mut identities = HashSet::new();
        for path in &self.paths {
            identities.extend(identity(path));
            // A file of an input folder may have another name outside it, through a link.
            for entry in fs::read_dir(path).into_iter().flatten().flatten() {
                let path = entry.path();
                if disk::is_file(&path) {
                    identities.extend(identity(&path));
                }
            }
        }
        if self.has_stdin {
            identities.extend(stdin_identity());
        }
        identities
    }
}

/// What all the names of one file have in common.
///
/// A [`Handle`] would keep each file open, and opening a named pipe could block for ever.
#[cfg(unix)]
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    device: u64,
    inode: u64,
}

#[cfg(unix)]
fn identity(path: &Path) -> Option<Identity> {
    use crate::disk::unix::MetadataExt;
    let metadata = fs::metadata(path).ok()?;
    Some(Identity {
        device: metadata.dev(),
        inode: metadata.ino(),
    })
}

#[cfg(unix)]
fn stdin_identity() -> Option<Identity> {
    let stdin = Handle::stdin().ok()?;
    Some(Identity {
        device: stdin.dev(),
        inode: stdin.ino(),
    })
}

#[cfg(not(unix))]
type Identity = Handle;

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<Identity> {
    Handle::from_path(path).ok()
}

#[cfg(not(unix))]
fn stdin_identity() -> Option<Identity> {
    Handle::stdin().ok()
}
