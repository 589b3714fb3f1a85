//! Checks a save, alone and beside its game.

use savecheck_codec::{Contents, Findings, Rule};
use savecheck_game::Comparison;

use crate::error::Error;
use crate::formats::{handler_of, open};
use crate::handler::Compared;

/// The whole catalogue of rules.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    savecheck_codec::rules().chain(savecheck_game::rules())
}

/// Applies every rule of the save's format, and those that hold between it and its game.
///
/// # Errors
/// [`Error::Game`] if a game turns out to be damaged or unreadable.
pub fn check(contents: &Contents, comparison: &Comparison<'_>) -> Result<Findings, Error> {
    if comparison.game.is_none() && comparison.version.is_none() {
        return Ok(contents.check());
    }
    let handler = handler_of(contents.format);
    let Compared { mut own, with_game } = handler.check_against(contents, comparison)?;
    own.absorb(with_game, None);
    own.sort();
    Ok(own)
}

/// Refuses a save whose values cannot be read as they were saved, as every operation does but
/// `check`, `dump` and `repair`. In a legacy file, that can be just the slot that is picked.
///
/// # Errors
/// [`Error::Codec`], with the damage.
pub fn require_readable(contents: &Contents, legacy_slot: Option<usize>) -> Result<(), Error> {
    let handler = open(contents, None)?.handler;
    if legacy_slot.is_some() && handler.abilities().has_slots {
        handler.state(contents, legacy_slot)?;
    }
    Ok(())
}
