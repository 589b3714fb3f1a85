//! Tells each node of a document its standing among the siblings with its name and key.

use hashbrown::HashMap;

use super::document::{Document, Node};
use super::paths::{Guide, Occurrence};
use super::view::NodeView;

/// In [`Twins::standings`]: another twin follows. The other bits count those that came before.
const HAS_LATER_TWIN: u32 = 1 << 31;

/// While siblings are sorted, each is its index on the tape with this bit below it.
const IS_KEYED: u32 = 1;

pub(super) struct Twins<'d> {
    document: &'d Document<'d>,
    /// For each name in the table, the index of its first copy: copies count as one name.
    first_copies: Vec<usize>,
    /// For each node on the tape.
    standings: Vec<u32>,
}

impl<'d> Twins<'d> {
    pub(super) fn new(document: &'d Document<'d>) -> Self {
        let mut seen = HashMap::new();
        let names = document.names().iter().zip(0..);
        Self {
            document,
            first_copies: names
                .map(|(name, index)| *seen.entry(name).or_insert(index))
                .collect(),
            standings: vec![0; document.nodes().len()],
        }
    }

    /// Works out the standing of each child. Sorting their indices takes far less memory than a
    /// table of their names and keys would.
    pub(super) fn rank_children(&mut self, parent: Node<'_>, guide: impl Guide) {
        let count = parent.children().count();
        if count < 2 {
            return;
        }
        let mut siblings = Vec::with_capacity(count);
        for child in parent.children() {
            let is_keyed = guide.child(NodeView::name(child)).is_keyed();
            let mark = if is_keyed { IS_KEYED } else { 0 };
            siblings.push((child.index << 1) | mark);
        }

        let document = self.document;
        let first_copies = &self.first_copies;
        let name_and_key = |sibling: u32| {
            let node = document.at(sibling >> 1);
            let name = first_copies.get(node.name_index()).copied();
            let key = (sibling & IS_KEYED != 0).then(|| node.value().int());
            (name.unwrap_or(node.name_index()), key.flatten())
        };
        siblings.sort_unstable_by_key(|&sibling| (name_and_key(sibling), sibling));
        for twins in siblings.chunk_by(|&a, &b| name_and_key(a) == name_and_key(b)) {
            for (earlier, twin) in twins.iter().enumerate() {
                let is_last = earlier + 1 == twins.len();
                let flag = if is_last { 0 } else { HAS_LATER_TWIN };
                self.standings[(twin >> 1) as usize] = earlier as u32 | flag;
            }
        }
    }

    /// The standing of a node whose parent has been ranked.
    pub(super) fn occurrence(&self, node: Node<'_>) -> Occurrence {
        let standing = self.standings[node.index as usize];
        Occurrence {
            nth: 1 + (standing & !HAS_LATER_TWIN) as usize,
            is_last: standing & HAS_LATER_TWIN == 0,
        }
    }
}
