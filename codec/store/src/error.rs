use std::io;
use std::path::{Path, PathBuf};

use savecheck_codec::limits::MAX_SAVE_BYTES;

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
    /// The save is past the size limit, and was not read.
    #[error("{}: larger than the limit of {MAX_SAVE_BYTES} bytes", .0.display())]
    TooLarge(PathBuf),
    /// The save is damaged, or the state to be saved would be.
    #[error(transparent)]
    Codec(#[from] savecheck_codec::Error),
    /// Going on would lose something, or leave the game's folder. The text says which.
    #[error("{0}")]
    Refused(String),
}

/// Adds the path to a file system's error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::Io {
            path: path.to_owned(),
            cause,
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
