//! Merging the shares into one tree: steps 1 and 2 of "Splitting the tree".

use super::fault::{Fault, Faults};
use super::manifest::Order;
use super::order;
use super::tree_table::{ROOT, ROOT_NAME, SharedNode};
use crate::error::{Result, reject};
use crate::reload::{Node, Value};

/// One lump's copy of a shared node.
pub(super) struct NodeCopy {
    pub(super) lump: &'static str,
    pub(super) node: Node,
}

/// Merges the roots of the shares, which must come in the order of the lump table.
pub(super) fn merge(roots: Vec<NodeCopy>, orders: &[Order], faults: Faults) -> Result<Node> {
    let merger = Merger { orders, faults };
    merger.merge(ROOT_NAME, &ROOT, roots)
}

/// What stays the same throughout a merge.
struct Merger<'a> {
    orders: &'a [Order],
    faults: Faults,
}

impl Merger<'_> {
    /// Makes one node of the copies of a shared node.
    fn merge(&self, name: &str, shared: &SharedNode, mut copies: Vec<NodeCopy>) -> Result<Node> {
        // Shared children are put first, so that each is before its repeats. The sort by row then
        // moves them to their places.
        let mut children = self.merge_shared_children(shared, &mut copies)?;
        let value = self.take_value(shared, &mut copies);
        for copy in copies {
            for child in copy.node.children {
                self.check_lump(shared, &child, copy.lump)?;
                children.push(child);
            }
        }
        let children = order::arrange(children, shared, self.orders, self.faults);
        Ok(Node::new(name, value, children))
    }

    /// Takes the copies of each shared child out of the copies of its parent, and merges them.
    fn merge_shared_children(
        &self,
        parent: &SharedNode,
        parent_copies: &mut [NodeCopy],
    ) -> Result<Vec<Node>> {
        let mut children = Vec::new();
        for row in parent.rows {
            let Some(shared) = row.shared else {
                continue;
            };
            let copies = take_first_children(parent_copies, row.name);
            for copy in &copies {
                if !shared.may_be_copied_to(copy.lump) {
                    return reject(format!("{} has a copy of `{}`", copy.lump, shared.path));
                }
            }
            if !copies.is_empty() {
                children.push(self.merge(row.name, shared, copies)?);
            }
        }
        Ok(children)
    }

    fn take_value(&self, shared: &SharedNode, copies: &mut [NodeCopy]) -> Value {
        let source = if self.faults.has(Fault::ValueFromFirstCopy) {
            copies.first_mut()
        } else {
            copies.iter_mut().find(|copy| copy.lump == shared.home)
        };
        match source {
            Some(copy) => std::mem::replace(&mut copy.node.value, Value::None),
            None => Value::None,
        }
    }

    /// Checks that a child is in its own lump. A repeat of a shared node belongs in its home.
    fn check_lump(&self, parent: &SharedNode, child: &Node, lump: &str) -> Result<()> {
        let Some(row) = parent.row(&child.name) else {
            return Ok(());
        };
        if row.lump != lump && !self.faults.has(Fault::MisplacedNodeAccepted) {
            return reject(format!("`{}` is in {lump}, not in {}", row.name, row.lump));
        }
        Ok(())
    }
}

/// Takes the first child that has this name out of each copy.
fn take_first_children(parents: &mut [NodeCopy], name: &str) -> Vec<NodeCopy> {
    let mut taken = Vec::new();
    for parent in parents {
        let children = &mut parent.node.children;
        if let Some(index) = children.iter().position(|child| child.name == name) {
            taken.push(NodeCopy {
                lump: parent.lump,
                node: children.remove(index),
            });
        }
    }
    taken
}
