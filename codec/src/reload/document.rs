//! A document: the input's bytes, its names, and the places where damage hides its nodes.
//!
//! Each node has its size before it, so the file is its own index, and nothing is kept for a node.

use std::ops::Range;

use super::common::read_common;
use super::flaw::{FlawKind, Flaws};
use super::head::{self, Head, SIZE_LEN};
use super::header::HEADER_LEN;
use super::vli;

/// A decoded document that borrows its bytes. Of a damaged one, as much as could be read.
#[derive(Debug, Clone)]
pub struct Document<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) names: Vec<&'a [u8]>,
    pub(super) flaws: Flaws,
    /// Where the reading of nodes stopped. None starts here or later.
    pub(super) stop: usize,
    /// Where the root ends, or else where the name table starts.
    pub(super) nodes_end: usize,
    /// The bytes of the name table that were read.
    pub(super) table: Range<usize>,
    /// Whether it is [regular](super::walk), or is presumed to be.
    pub(super) is_regular: bool,
    /// Whether every node was read.
    pub(super) nodes_whole: bool,
    /// Whether the table was read to its end, and has a usable name for every node.
    pub(crate) names_whole: bool,
}

impl<'a> Document<'a> {
    pub(super) fn empty(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            names: vec![b""],
            flaws: Flaws::default(),
            stop: 0,
            nodes_end: 0,
            table: bytes.len()..bytes.len(),
            is_regular: false,
            nodes_whole: false,
            names_whole: false,
        }
    }

    /// What the own bytes of every node say, parents first.
    #[inline]
    pub(super) fn heads(&self) -> Heads<'_> {
        self.heads_in(HEADER_LEN..self.stop)
    }

    /// As [`heads`](Self::heads), for bytes that start with a node.
    #[inline]
    pub(super) fn heads_in(&self, rest: Range<usize>) -> Heads<'_> {
        Heads {
            document: self,
            rest,
        }
    }

    /// What the own bytes of the node at this offset say, and where it really ends.
    #[inline]
    pub(super) fn head_at(&self, start: usize) -> Head {
        match read_common(self.bytes, start) {
            Some(head) if self.flaws.is_empty() => head,
            // To build it anew keeps the common case from being passed through memory too.
            _ => Head {
                start,
                ..self.uncommon_head_at(start)
            },
        }
    }

    #[cold]
    #[inline(never)]
    fn uncommon_head_at(&self, start: usize) -> Head {
        let flaw = self.flaws.at(start);
        let is_damaged = flaw.is_some_and(|flaw| flaw.kind == FlawKind::Damaged);
        let end = self.end_of(start);
        match head::read(self.bytes, start, |_| ()) {
            Ok(head) if !is_damaged => Head { end, ..head },
            _ => {
                let stored = vli::read(self.bytes, start + SIZE_LEN);
                let name = head::name_index(stored.map_or(-1, |(index, _)| index));
                Head::damaged(start..end, name)
            }
        }
    }

    #[inline]
    pub(super) fn has_children(&self, parent: Head) -> bool {
        let below = parent.children_at..parent.end.min(self.stop);
        self.first_start_in(below).is_some()
    }

    /// Where the first node starts, in bytes that start with a node or with a gap.
    #[inline]
    pub(super) fn first_start_in(&self, mut bytes: Range<usize>) -> Option<usize> {
        // The gap of each ancestor may follow these bytes, and to pass them all would be quadratic.
        while !bytes.is_empty()
            && let Some(flaw) = self.flaws.at(bytes.start)
            && flaw.kind == FlawKind::Gap
        {
            bytes.start = flaw.end();
        }
        (!bytes.is_empty()).then_some(bytes.start)
    }

    /// Where the node that starts at this offset ends.
    #[inline]
    pub(super) fn end_of(&self, start: usize) -> usize {
        match self.flaws.at(start) {
            Some(flaw) => flaw.end(),
            None => head::stated_end(self.bytes, start).unwrap_or(usize::MAX),
        }
    }

    /// The bytes of a node's count of children and of all its descendants.
    pub(crate) fn bytes_below(&self, node: Head) -> Option<&'a [u8]> {
        self.bytes.get(node.count_at..node.end)
    }

    /// The name table, after the empty name that has index 0.
    pub fn names(&self) -> &[&'a [u8]] {
        &self.names
    }

    /// Whether every node was read, whatever became of their names.
    pub fn has_all_nodes(&self) -> bool {
        self.nodes_whole
    }

    /// Whether every node and every name was read.
    pub fn is_whole(&self) -> bool {
        self.nodes_whole && self.names_whole
    }
}

/// The nodes in some bytes that are still to come, parents first.
pub(super) struct Heads<'d> {
    document: &'d Document<'d>,
    rest: Range<usize>,
}

impl Iterator for Heads<'_> {
    type Item = Head;

    #[inline(always)]
    fn next(&mut self) -> Option<Head> {
        let start = self.document.first_start_in(self.rest.clone())?;
        let head = self.document.head_at(start);
        self.rest.start = head.children_at;
        Some(head)
    }
}
