//! Undoes what an editor has done to the whole file, keeps each entry that is beyond doubt, and takes
//! those that are lost from another save.

use hashbrown::HashSet;
use savecheck_codec::tag::{self, Dictionary};
use savecheck_codec::text::escape;
use savecheck_codec::{Contents, Findings, Value};

use crate::account::{Account, Source};
use crate::error::Error;
use crate::flat;
use crate::handler::Mend;

pub(super) fn repair(
    contents: &Contents,
    findings: &Findings,
    other: Option<&Contents>,
    account: &mut Account,
) -> Result<Mend, Error> {
    let undone = undo(contents, findings, account);
    let as_read = undone.as_ref().unwrap_or(contents);
    let findings = as_read.check();
    let repaired = flat::repair(as_read, &findings, account)?;
    let Some(other) = other.filter(|_| !findings.is_complete()) else {
        return Ok(Mend::compared_with(undone, repaired));
    };

    // What is taken is listed as that, and so must not show in a comparison too.
    account.compare_saves(as_read, &repaired);
    let mut dictionary = Dictionary::decode(repaired.bytes(None))?;
    take_missing(&mut dictionary, other, account)?;
    let filled = Contents::new(contents.format, dictionary.encode()?);
    Ok(Mend::accounted(filled))
}

fn undo(contents: &Contents, findings: &Findings, account: &mut Account) -> Option<Contents> {
    let cause = findings.first_error()?;
    let undone = tag::undo(contents.bytes(None))?;
    let message = format!("expected a save, found one {}", undone.cause);
    account.mend(cause, cause.span.range(), message);
    if undone.had_no_zeros {
        let hint = "where a key ends was told by the game's habit: a string is empty, or is its key \
                    with capitals";
        account.hints.push(hint.into());
    }
    let document = tag::decode(&undone.bytes).value;
    let entries = document.entries();
    let beyond_doubt = entries.len().saturating_sub(undone.entries_in_doubt);
    let reasons = [
        "the file may instead be cut after this entry, whose integer is then shorter",
        "the file may instead be cut inside this entry, whose integer is then longer",
    ];
    for (entry, reason) in entries.skip(beyond_doubt).zip(reasons) {
        account.assume(&escape(entry.key).to_string(), reason);
    }
    Some(Contents::new(contents.format, undone.bytes))
}

/// Adds each entry of `other` whose key the save lacks.
fn take_missing(
    save: &mut Dictionary,
    other: &Contents,
    account: &mut Account,
) -> Result<(), Error> {
    let other = Dictionary::decode(other.bytes(None))?;
    let mut keys: HashSet<_> = save.entries().map(|entry| entry.key.to_vec()).collect();
    // Of two entries with one key, the last counts.
    let mut missing: Vec<_> = other.entries().rev().collect();
    missing.retain(|entry| keys.insert(entry.key.to_vec()));
    for entry in missing.into_iter().rev() {
        let value = entry.integer.to_i64().map(Value::Int);
        account.supply(Source::OtherSave, || escape(entry.key).to_string(), value);
        save.push(entry)?;
    }
    Ok(())
}
