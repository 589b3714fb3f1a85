use savecheck_codec::reload::{self, Document, Tree};
use savecheck_codec::{Findings, Value};

use super::{assert_only, check, is_sound, reassemble_file, rule, with_choices, within_budget};
use crate::{generate, reference};

fn plain(name: &[u8], value: Value<'_>, children: usize) -> reference::reload::Node {
    let value = match value {
        Value::Null => reference::reload::Value::Null,
        Value::Int(int) => reference::reload::Value::Int(int),
        Value::Float(float) => reference::reload::Value::Float(float.to_bits()),
        Value::Bytes(bytes) => reference::reload::Value::Bytes(bytes.to_vec()),
    };
    (name.to_vec(), value, children)
}

fn plain_document(document: &Document<'_>) -> Vec<reference::reload::Node> {
    document
        .nodes()
        .map(|node| plain(node.name().unwrap(), node.value(), node.children().count()))
        .collect()
}

fn plain_tree(tree: &Tree) -> Vec<reference::reload::Node> {
    tree.root()
        .descendants()
        .map(|node| plain(node.name(), node.value(), node.children().count()))
        .collect()
}

/// Whether no finding is about the container, so that the same bytes must come back.
pub(super) fn has_plain_layout(findings: &Findings) -> bool {
    is_sound(findings)
        && findings
            .counts()
            .all(|(rule, _)| !rule.id.starts_with("reload/"))
}

/// Any bytes as a RELOAD document: the reference decoder agrees, and what is accepted encodes back.
pub fn reload_bytes(data: &[u8]) {
    let findings = check(&reload::FORMAT, data);
    let document = within_budget(data.len(), || reload::decode(data)).value;
    let nodes = is_sound(&findings).then(|| plain_document(&document));
    // Zeros over the end of the name table read as an empty name. The reference decoder takes that
    // as it stands, where savecheck takes four zeros for the mark of a crash.
    let is_zero_filled = findings.iter().any(|one| one.rule.id == "file/zero-filled");
    if !(is_zero_filled && data.ends_with(&[0; 4])) {
        assert_eq!(reference::reload::decode(data), nodes);
    }

    let tree = Tree::from(&document);
    let reassembled = reassemble_file(&reload::FORMAT, data);
    if let Some(nodes) = nodes {
        assert_eq!(plain_tree(&tree), nodes);
        for encoded in [document.encode().ok(), tree.encode().ok(), reassembled] {
            let encoded = encoded.unwrap();
            assert!(!has_plain_layout(&findings) || encoded == data);
            assert_eq!(reference::reload::decode(&encoded).as_ref(), Some(&nodes));
        }
    } else if let Ok(encoded) = document.encode() {
        assert!(reference::reload::decode(&encoded).is_some());
    }
}

/// A generated tree conforms and round-trips, and a planted fault is reported where it is.
pub fn reload_values(data: &[u8]) {
    with_choices(data, |u| {
        let (fault, pick, amount): (u8, u16, u16) = u.arbitrary()?;
        let tree = generate::tree(u)?;
        let mut bytes = tree.encode().unwrap();
        assert!(check(&reload::FORMAT, &bytes).is_empty());
        assert_eq!(reference::reload::decode(&bytes), Some(plain_tree(&tree)));
        assert_eq!(Tree::decode(&bytes).unwrap(), tree);

        let document = reload::decode(&bytes).value;
        let node = document
            .nodes()
            .nth(usize::from(pick) % document.nodes().len())
            .unwrap();
        let start = node.span().offset;
        let kind = node.value_span().offset - 1;
        let len = bytes.len();
        match fault % 5 {
            0 => {
                bytes.truncate(usize::from(amount) % len);
                assert!(!is_sound(&check(&reload::FORMAT, &bytes)));
            }
            1 => {
                bytes[start + usize::from(amount / 8 % 4)] ^= 1 << (amount % 8);
                assert_only(
                    &check(&reload::FORMAT, &bytes),
                    rule("reload/node-size"),
                    start..=start,
                );
                assert_eq!(Tree::from(&reload::decode(&bytes).value), tree);
            }
            2 => {
                bytes[kind] = (amount as u8).max(7);
                assert_only(
                    &check(&reload::FORMAT, &bytes),
                    rule("reload/bad-type"),
                    kind..=kind,
                );
            }
            3 => {
                bytes[9 + usize::from(amount / 8 % 4)] ^= 1 << (amount % 8);
                assert_only(
                    &check(&reload::FORMAT, &bytes),
                    rule("reload/table-offset"),
                    9..=9,
                );
            }
            _ => {
                bytes.push(0xff);
                assert_only(
                    &check(&reload::FORMAT, &bytes),
                    rule("reload/unused-bytes"),
                    len..=len,
                );
            }
        }
        Ok(())
    });
}
