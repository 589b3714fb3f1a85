//! A table of rows, with the relations among them worked out once.

use std::sync::LazyLock;

use hashbrown::HashMap;

use super::row::{Kind, Row, build};
use super::row_set::{Member, RowSet};
use crate::id::Entity;

/// The schema that allows any tree, for documents that have none.
pub static ANY: LazyLock<Schema> =
    LazyLock::new(|| Schema::new("", const { &[build::node("", "").open()] }));

/// A row's place in its table.
pub(super) type RowId = u16;

/// The root's row. The root is nobody's child or sibling, so as one it stands for none.
pub(super) const ROOT: RowId = 0;

/// A table of rows that says what may be at each path of a tree.
#[derive(Debug)]
pub struct Schema {
    /// The name of the root node.
    pub root_name: &'static str,
    rows: &'static [Row],
    pub(super) relations: Vec<Relations>,
    /// Each name's column in `children`. Column 0 stands for any other name.
    columns: HashMap<&'static [u8], u16>,
    /// A line for each row that has children, with the row of the child for each column. The first
    /// line is empty, and serves every row that has none.
    pub(super) children: Vec<RowId>,
    lumps: Vec<&'static str>,
}

/// How one row stands to the others, and what the checker's hot loop needs of it.
///
/// A set of lumps has a bit for each lump.
#[derive(Debug, Clone, Default)]
pub(super) struct Relations {
    parent: RowId,
    first_child: RowId,
    next_sibling: RowId,
    /// Where its line of `Schema::children` starts.
    pub(super) line: u32,
    pub(super) open: bool,
    /// What stands for it in a set of its siblings.
    pub(super) member: Member,
    pub(super) repeats: bool,
    /// The children whose absence is a finding.
    pub(super) expected: RowSet,
    /// The number of the lump that holds the node itself.
    pub(super) lump: u8,
    /// The set of lumps that hold it or a descendant.
    pub(super) lumps: u32,
    /// The lumps that lack something if they lack it.
    pub(super) needed_in: u32,
    /// The kinds of thing that it or a descendant names, as bits.
    entities: u16,
    /// The type codes, as bits, that need no second look.
    pub(super) plain_kinds: u8,
    /// The ends of the range of numbers that need no second look.
    pub(super) lowest_plain: i64,
    pub(super) highest_plain: i64,
    /// Whether the hot loop can take a node that has no children, and one that has some.
    pub(super) is_simple_leaf: bool,
    pub(super) is_simple_parent: bool,
    /// Whether only some types of parent read it.
    pub(super) is_typed: bool,
    pub(super) keyed: bool,
    pub(super) often_alike: bool,
    pub(super) repeats_key: bool,
}

impl Schema {
    /// The first row is the root. Every other follows its parent, in the order of writing.
    pub(crate) fn new(root_name: &'static str, rows: &'static [Row]) -> Self {
        let mut columns = HashMap::with_capacity(rows.len());
        for row in &rows[1..] {
            let next_column = columns.len() as u16 + 1;
            columns.entry(row.name().as_bytes()).or_insert(next_column);
        }
        let mut schema = Self {
            root_name,
            rows,
            relations: Vec::with_capacity(rows.len()),
            children: vec![ROOT; columns.len() + 1],
            columns,
            lumps: Vec::new(),
        };
        for row in rows {
            schema.add_row(row);
        }
        for id in (1..rows.len()).rev() {
            schema.link_to_parent(id);
        }
        schema.link_recursive_rows();
        for relations in &mut schema.relations {
            // An unknown child of a shared container goes to the root's lump, which has id 0.
            if relations.lumps.count_ones() > 1 {
                relations.lumps |= 1;
            }
        }
        schema
    }

