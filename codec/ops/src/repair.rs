//! Makes a sound save from a damaged one, and says what that has taken.

use savecheck_codec::{Class, Contents, Finding, Findings};

use crate::account::{Account, Rewritten};
use crate::damage::is_damage;
use crate::error::Error;
use crate::formats::handler_of;
pub use crate::options::RepairOptions as Options;

/// Repairs a save. One with nothing to mend comes back unchanged.
///
/// # Errors
/// [`Error::CannotRepair`] if the damage leaves more than one answer, or none.
pub fn repair(contents: &Contents, options: Options) -> Result<Rewritten, Error> {
    let handler = handler_of(contents.format);
    if options.new_manifest && !handler.abilities().has_manifest {
        return Err(Error::DoesNotApply("only a slot has a manifest".into()));
    }
    let before = contents.check();
    // Another kind of file has no mend, and its finding says what to do with it.
    if let Some(cause) = before.first_error()
        && cause.rule.class == Class::Foreign
    {
        return Err(Error::cannot_repair(cause, cause.rule.advice));
    }

    let mut account = Account::default();
    let mend = handler.repair(contents, &before, options, &mut account)?;
    let after = mend.contents.check();
    if let Some(error) = after.first_error() {
        return Err(refuse(&before, error));
    }

    let as_read = mend.as_read.as_ref().unwrap_or(contents);
    // What the handler knows to be lost comes after what the comparison shows.
    let known_losses = std::mem::take(&mut account.gone);
    account.compare(
        &handler.own_sections(as_read),
        &handler.own_sections(&mend.contents),
    );
    account.enter_doubts(as_read, Some(&mend.contents));
    account.enter_strays(contents);
    for loss in known_losses.listed {
        account.gone.push(|| loss);
    }
    account.gone.omitted += known_losses.omitted;
    account.enter_mended(&before, &after);
    account.enter_warnings(&after);
    Ok(Rewritten {
        contents: mend.contents,
        account,
    })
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
