//! The one pass over a document's nodes, which tells a [`Visitor`] of each.
//!
//! A *regular* document is one as a writer leaves it: sizes and counts agree, every number is in
//! its shortest form, and the table has every name. [`Document::walk_regular`] finds out whether a
//! document is one while it walks it, so that a sound file is read and checked in a single pass.

use super::common::{read_common, read_unpadded};
use super::document::Document;
use super::head::{Head, USUAL_DEPTH};
use super::header::HEADER_LEN;
use super::node::Node;
use crate::limits::MAX_DEPTH;

/// Is told of the nodes below the root, parents first.
///
/// The hot loop asks only the first three methods. They must be short, or the loop's state does
/// not stay in registers. Where they decline, the other two are asked.
///
/// The hot loop does not look at names. To walk nodes that have not been read yet, `skim_leaf` and
/// `skim_parent` must therefore decline a node whose name the table lacks.
pub(crate) trait Visitor {
    /// What it keeps for a node while that node's children are visited.
    type Parent;

    /// Takes a node that has no children, unless there is more to do for it.
    fn skim_leaf(&mut self, parent: &mut Self::Parent, node: Head) -> bool;

    /// Takes a node that has children, and enters it, unless there is more to do for it.
    fn skim_parent(&mut self, parent: &mut Self::Parent, node: Head) -> Option<Self::Parent>;

    /// Takes the end of a node that was entered, unless there is more to do for it.
    fn skim_end(&mut self, parent: &Self::Parent) -> bool;

    /// Looks at any node, and says where the walk goes next.
    fn visit(&mut self, parent: &mut Self::Parent, node: Head) -> Next<Self::Parent>;

    /// Looks at a node that was entered, once its children have been visited.
    fn leave(&mut self, parent: &Self::Parent);
}

/// Where a walk goes from a node.
pub(crate) enum Next<P> {
    /// To its children, if it has any, and then to [`Visitor::leave`].
    Enter(P),
    /// Past its descendants.
    Pass,
    /// Past descendants that need no reading, as they have the very bytes of an earlier sibling's.
    PassCopy,
}

/// The document is not regular, so what its visitor has made of it cannot be trusted.
#[derive(Debug)]
pub(crate) struct Irregular;

/// The visitor for a walk that only finds out whether the nodes are regular.
struct Nobody {
    /// How many the table has.
    names: usize,
}

impl Visitor for Nobody {
    type Parent = ();

    fn skim_leaf(&mut self, _: &mut (), node: Head) -> bool {
        usize::from(node.name) < self.names
    }

    fn skim_parent(&mut self, _: &mut (), node: Head) -> Option<()> {
        (usize::from(node.name) < self.names).then_some(())
    }

    fn skim_end(&mut self, _: &()) -> bool {
        true
    }

    fn visit(&mut self, _: &mut (), _: Head) -> Next<()> {
        Next::Enter(())
    }

    fn leave(&mut self, _: &()) {}
}

/// A node whose children are being read.
struct Open<P> {
    /// Where its size says that it ends.
    end: usize,
    /// How many children its count still promises.
    awaited: i32,
    kept: P,
}

impl<P> Open<P> {
    fn new(node: Head, kept: P) -> Self {
        Self {
            end: node.end,
            awaited: node.children,
            kept,
        }
    }
}

