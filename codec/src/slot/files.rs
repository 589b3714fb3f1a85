//! A slot's files, and what can be told from their names alone.

use crate::format::Files;
use crate::limits::MAX_LUMP_NAME;

/// The name of the lump that lists the others.
pub const MANIFEST: &str = "manifest.bin";
/// The name of the lump that says what the folder is. It is the only one with no checksum.
pub const README: &str = "README.TXT";
/// The name of the lump with the author's version number of the game.
pub const VERSION: &str = "version.bin";
/// The name of the lump that says which upgrades have been applied.
pub const FIX_BITS: &str = "fixbits.bin";
/// The folder, inside a slot, in which a save is written before it counts.
pub const STAGING: &str = ".staging";
/// What [`STAGING`] is renamed to at the moment when the save counts.
pub const PENDING: &str = ".pending";

/// What [`README`] says.
pub const README_TEXT: &str = "\
This folder is one saved game of an OHRRPGCE game.\r\n\
\r\n\
The format was proposed at\r\n\
https://rpg.hamsterrepublic.com/ohrrpgce/Plan_for_new_save_format\r\n\
and is defined by the savecheck specification, under \"The slot directory\".\r\n\
\r\n\
Saving the game may delete any file that you put here by hand.\r\n";

/// Whether this is a file that systems leave in any folder, or the lock that writers take.
pub(crate) fn is_clutter(name: &str) -> bool {
    const CLUTTER: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", ".lock"];
    // On a foreign file system, macOS keeps the attributes of `x` in `._x`.
    name.starts_with("._") || is_one_of(name, &CLUTTER)
}

/// Whether this is one of the folders that a writer leaves behind if it is interrupted.
pub(super) fn is_journal(name: &str) -> bool {
    name == STAGING || name == PENDING
}

/// Whether a manifest may list this name. No such name leaves the folder, on any system.
pub(super) fn is_listable(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    name.len() <= MAX_LUMP_NAME
        && name.bytes().all(is_plain)
        && !stem.is_empty()
        && !is_device(stem)
        && !name.ends_with('.')
        && !is_one_of(name, &[MANIFEST, README])
}

/// Whether Windows opens a device for a file with this stem, whatever its extension.
fn is_device(stem: &str) -> bool {
    match stem.strip_suffix(|last: char| last.is_ascii_digit()) {
        Some(port) => is_one_of(port, &["com", "lpt"]),
        None => is_one_of(stem, &["con", "prn", "aux", "nul"]),
    }
}

fn is_one_of(name: &str, names: &[&str]) -> bool {
    names.iter().any(|other| other.eq_ignore_ascii_case(name))
}

/// The name and the bytes of the file with this name, in any letter case.
pub(super) fn find<'f>(files: &'f Files, name: &str) -> Option<(&'f String, &'f Vec<u8>)> {
    files.get_key_value(name).or_else(|| {
        files
            .iter()
            .find(|(other, _)| other.eq_ignore_ascii_case(name))
    })
}
