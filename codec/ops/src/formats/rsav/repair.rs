//! Mends an RSAV file as exactly as its damage allows, and salvages what cannot be mended.

use savecheck_codec::{Contents, Finding, Findings, Severity, Value, reload, rsav, transfer};

use crate::account::Account;
use crate::damage::is_fault;
use crate::error::Error;
use crate::handler::{Means, Mend};
use crate::salvage::{Wreck, salvage};
use crate::tree;

pub(super) fn repair(
    contents: &Contents,
    findings: &Findings,
    means: Means<'_>,
    account: &mut Account,
) -> Result<Mend, Error> {
    let Some(cause) = first_fault(findings) else {
        return Ok(contents.clone().into());
    };
    let mut of_framing = Account::default();
    let refusal = match mend_framing(contents, findings, cause, &mut of_framing) {
        Ok(mend) => {
            *account = of_framing;
            return Ok(mend);
        }
        Err(refusal) => refusal,
    };
    // The engine loads such a save as it is, so to drop any of it would be a loss.
    if findings.first_error().is_none() {
        return Err(refusal);
    }

    let undone = tree::undo_if_sure(contents.bytes(None));
    let is_text_undone = undone.as_ref().is_some_and(|undone| undone.is_a_transfer);
    if transfer::is_blamed_by(cause) && !is_text_undone {
        let reason = "bytes were replaced all through the file, and nothing shows which";
        return Err(Error::needs_backup(cause, reason));
    }
    let other = means
        .other_state
        .map(|slot| slot.save.encode())
        .transpose()?;
    // Names that only a wrong count hides are read, and not worked out.
    let recounted = reload::recount_names(contents.bytes(None));
    let mut wreck = Wreck {
        bytes: recounted.as_deref().unwrap_or(contents.bytes(None)),
        doubtful: 0..0,
        cause,
        other: other.as_deref(),
        borrows_names: other.is_some(),
        share: None,
        rebuilds: means.rebuilds,
    };
    if let Some(undone) = &undone {
        account.mend(cause, cause.span.range(), &cause.message);
        let mended = Contents::new(contents.format, undone.bytes.clone());
        tree::assume_mixed_line_ends(&mended, &undone.own_crlfs, account);
        if undone.doubtful.is_empty() && first_fault(&mended.check()).is_none() {
            return Ok(Mend::exact(mended));
        }
        wreck.bytes = &undone.bytes;
        wreck.doubtful = undone.doubtful.clone();
    }
    let account_so_far = account.clone();
    let mut salvaged = Contents::new(contents.format, salvage(&wreck, account)?);
    // An error may show that the other save's names were not this one's.
    if wreck.borrows_names && salvaged.check().first_error().is_some() {
        wreck.borrows_names = false;
        *account = account_so_far;
        salvaged = Contents::new(contents.format, salvage(&wreck, account)?);
    }
    assume_odd_values(&salvaged, account);
    Ok(Mend::accounted(salvaged))
}

/// Damage can leave a node readable and odd, and an odd node may have been given a wrong name.
fn assume_odd_values(salvaged: &Contents, account: &mut Account) {
    let Ok(save) = rsav::Save::decode_lenient(salvaged.bytes(None)) else {
        return;
    };
    for finding in &salvaged.check() {
        let has_a_value =
            matches!(save.get(&finding.field), Ok(Some(value)) if value != Value::Null);
        if finding.rule.severity == Severity::Warning && has_a_value {
            account.assume(
                &finding.field,
                "it has a warning, of which the damage may be the cause",
            );
        }
    }
}

/// The first error among the faults, or else the first of them.
fn first_fault(findings: &Findings) -> Option<&Finding> {
    let faults = findings.iter().filter(|finding| is_fault(finding.rule));
    faults.rev().max_by_key(|fault| fault.rule.severity)
}

/// Corrects a size, a count or an offset of a file whose nodes and names can all be read.
fn mend_framing(
    contents: &Contents,
    findings: &Findings,
    cause: &Finding,
    account: &mut Account,
) -> Result<Mend, Error> {
    let mend = tree::repair(contents, findings, account)?;
    // The framing has no checksum, but the schema is a second witness to it.
    if let Some(misfit) = rsav::misfit(&mend.contents.check()) {
        let reason = format!(
            "the mend would leave {} at `{}`, so it may be the wrong one",
            misfit.rule.id, misfit.field
        );
        return Err(Error::needs_backup(cause, reason));
    }
    Ok(mend)
}
