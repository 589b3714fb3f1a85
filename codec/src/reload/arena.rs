//! Where a tree keeps its nodes and their text.
//!
//! A node can take as few as 7 bytes of a file, so these are made to be small. They grow by adding
//! a block, since a vector that doubles holds three times its content while it moves.

use std::ops::{Index, IndexMut};

use super::vli;
use super::write::Flat;
use crate::Value;

/// A node's handle in the [`Tree`](super::Tree) that gave it out. It stays valid through edits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    pub(super) const ROOT: Self = Self(0);
    /// The root is nobody's child, so as a link to a child it stands for none.
    pub(super) const NONE: Self = Self::ROOT;

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What `Record::payload` holds.
mod holds {
    pub(super) const NOTHING: u32 = 0;
    pub(super) const INT: u32 = 1;
    pub(super) const FLOAT: u32 = 2;
    /// A block of text in its high half, and an offset into that block in its low half.
    pub(super) const TEXT: u32 = 3;

    pub(super) const BITS: u32 = 2;
    pub(super) const MASK: u32 = (1 << BITS) - 1;
}

/// One node. Siblings form a ring, so that one link from their parent finds both ends.
#[derive(Debug, Clone, Copy)]
pub(super) struct Record {
    payload: u64,
    /// The name's number, above the bits that say what the payload holds.
    name_and_holds: u32,
    pub(super) parent: NodeId,
    pub(super) last_child: NodeId,
    /// The next sibling; for the last, the first.
    pub(super) next: NodeId,
}

const _: () = assert!(size_of::<Record>() == 24);

impl Record {
    #[inline]
    pub(super) fn last_child(&self) -> Option<NodeId> {
        (self.last_child != NodeId::NONE).then_some(self.last_child)
    }

    #[inline]
    pub(super) fn name(&self) -> u32 {
        self.name_and_holds >> holds::BITS
    }

    pub(super) fn set_name(&mut self, name: u32) {
        let holds = self.name_and_holds & holds::MASK;
        self.name_and_holds = (name << holds::BITS) | holds;
    }
}

/// The records in a full page.
const PAGE: usize = 1024;
/// The least bytes in a block of text that was not reserved.
const TEXT_STEP: usize = 1024;

/// Nodes and text. What an edit removes or replaces stays until the tree is dropped.
#[derive(Debug, Clone, Default)]
pub(super) struct Arena {
    /// All but the last are full.
    pages: Vec<Vec<Record>>,
    len: usize,
    /// How many records it is known to be going to hold.
    expected: usize,
    /// Blocks of strings, each string after its length, as in a file.
    text: Vec<Vec<u8>>,
    /// What all the values that were ever stored would take in a file.
    value_bytes: usize,
}

impl Arena {
    /// An arena that has no room to spare once it holds so many nodes and bytes of text.
    pub(super) fn with_capacity(nodes: usize, text: usize) -> Self {
        Self {
            pages: Vec::with_capacity(nodes.div_ceil(PAGE)),
            len: 0,
            expected: nodes,
            text: vec![Vec::with_capacity(text)],
            value_bytes: 0,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// At least the bytes that the values take in a file.
    pub(super) fn value_bytes(&self) -> usize {
        self.value_bytes
    }

    /// Every record, those of removed nodes included.
    pub(super) fn records_mut(&mut self) -> impl Iterator<Item = &mut Record> {
        self.pages.iter_mut().flatten()
    }

    /// Adds a node that is not linked to its siblings yet.
    #[inline]
    pub(super) fn push(&mut self, parent: NodeId, name: u32, value: Value<'_>) -> NodeId {
        let id = NodeId(u32::try_from(self.len).expect("a tree has fewer than 2^32 nodes"));
        if self.len.is_multiple_of(PAGE) {
            let to_come = self.expected.saturating_sub(self.len);
            self.pages.push(Vec::with_capacity(to_come.min(PAGE)));
        }
        let (holds, payload) = self.store(value);
        self.pages[self.len / PAGE].push(Record {
            payload,
            name_and_holds: name << holds::BITS | holds,
            parent,
            last_child: NodeId::NONE,
            next: id,
        });
        self.len += 1;
        id
    }

    #[inline]
    pub(super) fn value(&self, record: &Record) -> Value<'_> {
        match record.name_and_holds & holds::MASK {
            holds::NOTHING => Value::Null,
            holds::INT => Value::Int(record.payload as i64),
            holds::FLOAT => Value::Float(f64::from_bits(record.payload)),
            _ => Value::Bytes(self.text_at(record.payload)),
        }
    }

    pub(super) fn set_value(&mut self, id: NodeId, value: Value<'_>) {
        let (holds, payload) = self.store(value);
        let record = &mut self[id];
        record.payload = payload;
        record.name_and_holds = (record.name_and_holds & !holds::MASK) | holds;
    }

    /// What the value's payload holds, and the payload.
    #[inline]
    fn store(&mut self, value: Value<'_>) -> (u32, u64) {
        self.value_bytes += Flat::new(0, value, 0).value_len();
        match value {
            Value::Null => (holds::NOTHING, 0),
            Value::Int(int) => (holds::INT, int as u64),
            Value::Float(float) => (holds::FLOAT, float.to_bits()),
            Value::Bytes(bytes) => (holds::TEXT, self.store_text(bytes)),
        }
    }

    fn store_text(&mut self, bytes: &[u8]) -> u64 {
        let mut length = [0; _];
        let length_len = vli::put(&mut length, 0, bytes.len());
        let needed = length_len + bytes.len();
        let has_room = |block: &Vec<u8>| block.capacity() - block.len() >= needed;
        if !self.text.last().is_some_and(has_room) {
            self.text.push(Vec::with_capacity(needed.max(TEXT_STEP)));
        }
        let number = self.text.len() - 1;
        let block = &mut self.text[number];
        let offset = block.len();
        block.extend_from_slice(&length[..length_len]);
        block.extend_from_slice(bytes);
        (number as u64) << u32::BITS | offset as u64
    }

    fn text_at(&self, payload: u64) -> &[u8] {
        let block = &self.text[(payload >> u32::BITS) as usize];
        let offset = payload as u32 as usize;
        let (length, start) = vli::read(block, offset).expect("a string follows its length");
        &block[start..start + length as usize]
    }
}

impl Index<NodeId> for Arena {
    type Output = Record;

    #[inline]
    fn index(&self, id: NodeId) -> &Record {
        &self.pages[id.index() / PAGE][id.index() % PAGE]
    }
}

impl IndexMut<NodeId> for Arena {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut Record {
        &mut self.pages[id.index() / PAGE][id.index() % PAGE]
    }
}
