//! A tree held to a table, by the book: each node is looked at, and nothing is skipped for speed.

use std::collections::BTreeSet;

use super::node::{Node, Value};
use super::table::{Kind, Presence, Row, Table};

/// A rule that a node breaks.
#[derive(Debug, Clone, Copy)]
pub struct Fault<'a> {
    /// The rule's id.
    pub rule: &'static str,
    /// The node at fault. For a missing node, that is its parent.
    pub node: &'a Node,
    /// The name of the child that is missing, if one is.
    pub missing: Option<&'static str>,
    /// The index of the byte at fault in the node's string, if it is one byte.
    pub byte: Option<usize>,
}

impl<'a> Fault<'a> {
    /// A fault of the node itself.
    pub fn at(rule: &'static str, node: &'a Node) -> Self {
        Self {
            rule,
            node,
            missing: None,
            byte: None,
        }
    }

    /// The fault of lacking a child.
    pub fn lacks(rule: &'static str, node: &'a Node, name: &'static str) -> Self {
        Self {
            missing: Some(name),
            ..Self::at(rule, node)
        }
    }
}

/// How a document is read.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    /// The save's version; `None` for one that holds only exported globals.
    pub version: Option<i64>,
    /// Whether a number may be given as text or as the other type of number.
    pub converts_numbers: bool,
}

/// The numbers for which an unusual value has a rule of its own.
const MAY_HANG: [&str; 7] = [
    "state/playtime/minutes",
    "state/playtime/seconds",
    "party/slot/lev",
    "slices/sprite_layer/padt",
    "slices/sprite_layer/padl",
    "slices/sprite_layer/padr",
    "slices/sprite_layer/padb",
];

/// The one node whose value must be its parent's key.
const REPEATS_KEY: &str = "party/slot/spell_lists/list/spells";

/// Every fault below the root that the table alone shows.
pub fn faults<'a>(root: &'a Node, table: &Table, reading: Reading) -> Vec<Fault<'a>> {
    let mut checker = Checker {
        table,
        reading,
        faults: Vec::new(),
        noted: BTreeSet::new(),
    };
    checker.children(root, table.root());
    checker.faults
}

struct Checker<'a, 't> {
    table: &'t Table,
    reading: Reading,
    faults: Vec<Fault<'a>>,
    /// The ranks of the rows that have had their note. Each gets only one.
    noted: BTreeSet<usize>,
}

impl<'a> Checker<'a, '_> {
    fn report(&mut self, rule: &'static str, node: &'a Node) {
        self.faults.push(Fault::at(rule, node));
    }

    fn children(&mut self, parent: &'a Node, parent_row: &Row) {
        let mut present = BTreeSet::new();
        let mut keys = BTreeSet::new();
        for node in &parent.children {
            let Some(row) = self.table.child(parent_row, &node.name) else {
                if !parent_row.is_slice() {
                    self.report("schema/unknown-node", node);
                }
                continue;
            };
            if !is_read_by(parent, row) {
                continue;
            }
            let is_first = present.insert(row.rank);
            let key = node.value.as_int().and_then(|key| i32::try_from(key).ok());
            let is_repeated = match (row.kind, key) {
                (Kind::Key, Some(key)) => !keys.insert((row.rank, key)),
                _ => !is_first && !row.repeats(),
            };
            if is_repeated {
                self.report("schema/repeated-node", node);
            }
            if row.presence == Presence::Unwanted {
                self.report("rsav/script-name", node);
            }
            if row.presence == Presence::Obsolete && self.noted.insert(row.rank) {
                self.report("schema/obsolete-node", node);
            }
            self.value(node, row, parent);
            self.children(node, row);
        }
        self.missing_children(parent, parent_row, &present);
    }

    fn missing_children(&mut self, parent: &'a Node, parent_row: &Row, present: &BTreeSet<usize>) {
        if self.reading.version.is_none() && parent_row.is_shared {
            return;
        }
        let version = self.reading.version.unwrap_or(0).max(0);
        for row in self.table.children(parent_row) {
            if present.contains(&row.rank) || version < row.since {
                continue;
            }
            let rule = match row.presence {
                Presence::Essential => "schema/missing-section",
                Presence::Always => "schema/missing-node",
                Presence::Defaulted if self.noted.insert(row.rank) => "schema/hero-default",
                _ => continue,
            };
            self.faults.push(Fault::lacks(rule, parent, row.name));
        }
    }

    fn value(&mut self, node: &'a Node, row: &Row, parent: &Node) {
        let error = |rule| {
            if row.is_unused {
                "schema/unused-value"
            } else {
                rule
            }
        };
        if !has_right_type(row.kind, &node.value) {
            if !self.is_tolerated(row.kind, &node.value) {
                return self.report(error("schema/wrong-type"), node);
            }
            self.report("schema/odd-type", node);
        }
        let (Kind::Int | Kind::Key, Some(int)) = (row.kind, node.value.as_int()) else {
            return;
        };
        let is_unlike_parent = parent.value.as_int().is_some_and(|key| key != int);
        if !row.range.contains(&int) {
            self.report(error("schema/out-of-range"), node);
        } else if !row.usual.contains(&int) && MAY_HANG.contains(&row.path) {
            self.report("rsav/may-hang", node);
        } else if !row.usual.contains(&int) || row.path == REPEATS_KEY && is_unlike_parent {
            self.report("schema/unusual-value", node);
        }
    }

    /// Whether a value that has not the right type is still read with nothing lost.
    fn is_tolerated(&self, kind: Kind, value: &Value) -> bool {
        let converts = self.reading.converts_numbers;
        match (kind, value) {
            (Kind::Container | Kind::Flag, _) => true,
            (Kind::Float | Kind::Text, Value::Int(_)) | (Kind::Text, Value::Null) => true,
            (Kind::Int | Kind::Key, _) => converts && value.as_int().is_some(),
            (Kind::Float, _) => converts && value.as_float().is_some(),
            (Kind::Text, _) => converts,
            _ => false,
        }
    }
}

fn has_right_type(kind: Kind, value: &Value) -> bool {
    match value {
        _ if kind == Kind::Any => true,
        Value::Null => matches!(kind, Kind::Container | Kind::Flag),
        Value::Int(_) => matches!(kind, Kind::Int | Kind::Key),
        Value::Float(_) => kind == Kind::Float,
        Value::Bytes(_) => matches!(kind, Kind::Text | Kind::Blob | Kind::Bits),
    }
}

/// A slice's `type`, or nothing.
pub fn slice_type(slice: &Node) -> &[u8] {
    let name = slice.first("type").and_then(|node| node.value.as_bytes());
    name.unwrap_or_default()
}

/// Whether a parent reads a child of this row. Only a slice of another type does not.
pub fn is_read_by(parent: &Node, row: &Row) -> bool {
    let mut types = row.slice_types.iter();
    row.slice_types.is_empty() || types.any(|name| name.as_bytes() == slice_type(parent))
}
