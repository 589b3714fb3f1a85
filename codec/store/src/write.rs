//! The one way to write: lock, read, change, check, back up, replace.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use savecheck_codec::{Contents, Data, Files, Format, slot};

use crate::access::require_writable;
use crate::backup::{self, Backup};
use crate::check::require_no_new_error;
use crate::disk;
use crate::error::{At, Error};
use crate::inputs::Inputs;
use crate::lock::WriteLock;
use crate::permit::{Existing, Occupant, permit_output, require_shape, require_unclaimed};
use crate::read::read_file;
use crate::replace::{Fill, Replacement};
use crate::step::step;
use crate::{difference, file, journal, lumps, paths, temporary};

/// What an edit did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Edited {
    /// The result was the same as the save, so nothing was written.
    Unchanged,
    /// There was no save, and now there is one.
    Started,
    /// The save was replaced.
    Changed {
        /// Where the old save is now.
        backup: PathBuf,
    },
}

/// Why a write is made, which decides what it may replace.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// A change to a save, which may keep the errors that it has, and is backed up.
    Edit { format: Option<&'static Format> },
    /// A command's result.
    Output {
        is_folder: bool,
        existing: Existing,
        inputs: &'a Inputs,
    },
    /// An engine's save to its own slot, whatever else is in the folder.
    Engine,
}

/// What a write puts at its path.
pub(crate) enum New<'a, E> {
    Save(Cow<'a, Contents>),
    /// A file that is no save.
    Stream(Fill<'a, E>),
    /// No lumps at all, which deletes a slot.
    NoSlot,
}

/// Every write of the crate. The result is meant for an edit: any other write makes no backup, and
/// so reports `Started` even where it has replaced something.
///
/// An early return undoes all that went before it, as the values are dropped: the backups move
/// back, the temporary files go, and then the lock, with any folder that it made.
pub(crate) fn write<'a, E: From<Error>>(
    path: &Path,
    purpose: Purpose<'_>,
    change: impl FnOnce(Option<&Contents>) -> Result<New<'a, E>, E>,
) -> Result<Edited, E> {
    // Lock.
    let target = paths::resolve(path).at(path)?;
    let make_parents = purpose.may_be_a_slot();
    let mut lock = WriteLock::take(&target, make_parents).at(path)?;

    // Read.
    let old = read_old(path, purpose)?;
    let old = old.as_ref();
    // Only an edit answers to the old save: it may keep that save's errors, and backs it up.
    let before_edit = match purpose {
        Purpose::Edit { .. } => old,
        Purpose::Output { .. } | Purpose::Engine => None,
    };

    // Change.
    let new = change(old)?;

    // Check, and work out what has to be written.
    // These two are declared here since the replacement borrows from them.
    let save;
    let no_lumps = Files::new();
    let replacement = match new {
        New::Save(contents) => {
            save = contents;
            require_shape(path, save.format.is_folder())?;
            require_no_new_error(path, before_edit, &save)?;
            match &save.data {
                Data::File(bytes) => file_replacement(path, old, bytes),
                Data::Folder(files) => slot_replacement(path, purpose, old, files)?,
            }
        }
        New::Stream(fill) => Some(Replacement::File(fill)),
        New::NoSlot => {
            lock.remove_if_empty(path);
            slot_replacement(path, purpose, old, &no_lumps)?
        }
    };
    require_unclaimed(path, &target)?;

    // Even with nothing to write, this may be the retry of a write that was killed.
    tidy_up(path, &target).at(path)?;
    let Some(replacement) = replacement else {
        return Ok(Edited::Unchanged);
    };

    // Write the backup and the new save in full, under temporary names.
    let mut backup = before_edit
        .map(|old| Backup::stage(path, old))
        .transpose()?;
    let staged = replacement.stage(path, &target, &mut lock)?;

    // Back up and replace, by renames alone.
    if let Some(backup) = &mut backup {
        backup.place()?;
    }
    staged.commit(&target).at(path)?;

    // The new save counts, so nothing is undone from here on.
    let backup = backup.map(Backup::keep);
    staged.finish(&target).at(path)?;
    Ok(match backup {
        Some(backup) => Edited::Changed { backup },
        None => Edited::Started,
    })
}

