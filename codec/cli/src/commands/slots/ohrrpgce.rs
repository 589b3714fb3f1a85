//! Which of an OHRRPGCE game's saves the engine will load.

use std::path::{Path, PathBuf};

use savecheck_codec::{rsav, sav, slot};
use savecheck_store::{Found, GamePlaces, classify};

use super::row::Row;
use crate::input::file_name;
use crate::terminal::shown;

/// The most slots that a game can have.
const SLOTS: u32 = 1000;
const QUICK_SAVE: &str = "quick0";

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
    if found == Found::Slot && number_of(&name).is_some() {
        let row = Row::read(&name, path, &slot::FORMAT);
        return Some(row.loaded_unless(Some("the engine does not read slot folders")));
    }
    let (slot, ending) = name.rsplit_once(rsav::FORMAT.extension)?;
    let passed_over = match (found, ending) {
        (Found::Misnamed, _) => return Some(Row::misnamed(slot, path, &rsav::FORMAT)),
        (Found::Save, TEMPORARY) => Some(why_temporary(slot, siblings)),
        (Found::Save, "") if !is_loadable(slot) => {
            Some("the engine loads only 0.rsav to 999.rsav, and quick0.rsav")
        }
        (Found::Save, "") if !is_found_in_lower_case(path, siblings) => {
            Some("on this disk, the engine finds only a name in lower case")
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

/// The menus and scripts load slots 0 to 999, and the quick save is the one other name.
fn is_loadable(slot: &str) -> bool {
    slot == QUICK_SAVE || number_of(slot).is_some_and(|number| number < SLOTS)
}

/// The engine spells a number with no sign and no leading zero.
fn number_of(name: &str) -> Option<u32> {
    let number: u32 = name.parse().ok()?;
    (number.to_string() == name).then_some(number)
}

/// The engine opens a name in lower case. Whether that finds this file is up to the file system.
fn is_found_in_lower_case(path: &Path, siblings: &[PathBuf]) -> bool {
    let opened = path.with_file_name(file_name(path).to_ascii_lowercase());
    opened == path || opened.exists() && !siblings.contains(&opened)
}

/// Adds the saves of a game's legacy files. The engine reads only one file, and from that only a
/// slot that has no RSAV file.
pub(super) fn add_legacy(rows: &mut Vec<Row>, places: &GamePlaces) {
    for path in places.legacy.iter().filter(|path| path.is_file()) {
        for row in Row::read_numbered(path, &sav::FORMAT) {
            let passed_over = match &places.engine_legacy {
                Some(read) if read == path => hide_behind_rsav(&row, rows),
                Some(read) => Some(format!("the engine reads {} instead", shown(read))),
                None => Some("the engine does not look for a file of this spelling here".into()),
            };
            rows.push(row.loaded_unless(passed_over.as_deref()));
        }
    }
}

/// If an RSAV file hides a legacy save, notes that in the file's row and returns the reason.
fn hide_behind_rsav(legacy: &Row, rows: &mut [Row]) -> Option<String> {
    let mut loaded = rows.iter_mut().filter(|row| row.loaded);
    let rival = loaded.find(|row| row.slot == legacy.slot)?;
    rival.add_note("the engine loads this; it hides the legacy save");
    Some(format!("hidden by {}.rsav", legacy.slot))
}
