//! Gives findings that have only a path in the tree their bytes in the file.

use savecheck_codec::convert::Converted;
use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::sav::LegacySlot;
use savecheck_codec::{Files, Finding, Findings, Path, reload, slot};

pub(super) fn in_rsav(findings: &mut Findings, bytes: &[u8]) {
    in_document(findings, None, bytes);
}

pub(super) fn in_slot(findings: &mut Findings, files: &Files) {
    for finding in findings.iter_mut() {
        let lump = lump_of(finding);
        let mut names = files.keys();
        finding.lump = names.find(|name| name.eq_ignore_ascii_case(lump)).cloned();
    }
    for (name, bytes) in files {
        in_document(findings, Some(name), bytes);
    }
}

pub(super) fn in_legacy(findings: &mut Findings, slot: LegacySlot<'_>, converted: &Converted) {
    for finding in findings.iter_mut() {
        let found = path_of(finding).and_then(|path| converted.save.root().find(&path).ok()?);
        converted.locate(slot, found.map(|found| found.node.id()), finding);
    }
}

fn in_document(findings: &mut Findings, lump: Option<&str>, bytes: &[u8]) {
    let mut wanted: Vec<_> = findings.iter_mut().collect();
    wanted.retain(|finding| finding.lump.as_deref() == lump && !finding.field.is_empty());
    if wanted.is_empty() {
        return;
    }
    let document = reload::decode(bytes).value;
    let Some(root) = document.root().map(|root| SCHEMA.resolve(root)) else {
        return;
    };
    for finding in wanted {
        if let Some(found) = path_of(finding).and_then(|path| root.find(&path).ok()?) {
            finding.span = found.node.span();
        }
    }
}

fn path_of(finding: &Finding) -> Option<Path> {
    let path: Path = finding.field.parse().ok()?;
    (!path.steps.is_empty()).then_some(path)
}

/// A finding that is about no node is about a fingerprint, or about the lack of a lump.
fn lump_of(finding: &Finding) -> &str {
    let place = path_of(finding).and_then(|path| SCHEMA.place_of(&path));
    let lump = finding.lump.as_deref().or(place.map(|place| place.lump()));
    lump.unwrap_or(slot::MANIFEST)
}
