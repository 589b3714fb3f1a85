//! Reads a slot's folder. The caller holds its lock.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use savecheck_codec::Files;
use savecheck_codec::limits::{MAX_SAVE_BYTES, MAX_SLOT_FILES};
use savecheck_codec::slot::{self, LumpSet, MANIFEST};

use crate::disk;
use crate::error::{At, Error};
use crate::file;
use crate::journal::locate;
use crate::paths::Entries;

/// The lumps, and each stray with no bytes. `None` if there is no lump.
pub(crate) fn read(folder: &Path) -> Result<Option<Files>, Error> {
    let entries = locate(folder).at(folder)?;
    let mut budget = MAX_SAVE_BYTES;
    let mut files = read_manifest(&entries, &mut budget)?;
    let lump_set = LumpSet::of(&files);
    // A file that only a damaged manifest lists passes for a stray, and a repair needs its bytes.
    let mut mended = files.clone();
    let once_listed = LazyCell::new(move || {
        slot::undo(&mut mended);
        LumpSet::of(&mended)
    });
    let mut has_lump = !files.is_empty();
    for (name, path) in entries {
        if is_manifest(&name) {
            continue;
        }
        // Something else under a lump's name, such as a named pipe, is neither lump nor stray.
        if !lump_set.has(&name) && !once_listed.has(&name) {
            files.insert(name, Vec::new());
        } else if disk::is_file(&path) {
            has_lump = true;
            files.insert(name, read_lump(&path, &mut budget)?);
        }
    }
    // The listing of too large a folder stops early, and may have missed the lumps.
    let is_slot = has_lump || files.len() > MAX_SLOT_FILES;
    Ok(is_slot.then_some(files))
}

/// Where each lump is.
pub(crate) fn paths(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut entries = locate(folder).at(folder)?;
    let mut budget = MAX_SAVE_BYTES;
    let lump_set = LumpSet::of(&read_manifest(&entries, &mut budget)?);
    entries.retain(|name, _| lump_set.has(name));
    Ok(entries.into_values().collect())
}

/// The manifest says which other files are lumps. A damaged slot may have it in two letter cases.
fn read_manifest(entries: &Entries, budget: &mut usize) -> Result<Files, Error> {
    let mut files = Files::new();
    for (name, path) in entries {
        if is_manifest(name) && disk::is_file(path) {
            files.insert(name.clone(), read_lump(path, budget)?);
        }
    }
    Ok(files)
}

pub(crate) fn is_manifest(name: &str) -> bool {
    name.eq_ignore_ascii_case(MANIFEST)
}

fn read_lump(path: &Path, budget: &mut usize) -> Result<Vec<u8>, Error> {
    let bytes = file::read_within(path, *budget)?;
    *budget -= bytes.len();
    Ok(bytes)
}
