//! What differs between two saves, by field and key and not by position.
//!
//! Two saves of one format can be compared, and so can any two of OHRRPGCE's. Two legacy files are
//! compared word by word. Against another format, or when a slot is picked, a legacy file is seen
//! as the RSAV tree of that slot.

use std::io::Write;

use savecheck_codec::Contents;
use savecheck_game::Names;

pub use crate::compare::Change;
use crate::compare::{Comparer, Section, pair_up};
use crate::datum::Length;
use crate::encode::write_json_line;
use crate::error::Error;
use crate::formats::{handler_of, open};
use crate::options::Style;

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
    let old_abilities = handler_of(old.format).abilities();
    let new_abilities = handler_of(new.format).abilities();
    let is_one_format = old.format == new.format;
    let are_trees = old_abilities.is_tree && new_abilities.is_tree;
    if !is_one_format && !are_trees {
        return Err(Error::Incomparable(old.format.name, new.format.name));
    }
    if legacy_slot.is_some() && !old_abilities.has_slots && !new_abilities.has_slots {
        return Err(Error::HasNoSlots(old.format.name));
    }
    let is_word_by_word = is_one_format && old_abilities.has_slots && legacy_slot.is_none();
    let old = sections(old, legacy_slot, is_word_by_word)?;
    let new = sections(new, legacy_slot, is_word_by_word)?;

    let mut comparer = Comparer::new(report);
    for pair in pair_up(&old, &new) {
        if !pair.is_identical() {
            comparer.compare(&pair);
        }
    }
    Ok(())
}

fn sections(
    contents: &Contents,
    legacy_slot: Option<usize>,
    is_word_by_word: bool,
) -> Result<Vec<Section<'_>>, Error> {
    let handler = open(contents, None)?.handler;
    if is_word_by_word {
        Ok(handler.own_sections(contents))
    } else {
        handler.shared_sections(contents, legacy_slot)
    }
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
}

/// Writes a line for each change, and returns how many there are.
///
/// # Errors
/// As [`for_each`], or if `out` fails.
pub fn write(
    old: &Contents,
    new: &Contents,
    options: Options<'_>,
    out: &mut dyn Write,
) -> Result<usize, Error> {
    let mut count = 0;
    let mut written = Ok(());
    for_each(old, new, options.legacy_slot, &mut |change| {
        count += 1;
        if written.is_ok() {
            written = match options.style {
                Style::Human => writeln!(out, "{}", change.line(options.names, Length::Whole)),
                Style::Json => write_json_line(&mut *out, &change.with_names(options.names)),
            };
        }
    })?;
    written?;
    Ok(count)
}