impl Document<'_> {
    /// Reads the nodes, and does no more than find out whether they are regular.
    pub(crate) fn require_regular(&self) -> Result<(), Irregular> {
        self.walk_regular(&mut self.nobody(), ())
    }

    fn nobody(&self) -> Nobody {
        let names = self.names.len();
        Nobody { names }
    }

    /// Walks a document whose nodes need not have been read yet. `root` is what the visitor keeps
    /// for the root.
    pub(crate) fn walk_regular<V: Visitor>(
        &self,
        visitor: &mut V,
        root: V::Parent,
    ) -> Result<(), Irregular> {
        let head = read_unpadded(self.bytes, HEADER_LEN).ok_or(Irregular)?;
        if head.end != self.nodes_end || usize::from(head.name) >= self.names.len() {
            return Err(Irregular);
        }
        self.read_below(Open::new(head, root), head.children_at, MAX_DEPTH, visitor)
    }

    /// Reads the descendants of `top`, whose first child is `at`. With `top` itself, they may take
    /// so many `levels`.
    fn read_below<V: Visitor>(
        &self,
        top: Open<V::Parent>,
        mut at: usize,
        levels: usize,
        visitor: &mut V,
    ) -> Result<(), Irregular> {
        let mut open = Vec::with_capacity(USUAL_DEPTH);
        open.push(top);
        loop {
            at = self.skim(at, &mut open, levels, visitor);
            let levels_left = levels - open.len();
            let Some(parent) = open.last_mut() else {
                return Ok(());
            };
            if at == parent.end && parent.awaited == 0 {
                visitor.leave(&parent.kept);
                open.pop();
                continue;
            }

            let node = read_unpadded(self.bytes, at).ok_or(Irregular)?;
            let is_bare = node.is_leaf() && node.children == 0;
            let fits = node.end <= parent.end && (is_bare || levels_left > 1);
            if !fits || usize::from(node.name) >= self.names.len() {
                return Err(Irregular);
            }
            parent.awaited -= 1;
            at = node.end;
            match visitor.visit(&mut parent.kept, node) {
                Next::Enter(kept) => {
                    at = node.children_at;
                    open.push(Open::new(node, kept));
                }
                Next::Pass if !is_bare => {
                    let top = Open::new(node, ());
                    self.read_below(top, node.children_at, levels_left, &mut self.nobody())?;
                }
                Next::Pass | Next::PassCopy => {}
            }
        }
    }

    /// The hot loop. It goes on while nodes are common and the visitor takes them, and returns
    /// where it has stopped. After a leaf that overruns its parent, that parent never closes, and
    /// the caller finds the document irregular.
    #[inline(never)]
    fn skim<V: Visitor>(
        &self,
        mut at: usize,
        open: &mut Vec<Open<V::Parent>>,
        levels: usize,
        visitor: &mut V,
    ) -> usize {
        'parents: loop {
            let may_enter = open.len() + 1 < levels && open.len() < open.capacity();
            let Some(parent) = open.last_mut() else {
                return at;
            };
            while at < parent.end {
                let Some(node) = read_common(self.bytes, at) else {
                    return at;
                };
                if node.children == 0 {
                    if !node.is_leaf() || !visitor.skim_leaf(&mut parent.kept, node) {
                        return at;
                    }
                    parent.awaited -= 1;
                    at = node.end;
                } else if may_enter
                    && node.end <= parent.end
                    && let Some(kept) = visitor.skim_parent(&mut parent.kept, node)
                {
                    parent.awaited -= 1;
                    at = node.children_at;
                    open.push(Open::new(node, kept));
                    continue 'parents;
                } else {
                    return at;
                }
            }
            if at != parent.end || parent.awaited != 0 || !visitor.skim_end(&parent.kept) {
                return at;
            }
            open.pop();
        }
    }

    /// Walks a document that has been read, or as much of it as could be.
    pub(crate) fn walk<V: Visitor>(&self, visitor: &mut V, root: V::Parent) {
        if self.is_regular {
            let walked = self.walk_regular(visitor, root);
            return walked.expect("its nodes have been read before");
        }
        let mut open = Vec::from_iter(self.root().map(|node| (Node::children(node), root)));
        while let Some((children, parent)) = open.last_mut() {
            let Some(node) = children.next() else {
                visitor.leave(parent);
                open.pop();
                continue;
            };
            if let Next::Enter(kept) = visitor.visit(parent, node.head()) {
                open.push((node.children(), kept));
            }
        }
    }
}
