//! One slot folder, at any path: reading, replacing and deleting its lumps under a lock.
//!
//! Files that are no lumps are never moved, read or deleted.

mod journal;
mod lock;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use savecheck_codec::limits::{MAX_SAVE_BYTES, MAX_SLOT_FILES};
use savecheck_codec::slot::{self, Files, Lump, LumpSet};

use crate::error::{At, if_found};
use crate::{Error, file};
use journal::{Journal, Steps};
use lock::Lock;

/// Whether a folder holds a slot, sound or damaged.
///
/// A game's unpacked `.rpgdir` has a `fixbits.bin` too, so one telling lump is enough only in a
/// folder that is named by a number.
pub fn is_slot(path: &Path) -> bool {
    let is_telling = |name: &&String| {
        Lump::named(name).is_some_and(|lump| ![slot::README, "fixbits.bin"].contains(&lump.name))
    };
    let numbered = path
        .file_name()
        .and_then(|name| name.to_str())
        .is_some_and(|name| name.parse::<u32>().is_ok());
    let needed = if numbered { 1 } else { 2 };
    locate(path).is_ok_and(|files| files.keys().filter(is_telling).take(needed).count() == needed)
}

/// Reads a slot's lumps, as the last save that counts left them. A stray is given with no bytes.
///
/// Returns `None` if there is no such folder, or no lump in it. Nothing on disk changes.
///
/// # Errors
/// [`Error::TooLarge`], or [`Error::Io`].
pub fn read(path: &Path) -> Result<Option<Files>, Error> {
    match Lock::shared(path).at(path)? {
        Some(_lock) => read_locked(path),
        None => Ok(None),
    }
}

/// Makes `files` the slot's lumps, all or nothing, making the folder if need be.
///
/// # Errors
/// [`Error::Codec`] if the files have an error, [`Error::Refused`] if a lump would replace a stray,
/// or [`Error::Io`]. After any of them the slot is whole: the old save or the new one.
pub fn write(path: &Path, files: &Files) -> Result<(), Error> {
    update(path, |_| Ok::<_, Error>(files.clone()))
}

/// As [`write()`], with the new lumps made from the present ones while no other writer can run.
///
/// # Errors
/// Those of [`read`] and [`write()`], and whatever `change` returns.
pub fn update<E: From<Error>>(
    path: &Path,
    change: impl FnOnce(Option<&Files>) -> Result<Files, E>,
) -> Result<(), E> {
    update_in_steps(path, &mut || Ok(()), |old| {
        let new = change(old)?;
        slot::check(&new).require_sound().map_err(Error::from)?;
        Ok(new)
    })
}

/// Deletes a slot's lumps, all or nothing, and then the folder if nothing else is in it.
///
/// # Errors
/// Those of [`read`], and [`Error::Io`].
pub fn delete(path: &Path) -> Result<(), Error> {
    match path.try_exists().at(path)? {
        true => update_in_steps(path, &mut || Ok(()), |_| Ok(Files::new())),
        false => Ok(()),
    }
}

fn update_in_steps<E: From<Error>>(
    path: &Path,
    steps: Steps<'_>,
    change: impl FnOnce(Option<&Files>) -> Result<Files, E>,
) -> Result<(), E> {
    let lock = Lock::exclusive(path).at(path)?;
    let mut journal = Journal::new(path, steps);
    let result = (|| {
        journal.settle().at(path)?;
        let old = read_locked(path)?;
        let new = change(old.as_ref())?;
        let (put, remove) = difference(&old.unwrap_or_default(), &new)?;
        Ok(journal.commit(&put, &remove).at(path)?)
    })();
    lock.remove_folder_if_empty(path);
    result
}

/// The files to put and the names to remove.
type Change<'n> = (BTreeMap<String, &'n [u8]>, Vec<String>);

/// A lump keeps the letter case that it has on disk, and one that is unchanged is not written.
fn difference<'n>(old: &Files, new: &'n Files) -> Result<Change<'n>, Error> {
    let (old_lump_set, new_lump_set) = (LumpSet::of(old), LumpSet::of(new));
    let on_disk: BTreeMap<_, _> = old
        .keys()
        .map(|name| (name.to_ascii_lowercase(), name))
        .collect();
    let mut put = BTreeMap::new();
    for (name, bytes) in new.iter().filter(|(name, _)| new_lump_set.has(name)) {
        let name = match on_disk.get(&name.to_ascii_lowercase()) {
            Some(stray) if !old_lump_set.has(stray) => {
                return Err(Error::Refused(format!(
                    "saving would replace {stray}, which is no lump"
                )));
            }
            other => other.copied().unwrap_or(name),
        };
        put.insert(name.clone(), &bytes[..]);
    }
    let remove = old
        .keys()
        .filter(|name| old_lump_set.has(name) && !put.contains_key(*name))
        .cloned()
        .collect();
    put.retain(|name, bytes| old.get(name).is_none_or(|old| old != bytes));
    Ok((put, remove))
}

fn read_locked(path: &Path) -> Result<Option<Files>, Error> {
    let located = locate(path).at(path)?;
    let mut budget = MAX_SAVE_BYTES;
    let mut read = |path: &Path| {
        let bytes = file::read_within(path, budget)?;
        budget -= bytes.len();
        Ok::<_, Error>(bytes)
    };
    let mut files = Files::new();
    let is_manifest = |name: &str| name.eq_ignore_ascii_case(slot::MANIFEST);
    for (name, path) in located
        .iter()
        .filter(|(name, path)| is_manifest(name) && path.is_file())
    {
        files.insert(name.clone(), read(path)?);
    }
    let lump_set = LumpSet::of(&files);
    let mut has_lump = !files.is_empty();
    for (name, path) in located.into_iter().filter(|(name, _)| !is_manifest(name)) {
        // Something else under a lump's name, such as a named pipe, counts as no lump at all.
        match lump_set.has(&name) {
            true if path.is_file() => {
                has_lump = true;
                files.insert(name, read(&path)?);
            }
            true => {}
            false => _ = files.insert(name, Vec::new()),
        }
    }
    Ok((has_lump || files.len() > MAX_SLOT_FILES).then_some(files))
}

/// Where each of a slot's files is, with a pending save laid over the folder.
fn locate(path: &Path) -> std::io::Result<BTreeMap<String, PathBuf>> {
    let mut files = list(path)?;
    if let Some(pending) = files
        .contains_key(slot::PENDING)
        .then(|| journal::pending(path))
        .transpose()?
        .flatten()
    {
        files.retain(|name, _| !pending.remove.contains(name));
        files.extend(pending.put);
    }
    Ok(files)
}

/// A folder's entries, or just enough of them to be too many. Empty if there is no such folder.
fn list(path: &Path) -> std::io::Result<BTreeMap<String, PathBuf>> {
    let entries = if_found(fs::read_dir(path))?
        .into_iter()
        .flatten()
        .take(MAX_SLOT_FILES + 1);
    entries
        .map(|entry| {
            entry.map(|entry| {
                (
                    entry.file_name().to_string_lossy().into_owned(),
                    entry.path(),
                )
            })
        })
        .collect()
}
