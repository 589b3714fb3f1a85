//! Reading and changing values, by their paths.

use std::io::Write;

use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::schema::Place;
use savecheck_codec::{Contents, Finding, Findings, Format, Path, Severity};

use crate::account::{Account, Loss, Rewritten};
use crate::damage::is_damage;
use crate::datum::Datum;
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
    rewritten.account.hints.extend(hints);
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
    let is_caused = |finding: &Finding| is_new(finding, before, &after);
    let mut caused = after.iter().filter(|finding| is_caused(finding));
    if let Some(error) = caused.find(|finding| finding.rule.severity == Severity::Error) {
        return Err(Error::WouldBreak(Box::new(error.clone())));
    }
    if let Some(damage) = hidden_damage(before, &after) {
        return Err(Error::WouldHideDamage(Box::new(damage.clone())));
    }

    let mut account = compare(opened, old, &new)?;
    if !account.changes_a_value() {
        // The old bytes stand, so that the save is not rewritten for its layout alone. The new ones
        // go first, so that no third copy is held.
        drop(new);
        let contents = old.clone();
        return Ok(Rewritten { contents, account });
    }
    if let Some(error) = after.first_error() {
        account.hints.push(format!("the save still has {error}"));
    }
    account.enter_doubts(old, Some(&new));
    account.enter_mended(before, &after);
    account.enter_warnings(&after);
    account.warnings.retain(is_caused);
    Ok(Rewritten {
        contents: new,
        account,
    })
}

/// The values that were kept, changed and removed.
fn compare(opened: &Opened, old: &Contents, new: &Contents) -> Result<Account, Error> {
    let handler = opened.handler;
    let mut account = Account::default();
    account.compare(&handler.own_sections(old), &handler.own_sections(new));

    // Encoding a slot again may move a node to another lump, where it seems gone or new. Merging
    // the lumps shows the truth, but takes time and memory, which the commonest edits are spared.
    let is_plain =
        || is_one_value(&account) && has_same_lumps(old, new) && !may_repeat_a_shared_node(opened);
    if old.format.is_folder() && !is_plain() {
        account = Account::default();
        let old = handler.shared_sections(old, None)?;
        account.compare(&old, &handler.shared_sections(new, None)?);
    }
    Ok(account)
}

/// A lump that held only an empty node can go, and leave no trace in the account of the lumps.
fn has_same_lumps(old: &Contents, new: &Contents) -> bool {
    let names = |slot| Contents::parts(slot).into_iter().map(|part| part.name);
    names(old).eq(names(new))
}

/// The repeat of a shared node is in one lump, so the paths of the other lumps lack its `#n`.
fn may_repeat_a_shared_node(slot: &Opened) -> bool {
    // Past the cap on findings, a repeat is only counted.
    if slot.findings.omitted().next().is_some() {
        return true;
    }
    let findings = slot.findings.iter();
    let mut paths = findings.filter_map(|finding| finding.field.parse::<Path>().ok());
    paths.any(|path| {
        let is_repeat = path.steps.last().is_some_and(|step| step.nth.is_some());
        is_repeat && SCHEMA.place_of(&path).is_some_and(Place::is_shared)
    })
}

/// Whether all that differs is one value, and not a node that only holds others.
fn is_one_value(account: &Account) -> bool {
    match (&account.changed.listed[..], &account.gone.listed[..]) {
        ([change], []) | ([], [Loss::Value(change)]) => {
            let sides = [&change.old, &change.new];
            !sides.contains(&&Some(Datum::Present))
        }
        _ => false,
    }
}

fn is_new(finding: &Finding, before: &Findings, after: &Findings) -> bool {
    // An edit moves bytes, so a finding is known by its field and not by its offset.
    let is_same = |old: &Finding| {
        let is_same_place = old.lump == finding.lump && old.field == finding.field;
        old.rule == finding.rule && is_same_place && old.message == finding.message
    };
    // When a rule is past its cap, mending one finding brings another into the list.
    let has_not_fallen = after.total(finding.rule) >= before.total(finding.rule);
    has_not_fallen && !before.iter().any(is_same)
}

/// Damage that the edit has made vanish without mending it.
fn hidden_damage<'f>(before: &'f Findings, after: &Findings) -> Option<&'f Finding> {
    before.iter().find(|finding| {
        let rule = finding.rule;
        is_damage(rule) && after.total(rule) < before.total(rule)
    })
}
