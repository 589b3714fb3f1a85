//! A listing of files as the folders that they are in.

use std::collections::{BTreeMap, BTreeSet};

use savecheck_codec::slot::{PENDING, STAGING};

use super::Listed;

/// Each folder by its path. Files that were chosen themselves are in the one with the empty path.
pub(super) type Folders<'a> = BTreeMap<&'a str, Folder<'a>>;

#[derive(Default)]
pub(super) struct Folder<'a> {
    /// Each file's name and its place in the listing, by name.
    pub(super) files: Vec<(&'a str, usize)>,
    /// The names of the folders in it.
    pub(super) folders: BTreeSet<&'a str>,
}

pub(super) fn folders(listing: &[Listed]) -> Folders<'_> {
    let mut folders = Folders::new();
    for (file, listed) in listing.iter().enumerate() {
        let (mut path, name) = split(&listed.path);
        folders.entry(path).or_default().files.push((name, file));
        // What is chosen beside a folder is not around it, so the top has no folders in it.
        while let Some((parent, name)) = path.rsplit_once('/') {
            folders.entry(parent).or_default().folders.insert(name);
            path = parent;
        }
    }
    for folder in folders.values_mut() {
        folder.files.sort_unstable();
    }
    folders
}

/// A path's folder, and its last name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Whether a folder is, or is in, a journal, a backup or a temporary folder of savecheck's, which
/// the user has not chosen itself.
pub(super) fn is_passed_over(path: &str) -> bool {
    let is_own = |name: &str| {
        [STAGING, PENDING].contains(&name) || name.starts_with(".savecheck-") || is_backup(name)
    };
    path.split('/').skip(1).any(is_own)
}

/// Whether a name ends in `.bak`, or in that and a number.
pub(super) fn is_backup(name: &str) -> bool {
    let unnumbered = match name.rsplit_once('.') {
        Some((rest, number)) if number.parse::<u64>().is_ok() => rest,
        _ => name,
    };
    unnumbered.ends_with(".bak")
}
