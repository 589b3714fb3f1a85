//! RSAV: every rule, against a plain checker, and the typed access to a save.

mod getters;
mod setters;

use arbitrary::Arbitrary;
use savecheck_codec::rsav::{self, SCHEMA, Save};

pub use getters::is_read_as_the_engine_would;
pub use setters::{Calls, follows_setters};

use super::promises::{
    Expected, assert_conforms, assert_findings, check, is_sound, reassemble_file, rule,
};
use super::reload::{assert_fields, layout_warnings, read_if_sound};
use crate::expect::{same_bytes, same_tree};
use crate::generate::{OddSave, SoundSave};
use crate::reference::paths::{Located, locate};
use crate::reference::table::{Kind, RSAV};
use crate::reference::{self, Value, reload};
use crate::target::{of_bytes, of_cases};
use crate::{Target, plain, seeds};

pub(super) static TARGETS: &[Target] = &[
    of_bytes!(rsav_bytes, || seeds::files("rsav"), Some("save"), 6000),
    of_cases!(rsav_values),
];

/// Any bytes as an RSAV save: its findings, fields and values are those that the reference gives.
///
/// The reference looks at every node, so this also holds the checker's fast paths to a plain one.
pub fn rsav_bytes(data: &[u8]) {
    let findings = check(&rsav::FORMAT, data);
    let reassembled = reassemble_file(&rsav::FORMAT, data);
    assert_eq!(Save::decode(data).is_ok(), is_sound(&findings));
    let Some(document) = read_if_sound(data, &findings) else {
        return assert!(!is_sound(&findings), "a damaged file got no error");
    };
    let root = &document.root;
    let located = locate(root, Some(&RSAV));
    let faults = reference::rsav::faults(root);
    let mut expected = Expected::of_faults(&faults, &located, &document.offsets);
    expected.extend(layout_warnings(data, &document));
    // An empty save has one cause, and gets one finding.
    if root.children.is_empty() && expected.len() > 1 {
        expected.retain(|one| one.rule != "rsav/no-version");
    }
    let is_other_document = findings.total(rule("schema/wrong-root")) > 0;
    assert_eq!(findings.is_complete(), !is_other_document);
    assert_findings(&findings, expected);
    assert_fields(&rsav::FORMAT, data, &document, &located);

    let save = Save::decode_lenient(data).unwrap();
    same_tree("the save", root, &plain::tree(&save.tree));
    let rewritten = reload::encode_with_names(root, &document.names);
    same_bytes("the save", &rewritten, &save.encode().unwrap());
    same_bytes("the fields", &rewritten, &reassembled.unwrap());
    is_read_as_the_engine_would(root, &save);
    assert_paths_lead_back(&save, &located, data.len());
}

/// A node's path finds that node, and the node gives that path. `choice` picks a few of them.
fn assert_paths_lead_back(save: &Save, located: &[Located<'_>], choice: usize) {
    const EVERY: usize = 16;
    // The engine takes a key from text or a float too, where a path shows none.
    let has_odd_key = |one: &Located<'_>| {
        let is_keyed = one.row.is_some_and(|row| row.kind == Kind::Key);
        is_keyed && !matches!(one.node.value, Value::Int(_))
    };
    if located.iter().any(has_odd_key) {
        return;
    }
    let nodes = located.iter().zip(save.tree.root().descendants());
    for (expected, node) in nodes.skip(1 + choice % EVERY).step_by(EVERY) {
        let path = &expected.path;
        let found = save.root().find(&path.parse().unwrap()).unwrap();
        assert_eq!(found.map(|one| one.node.id()), Some(node.id()), "{path}");
        if path.len() <= 60 {
            assert_eq!(SCHEMA.path_of(node), *path);
        }
    }
}

/// A save that obeys the specification gets no error and no warning, and encodes back.
pub fn conforms_and_round_trips(save: &SoundSave) {
    let bytes = save.bytes();
    assert_conforms(&check(&rsav::FORMAT, &bytes));
    let decoded = Save::decode(&bytes).unwrap();
    same_tree("the save", &save.0, &plain::tree(&decoded.tree));
    same_bytes("the save", &bytes, &decoded.encode().unwrap());
}

/// What `rsav_values` tries.
#[derive(Debug, Arbitrary)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum RsavCase {
    Odd(OddSave),
    Sound(SoundSave),
    Changed(Calls),
}

/// A generated save gets exactly its findings, and the typed setters change what they say.
pub fn rsav_values(case: &RsavCase) {
    match case {
        RsavCase::Odd(save) => rsav_bytes(&save.bytes()),
        RsavCase::Sound(save) => {
            conforms_and_round_trips(save);
            rsav_bytes(&save.bytes());
        }
        RsavCase::Changed(calls) => follows_setters(calls),
    }
}
