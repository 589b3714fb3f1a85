//! Why the page cannot do what was asked.

use savecheck_ops::codec::Error as CodecError;
use savecheck_ops::{Error as OpsError, game};

/// Why the page cannot do what was asked. Each displays as words for a player.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operation was refused.
    #[error("{0}{remedy}", remedy = remedy(.0))]
    Refused(#[from] OpsError),
    /// The game cannot be read.
    #[error(transparent)]
    Game(#[from] game::Error),
    /// The request names something that is not an open save.
    #[error("that is not an open save")]
    NoSuchSave,
    /// The request names a format that the save does not convert to.
    #[error("this save does not convert to that format")]
    NoSuchTarget,
    /// Overwriting a sample's text would change the sample's faults.
    #[error("overwriting the text would change what is wrong with this save")]
    CannotBlank,
    /// A zip archive could not be made.
    #[error("the archive could not be made: {0}")]
    Zip(#[from] zip::result::ZipError),
    /// A request is not what the script sends.
    #[error("the page sent a request that makes no sense: {0}")]
    Json(#[from] serde_json::Error),
    /// A reply could not be written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// The libraries know nothing of the page, so the advice that names one of its controls is here.
fn remedy(error: &OpsError) -> &'static str {
    match error {
        OpsError::Codec(CodecError::VehicleUnknown) => {
            "; choose the game, or give the vehicle's number"
        }
        OpsError::Codec(CodecError::Damaged(_)) => "; the save must be repaired first",
        OpsError::SlotNeeded(_) => "; pick one of them",
        _ => "",
    }
}
