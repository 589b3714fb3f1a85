//! Any RELOAD document.

use arbitrary::{Arbitrary, Result, Unstructured};

use super::edges::{self, I64, one_in};
use crate::reference::{Node, Value, reload};

/// A RELOAD document with no finding.
#[derive(Debug, Clone)]
pub struct AnyTree {
    /// The tree.
    pub root: Node,
    /// How many names come first in the table that no node has. They push the others' indices up.
    pub unused_names: usize,
}

impl AnyTree {
    /// The names that the table starts with.
    pub fn first_names(&self) -> Vec<Vec<u8>> {
        let numbers = 0..self.unused_names;
        numbers.map(|n| format!("unused{n}").into()).collect()
    }

    /// The file.
    pub fn bytes(&self) -> Vec<u8> {
        reload::encode_with_names(&self.root, &self.first_names())
    }
}

impl Arbitrary<'_> for AnyTree {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let mut names = vec![b"a".to_vec(), b"b".to_vec(), Vec::new()];
        names.extend(edges::list(u, 2, |u| edges::text(u, 255))?);
        let mut root = Node::new(u.choose(&names)?, Value::Null);
        let mut route = Vec::new();
        let mut budget = Budget { nodes: 300 };
        edges::list(u, 12, |u| {
            add(u, &mut root, &mut route, &names, &mut budget)
        })?;
        if one_in(u, 8)? {
            root.value = any_value(u)?;
        }
        let unused_names = if one_in(u, 4)? { count(u)? } else { 0 };
        Ok(Self { root, unused_names })
    }
}

/// Keeps a tree small enough to fuzz quickly.
struct Budget {
    /// How many more nodes may come in bulk.
    nodes: usize,
}

/// A count near an edge. The third byte of a VLI is dear, so it is seldom reached.
fn count(u: &mut Unstructured<'_>) -> Result<usize> {
    let most = if one_in(u, 16)? { 8193 } else { 257 };
    edges::length(u, most)
}

/// Adds nodes at the end of `route`, which leads to the node that was added last.
fn add(
    u: &mut Unstructured<'_>,
    root: &mut Node,
    route: &mut Vec<usize>,
    names: &[Vec<u8>],
    budget: &mut Budget,
) -> Result<()> {
    let levels_up = *u.choose(&[1, 1, 0, 0, 2, usize::MAX])?;
    route.truncate(route.len().saturating_sub(levels_up));
    let parent = root.descend_mut(route);
    let mut node = Node::new(u.choose(names)?, any_value(u)?);
    match u.int_in_range(0..=31)? {
        30 if budget.nodes > 0 => {
            let copies = count(u)?;
            budget.nodes = budget.nodes.saturating_sub(copies);
            node.children = vec![Node::new(&names[0], Value::Null); copies];
        }
        31 if budget.nodes > 0 => {
            let levels = edges::length(u, 70)?;
            budget.nodes = budget.nodes.saturating_sub(levels);
            let mut deepest = &mut node;
            for level in 0..levels {
                deepest = deepest.add(&names[0], level as i64);
            }
        }
        _ => {}
    }
    route.push(parent.children.len());
    parent.children.push(node);
    Ok(())
}

/// A value of any type.
pub fn any_value(u: &mut Unstructured<'_>) -> Result<Value> {
    Ok(match u.int_in_range(0..=5)? {
        0 => Value::Null,
        1 | 2 => edges::int(u, I64)?.into(),
        3 => edges::float(u)?.into(),
        _ => Value::Bytes(edges::string(u)?),
    })
}