    fn add_row(&mut self, row: &Row) {
        let parent = self.parent_of(row);
        let lump = match row.lump {
            Some(name) => self.add_lump(name),
            None => self.relations.get(parent).map_or(0, |parent| parent.lump),
        };
        self.relations.push(Relations {
            parent: parent as RowId,
            open: row.open,
            repeats: row.repeats(),
            lump,
            lumps: 1 << lump,
            needed_in: u32::from(row.presence.is_expected()) << lump,
            entities: row.reference.map_or(0, |to| entity_bit(to.entity)),
            plain_kinds: row.plain_kinds(),
            lowest_plain: *row.plain_numbers().start(),
            highest_plain: *row.plain_numbers().end(),
            is_simple_leaf: !row.repeats_key,
            is_simple_parent: !row.repeats_key && !row.often_alike && row.types.is_empty(),
            is_typed: !row.types.is_empty(),
            keyed: row.kind == Kind::Key,
            often_alike: row.often_alike,
            repeats_key: row.repeats_key,
            ..Relations::default()
        });
    }

    /// The parent of the row that is being added: the previous row, or one of its ancestors.
    fn parent_of(&self, row: &Row) -> usize {
        let parent_path = row.parent_path();
        let mut candidate = self.relations.len().saturating_sub(1);
        while candidate > 0 && self.rows[candidate].path != parent_path {
            candidate = self.relations[candidate].parent.into();
        }
        candidate
    }

    fn add_lump(&mut self, name: &'static str) -> u8 {
        self.lump_id(name).unwrap_or_else(|| {
            self.lumps.push(name);
            self.lumps.len() as u8 - 1
        })
    }

    /// Makes a row its parent's first child. Its later siblings and its own children come first.
    fn link_to_parent(&mut self, id: usize) {
        let row = &self.rows[id];
        let parent = usize::from(self.relations[id].parent);
        let next_sibling = self.relations[parent].first_child;
        let member = if next_sibling == ROOT {
            self.relations[parent].line = self.children.len() as u32;
            let line_end = self.children.len() + self.columns.len() + 1;
            self.children.resize(line_end, ROOT);
            Member::FIRST
        } else {
            self.relations[usize::from(next_sibling)].member.next()
        };
        let column = self.column(row.name().as_bytes());
        let line_start = self.relations[parent].line as usize;
        let line = &mut self.children[line_start..=line_start + self.columns.len()];
        if row.has_any_name {
            line.fill(id as RowId);
        } else {
            line[usize::from(column)] = id as RowId;
        }

        let own = &mut self.relations[id];
        own.next_sibling = next_sibling;
        own.member = member;
        let own = own.clone();

        let parent = &mut self.relations[parent];
        parent.first_child = id as RowId;
        parent.lumps |= own.lumps;
        parent.entities |= own.entities;
        if row.presence.is_expected() {
            parent.expected.insert(member);
            parent.is_simple_leaf = false;
            parent.needed_in |= own.needed_in;
        }
    }

    /// Gives each row that is `like` another the children of that one.
    fn link_recursive_rows(&mut self) {
        for (id, row) in self.rows.iter().enumerate() {
            let Some(like) = row.like else { continue };
            if let Some(model) = self.rows.iter().position(|other| other.path == like) {
                self.relations[id].line = self.relations[model].line;
                self.relations[id].first_child = self.relations[model].first_child;
            }
        }
    }

    pub(super) fn lump_id(&self, name: &str) -> Option<u8> {
        let id = self.lumps.iter().position(|lump| *lump == name)?;
        Some(id as u8)
    }

    pub(super) fn column(&self, name: &[u8]) -> u16 {
        self.columns.get(name).copied().unwrap_or(0)
    }

    pub(super) fn at(&'static self, id: RowId) -> Place {
        Place { schema: self, id }
    }

    /// The root's place.
    pub fn root(&'static self) -> Place {
        self.at(ROOT)
    }

    /// Every place below the root, in the table's order.
    pub fn places(&'static self) -> impl Iterator<Item = Place> {
        (1..self.rows.len() as RowId).map(|id| self.at(id))
    }

    /// The place with this path, which has no keys.
    pub fn place(&'static self, path: &str) -> Option<Place> {
        split_names(path).try_fold(self.root(), Place::child)
    }
}

