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
    end: u32,
    /// How many children its count still promises.
    awaited: i32,
}

/// In `Open::awaited`: a child was damaged, so the count cannot be judged.
const UNCOUNTED: i32 = i32::MIN / 2;

pub(super) fn read(bytes: &[u8], table: usize) -> Nodes {
    let end_by_size = match read_by_size(bytes, table) {
        nodes if nodes.findings.worst() != Some(Severity::Error) => return nodes,
        nodes => nodes.end,
    };
    // Reading again costs less than holding two tapes.
    let by_count =
        read_by_count(bytes).filter(|nodes| nodes.end == Some(table) || nodes.end == end_by_size);
    by_count.unwrap_or_else(|| read_by_size(bytes, table))
}

/// Where the reading by size is. It is small and `Copy`, so that it stays in registers.
#[derive(Clone, Copy)]
struct Cursor {
    at: usize,
    parent: Open,
    highest_name: u16,
}

enum Refusal {
    Misfit,
    TooDeep,
}

impl Cursor {
    /// Puts the node on the tape and moves to its first child, or past it.
    #[inline(always)]
    fn enter(
        &mut self,
        head: Head,
        cells: &mut Vec<Cell>,
        ancestors: &mut Vec<Open>,
    ) -> Result<(), Refusal> {
        let (end, index) = (end_of(self.at, head.size), cells.len() as u32);
        let cell = Cell::new(self.at, head.name, head.kind, head.value, index + 1);
        if end > self.parent.end as usize {
            return Err(Refusal::Misfit);
        }
        if head.children == 0 && head.body == end {
            self.parent.awaited -= 1;
        } else if head.body > end {
            return Err(Refusal::Misfit);
        } else if ancestors.len() + 1 == MAX_DEPTH {
            return Err(Refusal::TooDeep);
        } else {
            ancestors.push(Open {
                awaited: self.parent.awaited - 1,
                ..self.parent
            });
            self.parent = Open {
                cell: index,
                end: end as u32,
                awaited: head.children,
            };
        }
        cells.push(cell);
        self.highest_name = self.highest_name.max(head.name);
        self.at = head.body;
        Ok(())
    }

    /// Closes the parent, whose end has been reached. `None` at the end of the root.
    #[inline(always)]
    fn leave(&mut self, cells: &mut [Cell], ancestors: &mut Vec<Open>) -> Option<Open> {
        let closed = std::mem::replace(&mut self.parent, ancestors.pop()?);
        cells[closed.cell as usize].after = cells.len() as u32;
        Some(closed)
    }

    /// Reads common nodes for as long as there is nothing to report. This is the hot loop.
    #[inline(never)]
    fn skim(&mut self, bytes: &[u8], cells: &mut Vec<Cell>, ancestors: &mut Vec<Open>) {
        let mut skim = Skim {
            cursor: *self,
            cells,
            ancestors,
        };
        loop {
            let Cursor { at, parent, .. } = skim.cursor;
            let advanced = match at == parent.end as usize {
                true => {
                    parent.awaited == 0 && skim.cursor.leave(skim.cells, skim.ancestors).is_some()
                }
                false => head::read_common(bytes, at, &mut skim),
            };
            if !advanced {
                break *self = skim.cursor;
            }
        }
    }
}

struct Skim<'a> {
    cursor: Cursor,
    cells: &'a mut Vec<Cell>,
    ancestors: &'a mut Vec<Open>,
}

impl head::Sink for Skim<'_> {
    #[inline(always)]
    fn take(&mut self, head: Head) -> bool {
        self.cursor.enter(head, self.cells, self.ancestors).is_ok()
    }
}

fn read_by_size(bytes: &[u8], table: usize) -> Nodes {
    let mut nodes = Nodes::new(bytes);
    // With no table in sight the file may be cut, and sizes then rightly run past its end.
    let limit = if table < bytes.len() {
        bytes.len()
    } else {
        u32::MAX as usize
    };
    let root_end =
        head::array(bytes, HEADER_LEN).map(|size| end_of(HEADER_LEN, u32::from_le_bytes(size)));
    let end = root_end.map_or(limit, |end| end.min(limit)) as u32;
    let mut cursor = Cursor {
        at: HEADER_LEN,
        parent: Open {
            cell: 0,
            end,
            awaited: 1,
        },
        highest_name: 0,
    };
    let mut ancestors = Vec::with_capacity(16);
    loop {
        cursor.skim(bytes, &mut nodes.cells, &mut ancestors);
        let at = cursor.at;
        if at == cursor.parent.end as usize && !nodes.cells.is_empty() {
            let Some(closed) = cursor.leave(&mut nodes.cells, &mut ancestors) else {
                nodes.end = Some(at).filter(|&end| end <= bytes.len());
                break;
            };
            if closed.awaited != 0 && closed.awaited > UNCOUNTED {
                report_count(&mut nodes.findings, bytes, &nodes.cells, closed.cell);
            }
            continue;
        }
        let head = nodes.read_uncommon(bytes, at).ok_or(Refusal::Misfit);
        match head.and_then(|head| cursor.enter(head, &mut nodes.cells, &mut ancestors)) {
            Ok(()) => {}
            Err(Refusal::TooDeep) => {
                let message = format_args!("expected at most {MAX_DEPTH} levels, found more");
                break nodes
                    .findings
                    .add(&rules::TOO_DEEP, at..at + SMALLEST_NODE, "", message);
            }
            Err(Refusal::Misfit) => {
                let Some(resume) = nodes.skip_damaged(bytes, at, cursor.parent) else {
                    break;
                };
                (cursor.at, cursor.parent.awaited) = (resume, UNCOUNTED);
            }
        }
    }
    for open in ancestors.iter().chain([&cursor.parent]).skip(1) {
        nodes.cells[open.cell as usize].after = nodes.cells.len() as u32;
    }
    Nodes {
        highest_name: cursor.highest_name,
        whole: nodes.whole && nodes.end.is_some(),
        ..nodes
    }
}

