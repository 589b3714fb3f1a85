//! A file's findings and its fields.

use savecheck_codec::field::{FieldKind, Role};
use savecheck_codec::sav::{self, LegacyFile, SlotKind};
use savecheck_codec::{Findings, Part, Severity};

use crate::expect::{same_bytes, same_items};
use crate::oracles::promises::{Bytes, Expected, assert_findings, check, reassemble_file};
use crate::plain;
use crate::reference::sav::{self as reference, Content, Fault, Field, Kind};

/// A file gets exactly the findings that the specification gives it, and each slot its kind.
pub fn gets_its_findings(file: &[u8]) {
    assert_faults(check(&sav::FORMAT, file), &reference::file_faults(file));

    let slots = reference::slots(file);
    let described = |slot: &reference::Slot<'_>| {
        let shortness = [slot.is_cut(), slot.is_stub()];
        (slot.number, slot.version(), slot.kind(), shortness)
    };
    let found = sav::slots(file).map(|slot| {
        let shortness = [slot.is_cut(), slot.is_stub()];
        let kind = plain_kind(slot.kind());
        (slot.index, slot.version().into(), kind, shortness)
    });
    same_items("the slots", slots.iter().map(described), found);

    let body = reference::without_footer(file);
    let footer = (body.len() < file.len()).then_some(body.len());
    assert_eq!(footer, sav::footer_start(file), "the start of the footer");

    let is_told_by_content = slots
        .first()
        .is_some_and(|it| it.is_game() && it.has_gold());
    let detected = savecheck_codec::detect(file, "");
    assert_eq!(is_told_by_content, detected == Some(&sav::FORMAT));
}

fn plain_kind(kind: SlotKind) -> Kind {
    match kind {
        SlotKind::Nothing => Kind::Nothing,
        SlotKind::Globals => Kind::Globals,
        SlotKind::Leftovers => Kind::Leftovers,
        SlotKind::Game => Kind::Game,
        _ => Kind::Unknown,
    }
}

/// The findings are these faults, each at exactly its bytes and saying what is there.
#[track_caller]
pub(super) fn assert_faults(mut findings: Findings, faults: &[Fault]) {
    findings.sort();
    let expected = faults.iter().map(|fault| Expected {
        rule: fault.rule,
        bytes: Bytes::exactly(fault.bytes.clone()),
        field: Some(fault.field.clone()),
    });
    assert_findings(&findings, expected.collect());

    for finding in &findings {
        let is_same =
            |fault: &&Fault| fault.rule == finding.rule.id && fault.bytes == finding.span.range();
        let fault = faults.iter().find(is_same).unwrap();
        let severity = finding.rule.severity;
        assert!(
            finding.message.contains(&fault.says)
                && fault.is_error() == (severity == Severity::Error)
                && fault.is_warning() == (severity == Severity::Warning),
            "expected {fault:?}, found {finding}"
        );
    }

    let skips_checks = |fault: &Fault| {
        fault.is_foreign() || matches!(fault.rule, "sav/unknown-version" | "sav/truncated-slot")
    };
    let is_complete = !faults.iter().any(skips_checks);
    assert_eq!(is_complete, findings.is_complete(), "every check has run");
}

/// Each byte is in one field, with the path and the value of its place in the specification's
/// table, and the fields give the file back.
pub fn has_its_fields(file: &[u8]) {
    let mut found = Vec::new();
    Part::new(&sav::FORMAT, file).fields(&mut |field| {
        let content = match (field.role, field.kind) {
            (Role::Encoding, _) => Content::Length,
            (Role::Derived, _) => Content::Zeros,
            (Role::Data, FieldKind::Plain) => Content::Plain,
            (Role::Data, FieldKind::Bits) => Content::Bits,
            (Role::Data, FieldKind::Blob) => Content::Blob,
            _ => panic!("no legacy file has {field:?}"),
        };
        found.push(Field {
            path: field.path.into(),
            value: plain::value(field.value),
            bytes: field.span.range(),
            content,
            meaning: field.meaning,
        });
    });
    same_items("the fields", reference::fields(file), found);

    let reassembled = reassemble_file(&sav::FORMAT, file).expect("a field was refused");
    same_bytes("the file from its fields", file, &reassembled);
    same_bytes("the file", file, &LegacyFile::decode(file).encode());
}
