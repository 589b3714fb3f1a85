//! Changes how one part of a RELOAD file is spelt, and keeps every other part right.

use std::ops::Range;

use savecheck_fuzz::reference::reload::{self, Document};

/// Where the header has the offset of the name table.
pub(super) const TABLE_OFFSET: usize = 9;
/// In a VLI's byte: another follows.
const MORE: u8 = 0x80;
/// In a VLI's first byte.
const SIGN: u8 = 0x40;
/// The type of a node that holds a string.
pub(super) const STRING: u8 = 6;

/// A part of a file. Nodes are numbered from 0, parents first, and so are the stored names.
#[derive(Debug, Clone, Copy)]
pub(super) enum Part {
    NameIndex(usize),
    /// The type and the value.
    Value(usize),
    StringLength(usize),
    ChildCount(usize),
    NameCount,
    NameLength(usize),
}

/// A sound file, from which others are made.
pub(super) struct Sound {
    pub(super) file: Vec<u8>,
    pub(super) document: Document,
}

impl Sound {
    /// # Panics
    /// If the file, which the reference encoder should have written, is not sound.
    pub(super) fn new(file: Vec<u8>) -> Self {
        let document = reload::read(&file).expect("the file to respell is not sound");
        Self { file, document }
    }

    pub(super) fn range(&self, part: Part) -> Range<usize> {
        let nodes = &self.document.offsets;
        match part {
            Part::NameIndex(node) => self.vli_at(nodes[node].size + 4),
            Part::Value(node) => nodes[node].kind..nodes[node].count,
            Part::StringLength(node) => self.vli_at(nodes[node].kind + 1),
            Part::ChildCount(node) => self.vli_at(nodes[node].count),
            Part::NameCount => self.vli_at(self.document.table),
            Part::NameLength(name) => {
                let mut at = self.range(Part::NameCount).end;
                for earlier in &self.document.names[..name] {
                    at = self.vli_at(at).end + earlier.len();
                }
                self.vli_at(at)
            }
        }
    }

    fn vli_at(&self, start: usize) -> Range<usize> {
        let more = self.file[start..]
            .iter()
            .take_while(|&&byte| byte & MORE != 0);
        start..start + more.count() + 1
    }

    pub(super) fn bytes(&self, part: Part) -> &[u8] {
        &self.file[self.range(part)]
    }

    /// The number in a part that is a VLI.
    pub(super) fn number(&self, part: Part) -> u128 {
        let bytes = self.bytes(part);
        let later = bytes[1..].iter().rev();
        let high = later.fold(0, |high, &byte| high << 7 | u128::from(byte & !MORE));
        high << 6 | u128::from(bytes[0] & !(MORE | SIGN))
    }

    /// The file with other bytes for a part. The sizes around it and the table's offset follow.
    pub(super) fn with(&self, part: Part, bytes: &[u8]) -> Vec<u8> {
        let range = self.range(part);
        let growth = bytes.len() as i64 - range.len() as i64;
        let mut file = self.file.clone();
        for node in &self.document.offsets {
            let end = node.size + 4 + read_i32(&self.file, node.size) as usize;
            if (node.size..end).contains(&range.start) {
                add_to_i32(&mut file, node.size, growth);
            }
        }
        if range.start < self.document.table {
            add_to_i32(&mut file, TABLE_OFFSET, growth);
        }
        file.splice(range, bytes.iter().copied());
        file
    }

    /// The file with another number in a part that is a VLI.
    pub(super) fn with_number(&self, part: Part, number: u128) -> Vec<u8> {
        self.with(part, &reload::vli(number))
    }

    /// The file in which a VLI has its sign bit set, and is otherwise the same.
    pub(super) fn with_sign(&self, part: Part) -> Vec<u8> {
        self.with(part, &signed(self.bytes(part)))
    }

    /// The file in which a VLI has the same value in so many bytes, if that is more than it has.
    pub(super) fn with_padding(&self, part: Part, len: usize) -> Vec<u8> {
        let mut bytes = self.bytes(part).to_vec();
        while bytes.len() < len {
            bytes.iter_mut().for_each(|byte| *byte |= MORE);
            bytes.push(0);
        }
        self.with(part, &bytes)
    }

    /// The file in which only the size of one node is changed.
    pub(super) fn with_size_changed(&self, node: usize, change: i64) -> Vec<u8> {
        let mut file = self.file.clone();
        add_to_i32(&mut file, self.document.offsets[node].size, change);
        file
    }

    /// The file in which only the header's offset of the table is changed.
    pub(super) fn with_table_offset(&self, offset: i64) -> Vec<u8> {
        let mut file = self.file.clone();
        add_to_i32(&mut file, TABLE_OFFSET, offset - self.document.table as i64);
        file
    }

    /// The file with bytes between the root and the table, which the header skips.
    pub(super) fn with_gap(&self, gap: &[u8]) -> Vec<u8> {
        let table = self.document.table;
        let mut file = self.with_table_offset((table + gap.len()) as i64);
        file.splice(table..table, gap.iter().copied());
        file
    }
}

/// A VLI with its sign bit set.
pub(super) fn signed(vli: &[u8]) -> Vec<u8> {
    let mut bytes = vli.to_vec();
    bytes[0] |= SIGN;
    bytes
}

/// An integer's type and bytes, for a type from 1 to 4.
pub(super) fn int_of_type(int: i64, kind: u8) -> Vec<u8> {
    [&[kind], &int.to_le_bytes()[..1 << (kind - 1)]].concat()
}

pub(super) fn read_i32(file: &[u8], at: usize) -> i32 {
    i32::from_le_bytes([file[at], file[at + 1], file[at + 2], file[at + 3]])
}

/// The sum wraps around.
pub(super) fn add_to_i32(file: &mut [u8], at: usize, change: i64) {
    let sum = (i64::from(read_i32(file, at)) + change) as i32;
    file[at..at + 4].copy_from_slice(&sum.to_le_bytes());
}
