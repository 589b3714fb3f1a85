//! Tells a slot from any other listed folder, and reads it as the store reads one from a disk.

use std::collections::BTreeMap;
use std::io;

use savecheck_codec::slot::{
    self, FIX_BITS, Lump, LumpSet, MANIFEST, PENDING, README, README_TEXT,
};
use savecheck_codec::{Contents, Files, Findings};

use super::tree::{Folders, split};
use super::{Found, Reader};

/// In the journal: the names to remove, one on a line.
const REMOVALS: &str = ".remove";

/// What is in a folder, by name: a file's place in the listing, or `None` for a folder.
pub(super) type Entries<'a> = BTreeMap<&'a str, Option<usize>>;

/// A folder's entries, with a save that counts but is not yet in place laid over them.
pub(super) fn entries<'a>(path: &str, all: &Folders<'a>, reader: Reader<'_>) -> Entries<'a> {
    let own_entries = |path: &str| -> Entries<'a> {
        let Some(folder) = all.get(path) else {
            return Entries::new();
        };
        let files = folder.files.iter().map(|&(name, file)| (name, Some(file)));
        let folders = folder.folders.iter().map(|&name| (name, None));
        files.chain(folders).collect()
    };
    let mut entries = own_entries(path);
    let mut pending = own_entries(&format!("{path}/{PENDING}"));
    if let Some(Some(file)) = pending.remove(REMOVALS) {
        let removals = reader.start(file, reader.limit).unwrap_or_default();
        for name in String::from_utf8_lossy(&removals).lines() {
            entries.remove(name);
        }
    }
    entries.extend(pending);
    entries
}

/// A folder is a slot if it has two lumps that only slots have, or the slot's own README. One that
/// is named by a number needs only one such lump, or to hold nothing but a README or fix bits.
pub(super) fn is_slot(path: &str, entries: &Entries<'_>, reader: Reader<'_>) -> bool {
    let lumps = entries.keys().filter_map(|name| Lump::named(name));
    let telling = lumps.filter(|lump| lump.name != README && lump.name != FIX_BITS);
    let is_numbered = split(path).1.parse::<u32>().is_ok();
    match telling.count() {
        0 if is_numbered && is_remnant(entries) => true,
        1 if is_numbered => true,
        0 | 1 => has_own_readme(entries, reader),
        _ => true,
    }
}

fn is_remnant(entries: &Entries<'_>) -> bool {
    let visible: Vec<_> = entries
        .keys()
        .filter(|name| !name.starts_with('.'))
        .collect();
    // The letter case tells the slot's README from someone's own `readme.txt`.
    let is_left_over = |name: &str| name == README || name.eq_ignore_ascii_case(FIX_BITS);
    !visible.is_empty() && visible.iter().all(|name| is_left_over(name))
}

fn has_own_readme(entries: &Entries<'_>, reader: Reader<'_>) -> bool {
    let is_own = |text: Vec<u8>| text == README_TEXT.as_bytes();
    files_where(entries, |name| name.eq_ignore_ascii_case(README))
        .any(|(_, file)| reader.start(file, README_TEXT.len() + 1).is_ok_and(is_own))
}

fn files_where<'a>(
    entries: &Entries<'a>,
    is_wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (&'a str, usize)> {
    let wanted = entries.iter().filter(move |(name, _)| is_wanted(name));
    wanted.filter_map(|(&name, &file)| Some((name, file?)))
}

/// Why a slot was not read.
enum Refusal {
    TooLarge(u64),
    Unreadable(io::Error),
}

pub(super) fn read(entries: &Entries<'_>, reader: Reader<'_>) -> Found {
    match read_lumps(entries, reader) {
        Ok(files) => Found::Save {
            contents: Contents::new(&slot::FORMAT, files),
            of_name: Findings::default(),
        },
        Err(Refusal::TooLarge(len)) => Found::TooLarge(len),
        Err(Refusal::Unreadable(error)) => Found::Unreadable(error),
    }
}

/// The lumps, and each stray with no bytes. The manifest says which files are lumps.
fn read_lumps(entries: &Entries<'_>, reader: Reader<'_>) -> Result<Files, Refusal> {
    let mut manifest = read_where(entries, reader, |name| name.eq_ignore_ascii_case(MANIFEST))?;
    let listed = LumpSet::of(&manifest);
    // A file that only a damaged manifest lists passes for a stray, and a repair needs its bytes.
    slot::undo(&mut manifest);
    let once_listed = LumpSet::of(&manifest);
    let is_lump = |name: &str| listed.has(name) || once_listed.has(name);

    let mut files = read_where(entries, reader, is_lump)?;
    let strays = entries.keys().filter(|name| !is_lump(name));
    files.extend(strays.map(|&name| (name.to_owned(), Vec::new())));
    Ok(files)
}

fn read_where(
    entries: &Entries<'_>,
    reader: Reader<'_>,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Files, Refusal> {
    let sizes = files_where(entries, &is_wanted).map(|(_, file)| reader.len(file));
    let total = sizes.fold(0, u64::saturating_add);
    if total > reader.limit as u64 {
        return Err(Refusal::TooLarge(total));
    }
    let mut files = Files::new();
    for (name, file) in files_where(entries, &is_wanted) {
        let bytes = reader.start(file, reader.limit);
        files.insert(name.to_owned(), bytes.map_err(Refusal::Unreadable)?);
    }
    Ok(files)
}