/// The names of a path that has no keys.
pub(super) fn split_names(path: &str) -> impl Iterator<Item = &[u8]> {
    path.as_bytes().split(|&byte| byte == b'/')
}

/// A kind of thing, in a set of them.
fn entity_bit(entity: Entity) -> u16 {
    1 << entity as u16
}

/// A row of a [`Schema`], from which the rows around it can be reached.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub(super) schema: &'static Schema,
    pub(super) id: RowId,
}

impl Place {
    pub(super) fn relations(self) -> &'static Relations {
        &self.schema.relations[usize::from(self.id)]
    }

    fn follow(self, link: RowId) -> Option<Place> {
        (link != ROOT).then(|| self.schema.at(link))
    }

    /// What the table says.
    pub fn row(self) -> &'static Row {
        &self.schema.rows[usize::from(self.id)]
    }

    /// The place of a child with this name.
    pub fn child(self, name: &[u8]) -> Option<Place> {
        self.child_in(self.schema.column(name))
    }

    /// The place of a child whose name has this column.
    #[inline]
    pub(super) fn child_in(self, column: u16) -> Option<Place> {
        let line = self.relations().line as usize;
        self.follow(self.schema.children[line + usize::from(column)])
    }

    /// The places of its children, in the order of writing.
    pub fn children(self) -> impl Iterator<Item = Place> {
        let first = self.follow(self.relations().first_child);
        std::iter::successors(first, |child| child.follow(child.relations().next_sibling))
    }

    /// Orders siblings as the engine writes them.
    pub fn rank(self) -> usize {
        self.id.into()
    }

    /// The lump of a slot that holds it.
    pub fn lump(self) -> &'static str {
        let lump = self.schema.lumps.get(usize::from(self.relations().lump));
        lump.copied().unwrap_or_default()
    }

    /// Whether its descendants are spread over more than one lump.
    pub fn is_shared(self) -> bool {
        self.relations().lumps.count_ones() > 1
    }

    /// Whether it or a descendant names one of these kinds of thing.
    pub(super) fn leads_to(self, kinds: &[Entity]) -> bool {
        let entities = self.relations().entities;
        entities != 0 && kinds.iter().any(|&kind| entities & entity_bit(kind) != 0)
    }

    /// Whether, of several nodes here with one key, the engine uses the last and not the first.
    pub(super) fn last_counts(self) -> bool {
        let row = self.row();
        let parent = self.schema.at(self.relations().parent).row();
        match row.kind {
            // Each entry is read in its turn, over what an earlier one with its key has left.
            Kind::Key => true,
            _ => parent.is_walked && !row.is_looked_up && !row.list,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Findings;
    use crate::reload::{self, Tree};
    use crate::schema::{self, Scope, rules};

    #[test]
    fn a_schema_can_have_more_rows_and_names_than_a_byte_counts() {
        let mut rows = vec![build::node("", "")];
        for group in 0..5 {
            rows.push(build::node(format!("g{group}").leak(), "").optional());
            for child in 0..100 {
                let path = format!("g{group}/n{group}-{child}");
                rows.push(build::int(path.leak(), "").optional().range(0, child));
            }
        }
        let schema = Box::leak(Box::new(Schema::new("root", rows.leak())));

        let mut tree = Tree::new("root");
        let group = tree.append(tree.root().id(), "g4", crate::Value::Null);
        for (name, value) in [("n4-0", 0), ("n4-0", 0), ("n4-98", 99), ("n4-99", 99)] {
            tree.append(group, name, value);
        }
        let bytes = tree.encode().unwrap();
        let document = reload::decode(&bytes).value;
        let mut findings = Findings::default();
        schema::check(&document, schema, Scope::WHOLE, &mut findings);
        let found: Vec<_> = findings.counts().collect();
        assert_eq!(
            found,
            [(&rules::REPEATED_NODE, 1), (&rules::OUT_OF_RANGE, 1)]
        );
    }
}
