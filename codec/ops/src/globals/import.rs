//! Prints a save's globals.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::ops::RangeInclusive;

use savecheck_codec::rsav::Save;
use savecheck_codec::slot::Slot;
use savecheck_codec::text::{escape, printable};
use savecheck_codec::{Contents, GlobalId};
use savecheck_game::Names;

use super::lookup::{add_names, id_of};
use super::spell::Speller;
use crate::encode::write_json;
use crate::error::Error;
use crate::options::Style;
use crate::state;

/// The globals to print.
#[derive(Debug, Clone)]
pub struct Import<'a> {
    /// Ids or names. With none, all that are not 0 are printed. With just one, text is only its value.
    pub wanted: &'a [String],
    /// With nothing `wanted`: only the globals in this range.
    pub range: Option<RangeInclusive<GlobalId>>,
    /// Names beside those that a slot has.
    pub names: &'a Names,
    /// The save of a legacy file to read.
    pub legacy_slot: Option<usize>,
    /// A line of text or of JSON for each.
    pub style: Style,
}

/// Writes a line for each global, and returns hints for the user.
///
/// # Errors
/// If the save has an error or holds no globals, if a name is unknown, or if `out` fails.
pub fn import(
    contents: &Contents,
    import: &Import<'_>,
    out: &mut dyn Write,
) -> Result<Vec<String>, Error> {
    let mut hints = Vec::new();
    let slot = match state::read_globals(contents, import.legacy_slot) {
        Err(Error::NoSuchSlot {
            picked: Some(slot), ..
        }) => {
            hints.push(format!(
                "slot {slot} holds no save, so as in the engine every global reads as 0"
            ));
            Slot::new(Save::globals_only())
        }
        other => other?,
    };
    write_globals(slot, import, out)?;
    Ok(hints)
}

pub(crate) fn write_globals(
    mut slot: Slot,
    import: &Import<'_>,
    out: &mut dyn Write,
) -> Result<(), Error> {
    add_names(&mut slot, import.names);

    let mut speller = Speller::of(&slot);
    let stored_names = slot.global_names.iter().flat_map(|names| names.by_id());
    let names: BTreeMap<_, _> = stored_names.collect();
    let is_bare = import.wanted.len() == 1;
    for id in ids(&slot, &speller, import)? {
        let name = names.get(&id);
        match (import.style, speller.string_in(id)) {
            (Style::Json, _) => {
                write!(out, "{{\"id\":{id},\"name\":")?;
                write_json(&mut *out, &name)?;
                if let Some(object) = speller.object_in(id) {
                    write!(out, ",\"object\":{object}")?;
                }
                write!(out, ",\"value\":")?;
                speller.write_global(id, out)?;
                write!(out, "}}")?;
            }
            (Style::Human, Some(text)) if is_bare => write!(out, "{}", escape(text))?,
            (Style::Human, _) if is_bare => speller.write_global(id, out)?,
            (Style::Human, _) => {
                write!(out, "global {id}")?;
                if let Some(name) = name {
                    write!(out, " ({})", printable(name))?;
                }
                write!(out, " = ")?;
                speller.write_global(id, out)?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

fn ids(slot: &Slot, speller: &Speller<'_>, import: &Import<'_>) -> Result<Vec<GlobalId>, Error> {
    if !import.wanted.is_empty() {
        return import
            .wanted
            .iter()
            .map(|global| id_of(global, slot))
            .collect();
    }
    let mut ids: BTreeSet<_> = speller.non_zero_globals().collect();
    if let Some(range) = &import.range {
        ids.retain(|id| range.contains(id));
    }
    Ok(ids.into_iter().collect())
}

/// The ids of the globals that are asked for by id or by name.
pub(crate) fn wanted_ids(slot: &Slot, import: &Import<'_>) -> Result<Vec<GlobalId>, Error> {
    let mut named = Slot::new(Save::globals_only());
    named.global_names = slot.global_names.clone();
    add_names(&mut named, import.names);
    let wanted = import.wanted.iter();
    wanted.map(|global| id_of(global, &named)).collect()
}
