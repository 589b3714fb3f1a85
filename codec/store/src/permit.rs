//! Refuses a write for what is at its path, whatever it would put there.

use std::path::{self, Path};

use crate::access::require_writable;
use crate::disk::{self, fs};
use crate::error::{At, Error, if_found};
use crate::inputs::Inputs;
use crate::journal::{self, Claim};
use crate::paths::{file_name, parent};
use crate::recognise::{holds_nothing, holds_slot};

/// What to do about a file or a slot that is already there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    /// Leave it, and fail.
    Keep,
    /// Replace it.
    Replace,
}

/// What is at a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occupant {
    Nothing,
    File,
    /// Empty, but for what a killed write leaves.
    VacantFolder,
    Slot,
    OtherFolder,
}

impl Occupant {
    pub(crate) fn of(path: &Path) -> Result<Self, Error> {
        let Some(metadata) = if_found(fs::metadata(path)).at(path)? else {
            return Ok(Self::Nothing);
        };
        if metadata.is_file() {
            Ok(Self::File)
        } else if !metadata.is_dir() {
            Err(Error::Special(path.to_owned()))
        } else if holds_slot(path).at(path)? {
            Ok(Self::Slot)
        } else if holds_nothing(path).at(path)? {
            Ok(Self::VacantFolder)
        } else {
            Ok(Self::OtherFolder)
        }
    }
}

/// A file never replaces a folder, nor a folder a file.
pub(crate) fn require_shape(path: &Path, writes_folder: bool) -> Result<(), Error> {
    let is_spelt_as_folder = path.to_string_lossy().ends_with(path::is_separator);
    let is_wrong = if writes_folder {
        disk::is_file(path)
    } else {
        disk::is_dir(path) || is_spelt_as_folder
    };
    if is_wrong {
        return Err(Error::WrongShape {
            path: path.to_owned(),
            is_folder: !writes_folder,
        });
    }
    Ok(())
}

/// Refuses a lump's name while its slot has a pending save to apply to that name. That save would
/// delete a file that was written there, and could never finish if a folder was. `path` leads to
/// `target`.
pub(crate) fn require_unclaimed(path: &Path, target: &Path) -> Result<(), Error> {
    let folder = parent(target);
    let is_claimed = match journal::claim_on(folder, &file_name(target)).at(path)? {
        // A slot that is being deleted looks like a slot no more.
        Some(Claim::Remove) => true,
        // Any other folder may have a `.pending` of its own.
        Some(Claim::Put) => holds_slot(folder).at(path)?,
        None => false,
    };
    if is_claimed {
        return Err(Error::InUnfinishedSlot(path.to_owned()));
    }
    Ok(())
}

/// Refuses an output that would destroy an input or someone's files.
pub(crate) fn permit_output(
    path: &Path,
    is_folder: bool,
    existing: Existing,
    inputs: &Inputs,
) -> Result<(), Error> {
    let occupant = Occupant::of(path)?;
    inputs.protect(path)?;
    require_shape(path, is_folder)?;
    let keep = existing == Existing::Keep;
    match occupant {
        Occupant::Nothing if disk::is_symlink(path) => Err(Error::Special(path.to_owned())),
        Occupant::OtherFolder => Err(Error::OtherFolder(path.to_owned())),
        Occupant::File if keep => Err(Error::Exists(path.to_owned())),
        Occupant::File => require_writable(path).map(drop),
        // With a journal, this may be the retry of a killed write. Only the contents can tell.
        Occupant::Slot if keep && !journal::has_pending(path).at(path)? => {
            Err(Error::Exists(path.to_owned()))
        }
        Occupant::Nothing | Occupant::VacantFolder | Occupant::Slot => Ok(()),
    }
}
