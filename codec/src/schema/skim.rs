//! The checker's hot loop. It passes over nodes of which there is nothing to say, by table look-ups
//! alone, and stops at any other for `examine` to look at.

use super::table::{ROOT, Relations, RowId, RowSet, Schema};
use crate::reload::{Cell, Document};

/// In [`Parent::last_key`]: a key has failed to rise, so some key may be there twice.
pub(super) const UNORDERED: i64 = i64::MAX;

/// A node whose children are being checked.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    /// The children that have come up, as bits.
    pub(super) seen: RowSet,
    /// The key of its last keyed child. Keys that only rise cannot repeat.
    pub(super) last_key: i64,
    /// Its index on the tape, and that of the first node that is not inside it.
    pub(super) node: u32,
    pub(super) after: u32,
    /// The lumps whose nodes may be below it.
    pub(super) lumps: u32,
    /// Its row's line of children, kept here to spare the hot loop a look-up.
    line: u32,
    pub(super) row: RowId,
}

impl Parent {
    fn new(node: u32, cell: Cell, row: RowId, relations: &Relations, lumps: u32) -> Self {
        Self {
            seen: 0,
            last_key: i64::MIN,
            node,
            after: cell.after,
            lumps,
            line: relations.line,
            row,
        }
    }
}

/// What the pass looks up.
pub(super) struct Tables<'t> {
    document: &'t Document<'t>,
    schema: &'static Schema,
    /// The schema's column for each name in the document's table.
    columns: Vec<u16>,
}

impl<'t> Tables<'t> {
    pub(super) fn new(document: &'t Document<'t>, schema: &'static Schema) -> Self {
        let columns = document.names().iter().map(|name| schema.column(name));
        Self {
            document,
            schema,
            columns: columns.collect(),
        }
    }

    /// The row of a child; [`ROOT`] if the schema does not know it.
    #[inline(always)]
    pub(super) fn row_of(&self, cell: Cell, parent: Parent) -> RowId {
        let column = self.columns.get(usize::from(cell.name)).copied();
        self.schema.children[parent.line as usize + usize::from(column.unwrap_or(0))]
    }

    #[inline(always)]
    pub(super) fn relations(&self, row: RowId) -> &'static Relations {
        &self.schema.relations[usize::from(row)]
    }

    /// Puts a node's descendants into `previous`, and says whether they are the same byte for byte.
    #[inline(never)]
    fn replace_and_compare(&self, previous: &mut Option<&'t [u8]>, index: u32) -> bool {
        let own = self.document.at(index).descendant_bytes();
        self.document.is_whole() && previous.replace(own) == Some(own)
    }

    /// The key of the node whose children are being checked.
    #[inline(always)]
    fn key_of(&self, parent: Parent) -> i64 {
        self.document.int(self.document.cells[parent.node as usize])
    }
}

/// Where the pass is. It is small and `Copy`, so that it stays in registers.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub(super) index: u32,
    pub(super) parent: Parent,
}

impl Cursor {
    /// At the root's first child.
    pub(super) fn start(tables: &Tables<'_>, lumps: u32) -> Self {
        let root = tables.document.cells[0];
        Self {
            index: 1,
            parent: Parent::new(0, root, ROOT, tables.relations(ROOT), lumps),
        }
    }

    /// Counts the node, and moves to its first child or past it.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        cell: Cell,
        row: RowId,
        relations: &Relations,
        lumps: u32,
        ancestors: &mut Vec<Parent>,
    ) {
        self.parent.seen |= relations.bit;
        let has_children = cell.after != self.index + 1;
        // A node that should have children becomes a parent too, so that their lack is noticed.
        if has_children || relations.expected != 0 {
            ancestors.push(self.parent);
            self.parent = Parent::new(self.index, cell, row, relations, lumps);
        }
        self.index += 1;
    }

    /// Counts the node, and moves past all that is in it.
    #[inline(always)]
    pub(super) fn skip(&mut self, cell: Cell, relations: &Relations) {
        self.parent.seen |= relations.bit;
        self.index = cell.after;
    }

    #[inline(always)]
    pub(super) fn note_key(&mut self, key: i64) {
        let has_risen = key > self.parent.last_key;
        self.parent.last_key = if has_risen { key } else { UNORDERED };
    }

    /// Goes on for as long as there is nothing to report.
    #[inline(never)]
    pub(super) fn skim(&mut self, tables: &Tables<'_>, ancestors: &mut Vec<Parent>) {
        let mut cursor = *self;
        let cells = &tables.document.cells[..];
        // Some keyed nodes, such as empty party slots, are mostly alike, and to check one is to check
        // them all. The one that is remembered here is plain: anything else ends this call.
        let mut previous_alike = None;
        loop {
            let parent = cursor.parent;
            if cursor.index >= parent.after {
                let missing_children = tables.relations(parent.row).expected & !parent.seen;
                let is_settled = missing_children == 0 && parent.last_key != UNORDERED;
                let Some(grandparent) = ancestors.pop_if(|_| is_settled) else {
                    break;
                };
                cursor.parent = grandparent;
                continue;
            }

            let cell = cells[cursor.index as usize];
            let row = tables.row_of(cell, parent);
            let relations = tables.relations(row);
            let type_bit = 1_u8.wrapping_shl(cell.kind.into());
            let has_odd_type = relations.plain_kinds & type_bit == 0;
            let is_repeated = parent.seen & relations.single != 0;
            let is_misplaced = relations.lumps & parent.lumps == 0;
            if has_odd_type || is_repeated || is_misplaced {
                let is_free_property = row == ROOT && tables.relations(parent.row).open;
                if !is_free_property {
                    break;
                }
                cursor.index = cell.after;
                continue;
            }

            if relations.bounded {
                let value = tables.document.int(cell);
                if value < relations.lowest_plain || value > relations.highest_plain {
                    break;
                }
                if relations.keyed {
                    cursor.note_key(value);
                    if relations.often_alike
                        && tables.replace_and_compare(&mut previous_alike, cursor.index)
                    {
                        cursor.skip(cell, relations);
                        continue;
                    }
                } else if relations.repeats_key && value != tables.key_of(parent) {
                    break;
                }
            }
            cursor.enter(cell, row, relations, parent.lumps, ancestors);
        }
        *self = cursor;
    }
}
