use std::io;

/// Why a game, or a file of names, could not be read. The caller knows which file, and says so.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is something else altogether.
    #[error("this is not an OHRRPGCE game: {0}")]
    NotAGame(String),
    /// The file starts as a game does, and goes wrong.
    #[error("the game is damaged: {0}")]
    Damaged(String),
    /// The input passes one of the [limits](crate::limits).
    #[error("this is too large to read: {0}")]
    TooLarge(String),
    /// A script or a `.hsi` file has a mistake, or a line that passes one of the
    /// [limits](crate::limits).
    #[error("line {line}: {message}")]
    Script {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        message: String,
    },
}

impl Error {
    /// For a game that has more than `limit` of `what`.
    pub(crate) fn too_many(limit: usize, what: &str) -> Self {
        Self::TooLarge(format!("it has more than {limit} {what}"))
    }
}
