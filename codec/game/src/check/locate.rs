//! Gives findings that have only a path in the tree their bytes in the file.

use savecheck_codec::convert::Converted;
use savecheck_codec::field::{Field, Step};
use savecheck_codec::rsav::{self, SCHEMA};
use savecheck_codec::slot::{self, Files};
use savecheck_codec::{Findings, sav};

fn place(findings: &mut Findings, lump: Option<&str>, field: &Field<'_>) {
    let wanted = findings
        .iter_mut()
        .filter(|finding| field.depth > 0 && finding.field == field.path);
    for finding in wanted.filter(|finding| finding.lump.as_deref() == lump) {
        finding.span = field.span;
    }
}

pub(super) fn in_rsav(findings: &mut Findings, bytes: &[u8]) {
    if !findings.is_empty() {
        (rsav::FORMAT.fields)(bytes, &mut |field| place(findings, None, field));
    }
}

pub(super) fn in_slot(findings: &mut Findings, files: &Files) {
    for finding in findings.iter_mut() {
        // A finding that is about no node is about a fingerprint, or about the lack of a lump.
        let path = Step::parse_path(&finding.field)
            .ok()
            .filter(|path| !path.is_empty());
        let of_node = path
            .and_then(|path| SCHEMA.place_of(&path))
            .map(|place| place.lump());
        let lump = finding
            .lump
            .as_deref()
            .or(of_node)
            .unwrap_or(slot::MANIFEST);
        finding.lump = files
            .keys()
            .find(|name| name.eq_ignore_ascii_case(lump))
            .cloned();
    }
    for (name, bytes) in files {
        if findings
            .iter()
            .any(|finding| finding.lump.as_ref() == Some(name))
        {
            slot::fields(name, bytes, &mut |field| place(findings, Some(name), field));
        }
    }
}

pub(super) fn in_legacy(findings: &mut Findings, slot: sav::LegacySlot<'_>, converted: &Converted) {
    for finding in findings.iter_mut() {
        let node = Step::parse_path(&finding.field)
            .and_then(|path| SCHEMA.find(&converted.save.tree, &path));
        let word = node
            .ok()
            .flatten()
            .and_then(|node| converted.origin(node))
            .unwrap_or(0);
        if let Some((path, block, start)) = sav::layout::locate(word) {
            finding.span = slot.span(start..start + block.stride());
            finding.field = format!("slot[{}]/{path}", slot.index());
        }
    }
}
