//! Damage that takes a search to get past.
//!
//! It must call for the same passes over a file at any size, or their costs would not compare.

use arbitrary::Arbitrary;

use crate::generate::damage::SECTOR;
use crate::reference::Node;
use crate::reference::reload::{self, Document};

/// There are as many holes at any size, since each takes a pass over the file.
const HOLES: usize = 40;

#[derive(Debug, Clone, Copy, Arbitrary)]
pub(super) enum Wreckage {
    /// The cut is in the last node, and takes the whole name table.
    CutInNodes,
    ZerosThroughout,
    ByteLost,
}

impl Wreckage {
    /// In a file that is no document, the end stands in for the end of the nodes.
    pub(super) fn apply(self, bytes: &mut Vec<u8>) {
        let document = reload::read(bytes);
        let nodes_end = document.as_ref().map_or(bytes.len(), |read| read.table);
        let Some(in_last_node) = nodes_end.checked_sub(2) else {
            return;
        };
        match self {
            Self::CutInNodes => bytes.truncate(in_last_node),
            Self::ByteLost => match document {
                Some(document) => *bytes = with_a_byte_lost(document.root),
                None => _ = bytes.remove(in_last_node),
            },
            Self::ZerosThroughout => {
                make_holes(&mut bytes[..nodes_end], document);
                // Zeros after the name table rule out the search for one wrong byte. Its number of
                // passes depends on the node with the first hole, which differs between the sizes.
                bytes.extend([0; 2]);
            }
        }
    }
}

/// The byte is lost from a section that is added for it. Its neighbours decide how many mends are
/// tried, and the counts and sizes of the other sections differ between the sizes.
fn with_a_byte_lost(mut root: Node) -> Vec<u8> {
    const CHILDREN: usize = 12;
    /// A child's size, name, type, value and count of children.
    const CHILD_LEN: usize = 8;
    // The root's name has the same index however many names there are.
    let child = Node::new(&root.name, 1);
    let mut section = child.clone();
    section.children = vec![child; CHILDREN];
    root.children.push(section);
    let mut bytes = reload::encode(&root);
    let table = reload::read(&bytes).map_or(bytes.len(), |read| read.table);
    let end_of_a_child = table - CHILDREN / 2 * CHILD_LEN;
    bytes.remove(end_of_a_child - 2);
    bytes
}

/// In a document each hole starts at a node, since one inside a long string would do no harm.
fn make_holes(bytes: &mut [u8], document: Option<Document>) {
    let places: Vec<usize> = match document {
        Some(document) => document.offsets.iter().map(|node| node.size).collect(),
        None => (0..bytes.len()).collect(),
    };
    let step = places.len().div_ceil(HOLES);
    let mut end = bytes.len();
    for start in places.into_iter().step_by(step).skip(2).rev() {
        let stretch = &mut bytes[start..end];
        let zeros = usize::from(SECTOR).min(stretch.len() / 4);
        let hole = next_boundary(stretch, 0)..next_boundary(stretch, zeros);
        stretch[hole].fill(0);
        end = start;
    }
}

/// The first place from `at` on that splits no CRLF and no character of UTF-8. A hole that split one
/// at only one size would rule out a transfer as text there, and so spare it some passes.
fn next_boundary(bytes: &[u8], at: usize) -> usize {
    let continues = |byte: &&u8| matches!(byte, b'\n' | 0x80..=0xbf);
    at + bytes[at..].iter().take_while(continues).count()
}
