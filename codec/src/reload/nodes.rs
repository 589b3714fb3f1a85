//! Reads the nodes onto a tape.
//!
//! A node gives its extent twice, as a size and as a count of children. The first reading trusts
//! the sizes, which lets it step over a damaged node. If that finds fault, a second trusts the
//! counts, and is believed if it arrives exactly at the name table: then only sizes were wrong.

use std::ops::Range;

use super::document::Cell;
use super::head::{self, Fault, Head, kind};
use super::{HEADER_LEN, rules, vli};
use crate::limits::MAX_DEPTH;
use crate::text::plural;
use crate::{Findings, Severity};

/// A size, a name, a type and a count.
const SMALLEST_NODE: usize = 7;

pub(super) struct Nodes {
    pub(super) cells: Vec<Cell>,
    /// Where the root ends; `None` if reading stopped before that.
    pub(super) end: Option<usize>,
    /// Whether every node was read.
    pub(super) whole: bool,
    pub(super) highest_name: u16,
    pub(super) findings: Findings,
}

/// A node whose children are being read.
#[derive(Clone, Copy)]
struct Open {
    cell: u32,
    /// Where its size says that it ends.
    end: usize,
    /// How many children its count still promises.
    awaited: i64,
}

/// In `Open::awaited`: a child was damaged, so the count cannot be judged.
const UNCOUNTED: i64 = i64::MIN / 2;

pub(super) fn read(bytes: &[u8], table: usize) -> Nodes {
    let by_size = read_by_size(bytes, table);
    if by_size.findings.worst() == Some(Severity::Error)
        && let Some(by_count) = read_by_count(bytes)
        && (by_count.end == Some(table) || by_count.end == by_size.end)
    {
        return by_count;
    }
    by_size
}

fn read_by_size(bytes: &[u8], table: usize) -> Nodes {
    let mut nodes = Nodes::new(bytes);
    // The tape is a local so that its length stays in a register.
    let mut cells = std::mem::take(&mut nodes.cells);
    let mut highest_name = 0;
    // With no table in sight the file may be cut, and sizes then rightly run past its end.
    let end = if table < bytes.len() { bytes.len() } else { usize::MAX };
    let mut parent = Open { cell: 0, end, awaited: 1 };
    let mut ancestors = Vec::with_capacity(16);
    let mut at = HEADER_LEN;
    'nodes: loop {
        match head::read(bytes, at, |number| report_padded(&mut nodes.findings, number)) {
            Ok(head) if (head.body..=parent.end).contains(&end_of(at, head.size)) => {
                let (end, index) = (end_of(at, head.size), cells.len() as u32);
                let cell = Cell::new(at, head.name, head.kind, head.value, index + 1);
                highest_name = highest_name.max(cell.name);
                cells.push(cell);
                parent.awaited = parent.awaited.wrapping_sub(1);
                if head.body == end && head.children == 0 {
                    at = end;
                } else if ancestors.len() + 1 < MAX_DEPTH {
                    ancestors.push(parent);
                    parent = Open { cell: index, end, awaited: head.children.max(-1) };
                    at = head.body;
                } else {
                    let message = format_args!("expected at most {MAX_DEPTH} levels, found more");
                    nodes.findings.add(&rules::TOO_DEEP, at..head.body, "", message);
                    break;
                }
            }
            _ => {
                nodes.cells = cells;
                let resume = nodes.skip_damaged(bytes, at, parent, !ancestors.is_empty());
                cells = std::mem::take(&mut nodes.cells);
                parent.awaited = UNCOUNTED;
                let Some(resume) = resume else { break };
                at = resume;
            }
        }
        while at == parent.end || ancestors.is_empty() {
            let Some(grandparent) = ancestors.pop() else {
                nodes.end = Some(at).filter(|&end| end <= bytes.len());
                break 'nodes;
            };
            cells[parent.cell as usize].after = cells.len() as u32;
            if parent.awaited != 0 && parent.awaited > UNCOUNTED {
                report_count(&mut nodes.findings, bytes, &cells, parent.cell);
            }
            parent = grandparent;
        }
    }
    for open in ancestors.iter().chain([&parent]).skip(1) {
        cells[open.cell as usize].after = cells.len() as u32;
    }
    Nodes { cells, highest_name, whole: nodes.whole && nodes.end.is_some(), ..nodes }
}

