//! Writes globals into a save, and leaves the rest of it alone.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use savecheck_codec::rsav::Save;
use savecheck_codec::slot::Slot;
use savecheck_codec::{Contents, Format, GlobalId};
use savecheck_game::Names;

use super::lookup::{add_names, id_of};
use crate::account::Rewritten;
use crate::edit::account_for;
use crate::error::Error;
use crate::formats::handler_of;
use crate::state::open_state;

/// The globals to write.
#[derive(Debug, Clone)]
pub struct Export<'a> {
    /// Values from another save.
    pub copied: &'a BTreeMap<GlobalId, i32>,
    /// Such as `7=42` or `boss count=-1`. They win over `copied`.
    pub assignments: &'a [String],
    /// With a range, only its globals are written, and one that gets no value becomes 0.
    pub range: Option<RangeInclusive<GlobalId>>,
    /// Names for the assignments to use. A slot records them beside those that it has.
    pub names: &'a Names,
}

/// A save that holds no global yet, and nothing else.
///
/// # Errors
/// [`Error::NotWritable`] unless the format is RSAV or the slot.
pub fn blank(format: &'static Format) -> Result<Contents, Error> {
    handler_of(format).build(format, Slot::new(Save::globals_only()))
}

/// Writes globals into an RSAV file or a slot.
///
/// # Errors
/// If the save cannot be read or is of another format, or if an assignment has a mistake.
pub fn export(contents: &Contents, export: &Export<'_>) -> Result<Rewritten, Error> {
    let opened = open_state(contents, None)?;
    // A legacy file cannot be rebuilt from a state, and is refused before it asks for a slot.
    if opened.handler.abilities().has_slots {
        return Err(Error::NotWritable(contents.format.name));
    }
    let mut slot = opened.handler.state(contents, None)?.slot;
    add_names(&mut slot, export.names);

    let mut values = export.copied.clone();
    for assignment in export.assignments {
        let (id, value) = parse_assignment(assignment, &slot)?;
        if let Some(range) = &export.range
            && !range.contains(&id)
        {
            return Err(Error::DoesNotApply(format!(
                "global {id} is outside the range"
            )));
        }
        values.insert(id, value);
    }
    match export.range.clone() {
        Some(range) => slot.export_globals(range, values)?,
        None => slot.set_globals(&values)?,
    }
    let exported = opened.handler.rebuild(contents, slot)?;
    account_for(&opened, contents, exported)
}

fn parse_assignment(assignment: &str, slot: &Slot) -> Result<(GlobalId, i32), Error> {
    let Some((global, value)) = assignment.rsplit_once('=') else {
        return Err(Error::bad_value("GLOBAL=VALUE", assignment));
    };
    let not_an_integer = |_| Error::bad_value("an integer of 32 bits", value);
    let value = value.trim().parse().map_err(not_an_integer)?;
    Ok((id_of(global, slot)?, value))
}
