//! A node of a decoded document. It is an offset into the file, and reads its own bytes when asked.
//!
//! The checker looks ahead at nodes that have not been read yet, so nothing here may take the
//! bytes to be sound.

use std::ops::Range;

use super::document::Document;
use super::head::{self, Head, SIZE_LEN, SMALLEST_NODE, kind};
use super::header::HEADER_LEN;
use super::vli;
use crate::{Span, Value};

/// A node of a [`Document`].
#[derive(Debug, Clone, Copy)]
pub struct Node<'d> {
    pub(super) document: &'d Document<'d>,
    pub(super) start: u32,
    /// The name's place in the table.
    name: u16,
    kind: u8,
    /// How far the value is from `start`.
    value_offset: u8,
}

impl<'d> Node<'d> {
    fn new(document: &'d Document<'d>, head: Head) -> Self {
        Self {
            document,
            start: head.start as u32,
            name: head.name,
            kind: head.kind,
            value_offset: (head.value_at - head.start) as u8,
        }
    }

    /// What its own bytes say.
    #[inline(always)]
    pub(super) fn head(self) -> Head {
        self.document.head_at(self.start())
    }

    /// Where its bytes start.
    #[inline]
    pub(crate) fn start(self) -> usize {
        self.start as usize
    }

    /// Where its last descendant ends.
    pub(crate) fn end(self) -> usize {
        self.document.end_of(self.start())
    }

    /// Whether its value could not be read.
    pub(crate) fn is_damaged(self) -> bool {
        self.kind == kind::DAMAGED
    }

    /// The name; `None` if the table does not have it.
    #[inline]
    pub fn name(self) -> Option<&'d [u8]> {
        self.document.names.get(self.name_index()).copied()
    }

    /// The name's place in the table.
    #[inline]
    pub fn name_index(self) -> usize {
        self.name.into()
    }

    /// Whether the node has this name.
    #[inline]
    pub(crate) fn is(self, name: &str) -> bool {
        self.name() == Some(name.as_bytes())
    }

    /// The value.
    #[inline]
    pub fn value(self) -> Value<'d> {
        let at = self.start() + usize::from(self.value_offset);
        head::value(self.document.bytes, self.kind, at)
    }

    /// The children in order.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Node<'d>> {
        self.document.children_of(self.head())
    }

    /// The children with this name.
    pub fn children_named(self, name: &str) -> impl Iterator<Item = Node<'d>> {
        self.children().filter(move |child| child.is(name))
    }

    /// The first child with this name.
    pub fn child(self, name: &str) -> Option<Node<'d>> {
        self.children_named(name).next()
    }

    /// The integer of the first child with this name.
    pub fn child_int(self, name: &str) -> Option<i64> {
        self.child(name)?.value().int()
    }

    /// The node's own bytes, from its size to its count of children.
    pub fn span(self) -> Span {
        self.head().own_bytes().into()
    }

    /// The bytes of the value; for a string, with its length.
    pub fn value_span(self) -> Span {
        let head = self.head();
        (head.value_at..head.count_at).into()
    }
}

impl Document<'_> {
    /// The root, unless damage comes before it.
    pub fn root(&self) -> Option<Node<'_>> {
        Some(self.at(self.first_start_in(HEADER_LEN..self.stop)?))
    }

    /// Every node, parents first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        let mut heads = self.heads();
        let count = self.heads().count();
        (0..count).map(move |_| self.at(heads.next().expect("they were counted").start))
    }

    /// The node that starts at this offset.
    pub(crate) fn at(&self, start: usize) -> Node<'_> {
        Node::new(self, self.head_at(start))
    }

    /// The nodes from the root down to the last one that starts at or before an offset.
    pub(super) fn lineage_at(&self, offset: usize) -> impl Iterator<Item = Node<'_>> {
        let starts_in_time = move |child: &Node<'_>| child.start() <= offset;
        std::iter::successors(self.root(), move |parent| {
            parent.children().take_while(starts_in_time).last()
        })
    }

    /// The children of a node, in order.
    #[inline]
    pub(super) fn children_of(&self, parent: Head) -> Children<'_> {
        Children {
            document: self,
            rest: parent.children_at..parent.end.min(self.stop),
        }
    }
}

/// The children of a node that are still to come.
pub(super) struct Children<'d> {
    document: &'d Document<'d>,
    rest: Range<usize>,
}

impl<'d> Children<'d> {
    /// The next child and its end, in a document with no flaws and if its name is a usual one.
    #[inline]
    fn common_child(&self) -> Option<(Node<'d>, usize)> {
        let Self { document, rest } = self;
        let own: &[u8; SMALLEST_NODE] = document.bytes.get(rest.start..)?.first_chunk()?;
        let (name, name_len) = vli::read_short([own[SIZE_LEN], own[SIZE_LEN + 1]])?;
        let kind_at = SIZE_LEN + name_len;
        let end = head::end_of(rest.start, u32::from_le_bytes(*own.first_chunk()?));
        let child = Node {
            document,
            start: rest.start as u32,
            name,
            kind: own[kind_at],
            value_offset: kind_at as u8 + 1,
        };
        document.flaws.is_empty().then_some((child, end))
    }
}

impl<'d> Iterator for Children<'d> {
    type Item = Node<'d>;

    #[inline]
    fn next(&mut self) -> Option<Node<'d>> {
        if self.rest.is_empty() {
            return None;
        }
        let (child, end) = match self.common_child() {
            Some(found) => found,
            None => any_child(self.document, self.rest.clone())?,
        };
        self.rest.start = end;
        Some(child)
    }
}

/// The first node in these bytes, and its end.
#[cold]
#[inline(never)]
fn any_child<'d>(document: &'d Document<'d>, bytes: Range<usize>) -> Option<(Node<'d>, usize)> {
    let start = document.first_start_in(bytes)?;
    Some((document.at(start), document.end_of(start)))
}
