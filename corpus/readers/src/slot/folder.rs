//! The files of a slot, as they are once its journal is taken into account.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::fault::{Fault, Faults};
use crate::error::{Result, reject};
use crate::file;
use crate::limits::MAX_SLOT_FILES;

const PENDING: &str = ".pending";
const REMOVE_LIST: &str = ".remove";

/// The paths of files, by their names as they are on disk.
type Files = BTreeMap<String, PathBuf>;

/// The files of a slot.
pub(super) struct Folder {
    /// The paths for each name in lower case. Two strays may share such a name.
    paths: BTreeMap<String, Vec<PathBuf>>,
}

impl Folder {
    pub(super) fn open(path: &Path, faults: Faults) -> Result<Self> {
        let mut files = list_files(path)?;
        let pending = path.join(PENDING);
        if is_real_folder(&pending) && !faults.has(Fault::PendingIgnored) {
            apply_journal(&mut files, &pending, faults)?;
        }
        if files.len() > MAX_SLOT_FILES {
            return reject("the slot has too many files");
        }

        let mut paths: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        for (mut name, path) in files {
            if !faults.has(Fault::CaseSensitiveFiles) {
                name.make_ascii_lowercase();
            }
            paths.entry(name).or_default().push(path);
        }
        Ok(Self { paths })
    }

    /// Gives the names of the files, in lower case.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.paths.keys().map(String::as_str)
    }

    /// Finds the one file of a lump, whose name must be given in lower case.
    pub(super) fn find(&self, name: &str, faults: Faults) -> Result<Option<&Path>> {
        let Some(paths) = self.paths.get(name) else {
            return Ok(None);
        };
        if paths.len() > 1 && !faults.has(Fault::AmbiguousNameAccepted) {
            return reject(format!("more than one file is named {name}"));
        }
        Ok(paths.last().map(PathBuf::as_path))
    }
}

fn list_files(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if path.is_file() {
            files.insert(entry.file_name().to_string_lossy().into_owned(), path);
        }
    }
    Ok(files)
}

/// Tells whether a path is a folder, and not a link to one.
fn is_real_folder(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir())
}

/// Finishes an interrupted save in memory. Here names must match in letter case too.
fn apply_journal(files: &mut Files, journal: &Path, faults: Faults) -> Result<()> {
    let mut newer_files = list_files(journal)?;
    if let Some(list_path) = newer_files.remove(REMOVE_LIST)
        && !faults.has(Fault::RemoveListIgnored)
    {
        let list = file::read(&list_path)?;
        for name in String::from_utf8_lossy(&list).split('\n') {
            files.remove(name);
        }
    }
    files.extend(newer_files);
    Ok(())
}
