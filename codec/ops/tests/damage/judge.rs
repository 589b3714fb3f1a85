//! The promises that a repair makes in every format.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use savecheck_codec::field::Role;
use savecheck_codec::{Contents, Format, Part};
use savecheck_ops::repair::{Options, repair};
use savecheck_ops::{Account, Error, Rewritten};

use crate::cases::{self, Damage, Place, Sampler};
use crate::tally::{Outcome, Tally, Verdict};

/// A sound save of one file, as the test's own decoder reads it.
pub(crate) trait Original {
    fn format(&self) -> &'static Format;

    fn bytes(&self) -> &[u8];

    fn place(&self, _at: usize) -> Place {
        Place::Other
    }

    /// The changes that someone with a hex editor might make to its values.
    fn edits_by_hand(&self) -> Vec<Damage>;

    /// Compares a repair's result with this save.
    fn compare(&self, case: &Case<'_>) -> Verdict;
}

/// A repair that was not refused.
pub(crate) struct Case<'a> {
    pub(crate) damage: &'a Damage,
    pub(crate) damaged: &'a [u8],
    pub(crate) result: &'a [u8],
    pub(crate) account: &'a Account,
}

/// Runs the cases of one sample. Unless all run, `sample_size` bytes of each place are damaged.
pub(crate) fn damage_file(name: &str, save: &dyn Original, sample_size: usize, tally: &mut Tally) {
    let bytes = save.bytes();
    let undamaged = Contents::new(save.format(), bytes.to_vec());
    let undamaged = repair(&undamaged, Options::default()).unwrap();
    let old_warnings = undamaged.account.warnings.len();

    let mut run = |damage: Damage| {
        let damaged = damage.apply(bytes);
        if damaged != bytes {
            let damaged = Contents::new(save.format(), damaged);
            let verdict = judge(save, &damage, &damaged, old_warnings);
            tally.record(name, &damage, verdict);
        }
    };
    let mut sampler = Sampler::new(sample_size, bytes.len());
    cases::damage_bytes(bytes, |at| save.place(at), &mut sampler, &mut run);
    let edits = sampler.pick(save.edits_by_hand());
    edits.into_iter().for_each(&mut run);
    cases::damage_whole(bytes).into_iter().for_each(run);
}

fn judge(save: &dyn Original, damage: &Damage, damaged: &Contents, old_warnings: usize) -> Verdict {
    let Attempt::Repaired(repaired) = attempt(damaged, Options::default())? else {
        return Ok(Outcome::Refused);
    };
    let outcome = save.compare(&Case {
        damage,
        damaged: damaged.bytes(None),
        result: repaired.contents.bytes(None),
        account: &repaired.account,
    })?;
    if outcome == Outcome::Undetectable && repaired.account.warnings.len() > old_warnings {
        return Ok(Outcome::Warned);
    }
    Ok(outcome)
}

pub(crate) enum Attempt {
    Repaired(Box<Rewritten>),
    /// With the reason and the advice.
    Refused(String),
}

/// Repairs a save, and holds the result to the promises that need no original.
pub(crate) fn attempt(damaged: &Contents, options: Options) -> Result<Attempt, String> {
    let attempt = catch_unwind(AssertUnwindSafe(|| repair(damaged, options)));
    let repaired = match attempt.map_err(|_| "a panic")? {
        Ok(repaired) => repaired,
        Err(Error::CannotRepair { reason, .. }) if reason.contains("`savecheck repair`") => {
            return Err(format!("the refusal advises what was refused: {reason}"));
        }
        Err(Error::CannotRepair { reason, .. }) => return Ok(Attempt::Refused(reason)),
        Err(other) => return Err(format!("a refusal that names no damage: {other}")),
    };
    if let Some(error) = repaired.contents.check().first_error() {
        return Err(format!("the result has {error}"));
    }
    if repaired.contents != *damaged {
        if is_blank(&repaired.account) {
            return Err("the save was changed, and the account is blank".into());
        }
        let again = repair(&repaired.contents, options);
        let again = again.map_err(|error| format!("a second repair: {error}"))?;
        if again.contents != repaired.contents || !is_blank(&again.account) {
            return Err("a second repair does something".into());
        }
    } else if !is_blank(&repaired.account) {
        return Err("the result is a copy, and the account says otherwise".into());
    }
    Ok(Attempt::Repaired(Box::new(repaired)))
}

fn is_blank(account: &Account) -> bool {
    account.changed.is_empty()
        && account.assumed.is_empty()
        && account.gone.is_empty()
        && account.mended.is_empty()
}

/// Where the values that an account assumes are in the result. The library is asked only which
/// bytes a path names, as a user would ask `dump`.
pub(crate) fn assumed_spans(format: &'static Format, case: &Case<'_>) -> Vec<Range<usize>> {
    let assumed = &case.account.assumed.listed;
    let mut spans = Vec::new();
    Part::new(format, case.result).fields(&mut |field| {
        if field.role == Role::Data && assumed.iter().any(|entry| entry.path == field.path) {
            spans.push(field.span.range());
        }
    });
    spans
}
