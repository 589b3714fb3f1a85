//! Reading and changing values, by their paths.

use std::io::Write;

use savecheck_codec::{Class, Contents, Finding, Findings, Format, Severity};

use crate::account::{Account, Rewritten};
use crate::error::Error;
use crate::formats::{Opened, handler_of, open};
pub use crate::options::{Edit, PathOptions as Options};

/// Writes a value on a line: a number, text with `\xNN` escapes, a blob in hex, `true` or `false`
/// for a flag, or `1` or `0` for a bit. For a node that only holds others, it writes a line for
/// each of those. Returns hints for the user.
///
/// # Errors
/// If the save has no such value, or cannot be read.
pub fn get(
    contents: &Contents,
    path: &str,
    options: Options,
    out: &mut dyn Write,
) -> Result<Vec<String>, Error> {
    let opened = open(contents, options.legacy_slot)?;
    opened.handler.get(contents, path, options, out)
}

/// A save with nothing in it, for a format in which edits can start one.
pub fn blank(format: &Format) -> Option<Contents> {
    handler_of(format).blank()
}

/// Makes several edits as one change. If they change no value, the save comes back as it is.
///
/// An error that the save has may stay, so that errors can be mended one at a time.
///
/// # Errors
/// If part of the save cannot be read, or the format forbids one of the edits.
pub fn apply(
    contents: &Contents,
    edits: &[Edit<'_>],
    options: Options,
) -> Result<Rewritten, Error> {
    let opened = open(contents, options.legacy_slot)?;
    let mut hints = Vec::new();
    let edited = opened.handler.edit(contents, edits, options, &mut hints)?;
    let mut rewritten = account_for(&opened, contents, edited)?;
    hints.dedup();
    rewritten.account.hints = hints;
    Ok(rewritten)
}

/// Checks an edited save against what it was, and works out what the edit has done.
pub(crate) fn account_for(
    opened: &Opened,
    old: &Contents,
    new: Contents,
) -> Result<Rewritten, Error> {
    let before = &opened.findings;
    let after = new.check();
    let is_new = |finding: &&Finding| is_new(finding, before, &after);
    let mut caused = after.iter().filter(is_new);
    if let Some(error) = caused.find(|finding| finding.rule.severity == Severity::Error) {
        return Err(Error::WouldBreak(Box::new(error.clone())));
    }
    if let Some(damage) = hidden_damage(before, &after) {
        return Err(Error::WouldHideDamage(Box::new(damage.clone())));
    }

    let mut account = Account::default();
    let handler = opened.handler;
    account.compare(&handler.own_sections(old), &handler.own_sections(&new));
    if !account.changes_a_value() {
        drop(new);
        let contents = old.clone();
        return Ok(Rewritten { contents, account });
    }
    account.enter_doubts(old, Some(&new));
    account.enter_mended(before, &after);
    account.enter_warnings(&after);
    account.warnings.retain(|warning| is_new(&warning));
    Ok(Rewritten {
        contents: new,
        account,
    })
}

fn is_new(finding: &Finding, before: &Findings, after: &Findings) -> bool {
    // An edit moves bytes, so a finding is known by its field and not by its offset.
    let is_same = |old: &Finding| {
        old.rule == finding.rule && old.field == finding.field && old.message == finding.message
    };
    // When a rule is past its cap, mending one finding brings another into the list.
    let has_not_fallen = after.total(finding.rule) >= before.total(finding.rule);
    has_not_fallen && !before.iter().any(is_same)
}

/// An error that is not about a value, and that the edit has made vanish without mending it.
fn hidden_damage<'f>(before: &'f Findings, after: &Findings) -> Option<&'f Finding> {
    before.iter().find(|finding| {
        let rule = finding.rule;
        let is_damage = rule.severity == Severity::Error && rule.class != Class::Value;
        is_damage && after.total(rule) < before.total(rule)
    })
}
