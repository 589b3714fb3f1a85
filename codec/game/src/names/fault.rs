//! Why a script could not be read to its end.

use crate::error::Error;
use crate::limits::MAX_NAME_BYTES;

pub(super) struct Fault {
    pub(super) line: usize,
    pub(super) message: String,
    /// Whether the script passes a limit, as opposed to having a mistake.
    pub(super) is_past_limit: bool,
}

impl Fault {
    pub(super) fn mistake(line: usize, message: impl Into<String>) -> Self {
        Self {
            line,
            message: message.into(),
            is_past_limit: false,
        }
    }

    /// Refuses a `count` of `what` that is more than `limit`.
    pub(super) fn check_limit(
        line: usize,
        count: usize,
        limit: usize,
        what: &str,
    ) -> Result<(), Self> {
        if count <= limit {
            return Ok(());
        }
        Err(Self {
            line,
            message: format!("expected at most {limit} {what}, found more"),
            is_past_limit: true,
        })
    }

    /// Refuses a name that is too long to keep, or to show in a message.
    pub(super) fn check_length(line: usize, name: &str) -> Result<(), Self> {
        Self::check_limit(
            line,
            name.len(),
            MAX_NAME_BYTES,
            "bytes in a name or a value",
        )
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Script {
            line: fault.line,
            message: fault.message,
        }
    }
}
