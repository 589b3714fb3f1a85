//! Finds the saves under the paths that `check` is given.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use savecheck_codec::{FORMATS, Format, Likeness, slot};
use savecheck_store::folder;
use walkdir::WalkDir;

use crate::disk;
use crate::render::shown;

/// Something to check.
pub(crate) enum Found {
    File(PathBuf),
    Slot(PathBuf),
    /// A path that could not be looked at, and why.
    Unreadable(PathBuf, String),
}

impl Found {
    pub(crate) fn path(&self) -> &Path {
        let (Self::File(path) | Self::Slot(path) | Self::Unreadable(path, _)) = self;
        path
    }
}

/// The saves that `savecheck check` would find under a folder, in its order.
pub fn find_saves(folder: &Path) -> Vec<PathBuf> {
    Walk::over(&[folder.to_owned()], None)
        .found
        .iter()
        .map(|found| found.path().to_owned())
        .collect()
}

/// What `--as` says.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Forced {
    File(&'static Format),
    Slot,
}

#[derive(Default)]
pub(crate) struct Walk {
    /// In the order of the paths given, and within a folder by name.
    pub(crate) found: Vec<Found>,
    /// Files in folders that are not named like saves.
    pub(crate) skipped: usize,
    slots: HashSet<PathBuf>,
    followed_links: HashSet<PathBuf>,
}

impl Walk {
    pub(crate) fn over(paths: &[PathBuf], forced: Option<Forced>) -> Self {
        let mut walk = Self::default();
        for path in paths {
            match (disk::slot_of(path), forced) {
                (Some(folder), Some(Forced::Slot)) => walk.add_slot(folder),
                (None, Some(Forced::Slot)) => walk
                    .found
                    .push(Found::Unreadable(path.clone(), "a slot is a folder".into())),
                (Some(folder), _) if folder == path => walk.folder(path, forced.is_some()),
                (Some(folder), None) => walk.add_slot(folder),
                _ => walk.found.push(Found::File(path.clone())),
            }
        }
        walk
    }

    fn add_slot(&mut self, path: &Path) {
        if self.slots.insert(path.to_owned()) {
            self.found.push(Found::Slot(path.to_owned()));
        }
    }

    fn folder(&mut self, root: &Path, every_file: bool) {
        let by_name = |a: &walkdir::DirEntry, b: &walkdir::DirEntry| {
            a.path().as_os_str().cmp(b.path().as_os_str())
        };
        let mut entries = WalkDir::new(root)
            .follow_links(true)
            .sort_by(by_name)
            .into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.note_failure(error.path().unwrap_or(root), error.io_error());
                    continue;
                }
            };
            let path = entry.path();
            if entry.file_type().is_dir() {
                let is_journal = [slot::STAGING, slot::PENDING]
                    .iter()
                    .any(|name| entry.file_name() == *name);
                let seen = entry.path_is_symlink()
                    && !self
                        .followed_links
                        .insert(fs::canonicalize(path).unwrap_or_default());
                if is_journal
                    || seen
                    || entry.depth() > 0 && disk::is_backup(path) && folder::is_slot(path)
                {
                    entries.skip_current_dir();
                } else if !every_file && folder::is_slot(path) {
                    self.add_slot(path);
                }
            } else if entry.file_type().is_file() && (every_file || looks_like_a_save(path)) {
                self.found.push(Found::File(entry.into_path()));
            } else if !path
                .parent()
                .is_some_and(|parent| self.slots.contains(parent))
            {
                self.skipped += 1;
            }
        }
    }

    /// A link that loops or leads nowhere hides no save, unless it is named like one.
    fn note_failure(&mut self, path: &Path, cause: Option<&io::Error>) {
        match cause {
            Some(cause) if !path.is_symlink() || by_name(path).is_some() => {
                self.found.push(Found::Unreadable(
                    path.to_owned(),
                    format!("{}: {cause}", shown(path)),
                ));
            }
            _ => self.skipped += 1,
        }
    }
}

fn by_name(path: &Path) -> Option<(&'static Format, Likeness)> {
    let name = disk::file_name(path).to_ascii_lowercase();
    // macOS leaves such a twin beside each file that it copies to another system's disk.
    let formats = FORMATS.iter().filter(|_| !name.starts_with("._"));
    formats
        .map(|&format| (format, (format.by_name)(&name)))
        .find(|(_, likeness)| *likeness != Likeness::No)
}

/// A name as common as `*.dat` counts only if the file starts as the format does, or with zeros.
fn looks_like_a_save(path: &Path) -> bool {
    match by_name(path) {
        Some((format, Likeness::Weak)) => {
            let mut start = Vec::new();
            let read = fs::File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
            let is_zeros = !start.is_empty() && start.iter().all(|&byte| byte == 0);
            read.is_err() || is_zeros || (format.by_content)(&start) != Likeness::No
        }
        named => named.is_some(),
    }
}
