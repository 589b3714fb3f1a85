//! The reasons for which a reader gives no values.

use std::{fmt, io};

/// The result of reading a save or a part of one.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a reader gave no values. Only [`Error::Rejected`] is a verdict on the save.
#[derive(Debug)]
pub enum Error {
    /// The reader refuses the save, for the reason given.
    Rejected(String),
    /// A file or a folder could not be read.
    Unreadable(io::Error),
    /// The format has no fault of this name.
    UnknownFault(String),
}

impl Error {
    /// Adds to a rejection the part of the save that it is about.
    pub(crate) fn within(self, part: impl fmt::Display) -> Self {
        match self {
            Self::Rejected(reason) => Self::Rejected(format!("{part}: {reason}")),
            other => other,
        }
    }
}

/// Rejects the save.
pub(crate) fn reject<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::Rejected(reason.into()))
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rejected(reason) => write!(formatter, "rejected: {reason}"),
            Self::Unreadable(error) => write!(formatter, "cannot read the save: {error}"),
            Self::UnknownFault(name) => write!(formatter, "the format has no fault `{name}`"),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error)
    }
}
