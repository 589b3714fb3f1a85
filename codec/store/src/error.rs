//! The crate's one error type.

use std::io;
use std::path::{Path, PathBuf};

use savecheck_codec::Finding;
use savecheck_codec::limits::{MAX_SAVE_BYTES, MAX_SLOT_FILES};

/// Why a save could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file system refused.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The save is past the size limit, and was not read or written.
    #[error("{}: larger than the limit of {MAX_SAVE_BYTES} bytes", .0.display())]
    TooLarge(PathBuf),
    /// The save is damaged or of no known format, or a value cannot be encoded.
    #[error(transparent)]
    Codec(#[from] savecheck_codec::Error),
    /// The result of a write has an error that the old save lacked.
    #[error("{}: the result would be damaged, so nothing was written: {finding}", path.display())]
    Unsound {
        /// Where it was to go.
        path: PathBuf,
        /// The first such error.
        finding: Box<Finding>,
    },
    /// Something is there already, and was to be kept.
    #[error("{} already exists", .0.display())]
    Exists(PathBuf),
    /// The write would replace an input, or a part of one.
    #[error("{} is the input, which is never overwritten", .0.display())]
    IsInput(PathBuf),
    /// The file, the lump or the slot's folder has no permission to write.
    #[error("{} is read-only", .0.display())]
    ReadOnly(PathBuf),
    /// On Windows, a program has the file open, and lets no other read or replace it.
    #[error("{} is open in another program; close the game, and try again", .0.display())]
    InUse(PathBuf),
    /// A slot was expected, and this is a file or some other folder.
    #[error("{} is not a slot", .0.display())]
    NotASlot(PathBuf),
    /// A slot was to replace a folder that holds something else.
    #[error("{} is a folder that is not a slot, and is never replaced", .0.display())]
    OtherFolder(PathBuf),
    /// A file was to replace a folder, or a slot a file.
    #[error("{} {}", path.display(), wrong_shape(*is_folder))]
    WrongShape {
        /// What is in the way.
        path: PathBuf,
        /// Whether that is a folder.
        is_folder: bool,
    },
    /// The path is a device, a named pipe, or a link that leads nowhere.
    #[error("{} is neither a file nor a folder", .0.display())]
    Special(PathBuf),
    /// A new lump has the name of something in the slot's folder that is no part of the save.
    #[error("saving would replace {}, which is no lump", .0.display())]
    Stray(PathBuf),
    /// An interrupted save of the slot around this path has yet to replace or remove it.
    #[error("{} belongs to an interrupted save; change its slot instead, which finishes that save", .0.display())]
    InUnfinishedSlot(PathBuf),
    /// The slot's folder would hold more files than can be read back.
    #[error("{}: more than the limit of {MAX_SLOT_FILES} files", .0.display())]
    TooManyFiles(PathBuf),
    /// The user has no home folder.
    #[error("there is no home folder to keep saves in")]
    NoHome,
    /// A game's name is not one plain name, and could lead out of the settings folder.
    #[error("{0:?} is not the name of a game")]
    BadGameName(String),
}

fn wrong_shape(is_folder: bool) -> &'static str {
    if is_folder {
        "is a folder; name the file to write"
    } else {
        "is a file, and a slot is a folder"
    }
}

/// Adds the path to a file system's error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| {
            let path = path.to_owned();
            #[cfg(windows)]
            if crate::windows::is_in_use(&cause) {
                return Error::InUse(path);
            }
            Error::Io { path, cause }
        })
    }
}

/// Makes "not found" a `None`.
pub(crate) fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Whether a file system lacks a call, as SMB and exFAT lack hard links.
pub(crate) fn is_unsupported(error: &io::Error) -> bool {
    // The standard library has no kind for these.
    const EPERM: i32 = 1;
    const ENOTSUP_OF_MACOS: i32 = 45;
    match error.raw_os_error() {
        Some(EPERM) if cfg!(unix) => true,
        Some(ENOTSUP_OF_MACOS) if cfg!(target_vendor = "apple") => true,
        _ => error.kind() == io::ErrorKind::Unsupported,
    }
}
