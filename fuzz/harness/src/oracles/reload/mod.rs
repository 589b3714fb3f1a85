//! RELOAD: the readers, the writers, the rules of the container, and the editable tree.

mod edits;
mod faults;

use std::collections::BTreeSet;

use arbitrary::Arbitrary;
use savecheck_codec::field::Role;
use savecheck_codec::reload::{self, Tree};
use savecheck_codec::{Class, Finding, Findings, Format, Part, Path, Severity};

pub use edits::{TreeEdits, follows_edits};
pub use faults::{Planted, reports_the_fault};

use super::promises::{
    Expected, assert_findings, check, is_sound, listing, reassemble_file, within_budget,
};
use crate::expect::{same_bytes, same_items, same_tree};
use crate::generate::AnyTree;
use crate::reference::paths::{Located, locate};
use crate::reference::reload::{Document, decode, encode, encode_padded, encode_with_names, read};
use crate::target::{of_bytes, of_cases};
use crate::{Target, plain, seeds};

pub(super) static TARGETS: &[Target] = &[
    of_bytes!(reload_bytes, || seeds::files("reload"), Some("save"), 4096),
    of_cases!(reload_values),
];

/// Any bytes as a RELOAD document: the reference agrees on the verdict, the tree and the warnings.
pub fn reload_bytes(data: &[u8]) {
    let findings = check(&reload::FORMAT, data);
    let decoded = within_budget(data.len(), || reload::decode(data)).value;
    let reassembled = reassemble_file(&reload::FORMAT, data);
    let Some(document) = read_if_sound(data, &findings) else {
        assert!(!is_sound(&findings), "a damaged file got no error");
        // What is written of a damaged document is a sound one.
        if let Ok(encoded) = decoded.encode() {
            let written = decode(&encoded).expect("an unsound file was written");
            same_tree("the tree", &written, &plain::tree(&Tree::from(&decoded)));
        }
        return;
    };
    assert_findings(&findings, layout_warnings(data, &document));
    same_tree(
        "the decoded document",
        &document.root,
        &plain::decoded(decoded.root().unwrap()),
    );
    let tree = Tree::decode(data).unwrap();
    same_tree("the tree", &document.root, &plain::tree(&tree));

    let rewritten = encode_with_names(&document.root, &document.names);
    if findings.is_empty() {
        same_bytes("the reference", data, &rewritten);
        same_bytes("the decoded document", data, &decoded.encode().unwrap());
    }
    // A decoded document keeps a name that is in the table twice, where a tree merges the two.
    let reread = read(&decoded.encode().unwrap()).expect("an unsound file was written");
    same_tree("the decoded document's file", &document.root, &reread.root);
    same_items(
        "the decoded document's names",
        &document.names,
        &reread.names,
    );
    assert!(reread.padded.is_empty(), "a number is too wide");
    same_bytes("the tree", &rewritten, &tree.encode().unwrap());
    same_bytes("the fields", &rewritten, &reassembled.unwrap());
    let located = locate(&document.root, None);
    assert_fields(&reload::FORMAT, data, &document, &located);
}

/// The reference's reading of a file, unless the file has an error.
pub fn read_if_sound(data: &[u8], findings: &Findings) -> Option<Document> {
    // Zeros over the end of the name table read as empty names. The reference takes that as it
    // stands, where savecheck takes four zeros for the mark of a crash.
    let is_zero_filled = findings.iter().any(|one| one.rule.id == "file/zero-filled");
    if is_zero_filled && data.ends_with(&[0; 4]) {
        return None;
    }
    let document = read(data)?;
    // So it does with sixteen zeros among the names.
    let has_zeros = |rest: &[u8]| rest.windows(16).any(|bytes| bytes == [0; 16]);
    if is_zero_filled && has_zeros(&data[document.table..]) {
        return None;
    }
    // A byte inserted in the table leaves its last byte over.
    let is_shifted = findings
        .iter()
        .any(|one| one.rule.id == "reload/byte-inserted");
    if is_shifted && document.table_end < data.len() {
        return None;
    }
    let is_refused =
        |one: &Finding| one.rule.severity == Severity::Error && one.rule.class != Class::Value;
    assert!(
        !findings.iter().any(is_refused),
        "a sound file got an error:{}",
        listing(findings)
    );
    Some(document)
}

/// The warnings about the container that a file with no error gets.
pub fn layout_warnings(data: &[u8], document: &Document) -> Vec<Expected> {
    let mut expected = Vec::new();
    for &start in &document.padded {
        // The longest number is a VLI of 10 bytes.
        expected.push(Expected::within("reload/padded-number", start..start + 10));
    }
    let gap = document.nodes_end..document.table;
    let tail = document.table_end..data.len();
    for unused in [gap, tail].into_iter().filter(|bytes| !bytes.is_empty()) {
        expected.push(Expected::at("reload/unused-bytes", unused));
    }
    let mut names = BTreeSet::from([&b""[..]]);
    for name in &document.names {
        if !names.insert(name) {
            let table = document.table..document.table_end;
            expected.push(Expected::within("reload/duplicate-name", table));
        }
    }
    expected
}

/// Each node is a field with its path, value and bytes, and that path parses and prints unchanged.
pub fn assert_fields(
    format: &'static Format,
    data: &[u8],
    document: &Document,
    located: &[Located<'_>],
) {
    let mut found = Vec::new();
    Part::new(format, data).fields(&mut |field| {
        if field.role == Role::Data {
            let value = plain::value(field.value);
            let path = field.path.to_owned();
            found.push((path, value, field.span.range(), field.depth));
        }
    });
    let expected = located.iter().zip(&document.offsets).map(|(node, at)| {
        let value = node.node.value.clone();
        let path = node.path.clone();
        (path, value, at.size..at.children, node.route.len())
    });
    same_items("the fields", expected, found);

    if let Some(last) = located.last() {
        let path: Path = last.path.parse().unwrap();
        assert_eq!(path.to_string(), last.path);
        let name = path.steps.last().map(|step| &step.name);
        assert!(name.is_none_or(|name| *name == last.node.name), "{path}");
    }
}

/// A tree that is built node by node gives the file that the engine would write.
pub fn is_written_as_the_engine_would(tree: &AnyTree) {
    let built = plain::to_tree(&tree.root);
    same_bytes("a new tree", &encode(&tree.root), &built.encode().unwrap());

    let names = tree.first_names();
    let renamed = built.with_name_table(names.iter().map(Vec::as_slice));
    same_bytes("a new table", &tree.bytes(), &renamed.encode().unwrap());
}

/// What `reload_values` tries.
#[derive(Debug, Arbitrary)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum ReloadCase {
    Sound(AnyTree),
    Edited(TreeEdits),
    Faulty(Planted),
}

/// A generated tree round-trips and takes edits, and a planted fault is reported at its byte.
pub fn reload_values(case: &ReloadCase) {
    match case {
        ReloadCase::Sound(tree) => {
            reload_bytes(&tree.bytes());
            reload_bytes(&encode_padded(&tree.root));
            is_written_as_the_engine_would(tree);
        }
        ReloadCase::Edited(edits) => follows_edits(edits),
        ReloadCase::Faulty(planted) => reports_the_fault(planted),
    }
}
