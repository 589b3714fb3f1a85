//! Makes files and folders with the mode and owner of others.
//!
//! Each starts out private, and gets its model's access before it gets a byte. So it is at no
//! moment open to someone who could not read the model.

use std::io;
use std::path::Path;

use crate::disk::fs::{self, DirBuilder, File, Metadata};
#[cfg(unix)]
use crate::disk::unix::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use crate::error::{At, Error, if_found};
use crate::step::step;
#[cfg(windows)]
use crate::windows;

#[cfg(unix)]
const PRIVATE_FILE: u32 = 0o600;
#[cfg(unix)]
const PRIVATE_FOLDER: u32 = 0o700;

/// The metadata of what a write would replace; `None` if nothing is there.
///
/// The system would let root, or anyone who may write to the folder, replace a read-only file.
pub(crate) fn require_writable(path: &Path) -> Result<Option<Metadata>, Error> {
    let metadata = if_found(fs::metadata(path)).at(path)?;
    if let Some(metadata) = &metadata
        && metadata.permissions().readonly()
    {
        return Err(Error::ReadOnly(path.to_owned()));
    }
    #[cfg(windows)]
    if metadata.as_ref().is_some_and(Metadata::is_file) {
        windows::probe_replacement(path).at(path)?;
    }
    Ok(metadata)
}

/// Makes an empty file. With no model, it has the user's usual access.
pub(crate) fn create_file(path: &Path, model: Option<&Metadata>) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create_new(true);
    let Some(model) = model else {
        return step(|| options.open(path));
    };
    #[cfg(unix)]
    options.mode(PRIVATE_FILE);
    #[cfg(windows)]
    windows::inherit_attributes(model, &mut options);
    let file = step(|| options.open(path))?;
    step(|| copy_owner(model, &file))?;
    step(|| copy_mode(model, &file))?;
    Ok(file)
}

/// Makes an empty folder, with its model's mode, and its owner if this user can give it away.
pub(crate) fn create_folder(path: &Path, model: &Metadata) -> io::Result<()> {
    let builder = &mut DirBuilder::new();
    #[cfg(unix)]
    builder.mode(PRIVATE_FOLDER);
    step(|| builder.create(path))?;
    if cfg!(unix) {
        let folder = File::open(path)?;
        // A user may keep a slot of their own lumps in a folder that belongs to someone else.
        let _ = copy_owner(model, &folder);
        step(|| copy_mode(model, &folder))?;
    }
    Ok(())
}

#[cfg(unix)]
fn copy_owner(model: &Metadata, file: &File) -> io::Result<()> {
    let own = file.metadata()?;
    if own.gid() != model.gid() {
        // A user's file may be in a group that the user is not in. `copy_mode` allows for that.
        let _ = fchown(file, None, Some(model.gid()));
    }
    if own.uid() != model.uid() {
        fchown(file, Some(model.uid()), None).map_err(|cause| {
            let message = format!("it belongs to another user, who would lose it: {cause}");
            io::Error::new(cause.kind(), message)
        })?;
    }
    Ok(())
}

#[cfg(unix)]
fn copy_mode(model: &Metadata, file: &File) -> io::Result<()> {
    const GROUP_BITS: u32 = 0o070;
    let own = file.metadata()?;
    let mut mode = model.mode();
    if own.gid() != model.gid() {
        // Another group must get no more than everyone has.
        let everyone_as_group = (mode << 3) & GROUP_BITS;
        mode &= !GROUP_BITS | everyone_as_group;
    }
    // A file system with one mode for all its files, such as FAT, may refuse to set any.
    if own.mode() != mode {
        file.set_permissions(fs::Permissions::from_mode(mode))?;
    }
    Ok(())
}

#[cfg(not(unix))]
fn copy_owner(_model: &Metadata, _file: &File) -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
fn copy_mode(model: &Metadata, file: &File) -> io::Result<()> {
    #[cfg(windows)]
    windows::copy_time_of_creation(model, file)?;
    // This sets all the attributes, so it is done only where it has to be.
    if model.permissions().readonly() {
        file.set_permissions(model.permissions())?;
    }
    Ok(())
}
