//! Encodes a tree, or a new document that is mostly made of a tree's nodes.

use super::name_set::{NameSet, Renumbering};
use super::tree::{Tree, TreeNode};
use super::vli;
use super::write::{self, Flat, Open};
use crate::output::Output;
use crate::{Error, Value};

impl Tree {
    /// Builds the file.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a name holds a NUL or one of the [limits](crate::limits) is passed.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let nodes = self.root().descendants().map(|node| {
            let name = node.record.name() as usize;
            Flat::new(name, node.value(), node.children().count())
        });
        let names: Vec<_> = self.names.iter().collect();
        let size = self.most_node_bytes() + write::frame_len(&names);
        write::encode(nodes, &names, size)
    }

    /// At least the bytes that the nodes take in a file, found without visiting them.
    fn most_node_bytes(&self) -> usize {
        /// A count of children takes more than its one byte only for every so many of them.
        const CHILDREN_PER_BYTE: usize = 64;
        let count = self.nodes.len();
        let bare = Flat::new(self.names.len(), Value::Null, 0).len();
        count * bare + self.nodes.value_bytes() + count / CHILDREN_PER_BYTE
    }
}

/// Builds the document, with a plain name table, whose nodes `describe` lists parents first.
///
/// `describe` is called twice: once to measure the file, so that its buffer never has to move, and
/// once to write it.
pub(crate) fn rewrite(
    source: &Tree,
    mut describe: impl FnMut(&mut Rewriter) -> Result<(), Error>,
) -> Result<Vec<u8>, Error> {
    let mut rewriter = Rewriter {
        names: NameSet::table([]),
        numbers: Renumbering::new(source.names.len()),
        measured: 0,
        out: None,
        open: Vec::new(),
        awaited: 1,
    };
    describe(&mut rewriter)?;
    let names: Vec<_> = rewriter.names.iter().collect();
    rewriter.out = Some(write::start(rewriter.measured + write::frame_len(&names)));
    describe(&mut rewriter)?;
    let names: Vec<_> = rewriter.names.iter().collect();
    write::finish(rewriter.out.expect("it was set above"), &names)
}

/// Takes the nodes of a document that [`rewrite`] builds.
pub(crate) struct Rewriter {
    names: NameSet,
    /// From the source tree's table to `names`.
    numbers: Renumbering,
    /// The bytes that the nodes take, as far as the first call has listed them.
    measured: usize,
    /// `None` while the file is being measured.
    out: Option<Output>,
    /// This and `awaited` are the state of [`write::write_node`].
    open: Vec<Open>,
    awaited: usize,
}

impl Rewriter {
    /// Adds a new node. The caller then adds exactly so many children.
    pub(crate) fn node<'v>(
        &mut self,
        name: impl AsRef<[u8]>,
        value: impl Into<Value<'v>>,
        children: usize,
    ) -> Result<(), Error> {
        let name = self.names.intern(name.as_ref());
        self.push(&Flat::new(name as usize, value.into(), children))
    }

    /// Where in the file the value of the node that was just added ends, given its count of children.
    pub(crate) fn value_end(&self, children: usize) -> usize {
        let written = self.out.as_ref().map_or(self.measured, Output::len);
        written - vli::len(children)
    }

    /// Adds a node of the source tree with all its descendants.
    pub(crate) fn copy(&mut self, top: TreeNode<'_>) -> Result<(), Error> {
        for node in top.descendants() {
            let old = node.record.name() as usize;
            let name = self.numbers.intern(old, node.name(), &mut self.names);
            let children = node.children().count();
            self.push(&Flat::new(name as usize, node.value(), children))?;
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, node: &Flat<'_>) -> Result<(), Error> {
        let Some(out) = &mut self.out else {
            self.measured += node.len();
            return Ok(());
        };
        write::write_node(out, &mut self.open, &mut self.awaited, node)
    }
}