/// Reads with the sizes only compared. `None` if that does not get through the root.
#[cold]
fn read_by_count(bytes: &[u8]) -> Option<Nodes> {
    let mut nodes = Nodes::new(bytes);
    let mut open: Vec<Open> = Vec::new();
    let mut at = HEADER_LEN;
    loop {
        let head = nodes.read_uncommon(bytes, at)?;
        if head.children < 0 || open.len() == MAX_DEPTH {
            return None;
        }
        let cell = Cell::new(at, head.name, head.kind, head.value, 0);
        let end = u32::try_from(end_of(at, head.size)).unwrap_or(0);
        open.push(Open {
            cell: nodes.cells.len() as u32,
            end,
            awaited: head.children,
        });
        nodes.highest_name = nodes.highest_name.max(cell.name);
        nodes.cells.push(cell);
        at = head.body;
        while let Some(closed) = open.pop_if(|node| node.awaited == 0) {
            nodes.cells[closed.cell as usize].after = nodes.cells.len() as u32;
            if closed.end as usize != at {
                let start = nodes.cells[closed.cell as usize].start as usize;
                nodes.report_size(bytes, start, format_args!("size {}", at - start - 4));
            }
        }
        let Some(parent) = open.last_mut() else {
            return Some(Nodes {
                end: Some(at),
                ..nodes
            });
        };
        parent.awaited -= 1;
    }
}

impl Nodes {
    fn new(bytes: &[u8]) -> Self {
        let cells = Vec::with_capacity(bytes.len() / SMALLEST_NODE);
        Self {
            cells,
            end: None,
            whole: true,
            highest_name: 0,
            findings: Findings::default(),
        }
    }

    fn read_uncommon(&mut self, bytes: &[u8], at: usize) -> Option<Head> {
        head::read(bytes, at, |number| {
            report_padded(&mut self.findings, number)
        })
        .ok()
    }

    /// Reports why the node at `at` does not fit in `parent`, and says where to go on.
    #[cold]
    fn skip_damaged(&mut self, bytes: &[u8], at: usize, parent: Open) -> Option<usize> {
        self.whole = false;
        let parent_start = self
            .cells
            .get(parent.cell as usize)
            .map(|cell| cell.start as usize);
        let parent_end = parent.end as usize;
        let rest_of_parent = parent_start.map(|_| parent_end);
        if let Some(start) = parent_start.filter(|_| parent_end - at < SMALLEST_NODE) {
            self.report_size(bytes, start, format_args!("size {}", at - start - 4));
            return rest_of_parent;
        }
        let end = head::array(bytes, at).map(|size| end_of(at, u32::from_le_bytes(size)));
        let credible_end = end.filter(|end| (at + SMALLEST_NODE..=parent_end).contains(end));
        let is_cut = parent_end > bytes.len() && end.is_none_or(|end| end > bytes.len());
        let fault = match head::read(bytes, at, |_| ()) {
            Ok(Head {
                kind: kind::BYTES,
                value,
                ..
            }) if credible_end.is_some() => vli::read(bytes, value)
                .map(|(length, text)| Fault::StringLength(length, value..text)),
            other => other.err(),
        };
        match fault {
            Some(Fault::EndOfInput | Fault::StringLength(..)) if is_cut => {
                let missing = if parent_start.is_some() {
                    "the rest of the nodes"
                } else {
                    "the root node"
                };
                let message = format_args!("expected {missing}, found the end of the file");
                self.findings
                    .add(&rules::TRUNCATED, bytes.len()..bytes.len(), "", message);
                return None;
            }
            Some(Fault::Type(code)) if credible_end.is_some() => {
                let message = format_args!("expected a type from 0 to 6, found {}", bytes[code]);
                self.findings
                    .add(&rules::BAD_TYPE, code..code + 1, "", message);
            }
            Some(Fault::StringLength(length, field)) if credible_end.is_some() => {
                let room = credible_end.unwrap_or(0).saturating_sub(field.end + 1);
                let message = format_args!("expected a length from 0 to {room}, found {length}");
                self.findings.add(&rules::STRING_LENGTH, field, "", message);
            }
            _ => self.report_size(
                bytes,
                at,
                format_args!("a size that fits the node and its place"),
            ),
        }
        if let Some((name, _)) = credible_end.and(vli::read(bytes, at + 4)) {
            let after = self.cells.len() as u32 + 1;
            self.cells.push(Cell::new(
                at,
                head::name_index(name),
                kind::DAMAGED,
                at,
                after,
            ));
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
    usize::try_from(start as u64 + 4 + u64::from(size)).unwrap_or(usize::MAX)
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
        let found = vli::read(bytes, head.count).map_or(0, |(count, _)| count);
        let message = format_args!("expected the count {actual}, found {found}");
        findings.add(&rules::CHILD_COUNT, head.count..head.body, "", message);
    }
}
