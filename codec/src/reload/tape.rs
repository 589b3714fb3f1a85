//! The tape that reading fills, and what is reported when a node does not fit on it.

use std::fmt;
use std::ops::Range;

use super::document::Cell;
use super::head::{self, Fault, Head, SIZE_LEN, SMALLEST_NODE, kind};
use super::{rules, vli};
use crate::Findings;
use crate::text::plural;

/// The nodes that have been read.
pub(super) struct Tape {
    pub(super) cells: Vec<Cell>,
    /// Where the root ends; `None` if reading stopped before that.
    pub(super) end: Option<usize>,
    /// Whether every node was read.
    pub(super) whole: bool,
    pub(super) highest_name: u16,
    pub(super) findings: Findings,
}

impl Tape {
    pub(super) fn new(bytes: &[u8]) -> Self {
        Self {
            // With room for the most nodes that the file can have, the tape never moves.
            cells: Vec::with_capacity(bytes.len() / SMALLEST_NODE),
            end: None,
            whole: true,
            highest_name: 0,
            findings: Findings::default(),
        }
    }

    /// Records that the node in `cell` has no descendants but those read so far.
    pub(super) fn close(&mut self, cell: u32) {
        self.cells[cell as usize].after = self.cells.len() as u32;
    }

    /// Reads a node of any shape, and reports its padding.
    pub(super) fn read_uncommon(&mut self, bytes: &[u8], at: usize) -> Option<Head> {
        let padded = |number| report_padded(&mut self.findings, number);
        head::read(bytes, at, padded).ok()
    }

    /// Reports why the node at `at` does not fit in its parent, and says where to go on.
    #[cold]
    pub(super) fn skip_damaged(
        &mut self,
        bytes: &[u8],
        at: usize,
        parent_cell: u32,
        parent_end: usize,
    ) -> Option<usize> {
        self.whole = false;
        // The tape is empty, and there is no parent, if the node is the root.
        let parent = self.cells.get(parent_cell as usize).copied();
        if let Some(parent) = parent
            && parent_end - at < SMALLEST_NODE
        {
            self.report_true_size(bytes, parent.start as usize..at);
            return Some(parent_end);
        }
        let end = head::stated_end(bytes, at);
        let credible_end = end.filter(|end| (at + SMALLEST_NODE..=parent_end).contains(end));
        let is_cut = parent_end > bytes.len() && end.is_none_or(|end| end > bytes.len());
        let fault = fault_of(bytes, at, credible_end.is_some());
        match (fault, credible_end) {
            (Some(Fault::EndOfInput | Fault::StringLength(..)), _) if is_cut => {
                self.report_cut(bytes);
                return None;
            }
            (Some(Fault::Type(code)), Some(_)) => {
                let message = format_args!("expected a type from 0 to 6, found {}", bytes[code]);
                self.findings
                    .add(&rules::BAD_TYPE, code..code + 1, "", message);
            }
            (Some(Fault::StringLength(length, field)), Some(end)) => {
                // The count of children takes a byte at least.
                let room = end.saturating_sub(field.end + 1);
                let message = format_args!("expected a length from 0 to {room}, found {length}");
                self.findings.add(&rules::STRING_LENGTH, field, "", message);
            }
            _ => {
                let expected = format_args!("a size that fits the node and its place");
                self.report_size(bytes, at, expected);
            }
        }
        if credible_end.is_none() {
            return parent.map(|_| parent_end);
        }
        self.push_damaged(bytes, at);
        credible_end
    }

    /// Keeps a damaged node's name, so that its finding has a path.
    fn push_damaged(&mut self, bytes: &[u8], at: usize) {
        if let Some((name, _)) = vli::read(bytes, at + SIZE_LEN) {
            let name = head::name_index(name);
            let after = self.cells.len() as u32 + 1;
            let cell = Cell::new(at, name, kind::DAMAGED, at, after);
            self.cells.push(cell);
        }
    }

    fn report_cut(&mut self, bytes: &[u8]) {
        let missing = if self.cells.is_empty() {
            "the root node"
        } else {
            "the rest of the nodes"
        };
        let message = format_args!("expected {missing}, found the end of the file");
        self.findings
            .add(&rules::TRUNCATED, bytes.len()..bytes.len(), "", message);
    }

    /// Reports the size of a node that really takes the bytes of `extent`.
    pub(super) fn report_true_size(&mut self, bytes: &[u8], extent: Range<usize>) {
        let size = extent.len() - SIZE_LEN;
        self.report_size(bytes, extent.start, format_args!("size {size}"));
    }

    #[cold]
    fn report_size(&mut self, bytes: &[u8], start: usize, expected: fmt::Arguments<'_>) {
        let found = head::array(bytes, start).map_or(0, i32::from_le_bytes);
        let span = start.min(bytes.len())..(start + SIZE_LEN).min(bytes.len());
        let message = format_args!("expected {expected}, found {found}");
        self.findings.add(&rules::NODE_SIZE, span, "", message);
    }

    /// Reports that the node in `cell` has another number of children than it says.
    #[cold]
    #[inline(never)]
    pub(super) fn report_count(&mut self, bytes: &[u8], cell: u32) {
        let start = self.cells[cell as usize].start as usize;
        if let Ok(head) = head::read(bytes, start, |_| ()) {
            let actual = Cell::children(&self.cells, cell).count();
            let found = vli::read(bytes, head.count_at).map_or(0, |(count, _)| count);
            let message = format_args!("expected the count {actual}, found {found}");
            self.findings.add(
                &rules::CHILD_COUNT,
                head.count_at..head.children_at,
                "",
                message,
            );
        }
    }
}

/// What is wrong with the own bytes of a node that does not fit.
fn fault_of(bytes: &[u8], at: usize, is_size_credible: bool) -> Option<Fault> {
    match head::read(bytes, at, |_| ()) {
        // The string fits in the file but not in its node.
        Ok(head) if head.kind == kind::BYTES && is_size_credible => {
            let (length, text) = vli::read(bytes, head.value_at)?;
            Some(Fault::StringLength(length, head.value_at..text))
        }
        other => other.err(),
    }
}

#[cold]
#[inline(never)]
fn report_padded(findings: &mut Findings, number: Range<usize>) {
    let found = plural(number.len(), "byte");
    let message = format_args!("expected the shortest form of the number, found {found}");
    findings.add(&rules::PADDED_NUMBER, number, "", message);
}
