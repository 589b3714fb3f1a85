//! The checker's part in a walk. It passes nodes of which there is nothing to say, by table
//! look-ups alone, and hands any other to `examine`.

use super::examine::Examiner;
use super::parent::{Parent, UNORDERED};
use super::table::{ROOT, Relations, RowId, Schema};
use crate::reload::{Document, Head, Next, Node, Visitor};

/// In a set of lumps: all of them.
pub(super) const ANY_LUMP: u32 = u32::MAX;

pub(super) struct Skimmer<'s> {
    document: &'s Document<'s>,
    /// The schema's column for each name in the document's table.
    columns: Vec<u16>,
    /// These two are the schema's.
    children: &'static [RowId],
    relations: &'static [Relations],
    /// Some keyed nodes, such as empty party slots, are mostly alike, and to check one is to check
    /// them all. This is what was below the last of them, if all of it was plain.
    previous_alike: Option<&'s [u8]>,
    pub(super) examiner: Examiner<'s>,
}

impl<'s> Skimmer<'s> {
    pub(super) fn new(
        document: &'s Document<'s>,
        schema: &'static Schema,
        examiner: Examiner<'s>,
    ) -> Self {
        let columns = document.names().iter().map(|name| schema.column(name));
        Self {
            document,
            columns: columns.collect(),
            children: &schema.children,
            relations: &schema.relations,
            previous_alike: None,
            examiner,
        }
    }

    /// The row of a child, which is [`ROOT`] if the schema does not know its name. `None` if the
    /// document does not.
    #[inline]
    fn row_of(&self, node: Head, parent: &Parent) -> Option<RowId> {
        let column = *self.columns.get(usize::from(node.name))?;
        let index = parent.line as usize + usize::from(column);
        self.children.get(index).copied()
    }

    #[inline]
    fn relations(&self, row: RowId) -> &'static Relations {
        &self.relations[usize::from(row)]
    }

    /// Counts a node among its parent's children, if there is nothing to say of it.
    #[inline]
    fn take_plain(&self, parent: &mut Parent, node: Head, relations: &Relations) -> bool {
        let is_plain = relations.plain_kinds & (1 << node.kind) != 0
            && node.number >= relations.lowest_plain
            && node.number <= relations.highest_plain
            && relations.lumps & parent.lumps != 0
            && !parent.has_had(relations);
        if !is_plain {
            return false;
        }
        parent.count(relations);
        if relations.keyed {
            parent.note_key(node.number);
        }
        true
    }

    /// Remembers what is below a node, and says whether the last such node had the same.
    fn is_like_previous(&mut self, node: Head) -> bool {
        let own = self.document.bytes_below(node);
        own.is_some() && std::mem::replace(&mut self.previous_alike, own) == own
    }

    /// Visits a node that is not plain.
    fn examine(&mut self, parent: &mut Parent, row: RowId, node: Node<'_>) -> Next<Parent> {
        let is_free_property = row == ROOT && self.relations(parent.row).open;
        if is_free_property {
            return Next::Pass;
        }
        self.previous_alike = None;
        let relations = self.relations(row);
        let is_repeated = parent.has_had(relations);
        parent.count(relations);
        if !self.examiner.examine(parent, row, node, is_repeated) {
            return Next::Pass;
        }
        if relations.keyed {
            parent.note_key(node.value().exact_int().unwrap_or(UNORDERED));
        }
        // A repeated container is not split among lumps, but kept whole.
        let lumps = if is_repeated { ANY_LUMP } else { parent.lumps };
        Next::Enter(Parent::new(node.start(), row, relations, lumps))
    }
}

impl Visitor for Skimmer<'_> {
    type Parent = Parent;

    #[inline]
    fn skim_leaf(&mut self, parent: &mut Parent, node: Head) -> bool {
        let Some(row) = self.row_of(node, parent) else {
            return false;
        };
        let relations = self.relations(row);
        relations.is_simple_leaf && self.take_plain(parent, node, relations)
    }

    #[inline]
    fn skim_parent(&mut self, parent: &mut Parent, node: Head) -> Option<Parent> {
        let row = self.row_of(node, parent)?;
        let relations = self.relations(row);
        let is_taken = relations.is_simple_parent && self.take_plain(parent, node, relations);
        is_taken.then(|| Parent::new(node.start, row, relations, parent.lumps))
    }

    #[inline]
    fn skim_end(&mut self, parent: &Parent) -> bool {
        let missing_children = self.relations(parent.row).expected.without(parent.seen);
        missing_children.is_empty() && parent.last_key != UNORDERED
    }

    fn visit(&mut self, parent: &mut Parent, node: Head) -> Next<Parent> {
        let row = self.row_of(node, parent).unwrap_or(ROOT);
        let relations = self.relations(row);
        let key_of_parent = || self.document.at(parent.start).value().int();
        let has_other_key = relations.repeats_key && key_of_parent() != Some(node.number);
        // Below a property that its parent's type does not read, nothing is a finding.
        let may_be_unread = relations.is_typed && !node.is_leaf();
        if has_other_key || may_be_unread || !self.take_plain(parent, node, relations) {
            return self.examine(parent, row, self.document.at(node.start));
        }
        if relations.often_alike && self.is_like_previous(node) {
            return Next::PassCopy;
        }
        // A node with no children is entered too, so that the lack of any it needs is noticed.
        Next::Enter(Parent::new(node.start, row, relations, parent.lumps))
    }

    fn leave(&mut self, parent: &Parent) {
        if !self.skim_end(parent) {
            self.previous_alike = None;
            self.examiner.close(parent);
        }
    }
}
