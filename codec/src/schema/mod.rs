//! Schemas for RELOAD trees: a table of [`Row`]s, compiled once and then used by ids.
//!
//! ```
//! use savecheck_codec::rsav::SCHEMA;
//! let direction = SCHEMA.place("state/caterpillar/hero/d").unwrap().row();
//! assert_eq!(direction.range, (0, 3));
//! ```

mod check;
mod path;
mod row;
pub mod rules;

use std::sync::LazyLock;

use hashbrown::HashMap;

pub(crate) use check::{Scope, check};
pub(crate) use row::build;
pub use row::{Kind, Presence, Row};

/// The schema that allows any tree, for documents that have none.
pub static ANY: LazyLock<Schema> =
    LazyLock::new(|| Schema::new("", const { &[build::node("", "").open()] }));

/// A table of rows, with what checking needs worked out ahead.
#[derive(Debug)]
pub struct Schema {
    /// The name of the root node.
    pub root_name: &'static str,
    rows: &'static [Row],
    /// As long as a row's number can count, so that looking one up needs no check.
    compiled: Box<[Compiled; 256]>,
    /// Each name's column in `children`. Column 0 stands for any other name.
    columns: HashMap<&'static [u8], u8>,
    /// The child row for each row and column; 0, the root, where there is none.
    children: Vec<u8>,
    lumps: Vec<&'static str>,
}

/// The relations of one row. Sets of rows are bits among siblings; sets of lumps are bits too.
#[derive(Debug, Clone, Default)]
struct Compiled {
    parent: u8,
    /// Where its line of `Schema::children` starts.
    line: u16,
    /// The row of its next sibling, or 0.
    next: u8,
    open: bool,
    bit: u64,
    /// `bit`, unless the node may repeat.
    single: u64,
    /// The children whose absence is a finding.
    expected: u64,
    lump: u8,
    /// The lumps that hold it or a descendant.
    lumps: u32,
    /// The lumps that lack something if they lack it.
    needed_in: u32,
    /// The type codes, as bits, and the integers that need no second look.
    plain_kinds: u8,
    plain_range: (i64, i64),
    /// Whether the integer has to be looked at at all.
    bounded: bool,
    keyed: bool,
    often_alike: bool,
    repeats_key: bool,
}

impl Schema {
    /// The first row is the root. Every other follows its parent, in the order of writing.
    pub(crate) fn new(root_name: &'static str, rows: &'static [Row]) -> Self {
        assert!(
            rows.len() <= u8::MAX.into(),
            "rows and columns are numbered in a byte"
        );
        let mut columns = HashMap::with_capacity(rows.len());
        for row in &rows[1..] {
            let next = columns.len() as u8 + 1;
            columns.entry(row.name().as_bytes()).or_insert(next);
        }
        let width = columns.len() + 1;
        let mut schema = Self {
            root_name,
            rows,
            compiled: Box::new(std::array::from_fn(|_| Compiled::default())),
            columns,
            children: vec![0; rows.len() * width],
            lumps: Vec::new(),
        };
        let mut child_counts = vec![0; rows.len()];
        for (index, row) in rows.iter().enumerate() {
            let parent = schema.parent_of(index);
            let shape = row
                .like
                .and_then(|like| rows.iter().position(|other| other.path == like));
            let bit = if index == 0 {
                0
            } else {
                1_u64 << child_counts[parent]
            };
            child_counts[parent] += 1;
            let lump = match row.lump {
                Some(name) => schema.add_lump(name),
                None => schema.compiled[parent].lump,
            };
            schema.compiled[index] = Compiled {
                parent: parent as u8,
                line: (shape.unwrap_or(index) * width) as u16,
                open: row.open,
                bit,
                single: if row.repeats() { 0 } else { bit },
                lump,
                lumps: 1 << lump,
                needed_in: u32::from(row.presence.is_expected()) << lump,
                plain_kinds: row.plain_kinds(),
                plain_range: row.usual,
                bounded: row.is_bounded(),
                keyed: row.kind == Kind::Key,
                often_alike: row.often_alike,
                repeats_key: row.repeats_key,
                ..Compiled::default()
            };
            if index > 0 {
                let column = schema.column(row.name().as_bytes());
                schema.children[parent * width + usize::from(column)] = index as u8;
            }
        }
        schema.pass_up();
        schema
    }

