//! One planted fault of the container gets one finding, at the field that is wrong.

use std::sync::OnceLock;

use arbitrary::Arbitrary;
use savecheck_codec::reload::{self, Tree};

use crate::expect::same_tree;
use crate::generate::AnyTree;
use crate::oracles::promises::{assert_conforms, assert_only, check, listing};
use crate::plain;
use crate::reference::reload::{encode_with_names, read};
use crate::reference::{Node, Value};

const VERSION_AT: usize = 4;
const TABLE_OFFSET_AT: usize = 9;

/// A document, and one fault for it or for one of its nodes.
#[derive(Debug, Arbitrary)]
pub struct Planted {
    fault: Fault,
    node: u16,
    tree: AnyTree,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Fault {
    SizeBit(u8),
    TypeCode(u8),
    TableOffsetBit(u8),
    Version(u8),
    Cut(u16),
    BytesAfterTable(u8),
    NamePastTable,
    NegativeChildCount,
    AtTheLimits,
}

#[derive(Debug, Clone, Copy)]
enum Limit {
    NameLength,
    Depth,
    Names,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Side {
    Within,
    Past,
}

/// The fault is the one finding. Where the bytes still say what the tree was, it is read whole.
pub fn reports_the_fault(planted: &Planted) {
    let mut bytes = planted.tree.bytes();
    let document = read(&bytes).unwrap();
    let node = document.offsets[usize::from(planted.node) % document.offsets.len()];
    let len = bytes.len();
    let (rule, offset) = match planted.fault {
        Fault::SizeBit(bit) => {
            flip(&mut bytes[node.size..], bit);
            assert_is_read_whole(&bytes, &planted.tree.root);
            ("reload/node-size", node.size)
        }
        Fault::TypeCode(code) => {
            bytes[node.kind] = code.max(7);
            ("reload/bad-type", node.kind)
        }
        Fault::TableOffsetBit(bit) => {
            flip(&mut bytes[TABLE_OFFSET_AT..], bit);
            assert_is_read_whole(&bytes, &planted.tree.root);
            ("reload/table-offset", TABLE_OFFSET_AT)
        }
        Fault::Version(version) => {
            bytes[VERSION_AT] = version.max(2);
            ("reload/unknown-version", VERSION_AT)
        }
        Fault::Cut(at) => return assert_is_cut(&bytes[..usize::from(at) % len]),
        Fault::BytesAfterTable(count) => {
            bytes.resize(len + 1 + usize::from(count), 0xff);
            ("reload/unused-bytes", len)
        }
        // The index must fit in the one byte that it has.
        Fault::NamePastTable if document.names.len() < 63 => {
            bytes[node.size + 4] = 63;
            ("reload/name-index", node.size + 4)
        }
        Fault::NamePastTable => return,
        Fault::NegativeChildCount => {
            bytes[node.count] |= 0x40;
            assert_is_read_whole(&bytes, &planted.tree.root);
            ("reload/child-count", node.count)
        }
        Fault::AtTheLimits => return assert_limits_once(),
    };
    assert_only(&check(&reload::FORMAT, &bytes), rule, offset);
}

/// Flips one of the 32 bits that `bytes` starts with.
fn flip(bytes: &mut [u8], bit: u8) {
    bytes[usize::from(bit % 32 / 8)] ^= 1 << (bit % 8);
}

fn assert_is_read_whole(bytes: &[u8], original: &Node) {
    let read = Tree::from(&reload::decode(bytes).value);
    same_tree("the damaged file", original, &plain::tree(&read));
}

fn assert_is_cut(bytes: &[u8]) {
    let findings = check(&reload::FORMAT, bytes);
    let rules = findings.iter().map(|finding| finding.rule.id);
    assert!(
        rules.eq(["reload/truncated"]),
        "a cut at byte {} got{}",
        bytes.len(),
        listing(&findings)
    );
    assert!(!findings.is_complete(), "a cut file is fully checked");
}

/// The files are large and always the same, so one success in a process is enough.
fn assert_limits_once() {
    static HAVE_HELD: OnceLock<()> = OnceLock::new();
    HAVE_HELD.get_or_init(|| {
        for limit in [Limit::NameLength, Limit::Depth, Limit::Names] {
            assert_limit(limit, Side::Within);
            assert_limit(limit, Side::Past);
        }
    });
}

/// A document at a limit is read and written. One just past it is refused both ways.
fn assert_limit(limit: Limit, side: Side) {
    let excess = usize::from(side == Side::Past);
    let mut root = Node::new("a", Value::Null);
    let mut names = Vec::new();
    match limit {
        Limit::NameLength => root.name = vec![b'n'; 255 + excess],
        Limit::Depth => {
            let mut deepest = &mut root;
            for _ in 1..2048 + excess {
                deepest = deepest.add("a", Value::Null);
            }
        }
        // The root's name is one more.
        Limit::Names => names.extend((1..32_767 + excess).map(|n| n.to_string().into_bytes())),
    }
    let bytes = encode_with_names(&root, &names);
    let findings = check(&reload::FORMAT, &bytes);
    let built = plain::to_tree(&root).with_name_table(names.iter().map(Vec::as_slice));
    if side == Side::Within {
        assert_conforms(&findings);
        assert!(built.encode().is_ok_and(|written| written == bytes));
    } else {
        assert!(findings.first_error().is_some(), "{limit:?} is not limited");
        assert!(built.encode().is_err(), "{limit:?} is not limited");
    }
}
