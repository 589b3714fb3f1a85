//! Reading the tree of nodes.
//!
//! The open nodes are kept in a list and not on the call stack, which a deep tree could overflow.

use super::cursor::Cursor;
use super::fault::{Fault, Faults};
use super::names::NameTable;
use super::{Node, Value, value};
use crate::error::Result;
use crate::limits::MAX_LEVELS;

/// A node whose children are still being read.
struct OpenNode {
    node: Node,
    children_left: usize,
    /// The offset at which the node ends, according to its size.
    end: usize,
}

/// Reads the node at the cursor with all its descendants.
pub(super) fn read(cursor: &mut Cursor, names: &NameTable, faults: Faults) -> Result<Node> {
    let mut max_levels = MAX_LEVELS;
    if faults.has(Fault::DepthOffByOne) {
        max_levels -= 1;
    }
    let mut ancestors = Vec::new();
    let mut current = open(cursor, names, faults)?;
    loop {
        if current.children_left > 0 {
            current.children_left -= 1;
            ancestors.push(current);
            if ancestors.len() >= max_levels {
                return cursor.reject("the tree is too deep");
            }
            current = open(cursor, names, faults)?;
        } else {
            let node = close(current, cursor, faults)?;
            let Some(parent) = ancestors.pop() else {
                return Ok(node);
            };
            current = parent;
            current.node.children.push(node);
        }
    }
}

/// Reads a node's size, and gives the offset at which the node should end.
pub(super) fn read_end(cursor: &mut Cursor) -> Result<usize> {
    let Ok(size) = usize::try_from(cursor.i32()?) else {
        return cursor.reject("a node's size is negative");
    };
    Ok(cursor.position() + size)
}

/// Reads a node up to its first child.
fn open(cursor: &mut Cursor, names: &NameTable, faults: Faults) -> Result<OpenNode> {
    let end = read_end(cursor)?;
    let name = names.look_up(cursor, faults)?;
    let value = value::read(cursor, faults)?;
    let value_end = cursor.position();
    let children_left = cursor.vli()?;
    let node = Node {
        name,
        value,
        value_end,
        children: Vec::new(),
    };
    Ok(OpenNode {
        node,
        children_left,
        end,
    })
}

/// Finishes a node whose last child has been read.
fn close(open: OpenNode, cursor: &mut Cursor, faults: Faults) -> Result<Node> {
    if cursor.position() != open.end && !faults.has(Fault::SizeUnchecked) {
        return cursor.reject("a node's size does not match its contents");
    }
    let mut node = open.node;
    if faults.has(Fault::ValueHidesChildren) && node.value != Value::None {
        node.children.clear();
    }
    Ok(node)
}
