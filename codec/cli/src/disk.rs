//! Saves to and from paths. Every write is checked first, and is atomic.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use savecheck_codec::Format;
use savecheck_codec::slot::Lump;
use savecheck_store::file::{self, Existing};
use savecheck_store::folder;

use crate::Contents;
use crate::render::shown;

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Reads a file, standard input for `-`, or the pipe that a shell makes for `<(command)`.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, savecheck_store::Error> {
    if is_standard_stream(path) || path == Path::new("/dev/stdin") {
        file::read_stream(io::stdin().lock(), path)
    } else if let Some(Ok(pipe)) = path.starts_with("/dev/fd").then(|| File::open(path)) {
        file::read_stream(pipe, path)
    } else {
        file::read(path)
    }
}

/// The slot that a path stands for: a slot's folder, or one of its lumps.
pub(crate) fn slot_of(path: &Path) -> Option<&Path> {
    let parent = path.parent().map(|parent| {
        if parent.as_os_str().is_empty() {
            Path::new(".")
        } else {
            parent
        }
    });
    match Lump::named(&file_name(path)) {
        Some(_) if path.is_file() => parent.filter(|parent| folder::is_slot(parent)),
        _ => Some(path).filter(|path| path.is_dir()),
    }
}

/// Reads one save: a file, as `format` if one is given, or a slot's folder.
///
/// # Errors
/// If it cannot be read, or is of no known format.
pub fn read(path: &Path, format: Option<&'static Format>) -> Result<Contents> {
    if let Some(folder) = slot_of(path).filter(|_| format.is_none()) {
        let files = folder::read(folder)?
            .with_context(|| format!("{}: this folder is not a slot", shown(path)))?;
        return Ok(Contents::Slot(files));
    }
    let bytes = read_bytes(path)?;
    match format {
        Some(format) => Ok(Contents::File(format, bytes)),
        None => Contents::detect(bytes, &file_name(path)).with_context(|| shown(path)),
    }
}

/// Where a command puts its result.
#[derive(Clone, Copy)]
pub(crate) struct Destination<'a> {
    pub(crate) path: &'a Path,
    pub(crate) force: bool,
}

impl Destination<'_> {
    /// Refuses, before anything is written, what would destroy the input or someone's files.
    pub(crate) fn permit(self, input: &Path, is_slot: bool) -> Result<()> {
        let (path, name) = (self.path, shown(self.path));
        if is_standard_stream(path) {
            ensure!(
                !is_slot,
                "a slot is a folder, and cannot go to standard output"
            );
            return Ok(());
        }
        if path.symlink_metadata().is_err() {
            return Ok(());
        }
        let is_input = |other: &Path| {
            same_file::is_same_file(other, slot_of(input).unwrap_or(input)).unwrap_or(false)
        };
        ensure!(
            path.is_file() || path.is_dir(),
            "{name} is neither a file nor a folder"
        );
        ensure!(
            !is_input(slot_of(path).unwrap_or(path)),
            "{name} is the input, which is never overwritten"
        );
        let is_replaceable = folder::is_slot(path)
            || fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
        match (path.is_dir(), is_slot) {
            (true, true) if !is_replaceable => {
                bail!("{name} is a folder that is not a slot, and is never replaced")
            }
            (true, false) => bail!("{name} is a folder; name the file to write"),
            (false, true) => bail!("{name} is a file, and a slot is a folder"),
            _ => ensure!(
                self.force,
                "{name} already exists; add --force to replace it"
            ),
        }
        Ok(())
    }

    pub(crate) fn write(self, contents: &Contents) -> Result<()> {
        contents
            .check()
            .require_sound()
            .context("the result would be damaged, so nothing was written")?;
        match contents {
            Contents::File(_, bytes) => self.write_bytes(bytes),
            Contents::Slot(files) => Ok(folder::write(self.path, files)?),
        }
    }

    pub(crate) fn write_bytes(self, bytes: &[u8]) -> Result<()> {
        if is_standard_stream(self.path) {
            let mut out = io::stdout().lock();
            return Ok(out.write_all(bytes).and_then(|()| out.flush())?);
        }
        Ok(file::write(
            self.path,
            bytes,
            if self.force {
                Existing::Replace
            } else {
                Existing::Keep
            },
        )?)
    }
}

/// Changes a save in place, after copying it to `SAVE.bak`. Returns the backup's path, if anything
/// had to change.
pub(crate) fn edit(
    path: &Path,
    format: Option<&'static Format>,
    change: impl FnOnce(&Contents) -> Result<Contents>,
) -> Result<Option<PathBuf>> {
    ensure!(
        !is_standard_stream(path),
        "standard input cannot be changed in place"
    );
    let (old, mut backup) = (read(path, format)?, None);
    let change = |path: &Path, old: &Contents| {
        let new = change(old)?;
        if new.parts() != old.parts() {
            backup = Some(back_up(path, old)?);
        }
        Ok::<_, anyhow::Error>(new)
    };
    match (&old, slot_of(path)) {
        // Read again under the lock, so that another writer's save is not undone.
        (Contents::Slot(_), Some(path)) => folder::update(path, |files| {
            match change(
                path,
                &Contents::Slot(files.context("the slot has gone")?.clone()),
            )? {
                Contents::Slot(files) => Ok(files),
                Contents::File(..) => bail!("a slot cannot become a file"),
            }
        })?,
        _ => {
            ensure!(
                !fs::metadata(path)?.permissions().readonly(),
                "{} is read-only",
                shown(path)
            );
            let new = change(path, &old)?;
            if new != old {
                file::write(path, new.part(None), Existing::Replace)?;
            }
        }
    }
    Ok(backup)
}

/// Whether a path is named as [`edit`] names its backups.
pub(crate) fn is_backup(path: &Path) -> bool {
    file_name(path)
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .trim_end_matches('.')
        .ends_with(".bak")
}

/// The newest backup is always `SAVE.bak`. An earlier one moves to the first free `SAVE.bak.N`.
fn back_up(path: &Path, old: &Contents) -> Result<PathBuf> {
    let path = if path.file_name().is_some() {
        path.components().collect()
    } else {
        fs::canonicalize(path)?
    };
    let with_suffix =
        |suffix: String| PathBuf::from(OsString::from_iter([path.as_os_str(), suffix.as_ref()]));
    let backup = with_suffix(".bak".into());
    if backup.symlink_metadata().is_ok() {
        let free = (1..)
            .map(|number| with_suffix(format!(".bak.{number}")))
            .find(|path| path.symlink_metadata().is_err());
        fs::rename(&backup, free.unwrap_or_default()).with_context(|| shown(&backup))?;
    }
    match old {
        Contents::File(_, bytes) => file::write(&backup, bytes, Existing::Keep)?,
        Contents::Slot(files) => folder::write(&backup, files)?,
    }
    Ok(backup)
}
