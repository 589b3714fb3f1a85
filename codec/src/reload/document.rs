//! A decoded document: a flat tape of nodes over the input's bytes.

use std::ops::Range;

use super::head::{self, SIZE_LEN, kind};
use super::vli;
use super::write::{self, Flat};
use crate::{Error, Span, Value};

/// One node on the tape, which lists them parents first.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cell {
    /// Where the node's bytes start.
    pub(crate) start: u32,
    /// The index of the first cell that is not this node or a descendant.
    pub(crate) after: u32,
    pub(crate) name: u16,
    pub(crate) kind: u8,
    /// How far the value is from `start`.
    value_offset: u8,
}

impl Cell {
    #[inline(always)]
    pub(super) fn new(start: usize, name: u16, kind: u8, value_at: usize, after: u32) -> Self {
        Self {
            start: start as u32,
            after,
            name,
            kind,
            value_offset: (value_at - start) as u8,
        }
    }

    /// Where the index of the node's name is.
    pub(super) fn name_at(self) -> usize {
        self.start as usize + SIZE_LEN
    }

    #[inline(always)]
    fn value_at(self) -> usize {
        self.start as usize + usize::from(self.value_offset)
    }

    /// The indices of the children of the cell at `parent`.
    #[inline(always)]
    pub(super) fn children(cells: &[Cell], parent: u32) -> impl Iterator<Item = u32> {
        let mut next = parent + 1;
        let end = cells[parent as usize].after;
        std::iter::from_fn(move || {
            (next < end).then(|| {
                let child = next;
                next = cells[child as usize].after;
                child
            })
        })
    }
}

/// A decoded document that borrows its bytes. Of a damaged one, as much as could be read.
#[derive(Debug, Clone)]
pub struct Document<'a> {
    pub(super) bytes: &'a [u8],
    pub(crate) cells: Vec<Cell>,
    pub(super) names: Vec<&'a [u8]>,
    /// Where the root ends, or else where reading stopped.
    pub(super) nodes_end: usize,
    /// The bytes of the name table that were read.
    pub(super) table: Range<usize>,
    /// Whether every node was read.
    pub(super) nodes_whole: bool,
    /// Whether the table was read to its end, and has a usable name for every node.
    pub(crate) names_whole: bool,
}

impl<'a> Document<'a> {
    pub(super) fn empty(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            cells: Vec::new(),
            names: vec![b""],
            nodes_end: 0,
            table: bytes.len()..bytes.len(),
            nodes_whole: false,
            names_whole: false,
        }
    }

    /// The root, unless damage comes before it.
    pub fn root(&self) -> Option<Node<'_>> {
        self.nodes().next()
    }

    /// Every node, parents first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        (0..self.cells.len() as u32).map(|index| self.at(index))
    }

    /// The node with this place on the tape.
    pub(crate) fn at(&self, index: u32) -> Node<'_> {
        Node {
            document: self,
            index,
        }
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
        let cells = self.cells.iter().zip(0..);
        let nodes = cells.map(|(&cell, index)| self.flatten(cell, index));
        write::encode(nodes, names, self.bytes.len())
    }

    #[inline(always)]
    fn flatten(&self, cell: Cell, index: u32) -> Flat<'a> {
        let name = cell.name.into();
        let children = if cell.after == index + 1 {
            0
        } else {
            Cell::children(&self.cells, index).count()
        };
        match cell.kind {
            // These two have no shorter form to look for. For a null the byte is that of the count,
            // and the encoder ignores it.
            kind @ (kind::NULL | kind::I8) => Flat {
                name,
                kind,
                number: self.bytes[cell.value_at()].into(),
                bytes: &[],
                children,
            },
            kind => {
                let (value, _) = head::value(self.bytes, kind, cell.value_at());
                Flat::new(name, value, children)
            }
        }
    }

    /// The integer of a cell whose kind is an integer's.
    #[inline(always)]
    pub(crate) fn int(&self, cell: Cell) -> i64 {
        match cell.kind {
            kind::I8 => (self.bytes[cell.value_at()] as i8).into(),
            kind => head::int(self.bytes, kind, cell.value_at()),
        }
    }
}

/// A node of a [`Document`].
#[derive(Debug, Clone, Copy)]
pub struct Node<'d> {
    pub(super) document: &'d Document<'d>,
    pub(crate) index: u32,
}

impl<'d> Node<'d> {
    pub(crate) fn cell(self) -> Cell {
        self.document.cells[self.index as usize]
    }

    /// The name; `None` if the table does not have it.
    pub fn name(self) -> Option<&'d [u8]> {
        self.document.names.get(self.name_index()).copied()
    }

    /// The name's place in the table.
    pub fn name_index(self) -> usize {
        self.cell().name.into()
    }

    /// Whether the node has this name.
    pub(crate) fn is(self, name: &str) -> bool {
        self.name() == Some(name.as_bytes())
    }

    /// The value.
    #[inline]
    pub fn value(self) -> Value<'d> {
        let cell = self.cell();
        match cell.kind {
            kind::I8..=kind::I64 => Value::Int(self.document.int(cell)),
            _ => self.value_and_end().0,
        }
    }

    fn value_and_end(self) -> (Value<'d>, usize) {
        let cell = self.cell();
        head::value(self.document.bytes, cell.kind, cell.value_at())
    }

    /// The children in order.
    pub fn children(self) -> impl Iterator<Item = Node<'d>> {
        Cell::children(&self.document.cells, self.index).map(move |index| Node { index, ..self })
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
        let cell = self.cell();
        let value_end = self.value_span().range().end;
        let end = match vli::read(self.document.bytes, value_end) {
            Some((_, count_end)) if cell.kind != kind::DAMAGED => count_end,
            _ => value_end,
        };
        (cell.start as usize..end).into()
    }

    /// The bytes of all its descendants.
    pub(crate) fn descendant_bytes(self) -> &'d [u8] {
        let document = self.document;
        let start = self.span().range().end;
        let end = match document.cells.get(self.cell().after as usize) {
            Some(next) => next.start as usize,
            None => document.nodes_end,
        };
        document.bytes.get(start..end).unwrap_or_default()
    }

    /// The bytes of the value; for a string, with its length.
    pub fn value_span(self) -> Span {
        let (_, end) = self.value_and_end();
        (self.cell().value_at()..end).into()
    }
}
