//! A slot's findings, held to the [`Verdict`] of the specification.

use std::collections::{BTreeMap, BTreeSet};

use savecheck_codec::{Finding, Findings, Severity, slot};

use super::contents_of;
use super::verdict::Verdict;
use crate::expect::same_items;
use crate::oracles::promises::{
    assert_findings, assert_well_formed, is_sound, listing, within_budget,
};
use crate::reference::schema::Fault;
use crate::reference::slot::Files;
use crate::reference::slot::lumps::{self, Lump, MANIFEST};
use crate::reference::table::RSAV;
use crate::reference::{Node, rsav};

const MISPLACED: &str = "schema/misplaced-node";

/// Checks a folder. The findings are exactly those that the specification gives, in each lump.
pub(super) fn check(files: &Files) -> Findings {
    // Strays are part of the input too.
    let sizes = files.iter().map(|(name, bytes)| name.len() + bytes.len());
    let contents = contents_of(files);
    let findings = within_budget(sizes.sum(), || contents.check());
    assert_well_formed(&findings, |lump| contents.bytes(lump).len());
    let places = findings.iter().map(|one| (&one.lump, one.span.offset));
    assert!(places.is_sorted(), "out of order:{}", listing(&findings));
    if let Some(verdict) = Verdict::of(files) {
        assert_verdict(&findings, &verdict);
    }
    findings
}

fn assert_verdict(findings: &Findings, verdict: &Verdict) {
    // Which findings of a rule are listed when it has too many is left open, so those are counted.
    let counted: Vec<_> = findings.omitted().map(|(rule, _)| rule).collect();
    let is_listed = |id: &str| counted.iter().all(|rule| rule.id != id);

    let mut names: BTreeSet<_> = verdict.expected.keys().collect();
    names.extend(
        findings
            .iter()
            .map(|one| one.lump.as_ref().expect("no lump")),
    );
    for name in names
        .into_iter()
        .filter(|name| !verdict.open.contains(*name))
    {
        let is_held = |id| is_listed(id) && (id == MISPLACED || !verdict.mixed_up.contains(name));
        let mut expected = verdict.expected.get(name).cloned().unwrap_or_default();
        expected.retain(|one| is_held(one.rule));
        let own = findings
            .iter()
            .filter(|one| one.lump.as_ref() == Some(name));
        let own = own.filter(|one| is_held(one.rule.id));
        assert_findings(&gather(name, own), expected);
    }
    if verdict.open.is_empty() && verdict.mixed_up.is_empty() {
        for rule in counted {
            let expected = verdict.expected.values().flatten();
            let expected = expected.filter(|one| one.rule == rule.id).count();
            assert_eq!(expected, findings.total(rule), "the total of {}", rule.id);
        }
    }
    let is_missed = verdict.has_error && is_sound(findings);
    assert!(!is_missed, "expected an error, found{}", listing(findings));
}

/// Some findings of one lump, as a list of their own.
fn gather<'a>(lump: &str, findings: impl Iterator<Item = &'a Finding>) -> Findings {
    let mut unnamed = Findings::default();
    for one in findings {
        unnamed.add(one.rule, one.span, &one.field, &one.message);
    }
    let mut named = Findings::default();
    named.absorb(unnamed, Some(lump));
    named
}

/// Reads a folder with these findings. Only a sound one is decoded, and only one whose errors are
/// all wrong values is decoded leniently.
pub(super) fn decode(files: &Files, findings: &Findings) -> Option<slot::Slot> {
    let errors = findings.counts().map(|(rule, _)| rule);
    let mut errors = errors.filter(|rule| rule.severity == Severity::Error);
    let is_in_manifest = |one: &Finding| {
        let lump = one.lump.as_deref().unwrap_or_default();
        one.rule.severity == Severity::Error && lump.eq_ignore_ascii_case(MANIFEST)
    };
    let is_readable =
        errors.all(|rule| is_about_a_value(rule.id)) && !findings.iter().any(is_in_manifest);

    let strict = slot::Slot::decode(files).ok();
    let lenient = slot::Slot::decode_lenient(files).ok();
    let what = |name| format!("whether `{name}` reads a slot with{}", listing(findings));
    assert!(strict.is_some() == is_sound(findings), "{}", what("decode"));
    assert!(
        lenient.is_some() == is_readable,
        "{}",
        what("decode_lenient")
    );
    assert!(
        strict.is_none() || strict == lenient,
        "the two readings differ"
    );
    if is_readable {
        assert!(
            findings.is_complete(),
            "checks were skipped in a readable slot"
        );
    }
    lenient
}

/// Whether an error leaves all of the slot to be read and checked.
fn is_about_a_value(id: &str) -> bool {
    match id.split_once('/') {
        Some(("schema", name)) => !["wrong-root", "misplaced-node"].contains(&name),
        Some(("slot", name)) => [
            "bad-script-value",
            "dangling-reference",
            "frame-without-script",
        ]
        .contains(&name),
        _ => id.starts_with("rsav/"),
    }
}

/// The shares of a tree break each rule as often as the tree does, but for the rules that a slot
/// is excused from.
pub(super) fn state_has_the_findings_of_its_tree(root: &Node, files: &Files) {
    const EXCUSED: [&str; 3] = [
        "rsav/vehicle-unknown",
        "rsav/section-order",
        "rsav/root-name",
    ];
    let faults = rsav::faults(root);
    // A shared node that is repeated or incomplete is so in several lumps, or in only one.
    for row in RSAV.rows.iter().filter(|row| row.is_shared).skip(1) {
        let (above, name) = row.path.rsplit_once('/').unwrap_or(("", row.path));
        let parent = root
            .first(above)
            .filter(|_| !above.is_empty())
            .unwrap_or(root);
        let [node] = Vec::from_iter(parent.named(name))[..] else {
            return;
        };
        let lacks = |fault: &Fault<'_>| fault.missing.is_some() && std::ptr::eq(fault.node, node);
        if faults.iter().any(lacks) {
            return;
        }
    }
    let findings = slot::check(files);
    if findings.omitted().next().is_some() {
        return;
    }
    let is_in_state = |one: &&Finding| {
        let lump = one.lump.as_deref().and_then(lumps::kind);
        lump.is_some_and(Lump::is_share)
    };
    let found = findings.iter().filter(is_in_state).map(|one| one.rule.id);
    let expected = faults.iter().map(|fault| fault.rule);
    let expected = expected.filter(|id| !EXCUSED.contains(id));
    same_items(
        "the rules that the state breaks",
        tally(expected),
        tally(found),
    );
}

fn tally(ids: impl Iterator<Item = &'static str>) -> BTreeMap<&'static str, usize> {
    let mut totals = BTreeMap::new();
    for id in ids {
        *totals.entry(id).or_default() += 1;
    }
    totals
}
