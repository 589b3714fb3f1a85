//! Refuses a result that is worse than the save that it replaces.

use std::path::Path;

use savecheck_codec::limits::MAX_SAVE_BYTES;
use savecheck_codec::{Contents, Data, Finding, Findings, Severity};

use crate::error::Error;

/// `new` may break each rule of error severity as often as `old` does, and no more. So a save with
/// several wrong values can be mended one value at a time.
pub(crate) fn require_no_new_error(
    path: &Path,
    old: Option<&Contents>,
    new: &Contents,
) -> Result<(), Error> {
    if size(new) > MAX_SAVE_BYTES {
        return Err(Error::TooLarge(path.to_owned()));
    }
    let after = new.check();
    if after.first_error().is_none() {
        return Ok(());
    }
    let before = old.map(Contents::check).unwrap_or_default();
    let grown = after.iter().filter(|finding| {
        let rule = finding.rule;
        rule.severity == Severity::Error && after.total(rule) > before.total(rule)
    });
    // Of a rule's findings, name one that the old save lacked, if the cap has kept one.
    let is_old = |finding: &&Finding| is_among(finding, &before);
    match grown.min_by_key(is_old) {
        Some(finding) => Err(Error::Unsound {
            path: path.to_owned(),
            finding: Box::new(finding.clone()),
        }),
        None => Ok(()),
    }
}

/// Offsets are not compared, since an edit moves the bytes that follow it.
fn is_among(finding: &Finding, others: &Findings) -> bool {
    others.iter().any(|other| {
        other.rule == finding.rule && other.lump == finding.lump && other.field == finding.field
    })
}

fn size(save: &Contents) -> usize {
    match &save.data {
        Data::File(bytes) => bytes.len(),
        Data::Folder(files) => files.values().map(Vec::len).sum(),
    }
}
