use crate::Finding;

/// Why a value could not be decoded, built, encoded or converted.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input breaks a rule of error severity. This is the first such finding.
    #[error("{0}")]
    Damaged(Box<Finding>),
    /// The format cannot hold the value. The text says why.
    #[error("{0}")]
    Invalid(String),
    /// The party is riding a vehicle whose id only the game knows.
    #[error("the party is riding a vehicle, and the save does not say which")]
    VehicleUnknown,
}

/// Builds an [`Error::Invalid`] from format arguments.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;
