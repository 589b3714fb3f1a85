//! Mends the framing of a document whose nodes and names can all be read.

use savecheck_codec::reload::{self, Tree};
use savecheck_codec::{Contents, Finding, Findings, Severity};

use super::doubts::Doubts;
use super::rival::has_rival;
use crate::account::Account;
use crate::damage::is_fault;
use crate::error::Error;
use crate::handler::Mend;

/// Encodes the document again, which makes every size, count and offset right.
pub(crate) fn repair(
    contents: &Contents,
    findings: &Findings,
    account: &mut Account,
) -> Result<Mend, Error> {
    let faults: Vec<_> = findings
        .iter()
        .filter(|finding| is_fault(finding.rule))
        .collect();
    if faults.is_empty() {
        return Ok(contents.clone().into());
    }
    let bytes = contents.bytes(None);
    let is_error = |fault: &&Finding| fault.rule.severity == Severity::Error;
    let first_error = faults.iter().copied().find(is_error);
    if let Some(cause) = first_error
        && let Some(recounted) = reload::recount_names(bytes)
    {
        let pairs = bytes.iter().zip(&recounted);
        let count_at = pairs.take_while(|(old, new)| old == new).count();
        let message = "a wrong count of names, where the nodes and the table agree on another";
        account.mend(cause, count_at..count_at + 1, message);
        let repaired = Contents::new(contents.format, recounted);
        let document = reload::decode(repaired.bytes(None)).value;
        Doubts::of_a_recount(&document, bytes, count_at).enter(&repaired, account);
        drop(document);
        return Ok(Mend::exact(repaired));
    }

    let document = reload::decode(bytes).value;
    let doubts = Doubts::new(&document, bytes, &faults);
    if let Some(cause) = first_error {
        if document.root().is_none() {
            return Err(Error::beyond_repair(cause));
        }
        let hides_a_part = |fault: &&Finding| fault.rule.class.hides_a_part();
        if !document.is_whole() || faults.iter().any(hides_a_part) {
            let reason = "some nodes are unreadable or have lost their names";
            return Err(Error::needs_backup(cause, reason));
        }
        if has_rival(&document, contents, cause) {
            let reason = "damage to the value before it would look the same, and the two \
                          readings differ";
            return Err(Error::needs_backup(cause, reason));
        }
    }
    // One changed byte in a node's name or type shifts the reading, and then shows as several wrong
    // sizes. To mend those would move nodes under the wrong parent.
    let is_error_among_faults = first_error.is_some() && faults.len() > 1;
    if is_error_among_faults || doubts.may_names_be_shifted() {
        let reason = "the file has other faults too, and together they fit more than one \
                      reading";
        let cause = first_error.unwrap_or(faults[0]);
        return Err(Error::needs_backup(cause, reason));
    }

    let repaired = Contents::new(contents.format, Tree::from(&document).encode()?);
    doubts.enter(&repaired, account);
    // A fault past the cap on findings has no span, so the node that it puts in doubt cannot be
    // listed, and is only counted.
    for (rule, count) in findings.omitted() {
        if is_fault(rule) {
            account.assumed.omitted += count;
        }
    }
    Ok(repaired.into())
}
