//! A save as a player knows it.

use std::io::Write;

use savecheck_codec::Contents;

use crate::error::Error;
use crate::formats::open;
pub use crate::options::ShowOptions as Options;

/// Writes what a save holds. Of a legacy file, that is every slot that holds something.
///
/// # Errors
/// If the save has an error, or `out` fails.
pub fn show(contents: &Contents, options: Options<'_>, out: &mut dyn Write) -> Result<(), Error> {
    let opened = open(contents, options.legacy_slot)?;
    opened
        .handler
        .show(contents, &opened.findings, options, out)
}
