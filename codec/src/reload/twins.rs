//! Tells each node of a document its standing among the siblings with its name and key.

use hashbrown::HashMap;

use super::document::Document;
use super::head::Head;
use super::node::Node;
use super::paths::{Guide, Occurrence};

/// In a standing: another twin follows. The other bits count those that came before.
const HAS_LATER_TWIN: u32 = 1 << 31;

pub(super) struct Twins<'d> {
    document: &'d Document<'d>,
    /// For each name in the table.
    names: Vec<Name>,
}

struct Name {
    /// The index of its first copy in the table: copies count as one name.
    first_copy: u16,
    /// What the guide calls it.
    number: u16,
    /// Where the last parent that had a child of this name starts, and that child's key.
    last_parent: u32,
    last_key: Option<i64>,
}

/// The standings of one node's children, in order. There are none if no child has a twin.
#[derive(Default)]
pub(super) struct Standings(std::vec::IntoIter<u32>);

impl Standings {
    /// The standing of the next child.
    #[inline]
    pub(super) fn take_next(&mut self) -> Occurrence {
        let standing = self.0.next().unwrap_or(0);
        Occurrence {
            nth: 1 + (standing & !HAS_LATER_TWIN) as usize,
            is_last: standing & HAS_LATER_TWIN == 0,
        }
    }
}

impl<'d> Twins<'d> {
    pub(super) fn new(document: &'d Document<'d>, root_guide: impl Guide) -> Self {
        let mut seen = HashMap::with_capacity(document.names().len());
        let names = document.names().iter().zip(0..).map(|(name, index)| Name {
            first_copy: *seen.entry(name).or_insert(index),
            number: root_guide.number_of(name),
            last_parent: 0,
            last_key: None,
        });
        Self {
            document,
            names: names.collect(),
        }
    }

    /// The guide for a child whose name has this index. A name that is lost counts as empty.
    #[inline]
    pub(super) fn guide_to<G: Guide>(&self, name: usize, parent: G) -> G {
        let name = self.names.get(name).unwrap_or(&self.names[0]);
        parent.numbered_child(name.number)
    }

    /// What twins have in common. `guide` is the parent's.
    #[inline(always)]
    fn name_and_key(&self, child: Node<'_>, guide: impl Guide) -> (usize, Option<i64>) {
        let index = child.name_index();
        let name = self.names.get(index).map(|name| name.first_copy.into());
        let is_keyed = self.guide_to(index, guide).is_keyed();
        let key = is_keyed.then(|| child.value().int());
        (name.unwrap_or(index), key.flatten())
    }

    /// Whether the children plainly have no twins: a name comes again only with a higher key.
    fn are_all_different(&mut self, parent: Head, guide: impl Guide) -> bool {
        let start = parent.start as u32;
        self.document.children_of(parent).all(|child| {
            let (name, key) = self.name_and_key(child, guide);
            let Some(name) = self.names.get_mut(name) else {
                return false;
            };
            let is_new = name.last_parent != start || key > name.last_key;
            name.last_parent = start;
            name.last_key = key;
            is_new
        })
    }

    /// Works out the standing of each child. Sorting their places takes far less memory than a
    /// table of their names and keys would.
    pub(super) fn rank_children(&mut self, parent: Head, guide: impl Guide) -> Standings {
        let has_one_child = self.document.is_regular && parent.children == 1;
        if has_one_child || self.are_all_different(parent, guide) {
            return Standings::default();
        }
        let count = self.document.children_of(parent).count();
        let mut siblings = Vec::with_capacity(count);
        for (child, place) in self.document.children_of(parent).zip(0_u32..) {
            siblings.push((child.start, place));
        }
        let likeness =
            |&(start, _): &(u32, u32)| self.name_and_key(self.document.at(start as usize), guide);
        siblings.sort_unstable_by_key(|sibling| (likeness(sibling), *sibling));

        let mut standings = vec![0; count];
        for twins in siblings.chunk_by(|a, b| likeness(a) == likeness(b)) {
            for (earlier, &(_, place)) in twins.iter().enumerate() {
                let is_last = earlier + 1 == twins.len();
                let flag = if is_last { 0 } else { HAS_LATER_TWIN };
                standings[place as usize] = earlier as u32 | flag;
            }
        }
        Standings(standings.into_iter())
    }
}
