//! Mends an RSAV file's framing, or the names that a cut has taken from it.

use savecheck_codec::reload::{self, Document};
use savecheck_codec::text::plural;
use savecheck_codec::{Contents, Finding, Findings, rsav};

use super::names;
use crate::account::Account;
use crate::damage::is_fault;
use crate::error::Error;
use crate::handler::Mend;
use crate::tree;

pub(super) fn repair(
    contents: &Contents,
    findings: &Findings,
    account: &mut Account,
) -> Result<Mend, Error> {
    let mut faults = findings.iter().filter(|finding| is_fault(finding.rule));
    let Some(cause) = faults.next() else {
        return Ok(contents.clone().into());
    };
    let bytes = contents.bytes(None);
    let is_only_cut = cause.span.range().end == bytes.len() && faults.next().is_none();
    // A count of names that is too high looks like a cut.
    let mend = if is_only_cut
        && reload::recount_names(bytes).is_none()
        && let Some(document) = with_lost_names(bytes)
    {
        let restored = restore_names(&document, bytes, cause, account)?;
        Mend::of_restored_names(Contents::new(contents.format, restored))
    } else {
        tree::repair(contents, findings, account)?
    };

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

/// The document, if it has every node and lacks some names.
fn with_lost_names(bytes: &[u8]) -> Option<Document<'_>> {
    // A few zeros at the end pass for a part of the last name, until they are taken off.
    [bytes, without_last_zeros(bytes)]
        .into_iter()
        .map(|bytes| reload::decode(bytes).value)
        .find(|document| document.has_all_nodes() && !document.is_whole())
}

fn without_last_zeros(bytes: &[u8]) -> &[u8] {
    let zeros = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
    &bytes[..bytes.len() - zeros]
}

fn restore_names(
    document: &Document<'_>,
    bytes: &[u8],
    cause: &Finding,
    account: &mut Account,
) -> Result<Vec<u8>, Error> {
    let refuse = |reason: String| Error::needs_backup(cause, reason);
    let names = names::infer(document).map_err(refuse)?;
    // The names of a cut table go unchecked, so one of those that are left may be impossible.
    let repaired = document.encode_with_names(&names);
    let repaired = repaired.map_err(|error| refuse(error.to_string()))?;

    // A cut leaves a start of the file as it was, with zeros after it at most. The count of names
    // and the part of a name that it has left are thus a check on the answer.
    if !repaired.starts_with(without_last_zeros(bytes)) {
        return Err(refuse(
            "what is left of the name table fits no answer".into(),
        ));
    }
    let restored = plural(names.len() - document.names().len(), "name");
    let message = format!("{restored} cut from the name table, where the schema leaves one answer");
    account.mend(cause, cause.span.range(), message);
    Ok(repaired)
}
