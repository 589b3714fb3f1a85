//! The promises of a repair that need no original.

use savecheck_codec::{Class, Contents, Finding, Findings, Severity, slot};
use savecheck_ops::account::Purpose;
use savecheck_ops::repair::{Options, repair};
use savecheck_ops::{Account, Error, Rewritten};

use super::judge::{Check, same};
use super::telling::check_lines;
use crate::oracles::promises::listing;

/// How a repair has ended.
pub(super) enum Attempt {
    Repaired(Box<Rewritten>),
    /// With the reason and the advice.
    Refused(String),
}

impl Attempt {
    /// The result of a repair that must not be refused.
    pub(super) fn repaired(&self) -> Result<&Rewritten, String> {
        match self {
            Self::Repaired(repaired) => Ok(repaired),
            Self::Refused(reason) => Err(format!("expected a mend, found a refusal: {reason}")),
        }
    }

    /// The reason of a repair that must be refused.
    pub(super) fn refusal(&self) -> Result<&str, String> {
        match self {
            Self::Repaired(_) => Err("expected a refusal, found a mend".into()),
            Self::Refused(reason) => Ok(reason),
        }
    }
}

/// Repairs a save. The result has no error, its account is blank only if it is a copy, and a second
/// repair does nothing. A refusal has a cause, and advice that can be followed.
pub(super) fn attempt(damaged: &Contents, options: Options) -> Result<Attempt, String> {
    let before = damaged.check();
    let repaired = match repair(damaged, options) {
        Ok(repaired) => repaired,
        Err(Error::CannotRepair { cause, reason }) => {
            check_refusal(&before, &cause, &reason)?;
            return Ok(Attempt::Refused(reason));
        }
        Err(other) => return Err(format!("a refusal that names no damage: {other}")),
    };
    let account = &repaired.account;
    let after = repaired.contents.check();
    if let Some(error) = after.first_error() {
        return Err(format!("the result has {error}"));
    }
    check_lines(account, Purpose::Repair)?;
    let is_warning = |finding: &&Finding| finding.rule.severity == Severity::Warning;
    let warnings = after.iter().filter(is_warning);
    same("the account's warnings", warnings, &account.warnings)?;
    for mended in &account.mended.listed {
        // A damaged manifest hides the damage of the lumps, until it is given back.
        let is_in_manifest = |one: &Finding| {
            one.lump
                .as_ref()
                .is_some_and(|lump| lump.eq_ignore_ascii_case(slot::MANIFEST))
        };
        let was_there = before.total(mended.rule) > 0 || before.iter().any(is_in_manifest);
        if !was_there || after.total(mended.rule) > 0 {
            return Err(format!("the account claims to have mended {mended}"));
        }
    }

    if repaired.contents == *damaged {
        if !is_blank(account) {
            return Err("the result is a copy, and the account says otherwise".into());
        }
    } else {
        // A folder may lose only the files that systems leave in it.
        if is_blank(account) && repaired.contents.parts() != damaged.parts() {
            return Err(format!("a blank account of a change:{}", listing(&before)));
        }
        let again = repair(&repaired.contents, options);
        let again = again.map_err(|error| format!("a second repair: {error}"))?;
        if again.contents != repaired.contents || !is_blank(&again.account) {
            return Err("a second repair does something".into());
        }
    }
    Ok(Attempt::Repaired(Box::new(repaired)))
}

fn check_refusal(before: &Findings, cause: &Finding, reason: &str) -> Check {
    if reason.contains("`savecheck repair`") {
        return Err(format!("the refusal advises what was refused: {reason}"));
    }
    // Odd framing may be only a warning, and still leave no one way to read the save.
    let is_grave = match cause.rule.severity {
        Severity::Error => true,
        severity => severity == Severity::Warning && cause.rule.class != Class::Value,
    };
    if !is_grave || before.worst() <= Some(Severity::Note) {
        return Err(format!("a refusal for {cause}, of{}", listing(before)));
    }
    Ok(())
}

fn is_blank(account: &Account) -> bool {
    account.changed.is_empty()
        && account.assumed.is_empty()
        && account.gone.is_empty()
        && account.rebuilt.is_empty()
        && account.taken.is_empty()
        && account.mended.is_empty()
}
