//! The path of each node of a tree, and which of two repeated nodes the engine uses.

use std::collections::HashMap;
use std::fmt::Write;

use super::node::{Node, Value};
use super::table::{Kind, Row, Table};

/// A node, with what its place in the tree says of it.
#[derive(Debug, Clone)]
pub struct Located<'a> {
    /// The node.
    pub node: &'a Node,
    /// Its row; `None` if the table does not know it.
    pub row: Option<&'a Row>,
    /// Its path, such as `party/slot[0]/name` or `state#1/gold`. The root's is empty.
    pub path: String,
    /// Its place among its siblings, after those of its ancestors. See [`Node::descend_mut`].
    pub route: Vec<usize>,
    /// Whether the engine uses it, and not a repeat of it or of one of its ancestors.
    pub is_used: bool,
}

/// Every node, parents first. A plain RELOAD document has no table.
pub fn locate<'a>(root: &'a Node, table: Option<&'a Table>) -> Vec<Located<'a>> {
    let mut waiting = vec![Located {
        node: root,
        row: table.map(Table::root),
        path: String::new(),
        route: Vec::new(),
        is_used: true,
    }];
    let mut located = Vec::new();
    while let Some(next) = waiting.pop() {
        waiting.extend(children(&next, table).into_iter().rev());
        located.push(next);
    }
    located
}

fn children<'a>(parent: &Located<'a>, table: Option<&'a Table>) -> Vec<Located<'a>> {
    let identify = |node: &'a Node| {
        let row = table.and_then(|table| table.child(parent.row?, &node.name));
        (node, row, key_of(node, row))
    };
    let siblings: Vec<_> = parent.node.children.iter().map(identify).collect();
    let mut totals = HashMap::<_, usize>::new();
    let mut ordinals = Vec::new();
    for &(node, _, key) in &siblings {
        let total = totals.entry((&node.name, key)).or_default();
        *total += 1;
        ordinals.push(*total);
    }

    let mut located = Vec::new();
    for (place, (node, row, key)) in siblings.into_iter().enumerate() {
        let nth = ordinals[place];
        let is_used = if row.is_some_and(|row| row.last_counts) {
            nth == totals[&(&node.name, key)]
        } else {
            nth == 1
        };
        let mut path = parent.path.clone();
        if !parent.route.is_empty() {
            path.push('/');
        }
        path += &escape(&node.name, b"/[#");
        if let Some(key) = key {
            write!(path, "[{key}]").unwrap();
        }
        if nth > 1 || !is_used || node.name.is_empty() {
            write!(path, "#{nth}").unwrap();
        }
        located.push(Located {
            node,
            row,
            path,
            route: [&parent.route[..], &[place]].concat(),
            is_used: is_used && parent.is_used,
        });
    }
    located
}

fn key_of(node: &Node, row: Option<&Row>) -> Option<i64> {
    match node.value {
        Value::Int(key) if row?.kind == Kind::Key => Some(key),
        _ => None,
    }
}

/// Bytes as Latin-1, with `\xNN` for control bytes, reserved bytes, and a backslash before an `x`.
pub fn escape(bytes: &[u8], reserved: &[u8]) -> String {
    let mut text = String::new();
    for (at, &byte) in bytes.iter().enumerate() {
        let is_control = matches!(byte, 0..0x20 | 0x7f..0xa0);
        if is_control || reserved.contains(&byte) || bytes[at..].starts_with(b"\\x") {
            write!(text, "\\x{byte:02x}").unwrap();
        } else {
            text.push(byte.into());
        }
    }
    text
}

/// The node that the engine uses for a path of names with no keys, such as `state/gold`.
/// `row` is that of `parent`.
pub fn resolve<'a>(table: &Table, row: &Row, parent: &'a Node, path: &str) -> Option<&'a Node> {
    let mut row = row;
    let mut node = parent;
    for name in path.split('/') {
        row = table.child(row, name.as_bytes()).expect(path);
        let mut copies = node.named(name);
        node = if row.last_counts {
            copies.next_back()?
        } else {
            copies.next()?
        };
    }
    Some(node)
}
