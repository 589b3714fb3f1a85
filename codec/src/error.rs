//! The crate's one error type, and the ways from findings to it.

use std::ops::RangeInclusive;

use crate::finding::{Decoded, Finding, Findings};
use crate::limits::MAX_SAVE_BYTES;
use crate::rule::{Class, Severity};
use crate::text::BadText;

/// Why a value could not be decoded, found, set, encoded or converted.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input breaks a rule of error severity. This is the first such finding.
    #[error("{0}")]
    Damaged(Box<Finding>),
    /// A path is misspelt, or lacks a key that it needs. The text says how.
    #[error("{0}")]
    BadPath(String),
    /// The format has nothing at this path.
    #[error("the format has no `{0}`")]
    UnknownPath(String),
    /// A value is not of the type that its place holds.
    #[error("`{path}`: expected {expected}, found {found}")]
    WrongType {
        /// The place.
        path: String,
        /// What it holds, such as `an integer`.
        expected: &'static str,
        /// The value, as messages show it.
        found: String,
    },
    /// A number, a key or a bit's number is outside the range that its place allows.
    #[error("`{path}`: expected {} to {}, found {found}", range.start(), range.end())]
    OutOfRange {
        /// The place.
        path: String,
        /// What it allows.
        range: RangeInclusive<i64>,
        /// The number.
        found: i64,
    },
    /// A save cannot do without what is at this path.
    #[error("a save cannot do without `{0}`")]
    Essential(String),
    /// The party slot with this number is empty.
    #[error("party slot {0} is empty")]
    NoHero(i32),
    /// The `party` or the `inventory` has no free slot.
    #[error("the {0} is full")]
    Full(&'static str),
    /// Saves hold 8-bit text, and this text is something else.
    #[error(transparent)]
    Text(#[from] BadText),
    /// A legacy file ends before the value at this path.
    #[error("the file ends before `{0}`")]
    PastTheEnd(String),
    /// A legacy file has no room for the change, though the other formats have.
    #[error("a legacy file cannot hold the result of this change")]
    NoRoom,
    /// The party is riding a vehicle whose id only the game knows.
    #[error("the party is riding a vehicle, and the save does not say which")]
    VehicleUnknown,
    /// The format cannot hold the value for another reason, which the text gives.
    #[error("{0}")]
    Invalid(String),
}

/// Builds an [`Error::Invalid`] from format arguments.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;

impl Error {
    /// For a change or an encoding that would make a save too large to be read back.
    #[cold]
    pub(crate) fn past_size_limit() -> Self {
        invalid!("the save would pass the limit of {MAX_SAVE_BYTES} bytes")
    }
}

impl Findings {
    /// Succeeds when nothing worse than a warning was found.
    ///
    /// # Errors
    /// [`Error::Damaged`] with the first error.
    pub fn require_sound(&self) -> Result<(), Error> {
        self.require_no_error(|_| true)
    }

    /// Succeeds when every value can be read as it was saved, though some may break rules.
    ///
    /// # Errors
    /// [`Error::Damaged`] with the first error that is not about a value.
    pub fn require_readable(&self) -> Result<(), Error> {
        self.require_no_error(|class| class != Class::Value)
    }

    fn require_no_error(&self, counts: impl Fn(Class) -> bool) -> Result<(), Error> {
        let is_fatal = |finding: &&Finding| {
            finding.rule.severity == Severity::Error && counts(finding.rule.class)
        };
        match self.iter().find(is_fatal) {
            Some(error) => Err(Error::Damaged(Box::new(error.clone()))),
            None => Ok(()),
        }
    }
}

impl<T> Decoded<T> {
    /// The value, if the input has no error.
    ///
    /// # Errors
    /// [`Error::Damaged`] with the first error.
    pub fn into_result(self) -> Result<T, Error> {
        self.findings.require_sound()?;
        Ok(self.value)
    }
}
