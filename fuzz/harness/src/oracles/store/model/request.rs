//! What a write is asked to do.

use savecheck_codec::{Contents, Format};
use savecheck_store::Existing;

/// Which call writes.
#[derive(Debug, Clone)]
pub(crate) enum Purpose {
    Edit(Option<&'static Format>),
    Output(Output),
    /// `folder::update` or `folder::delete`.
    Engine,
}

#[derive(Debug, Clone)]
pub(crate) struct Output {
    pub(crate) existing: Existing,
    pub(crate) inputs: Vec<&'static str>,
    /// The file that standard input comes from, if that is an input.
    pub(crate) stdin: Option<&'static str>,
}

/// What is to be at the path.
pub(crate) enum New {
    Save(Contents),
    /// Whatever is there already. If that is nothing, the caller declines.
    Same,
    /// The caller declines.
    Declined,
    Stream(Vec<u8>),
    /// A stream that fails after these bytes.
    BrokenStream(Vec<u8>),
    /// A stream during which another program makes an empty file there, if there is none.
    OvertakenStream(Vec<u8>),
    NoSlot,
}

impl New {
    pub(crate) fn is_folder(&self) -> bool {
        match self {
            Self::Save(save) => save.format.is_folder(),
            _ => false,
        }
    }
}
