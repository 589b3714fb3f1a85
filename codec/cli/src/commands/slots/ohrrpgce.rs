//! Which of an OHRRPGCE game's saves the engine will load.

use std::path::{Path, PathBuf};

use savecheck_codec::{rsav, sav, slot};
use savecheck_store::{Found, classify};

use super::row::Row;
use crate::input::file_name;

/// The engine writes a save under this extension, and then renames it.
const TEMPORARY: &str = ".tmp";

/// The rows of a `.saves` folder with these entries. The engine searches only one such folder.
pub(super) fn in_folder(entries: &[PathBuf], is_searched: bool) -> Vec<Row> {
    let rows = entries.iter();
    rows.filter_map(|path| row_of(path, entries, is_searched))
        .collect()
}

fn row_of(path: &Path, siblings: &[PathBuf], is_searched: bool) -> Option<Row> {
    let name = file_name(path).to_ascii_lowercase();
    let found = classify(path, path.is_dir());
    if found == Found::Slot && is_slot_name(&name) {
        let row = Row::read(&name, path, &slot::FORMAT);
        return Some(row.loaded_unless(Some("the engine does not read slot folders")));
    }
    let (slot, ending) = name.rsplit_once(rsav::FORMAT.extension)?;
    let passed_over = match (found, ending) {
        (Found::Misnamed, _) => return Some(Row::misnamed(slot, path, &rsav::FORMAT)),
        (Found::Save, TEMPORARY) => Some(why_temporary(slot, siblings)),
        (Found::Save, "") if !is_slot_name(slot) => {
            Some("not named as a slot, so the engine never reads it")
        }
        (Found::Save, "") if !is_searched => Some("not in the folder that the engine searches"),
        (Found::Save, "") => None,
        _ => return None,
    };
    Some(Row::read(slot, path, &rsav::FORMAT).loaded_unless(passed_over))
}

fn why_temporary(slot: &str, siblings: &[PathBuf]) -> &'static str {
    let finished = format!("{slot}{}", rsav::FORMAT.extension);
    let is_finished = |path: &PathBuf| file_name(path).eq_ignore_ascii_case(&finished);
    if siblings.iter().any(is_finished) {
        "left by an interrupted save; the engine never reads it"
    } else {
        "a lone .tmp from an interrupted save, which the engine never reads; if it is ok, take .tmp \
         off its name"
    }
}

/// A number as the engine spells it, perhaps after one of its prefixes.
fn is_slot_name(name: &str) -> bool {
    let number = name.trim_start_matches("quick").trim_start_matches("mail");
    let parsed = number.parse::<u32>();
    parsed.is_ok_and(|parsed| parsed.to_string() == number)
}

/// Adds the saves of a game's legacy files. The engine reads only the first file, and from that
/// only a slot that has no RSAV file.
pub(super) fn add_legacy(rows: &mut Vec<Row>, files: &[PathBuf]) {
    for (rank, path) in files.iter().filter(|path| path.is_file()).enumerate() {
        for row in Row::read_numbered(path, &sav::FORMAT) {
            let mut loaded = rows.iter_mut().filter(|other| other.loaded);
            let passed_over = if rank > 0 {
                Some("the engine reads the legacy file beside the game instead".to_owned())
            } else if let Some(rival) = loaded.find(|other| other.slot == row.slot) {
                rival.add_note("the engine loads this; it hides the legacy save");
                Some(format!("hidden by {}.rsav", row.slot))
            } else {
                None
            };
            rows.push(row.loaded_unless(passed_over.as_deref()));
        }
    }
}
