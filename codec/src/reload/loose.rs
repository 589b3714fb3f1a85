//! Reads nodes and names one at a time from any offset, which is how a damaged file is searched.

use std::ops::Range;

use super::common::read_unpadded;
use super::head::SMALLEST_NODE;
use super::header::{self, FIXED_HEADER, HEADER_LEN};
use super::{names, vli};
use crate::Value;
use crate::limits::{MAX_DEPTH, MAX_NAMES};

/// Where the root starts.
pub const ROOT_AT: usize = HEADER_LEN;

/// What the bytes at some offset say, taken as a node. Positions are from the start of the file.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct LooseNode<'a> {
    /// Its name's place in the table.
    pub name: usize,
    /// Its value.
    pub value: Value<'a>,
    /// Where its value ends, and its count of children starts.
    pub value_end: usize,
    /// How many children its count promises.
    pub children: usize,
    /// Where the first of them starts.
    pub children_at: usize,
    /// Where its size says that it ends, which may be past the end of the file.
    pub end: usize,
}

impl<'a> LooseNode<'a> {
    /// The node at an offset, if its own bytes are as an engine writes them: each number in its
    /// shortest form, and a size that leaves room for just such children as it has.
    pub fn at(bytes: &'a [u8], at: usize) -> Option<Self> {
        let head = read_unpadded(bytes, at)?;
        let room = head.end.checked_sub(head.children_at)?;
        let children = usize::try_from(head.children).ok()?;
        let fits = children <= room / SMALLEST_NODE && (children > 0 || room == 0);
        if !fits || usize::from(head.name) > MAX_NAMES {
            return None;
        }
        Some(Self {
            name: head.name.into(),
            value: head.value(bytes),
            value_end: head.count_at,
            children,
            children_at: head.children_at,
            end: head.end,
        })
    }
}

/// The count, the length or the index at an offset, and where it ends.
pub fn number_at(bytes: &[u8], at: usize) -> Option<(usize, usize)> {
    let (number, end) = vli::read(bytes, at)?;
    Some((usize::try_from(number).ok()?, end))
}

/// The name of the table at an offset, and where it ends.
pub fn name_at(bytes: &[u8], at: usize) -> Option<(&[u8], usize)> {
    names::name_at(bytes, at).filter(|(name, _)| !name.is_empty() && !name.contains(&0))
}

/// Where the header says that the name table is, if there is a sound header.
pub fn table_offset(bytes: &[u8]) -> Option<usize> {
    header::table_offset(bytes).filter(|_| bytes.starts_with(FIXED_HEADER))
}

/// Where a strict reading of a file stops.
#[derive(Debug, Clone)]
pub(super) struct Break {
    /// The start of the header, the node or the name that cannot be read.
    pub(super) at: usize,
    /// The own bytes of the one before it. Damage there may only show here.
    pub(super) previous: Range<usize>,
    /// The own bytes of the innermost node that is not finished. Damage there can leave it readable,
    /// and show only in its size.
    pub(super) parent: Range<usize>,
    /// Whether every node was read.
    pub(super) is_in_table: bool,
}

/// Reads the header, the nodes and the names, as far as they are as an engine writes them.
pub(super) fn first_break(bytes: &[u8]) -> Option<Break> {
    let mut stop = Break {
        at: 0,
        previous: 0..0,
        parent: 0..0,
        is_in_table: false,
    };
    let is_whole = read_nodes(bytes, &mut stop).is_some() && read_names(bytes, &mut stop).is_some();
    (!is_whole).then_some(stop)
}

impl Break {
    fn advance(&mut self, to: usize) {
        self.previous = self.at..to;
        self.at = to;
    }
}

fn read_nodes(bytes: &[u8], stop: &mut Break) -> Option<()> {
    let table = table_offset(bytes)?;
    stop.advance(ROOT_AT);
    // The own bytes and the end of each open node, and how many of its children are still to come.
    let mut open = vec![(0..0, table, 1)];
    while let Some((own, end, awaited)) = open.last_mut() {
        stop.parent = own.clone();
        if *awaited == 0 {
            open.pop().filter(|&(_, end, _)| end == stop.at)?;
            continue;
        }
        let node = LooseNode::at(bytes, stop.at).filter(|node| node.end <= *end)?;
        *awaited -= 1;
        stop.advance(node.children_at);
        open.push((stop.previous.clone(), node.end, node.children));
        if open.len() > MAX_DEPTH + 1 {
            return None;
        }
    }
    // A byte inserted in the last node can leave it readable, and push its final 0 into the table.
    if bytes.get(table) == Some(&0) && is_table_at(bytes, table + 1) {
        return None;
    }
    stop.is_in_table = true;
    Some(())
}

/// Whether a whole name table starts here and ends the file.
pub fn is_table_at(bytes: &[u8], start: usize) -> bool {
    let end = number_at(bytes, start)
        .and_then(|(count, first)| (0..count).try_fold(first, |at, _| Some(name_at(bytes, at)?.1)));
    end == Some(bytes.len())
}

/// Whether a whole name table ends the file, `shift` bytes after where the header says that it is.
pub(super) fn has_table_shifted_by(bytes: &[u8], shift: isize) -> bool {
    let start = table_offset(bytes).and_then(|stated| stated.checked_add_signed(shift));
    start.is_some_and(|start| is_table_at(bytes, start))
}

fn read_names(bytes: &[u8], stop: &mut Break) -> Option<()> {
    let (count, first) = number_at(bytes, stop.at)?;
    stop.advance(first);
    for _ in 0..count {
        stop.advance(name_at(bytes, stop.at)?.1);
    }
    (stop.at == bytes.len()).then_some(())
}
