//! Says what an entry of a folder is, for whoever looks for saves.

use std::io::{self, Read};
use std::path::Path;

use savecheck_codec::slot::{PENDING, STAGING};
use savecheck_codec::{FORMATS, Format, Likeness};

use crate::disk::fs::{self, File};
use crate::paths::file_name;
use crate::recognise::{holds_slot, is_numbered, is_slot};
use crate::{backup, temporary};

/// Enough of a file to tell a format by, given that its name suggests the format.
const SHORT_START: u64 = 512;
/// Enough to tell any format by: a legacy file shows itself only in its whole first slot.
const LONG_START: u64 = 64 << 10;

/// What an entry of a folder is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Found {
    /// A file that is named like a save.
    Save,
    /// A save with an extension too many, such as `1.rsav.txt`, which its game will not find.
    Misnamed,
    /// A slot's folder or what is left of one, or a numbered folder that cannot be listed.
    Slot,
    /// Any other folder, which may have saves in it.
    Folder,
    /// One of savecheck's backups, journals or temporary files.
    Own,
    /// Any other file.
    Other,
}

/// Says what a file or a folder is. A file is opened only if its name leaves a doubt.
///
/// ```
/// use savecheck_store::{Found, classify};
/// assert_eq!(classify("saves/1.rsav".as_ref(), false), Found::Save);
/// assert_eq!(classify("saves/1.rsav.bak".as_ref(), false), Found::Own);
/// assert_eq!(classify("saves/notes.txt".as_ref(), false), Found::Other);
/// ```
pub fn classify(path: &Path, is_folder: bool) -> Found {
    let name = file_name(path);
    if name.starts_with(temporary::PREFIX) {
        Found::Own
    } else if is_folder {
        classify_folder(path, &name)
    } else {
        classify_file(path, &name)
    }
}

fn classify_folder(path: &Path, name: &str) -> Found {
    let is_journal = [STAGING, PENDING].contains(&name);
    let is_backup = backup::original_name(name).is_some() && is_slot(path);
    if is_journal || is_backup {
        return Found::Own;
    }
    // A numbered folder that cannot be listed may hide a slot, and reading it reports why.
    if holds_slot(path).unwrap_or_else(|_| is_numbered(path)) {
        Found::Slot
    } else {
        Found::Folder
    }
}

fn classify_file(path: &Path, name: &str) -> Found {
    // macOS leaves such a twin beside each file that it copies to another system's disk.
    if name.starts_with("._") {
        Found::Other
    } else if looks_like_a_save(path, name) {
        Found::Save
    } else if is_backup(path, name) {
        Found::Own
    } else if is_misnamed(path, name) {
        Found::Misnamed
    } else {
        Found::Other
    }
}

/// A name as common as `*.dat` counts only if the file starts as the format does, or with zeros.
fn looks_like_a_save(path: &Path, name: &str) -> bool {
    let Some((format, likeness)) = by_name(name) else {
        return false;
    };
    if likeness == Likeness::Strong {
        return true;
    }
    // A file that cannot be read may be a save, and reading it reports why.
    let Ok(start) = read_start(path, SHORT_START) else {
        return true;
    };
    let is_zeros = !start.is_empty() && start.iter().all(|&byte| byte == 0);
    is_zeros || format.by_content(&start) != Likeness::No
}

/// Other programs make `.bak` files too, so the original's name or the content must be a save's.
fn is_backup(path: &Path, name: &str) -> bool {
    let Some(original) = backup::original_name(name) else {
        return false;
    };
    by_name(original).is_some() || is_plainly_one_of(path, FORMATS)
}

fn is_misnamed(path: &Path, name: &str) -> bool {
    let Some((stem, _extension)) = name.rsplit_once('.') else {
        return false;
    };
    match by_name(stem) {
        Some((format, Likeness::Strong)) => is_plainly_one_of(path, &[format]),
        _ => false,
    }
}

fn by_name(name: &str) -> Option<(&'static Format, Likeness)> {
    FORMATS
        .iter()
        .map(|&format| (format, format.by_name(name)))
        .find(|(_, likeness)| *likeness != Likeness::No)
}

fn is_plainly_one_of(path: &Path, formats: &[&Format]) -> bool {
    let Ok(start) = read_start(path, LONG_START) else {
        return false;
    };
    formats
        .iter()
        .any(|format| format.by_content(&start) == Likeness::Strong)
}

fn read_start(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    // Opening a named pipe could block for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let mut start = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut start)?;
    Ok(start)
}