/// Reads with the sizes only compared. `None` if that does not get through the root.
#[cold]
fn read_by_count(bytes: &[u8]) -> Option<Nodes> {
    let mut nodes = Nodes::new(bytes);
    let mut open: Vec<Open> = Vec::new();
    let mut at = HEADER_LEN;
    loop {
        let head = head::read(bytes, at, |n| report_padded(&mut nodes.findings, n)).ok()?;
        if head.children < 0 || open.len() == MAX_DEPTH {
            return None;
        }
        let cell = Cell::new(at, head.name, head.kind, head.value, 0);
        let end = end_of(at, head.size);
        open.push(Open { cell: nodes.cells.len() as u32, end, awaited: head.children });
        nodes.highest_name = nodes.highest_name.max(cell.name);
        nodes.cells.push(cell);
        at = head.body;
        while let Some(closed) = open.pop_if(|node| node.awaited == 0) {
            nodes.cells[closed.cell as usize].after = nodes.cells.len() as u32;
            if closed.end != at {
                let start = nodes.cells[closed.cell as usize].start as usize;
                nodes.report_size(bytes, start, format_args!("size {}", at - start - 4));
            }
        }
        let Some(parent) = open.last_mut() else {
            return Some(Nodes { end: Some(at), ..nodes });
        };
        parent.awaited -= 1;
    }
}

impl Nodes {
    fn new(bytes: &[u8]) -> Self {
        let cells = Vec::with_capacity(bytes.len() / SMALLEST_NODE);
        Self { cells, end: None, whole: true, highest_name: 0, findings: Findings::default() }
    }

    /// Reports why the node at `at` does not fit in `parent`, and says where to go on.
    #[cold]
    #[inline(never)]
    fn skip_damaged(
        &mut self,
        bytes: &[u8],
        at: usize,
        parent: Open,
        has_parent: bool,
    ) -> Option<usize> {
        self.whole = false;
        let rest_of_parent = Some(parent.end).filter(|_| has_parent);
        if has_parent && parent.end - at < SMALLEST_NODE {
            let start = self.cells[parent.cell as usize].start as usize;
            self.report_size(bytes, start, format_args!("size {}", at - start - 4));
            return rest_of_parent;
        }
        let end = head::array(bytes, at).map(|size| end_of(at, u32::from_le_bytes(size)));
        let credible_end = end.filter(|end| (at + SMALLEST_NODE..=parent.end).contains(end));
        let is_cut = parent.end > bytes.len() && end.is_none_or(|end| end > bytes.len());
        let fault = match head::read(bytes, at, |_| ()) {
            Ok(Head { kind: kind::BYTES, value, .. }) if credible_end.is_some() => {
                let (length, text) = vli::read(bytes, value)?;
                Some(Fault::StringLength(length, value..text))
            }
            other => other.err(),
        };
        match fault {
            Some(Fault::EndOfInput | Fault::StringLength(..)) if is_cut => {
                let missing = if has_parent { "the rest of the nodes" } else { "the root node" };
                let message = format_args!("expected {missing}, found the end of the file");
                self.findings.add(&rules::TRUNCATED, bytes.len()..bytes.len(), "", message);
                return None;
            }
            Some(Fault::Type(code)) if credible_end.is_some() => {
                let message = format_args!("expected a type from 0 to 6, found {}", bytes[code]);
                self.findings.add(&rules::BAD_TYPE, code..code + 1, "", message);
            }
            Some(Fault::StringLength(length, field)) if credible_end.is_some() => {
                let room = credible_end?.saturating_sub(field.end + 1);
                let message = format_args!("expected a length from 0 to {room}, found {length}");
                self.findings.add(&rules::STRING_LENGTH, field, "", message);
            }
            _ => {
                self.report_size(bytes, at, format_args!("a size that fits the node and its place"))
            }
        }
        if let (Some(_), Some((name, _))) = (credible_end, vli::read(bytes, at + 4)) {
            let after = self.cells.len() as u32 + 1;
            self.cells.push(Cell::new(at, name, kind::DAMAGED, at, after));
        }
        credible_end.or(rest_of_parent)
    }

    #[cold]
    fn report_size(&mut self, bytes: &[u8], start: usize, expected: std::fmt::Arguments<'_>) {
        let found = head::array(bytes, start).map_or(0, i32::from_le_bytes);
        let span = start.min(bytes.len())..(start + 4).min(bytes.len());
        let message = format_args!("expected {expected}, found {found}");
        self.findings.add(&rules::NODE_SIZE, span, "", message);
    }
}

#[inline(always)]
fn end_of(start: usize, size: u32) -> usize {
    (start + 4).saturating_add(size as usize)
}

#[cold]
#[inline(never)]
fn report_padded(findings: &mut Findings, number: Range<usize>) {
    let found = plural(number.len(), "byte");
    let message = format_args!("expected the shortest form of the number, found {found}");
    findings.add(&rules::PADDED_NUMBER, number.clone(), "", message);
}

#[cold]
#[inline(never)]
fn report_count(findings: &mut Findings, bytes: &[u8], cells: &[Cell], index: u32) {
    if let Ok(head) = head::read(bytes, cells[index as usize].start as usize, |_| ()) {
        let actual = Cell::children(cells, index).count();
        let message = format_args!("expected the count {actual}, found {}", head.children);
        findings.add(&rules::CHILD_COUNT, head.count..head.body, "", message);
    }
}
