//! Gives findings that have only a path in the tree their bytes in the file.

use savecheck_codec::convert::Converted;
use savecheck_codec::reload::Document;
use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::sav::LegacySlot;
use savecheck_codec::{Files, Finding, Findings, Path, reload, slot};

pub(super) fn in_slot(findings: &mut Findings, files: &Files) {
    for finding in findings.iter_mut() {
        let lump = lump_of(finding);
        let mut names = files.keys();
        finding.lump = names.find(|name| name.eq_ignore_ascii_case(lump)).cloned();
    }
    for (name, bytes) in files {
        let is_here = |finding: &&mut Finding| finding.lump.as_ref() == Some(name);
        let mut here = findings.iter_mut().filter(is_here).peekable();
        if here.peek().is_some() {
            in_document(here, &reload::decode(bytes).value);
        }
    }
}

pub(super) fn in_legacy(findings: &mut Findings, slot: LegacySlot<'_>, converted: &Converted) {
    for finding in findings.iter_mut() {
        let found = path_of(finding).and_then(|path| converted.save.root().find(&path).ok()?);
        converted.locate(slot, found.map(|found| found.node.id()), finding);
    }
}

fn in_document<'f>(findings: impl Iterator<Item = &'f mut Finding>, document: &Document<'_>) {
    let Some(root) = document.root().map(|root| SCHEMA.resolve(root)) else {
        return;
    };
    for finding in findings {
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
