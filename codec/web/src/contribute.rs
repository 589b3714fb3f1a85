//! A save as a sample for the corpus.

use std::io::Write;

use savecheck_ops::sample::free_text;
use serde::Deserialize;

use crate::download::Download;
use crate::error::Error;
use crate::open::OpenFiles;
use crate::text::{Capture, Lines};

/// Which save to pack as a sample, and how.
#[derive(Debug, Deserialize)]
pub struct Contributing {
    id: usize,
    /// Whether to overwrite its free text.
    blank: bool,
}

/// The free text that the save would make public, and the sample. That is always in an archive,
/// which mail programs and issue trackers leave as it is.
pub(crate) fn sample(open: &OpenFiles, how: &Contributing) -> Result<(Lines, Download), Error> {
    let original = open.save(how.id)?;
    let free_text = free_text(original)?;
    if how.blank && !free_text.can_be_blanked {
        return Err(Error::CannotBlank);
    }
    let sample = if how.blank {
        &free_text.blanked
    } else {
        original
    };
    let mut text = Capture::default();
    for line in &free_text.lines {
        writeln!(text, "{line}")?;
    }
    let download = Download::zipped(open.file(how.id)?.name(), sample)?;
    Ok((text.into_lines(), download))
}
