//! Tells a slot from any other folder.

use std::io;
use std::path::Path;

use savecheck_codec::slot::{FIX_BITS, Lump, PENDING, README, README_TEXT, STAGING};

use crate::disk;
use crate::file;
use crate::journal::locate;
use crate::lock::LOCK_FILE;
use crate::paths::{Entries, file_name, parent};

/// The slot that a path stands for: any folder stands for itself, and a lump for its slot.
pub fn slot_of(path: &Path) -> Option<&Path> {
    if Lump::named(&file_name(path)).is_some() && disk::is_file(path) {
        let folder = parent(path);
        return is_slot(folder).then_some(folder);
    }
    disk::is_dir(path).then_some(path)
}

/// Whether a folder holds a slot, sound or damaged.
///
/// It does if it has two lumps that only slots have, or the slot's own README. A folder that is
/// named by a number needs only one such lump, or to hold nothing but `README.TXT` or
/// `fixbits.bin`. A game's unpacked `.rpgdir` is never a slot.
pub fn is_slot(path: &Path) -> bool {
    holds_slot(path).unwrap_or(false)
}

/// As [`is_slot`], with an error if the folder cannot be listed.
pub(crate) fn holds_slot(folder: &Path) -> io::Result<bool> {
    if is_unpacked_game(folder) {
        return Ok(false);
    }
    let entries = locate(folder)?;
    let telling = entries.keys().filter(|name| is_telling(name)).count();
    if is_numbered(folder) && (telling > 0 || is_remnant(&entries)) {
        return Ok(true);
    }
    Ok(telling > 1 || has_own_readme(&entries))
}

/// Whether a folder is empty, but for what a killed write leaves before its save counts.
pub(crate) fn holds_nothing(folder: &Path) -> io::Result<bool> {
    let is_left_by_a_write = |name: &String| [STAGING, PENDING, LOCK_FILE].contains(&name.as_str());
    Ok(locate(folder)?.keys().all(is_left_by_a_write))
}

pub(crate) fn is_numbered(folder: &Path) -> bool {
    file_name(folder).parse::<u32>().is_ok()
}

pub(crate) fn is_unpacked_game(folder: &Path) -> bool {
    let extension = folder.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("rpgdir")
}

/// Whether this is the name of a lump that other folders are unlikely to have. Any folder may have
/// a README, and an unpacked game has fix bits too.
fn is_telling(name: &str) -> bool {
    Lump::named(name).is_some_and(|lump| ![README, FIX_BITS].contains(&lump.name))
}

/// Whether the README or the fix bits are all that is left, hidden files aside.
fn is_remnant(entries: &Entries) -> bool {
    let mut visible = entries
        .keys()
        .filter(|name| !name.starts_with('.'))
        .peekable();
    // The letter case tells the slot's README from someone's own `readme.txt`.
    let is_left_over = |name: &String| name == README || name.eq_ignore_ascii_case(FIX_BITS);
    visible.peek().is_some() && visible.all(is_left_over)
}

fn has_own_readme(entries: &Entries) -> bool {
    entries
        .iter()
        .filter(|(name, _)| name.eq_ignore_ascii_case(README))
        .filter_map(|(_, path)| file::read_within(path, README_TEXT.len()).ok())
        .any(|text| text == README_TEXT.as_bytes())
}