impl Purpose<'_> {
    /// A slot's folder is made with any that are missing above it, as an engine's first save needs.
    fn may_be_a_slot(self) -> bool {
        match self {
            Self::Edit { format } => format.is_none_or(Format::is_folder),
            Self::Output { is_folder, .. } => is_folder,
            Self::Engine => true,
        }
    }
}

/// The save that is there, unless it is refused. A file that an output replaces need be no save.
fn read_old(path: &Path, purpose: Purpose<'_>) -> Result<Option<Contents>, Error> {
    match purpose {
        Purpose::Edit { format } => read_for_edit(path, format),
        Purpose::Output {
            is_folder,
            existing,
            inputs,
        } => {
            permit_output(path, is_folder, existing, inputs)?;
            if is_folder {
                read_locked_slot(path)
            } else {
                Ok(None)
            }
        }
        Purpose::Engine => {
            require_shape(path, slot::FORMAT.is_folder())?;
            read_locked_slot(path)
        }
    }
}

fn read_for_edit(path: &Path, format: Option<&'static Format>) -> Result<Option<Contents>, Error> {
    if let Some(format) = format {
        require_shape(path, format.is_folder())?;
    }
    match Occupant::of(path)? {
        Occupant::Nothing | Occupant::VacantFolder => Ok(None),
        Occupant::File => {
            require_writable(path)?;
            read_file(path, format).map(Some)
        }
        Occupant::Slot => read_locked_slot(path),
        Occupant::OtherFolder => Err(Error::NotASlot(path.to_owned())),
    }
}

/// The caller holds the write lock, for which an ordinary read would wait for ever.
fn read_locked_slot(path: &Path) -> Result<Option<Contents>, Error> {
    let files = lumps::read(path)?;
    Ok(files.map(|files| Contents::new(&slot::FORMAT, files)))
}

/// `None` if the file has these bytes already.
fn file_replacement<'a, E: From<Error>>(
    path: &'a Path,
    old: Option<&Contents>,
    bytes: &'a [u8],
) -> Option<Replacement<'a, E>> {
    let is_same = match old {
        Some(old) => old.bytes(None) == bytes,
        None => file::read_within(path, bytes.len()).is_ok_and(|old| old == bytes),
    };
    if is_same {
        return None;
    }
    let fill: Fill<'a, E> = Box::new(|out| Ok(step(|| out.write_all(bytes)).at(path)?));
    Some(Replacement::File(fill))
}

/// `None` if the slot has these lumps already.
fn slot_replacement<'a, E>(
    path: &Path,
    purpose: Purpose<'_>,
    old: Option<&Contents>,
    new: &'a Files,
) -> Result<Option<Replacement<'a, E>>, Error> {
    let old = old.and_then(files_of);
    let Some(changes) = difference::between(path, old, new)? else {
        return Ok(None);
    };
    // `permit_output` lets a slot that is to be kept pass if it has a journal, since this might be
    // the retry of a killed write. A retry would have found the same lumps, and returned above.
    if let Purpose::Output { existing, .. } = purpose
        && existing == Existing::Keep
        && old.is_some()
    {
        return Err(Error::Exists(path.to_owned()));
    }
    Ok(Some(Replacement::Slot(Box::new(changes))))
}

pub(crate) fn files_of(save: &Contents) -> Option<&Files> {
    match &save.data {
        Data::Folder(files) => Some(files),
        Data::File(_) => None,
    }
}

/// Finishes or removes what a killed write to this path has left.
fn tidy_up(path: &Path, target: &Path) -> io::Result<()> {
    let backup = backup::path_for(path)?;
    temporary::remove(&temporary::path_for(&backup))?;
    temporary::remove(&temporary::path_for(target))?;
    if disk::is_dir(target) {
        journal::settle(target)?;
    }
    Ok(())
}
