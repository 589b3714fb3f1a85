//! Encodes a decoded document, node by node from its values.

use super::document::Document;
use super::head::{Head, kind};
use super::walk::{Next, Visitor};
use super::write::{self, Flat};
use crate::Error;
use crate::output::Output;

impl Document<'_> {
    /// Builds a file from the nodes and the name table.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless the document [is whole](Self::is_whole).
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        if !self.is_whole() {
            return Err(Error::Invalid(
                "part of the document could not be read".into(),
            ));
        }
        self.encode_with_names(&self.names)
    }

    /// Builds a file from the nodes and another name table, which starts with the empty name.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a name holds a NUL or a limit is passed.
    pub fn encode_with_names(&self, names: &[&[u8]]) -> Result<Vec<u8>, Error> {
        let mut encoder = Encoder {
            document: self,
            out: write::start(self.bytes.len()),
        };
        if let Some(root) = self.root() {
            let start = encoder.write_any(root.head());
            self.walk(&mut encoder, start);
        }
        write::finish(encoder.out, names)
    }
}

struct Encoder<'d> {
    document: &'d Document<'d>,
    out: Output,
}

/// Where a node starts in the new file.
type Start = usize;

impl Encoder<'_> {
    /// Writes a node's own bytes, with its true count of children and its shortest form.
    fn write_any(&mut self, node: Head) -> Start {
        let start = self.out.len();
        let value = node.value(self.document.bytes);
        let children = self.document.children_of(node).count();
        write::write_head(&mut self.out, &Flat::new(node.name.into(), value, children));
        start
    }

    /// As [`write_any`](Self::write_any), for a common node of a regular document.
    #[inline(always)]
    fn write_common(&mut self, node: Head) -> Option<Start> {
        let start = self.out.len();
        let mut flat = Flat {
            name: node.name.into(),
            kind: node.kind,
            number: node.number,
            bytes: &[],
            children: node.children as usize,
        };
        if node.kind == kind::BYTES {
            flat.bytes = node.value(self.document.bytes).bytes()?;
        }
        write::write_head(&mut self.out, &flat);
        Some(start)
    }
}

impl Visitor for Encoder<'_> {
    type Parent = Start;

    #[inline(always)]
    fn skim_leaf(&mut self, _: &mut Start, node: Head) -> bool {
        self.write_common(node).is_some()
    }

    #[inline(always)]
    fn skim_parent(&mut self, _: &mut Start, node: Head) -> Option<Start> {
        self.write_common(node)
    }

    #[inline(always)]
    fn skim_end(&mut self, start: &Start) -> bool {
        self.leave(start);
        true
    }

    fn visit(&mut self, _: &mut Start, node: Head) -> Next<Start> {
        Next::Enter(self.write_any(node))
    }

    #[inline(always)]
    fn leave(&mut self, start: &Start) {
        write::patch_size(&mut self.out, *start);
    }
}
