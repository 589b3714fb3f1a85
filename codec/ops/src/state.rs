//! The state of an OHRRPGCE game, from whichever format holds it.

use savecheck_codec::slot::Slot;
use savecheck_codec::{Contents, Finding, Format, Severity};

use crate::error::Error;
use crate::formats::{Opened, handler_of, open};
pub use crate::handler::NumberedSave;
use crate::handler::State;

/// Whether a format's saves hold an OHRRPGCE game, so that a game and its names apply to them.
pub fn is_held_by(format: &Format) -> bool {
    handler_of(format).abilities().holds_state
}

/// The state of a save that has no error. `legacy_slot` picks among a legacy file's saves.
///
/// # Errors
/// If the save has an error or holds no such state, or if the legacy slot is empty or not clear.
pub fn read(contents: &Contents, legacy_slot: Option<usize>) -> Result<Slot, Error> {
    let opened = open_state(contents, legacy_slot)?;
    Ok(sound_state(&opened, contents, legacy_slot)?.slot)
}

/// As [`read`], for a caller that wants only the globals. As in the engine, those of a legacy slot
/// can be read whatever its first word is.
///
/// # Errors
/// As [`read`].
pub fn read_globals(contents: &Contents, legacy_slot: Option<usize>) -> Result<Slot, Error> {
    let opened = open_state(contents, legacy_slot)?;
    let amid_junk = legacy_slot.and_then(|slot| opened.handler.globals_amid_junk(contents, slot));
    match amid_junk {
        Some(globals) => Ok(globals),
        None => Ok(sound_state(&opened, contents, legacy_slot)?.slot),
    }
}

/// A warning for whoever has read the state of a legacy slot, if junk surrounds its globals.
pub fn junk_warning(contents: &Contents, legacy_slot: Option<usize>) -> Option<String> {
    let slot = legacy_slot?;
    handler_of(contents.format).globals_amid_junk(contents, slot)?;
    Some(format!(
        "slot {slot} holds no saved game, and leftovers surround its globals, which may be junk too"
    ))
}

/// The saves of a file that holds several, and a way to read each without checking the whole file
/// again.
pub struct Numbered<'a> {
    /// Each slot that is not all zeros.
    pub saves: Vec<NumberedSave>,
    pub(crate) contents: &'a Contents,
    pub(crate) opened: Opened,
}

impl<'a> Numbered<'a> {
    /// `None` for a format whose files hold one save each.
    ///
    /// # Errors
    /// If the file as a whole cannot be read.
    pub fn of(contents: &'a Contents) -> Result<Option<Self>, Error> {
        if !handler_of(contents.format).abilities().has_slots {
            return Ok(None);
        }
        let opened = open(contents, None)?;
        Ok(Some(Self {
            saves: opened.handler.numbered_saves(contents),
            contents,
            opened,
        }))
    }

    /// The warnings that are about the file as a whole, and so are among no save's findings.
    pub fn file_warnings(&self) -> impl Iterator<Item = &Finding> {
        let findings = self.opened.findings.iter();
        findings.filter(|one| one.rule.severity == Severity::Warning && one.field.is_empty())
    }

    /// The state in one slot.
    ///
    /// # Errors
    /// If the slot has an error, or is empty.
    pub fn read(&self, slot: usize) -> Result<Slot, Error> {
        Ok(sound_state(&self.opened, self.contents, Some(slot))?.slot)
    }
}

/// As [`open`], but a format that holds no state is refused first: no repair would help there.
pub(crate) fn open_state(contents: &Contents, legacy_slot: Option<usize>) -> Result<Opened, Error> {
    if !is_held_by(contents.format) {
        return Err(Error::NoState(contents.format.name));
    }
    open(contents, legacy_slot)
}

pub(crate) fn sound_state(
    opened: &Opened,
    contents: &Contents,
    legacy_slot: Option<usize>,
) -> Result<State, Error> {
    // In a file of several saves, an error counts only for its own slot, and is found there.
    if !opened.handler.abilities().has_slots {
        opened.findings.require_sound()?;
    }
    opened.handler.state(contents, legacy_slot)
}
