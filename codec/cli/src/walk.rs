//! Finds the saves under the paths that `check` is given.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use savecheck_codec::{Format, slot};
use savecheck_store::{Found, classify, slot_of};
use walkdir::{DirEntry, WalkDir};

use crate::terminal::shown;

/// Something to check.
pub(crate) struct Target {
    pub(crate) path: PathBuf,
    pub(crate) kind: Kind,
}

pub(crate) enum Kind {
    File,
    /// A save whose name has an extension too many, so that its game will not find it.
    Misnamed,
    /// A save that is a folder, of this format.
    Folder(&'static Format),
    /// A path that could not be looked at, and why.
    Unreadable(String),
}

#[derive(Default)]
pub(crate) struct Walk {
    /// In the order of the paths given, and within a folder by name.
    pub(crate) targets: Vec<Target>,
    /// How many files in folders are no saves.
    pub(crate) skipped: usize,
    /// With a format from `--as`, every file counts as a save.
    takes_every_file: bool,
    slots: HashSet<PathBuf>,
    /// Where links to folders have led, so that many links to one folder search it only once.
    followed_links: HashSet<PathBuf>,
}

impl Walk {
    pub(crate) fn over(paths: &[PathBuf], forced: Option<&'static Format>) -> Self {
        let mut walk = Self {
            takes_every_file: forced.is_some(),
            ..Self::default()
        };
        for path in paths {
            walk.add_argument(path, forced);
        }
        walk
    }

    fn add_argument(&mut self, path: &Path, forced: Option<&'static Format>) {
        let folder = slot_of(path);
        if let Some(format) = forced.filter(|format| format.is_folder()) {
            return self.add_slot(folder.unwrap_or(path), format);
        }
        match folder {
            // Any folder stands for itself, whether it is a slot or has saves in it.
            Some(folder) if folder == path => self.search(path),
            // A lump stands for its slot, unless the user says what the file is.
            Some(folder) if forced.is_none() => self.add_slot(folder, &slot::FORMAT),
            _ => self.add(path, Kind::File),
        }
    }

    fn add(&mut self, path: &Path, kind: Kind) {
        let path = path.to_owned();
        self.targets.push(Target { path, kind });
    }

    fn add_slot(&mut self, path: &Path, format: &'static Format) {
        if self.slots.insert(path.to_owned()) {
            self.add(path, Kind::Folder(format));
        }
    }

    fn search(&mut self, root: &Path) {
        let by_path = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
        let search = WalkDir::new(root).follow_links(true).sort_by(by_path);
        let mut entries = search.into_iter();
        while let Some(entry) = entries.next() {
            match entry {
                Err(error) => self.visit_failure(error.path().unwrap_or(root), error.io_error()),
                Ok(entry) if entry.file_type().is_dir() => {
                    if !self.visit_folder(&entry) {
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) => self.visit_file(&entry),
            }
        }
    }

    /// Returns whether to look inside.
    fn visit_folder(&mut self, entry: &DirEntry) -> bool {
        let path = entry.path();
        if entry.path_is_symlink() {
            let real = fs::canonicalize(path).unwrap_or_default();
            if !self.followed_links.insert(real) {
                return false;
            }
        }
        match classify(path, true) {
            Found::Own if entry.depth() > 0 => return false,
            // A backup is checked if the user names it.
            Found::Slot | Found::Own if !self.takes_every_file => {
                self.add_slot(path, &slot::FORMAT);
            }
            _ => {}
        }
        true
    }

    fn visit_file(&mut self, entry: &DirEntry) {
        let path = entry.path();
        let found = if !entry.file_type().is_file() {
            Found::Other
        } else if self.takes_every_file {
            Found::Save
        } else {
            classify(path, false)
        };
        match found {
            Found::Save => self.add(path, Kind::File),
            Found::Misnamed => self.add(path, Kind::Misnamed),
            // The check of a slot covers all that is in its folder.
            _ if self.is_in_slot(path) => {}
            _ => self.skipped += 1,
        }
    }

    fn is_in_slot(&self, path: &Path) -> bool {
        path.parent()
            .is_some_and(|folder| self.slots.contains(folder))
    }

    /// A link that loops or leads nowhere hides no save, unless it is named like one.
    fn visit_failure(&mut self, path: &Path, cause: Option<&io::Error>) {
        // Reading the slot will say what is wrong.
        if self.slots.contains(path) {
            return;
        }
        let may_hide_a_save = !path.is_symlink() || classify(path, false) == Found::Save;
        match cause {
            Some(cause) if may_hide_a_save => {
                let reason = format!("{}: {cause}", shown(path));
                self.add(path, Kind::Unreadable(reason));
            }
            _ => self.skipped += 1,
        }
    }
}
