//! Looks beside a damaged save for a sound one that can stand in for it, or fill its gaps.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use savecheck_codec::Contents;
use savecheck_ops::state;
use savecheck_store::slot_of;

use crate::input::file_name;
use crate::terminal::shown;

/// So many files are read at most. A game has a few dozen saves.
const MOST_READ: usize = 100;

struct Neighbour {
    /// Whether it is a `.tmp` or a `.bak` of this very save.
    is_own_copy: bool,
    modified: Option<SystemTime>,
    path: PathBuf,
}

/// A sentence that names the best such save, if there is one.
pub(crate) fn pointer(damaged: &Path, contents: &Contents) -> Option<String> {
    let save = slot_of(damaged).unwrap_or(damaged);
    let mut all = neighbours(save)?;
    all.sort_by_key(|one| std::cmp::Reverse((one.is_own_copy, one.modified)));
    let is_of_use = |one: &Neighbour| {
        savecheck_store::read(&one.path, None).is_ok_and(|other| is_of_use(&other, contents))
    };
    let best = all.into_iter().take(MOST_READ).find(is_of_use)?;
    let path = shown(&best.path);
    Some(if best.is_own_copy {
        format!(
            "{path} is sound; play from a copy of that, or take what is gone from it with `--from {path}`"
        )
    } else {
        format!(
            "{path} is sound; if it is of the same playthrough, `--from {path}` takes what is gone from it"
        )
    })
}

/// The copies of a save, and the files that are named as it is but for their digits.
fn neighbours(save: &Path) -> Option<Vec<Neighbour>> {
    let name = file_name(save).to_lowercase();
    let without_digits = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let folder = save
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let mut found = Vec::new();
    for entry in fs::read_dir(folder.unwrap_or(Path::new(".")))
        .ok()?
        .flatten()
    {
        let other = entry.file_name().to_string_lossy().to_lowercase();
        let suffix = other.strip_prefix(&name);
        let is_own_copy = suffix.is_some_and(|end| end == ".tmp" || end.starts_with(".bak"));
        if is_own_copy || other != name && without_digits(&other) == without_digits(&name) {
            found.push(Neighbour {
                is_own_copy,
                modified: entry.metadata().and_then(|about| about.modified()).ok(),
                path: save.with_file_name(entry.file_name()),
            });
        }
    }
    Some(found)
}

/// A save of only globals has nothing to give.
fn is_of_use(other: &Contents, damaged: &Contents) -> bool {
    let has_no_game = state::read(other, None).is_ok_and(|slot| slot.save.party().next().is_none());
    other.format == damaged.format && other.check().first_error().is_none() && !has_no_game
}