    /// The nearest earlier row whose path starts this one's.
    fn parent_of(&self, index: usize) -> usize {
        let above = self.rows[index]
            .path
            .rsplit_once('/')
            .map_or("", |(above, _)| above);
        let mut candidate = index.saturating_sub(1);
        while candidate > 0 && self.rows[candidate].path != above {
            candidate = self.compiled[candidate].parent.into();
        }
        candidate
    }

    fn add_lump(&mut self, name: &'static str) -> u8 {
        self.lump_id(name).unwrap_or_else(|| {
            self.lumps.push(name);
            self.lumps.len() as u8 - 1
        })
    }

    fn lump_id(&self, name: &str) -> Option<u8> {
        self.lumps
            .iter()
            .position(|lump| *lump == name)
            .map(|id| id as u8)
    }

    /// Links siblings, and tells each row what its descendants need.
    fn pass_up(&mut self) {
        let mut later_children = [0; 256];
        for index in (1..self.rows.len()).rev() {
            let siblings = &mut later_children[usize::from(self.compiled[index].parent)];
            self.compiled[index].next = std::mem::replace(siblings, index as u8);
            let Compiled {
                parent,
                bit,
                lumps,
                needed_in,
                ..
            } = self.compiled[index];
            let parent = &mut self.compiled[usize::from(parent)];
            parent.lumps |= lumps;
            if self.rows[index].presence.is_expected() {
                parent.expected |= bit;
                parent.needed_in |= needed_in;
            }
        }
        // An unknown child of a shared container goes to the root's lump, which has id 0.
        for compiled in self
            .compiled
            .iter_mut()
            .filter(|compiled| compiled.lumps.count_ones() > 1)
        {
            compiled.lumps |= 1;
        }
    }

    fn column(&self, name: &[u8]) -> u8 {
        self.columns.get(name).copied().unwrap_or(0)
    }

    /// The root's place.
    pub fn root(&'static self) -> Place {
        Place {
            schema: self,
            index: 0,
        }
    }

    /// Every place below the root, in the table's order.
    pub fn places(&'static self) -> impl Iterator<Item = Place> {
        (1..self.rows.len() as u8).map(move |index| Place {
            schema: self,
            index,
        })
    }

    /// The place with this path, which has no keys.
    pub fn place(&'static self, path: &str) -> Option<Place> {
        path.split('/')
            .try_fold(self.root(), |place, name| place.child(name.as_bytes()))
    }
}

/// A row of a [`Schema`], with its relations.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    schema: &'static Schema,
    index: u8,
}

impl Place {
    fn compiled(self) -> &'static Compiled {
        &self.schema.compiled[usize::from(self.index)]
    }

    /// What the table says.
    pub fn row(self) -> &'static Row {
        &self.schema.rows[usize::from(self.index)]
    }

    /// The place of a child with this name.
    pub fn child(self, name: &[u8]) -> Option<Place> {
        let cell = self.compiled().line as usize + usize::from(self.schema.column(name));
        Some(Place {
            index: self.schema.children[cell],
            ..self
        })
        .filter(|child| child.index != 0)
    }

    /// The places of its children, in the order of writing.
    pub fn children(self) -> impl Iterator<Item = Place> {
        let shape = self.compiled().line as usize / (self.schema.columns.len() + 1);
        let first = self.schema.compiled[shape + 1].parent == shape as u8
            && shape + 1 < self.schema.rows.len();
        let first = first.then_some(Place {
            index: shape as u8 + 1,
            ..self
        });
        std::iter::successors(first, |place| {
            Some(Place {
                index: place.compiled().next,
                ..*place
            })
            .filter(|next| next.index != 0)
        })
    }

    /// Orders siblings as the engine writes them.
    pub fn rank(self) -> usize {
        self.index.into()
    }

    /// The lump of a slot that holds it.
    pub fn lump(self) -> &'static str {
        self.schema
            .lumps
            .get(usize::from(self.compiled().lump))
            .copied()
            .unwrap_or_default()
    }

    /// Whether its descendants are spread over more than one lump.
    pub fn is_shared(self) -> bool {
        self.compiled().lumps.count_ones() > 1
    }
}
