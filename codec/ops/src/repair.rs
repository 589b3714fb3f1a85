//! Makes a sound save from a damaged one, and says what that has taken.

use std::collections::BTreeSet;

use savecheck_codec::slot::Slot;
use savecheck_codec::{Class, Contents, Finding, Findings, Format};

use crate::account::{Account, Loss, Rewritten};
use crate::damage::is_damage;
use crate::error::Error;
use crate::formats::handler_of;
use crate::handler::{Basis, Means};
pub use crate::options::RepairOptions as Options;
use crate::state;

/// Whether saves of a format have a manifest, so that [`Options::new_manifest`] applies.
pub fn has_manifest(format: &Format) -> bool {
    handler_of(format).abilities().has_manifest
}

/// Repairs a save. One with nothing to mend comes back unchanged.
///
/// # Errors
/// [`Error::CannotRepair`] if the damage leaves more than one answer, or none.
pub fn repair(contents: &Contents, options: Options<'_>) -> Result<Rewritten, Error> {
    if options.new_manifest && !has_manifest(contents.format) {
        return Err(Error::DoesNotApply("only a slot has a manifest".into()));
    }
    let other_state = options.from.map(|other| state_to_take(contents, other));
    let other_state = other_state.transpose()?.flatten();
    let means = Means {
        new_manifest: options.new_manifest,
        other: options.from,
        other_state: other_state.as_ref(),
        rebuilds: true,
    };
    repair_by(contents, means)
}

/// How a repair has gone, as a sentence. `is_copy` says that it gave back the bytes that it got.
pub fn conclusion(account: &Account, is_copy: bool) -> &'static str {
    if !account.taken.is_empty() {
        "What is listed as taken is as it was in the other save; the rest that is gone is not in it."
    } else if !account.gone.is_empty() {
        "What is listed as gone is not in it."
    } else if !account.assumed.is_empty() {
        "Check the values that were assumed; nothing else is in doubt."
    } else if !account.rebuilt.is_empty() {
        "What was rebuilt holds no progress; nothing is gone."
    } else if !is_copy {
        "Nothing is gone."
    } else if account.warnings.is_empty() {
        "There was nothing to mend."
    } else {
        "It is an exact copy, since what remains is nothing that `repair` can mend."
    }
}

/// Unless it may rebuild, the result can lack what a save needs.
pub(crate) fn repair_by(contents: &Contents, means: Means<'_>) -> Result<Rewritten, Error> {
    let handler = handler_of(contents.format);
    let before = contents.check();
    // Another kind of file has no mend, and its finding says what to do with it.
    if let Some(cause) = before.first_error()
        && cause.rule.class == Class::Foreign
    {
        return Err(Error::cannot_repair(cause, cause.rule.advice));
    }

    let mut account = Account::default();
    let mend = handler.repair(contents, &before, means, &mut account)?;
    let after = mend.contents.check();
    if let Some(error) = after.first_error().filter(|_| means.rebuilds) {
        return Err(refuse(&before, error));
    }

    // What the handler knows to be lost comes after what the comparison shows.
    let known_losses = std::mem::take(&mut account.gone);
    let as_read = match &mend.basis {
        Basis::Input => Some(contents),
        Basis::AsRead(as_read) => Some(as_read),
        Basis::None => None,
    };
    if let Some(as_read) = as_read {
        let new = handler.own_sections(&mend.contents);
        account.compare(&handler.own_sections(as_read), &new);
        account.enter_doubts(as_read, Some(&mend.contents));
    }
    account.enter_strays(contents);
    // A manifest that is given back can show that a stray was a lump.
    let lumps: BTreeSet<_> = mend
        .contents
        .parts()
        .into_iter()
        .filter_map(|part| part.name)
        .collect();
    let is_a_lump =
        |loss: &Loss| matches!(loss, Loss::Stray(name) if lumps.contains(name.as_str()));
    account.gone.listed.retain(|loss| !is_a_lump(loss));
    for loss in known_losses.listed {
        account.gone.push(|| loss);
    }
    account.gone.omitted += known_losses.omitted;
    if as_read.is_some() {
        account.enter_mended(&before, &after);
    }
    account.enter_warnings(&after);
    if means.other.is_some() && account.taken.is_empty() {
        account
            .hints
            .push("nothing was taken from the other save".into());
    }
    Ok(Rewritten {
        contents: mend.contents,
        account,
    })
}

/// Refuses another save that nothing can be taken from. For formats that hold the state of a game,
/// it gives the other's state.
fn state_to_take(damaged: &Contents, other: &Contents) -> Result<Option<Slot>, Error> {
    if let Some(error) = other.check().first_error() {
        let reason = format!("the save to take from has an error itself: {error}");
        return Err(Error::DoesNotApply(reason));
    }
    let abilities = handler_of(damaged.format).abilities();
    if abilities.holds_state && !abilities.has_slots {
        return Ok(Some(state::read(other, None)?));
    }
    if other.format != damaged.format {
        return Err(Error::Incomparable(damaged.format.name, other.format.name));
    }
    Ok(None)
}

/// The refusal of a save that would still have an error after its mend.
fn refuse(before: &Findings, remaining: &Finding) -> Error {
    match before.iter().find(|finding| is_damage(finding.rule)) {
        // The advice for a wrong value is to edit it, which a damaged save does not allow.
        Some(cause) if cause.rule != remaining.rule => {
            let reason = format_args!("the mend would leave {remaining}");
            Error::needs_backup(cause, reason)
        }
        _ => Error::beyond_repair(remaining),
    }
}
