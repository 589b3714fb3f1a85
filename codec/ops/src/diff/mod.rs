//! What differs between two saves, by field and key and not by position.
//!
//! Two saves of one format can be compared, and so can any two of OHRRPGCE's. Two legacy files are
//! compared word by word. Against another format, or when a slot is picked, a legacy file is seen
//! as the RSAV tree of that slot.

mod listing;
mod narrow;
mod sides;
mod topics;

use std::io::Write;

use savecheck_codec::Contents;
use savecheck_game::Names;

use self::listing::Listing;
use self::narrow::Wanted;
use self::sides::Sides;
pub use crate::compare::Change;
use crate::encode::write_json_line;
use crate::error::Error;
use crate::options::Style;
use crate::screen::Screen;

/// Hands each change to `report` as it is found.
///
/// # Errors
/// If part of a save cannot be read, or the two have nothing in common.
pub fn for_each(
    old: &Contents,
    new: &Contents,
    legacy_slot: Option<usize>,
    report: &mut dyn FnMut(Change<'_>),
) -> Result<(), Error> {
    Sides::of(old, new, legacy_slot)?.compare(&[], report);
    Ok(())
}

/// All the changes at once.
///
/// # Errors
/// As [`for_each`].
pub fn changes(
    old: &Contents,
    new: &Contents,
    legacy_slot: Option<usize>,
) -> Result<Vec<Change<'static>>, Error> {
    let mut changes = Vec::new();
    for_each(old, new, legacy_slot, &mut |change| {
        changes.push(change.into_owned())
    })?;
    Ok(changes)
}

/// How to list the changes.
#[derive(Debug, Clone, Copy)]
pub struct Options<'a> {
    /// A line of text or of JSON for each.
    pub style: Style,
    /// Names to put beside ids.
    pub names: &'a Names,
    /// The save of a legacy file to compare.
    pub legacy_slot: Option<usize>,
    /// If there are any, only the changes at these paths and below them count. A step without its
    /// key stands for every key.
    pub only: &'a [String],
    /// Where text is shown.
    pub screen: Screen,
}

/// Writes a line for each change, and returns how many there are.
///
/// JSON has them in the order of [`for_each`]. Text starts with what a player would notice, and on
/// a terminal it has headings.
///
/// # Errors
/// As [`for_each`], or if `out` fails. [`Error::UnknownPath`] or [`Error::InNeither`] for a path
/// that the format does not define and neither save has.
pub fn write(
    old: &Contents,
    new: &Contents,
    options: Options<'_>,
    out: &mut dyn Write,
) -> Result<usize, Error> {
    let sides = Sides::of(old, new, options.legacy_slot)?;
    let wanted = options.only.iter().map(|path| Wanted::parse(path, &sides));
    let wanted = wanted.collect::<Result<Vec<_>, _>>()?;
    let only: Vec<_> = wanted.iter().map(Wanted::pattern).collect();
    let count = match options.style {
        Style::Human => Listing::new(options.names, options.screen, out).write(&sides, &only)?,
        Style::Json => sides.try_each(&only, |change| {
            write_json_line(&mut *out, &change.with_names(options.names))
        })?,
    };
    Ok(count)
}
