//! What `repair` promises of any bytes.

use savecheck_codec::field::Role;
use savecheck_codec::{Class, Contents, Findings, Rule, Severity, reload, rsav, slot, tag};
use savecheck_ops::repair::Options;

use super::attempt::{Attempt, attempt};
use super::judge::{Check, enforce, same};
use crate::oracles::promises::{check_contents, within_budget};
use crate::reference::{self, Value};
use crate::{expect, plain, seeds};

/// The search for lost names holds a few tables with room for any index, however small the file is.
/// That takes the memory that an input of this size may.
const SIZE_OF_THE_SEARCH: usize = 400_000;

/// Repair gives a save with no error or refuses. It leaves a sound one unchanged, loses no value
/// without saying so, and has nothing to do a second time.
pub fn repair(data: &[u8]) {
    let Some(contents) = seeds::contents(data) else {
        return;
    };
    let findings = check_contents(&contents);
    let options = Options {
        new_manifest: contents.format.is_folder() && data.len().is_multiple_of(2),
        from: None,
    };
    // An attempt holds the results of two repairs.
    let size = 2 * data.len() + SIZE_OF_THE_SEARCH;
    let attempt = within_budget(size, || attempt(&contents, options));
    let Attempt::Repaired(repaired) = enforce("any bytes", attempt) else {
        return;
    };
    let result = &repaired.contents;
    if findings.worst() <= Some(Severity::Note) {
        let is_copy = result.parts() == contents.parts();
        assert!(is_copy, "a save with no fault is changed");
    }
    let account = &repaired.account;
    // Where damage hides values, a mend brings them back. A cut among the names hides none.
    let hides_values = |(rule, _): (&Rule, usize)| {
        matches!(rule.class, Class::Foreign | Class::Unreadable) && rule.id != "reload/truncated"
    };
    let is_reread = findings.counts().any(hides_values)
        || is_undone(&contents)
        || is_stopped_by_a_size(&contents, &findings);
    let lists_no_value =
        account.changed.is_empty() && account.gone.is_empty() && account.rebuilt.is_empty();
    let is_mended_by_rereading = is_reread && !account.mended.is_empty();
    if lists_no_value && !is_mended_by_rereading {
        enforce("any bytes", values_stay(&contents, result));
    }

    if contents.format == &tag::FORMAT {
        let check = super::tag::check_account(data, result.bytes(None), account);
        enforce("any bytes", check);
    }
    // Whatever is odd about a document that can be read, its tree stays.
    if [&reload::FORMAT, &rsav::FORMAT].contains(&contents.format)
        && let Some(old) = reference::reload::decode(data)
        && account.mended.listed.iter().all(is_warning)
        && findings.first_error().is_none()
    {
        let new = reference::reload::decode(result.bytes(None)).expect("an unsound result");
        expect::same_tree("the result", &old, &new);
    }
}

/// Whether a file is read anew, once a transfer or one byte of damage is undone.
fn is_undone(contents: &Contents) -> bool {
    if contents.format == &tag::FORMAT {
        return tag::undo(contents.bytes(None)).is_some();
    }
    let holds_the_tree = [&rsav::FORMAT, &slot::FORMAT].contains(&contents.format);
    let parts = contents.parts();
    holds_the_tree && parts.iter().any(|part| rsav::undo(part.bytes).is_some())
}

/// Whether a wrong size has ended the reading, and so hides the nodes and the names after it.
fn is_stopped_by_a_size(contents: &Contents, findings: &Findings) -> bool {
    let mut sizes = findings
        .iter()
        .filter(|one| one.rule.id == "reload/node-size");
    sizes.any(|size| {
        let bytes = contents.bytes(size.lump.as_deref());
        !reload::decode(bytes).value.is_whole()
    })
}

fn is_warning(finding: &savecheck_codec::Finding) -> bool {
    finding.rule.severity == Severity::Warning
}

/// Paths are left out, since repair gives lost names back.
fn values_stay(old: &Contents, new: &Contents) -> Check {
    same("a value that no account lists", values(old), values(new))
}

fn values(contents: &Contents) -> Vec<Value> {
    let mut values = Vec::new();
    for part in contents.parts() {
        // A new manifest lists its lumps in an order of its own, and a README may be new.
        let is_named = |name| part.name.is_some_and(|own| own.eq_ignore_ascii_case(name));
        if is_named(slot::MANIFEST) || is_named(slot::README) {
            continue;
        }
        part.fields(&mut |field| {
            if field.role == Role::Data {
                values.push(plain::value(field.value));
            }
        });
    }
    values
}
