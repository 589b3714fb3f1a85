//! Reads the nodes onto a tape.
//!
//! A node gives its extent twice, as a size and as a count of children. The first reading trusts
//! the sizes, which lets it step over a damaged node. If that finds fault, a second trusts the
//! counts, and is believed if it arrives exactly at the name table or at the end of the root's
//! size: then only sizes were wrong.

use super::common::{Sink, read_common};
use super::document::Cell;
use super::head::{self, Head, SMALLEST_NODE, USUAL_DEPTH, end_of};
use super::header::HEADER_LEN;
use super::rules;
use super::tape::Tape;
use crate::Severity;
use crate::limits::MAX_DEPTH;

/// A node whose children are being read.
#[derive(Clone, Copy)]
struct Open {
    cell: u32,
    /// Where its size says that it ends.
    end: u32,
    /// How many children its count still promises.
    awaited: i32,
}

/// In `Open::awaited`: a child was damaged, so the count cannot be judged. Each later child still
/// takes 1 off, so any value from this one down means the same, and there is room for that.
const UNCOUNTED: i32 = i32::MIN / 2;

/// Reads the nodes of a file whose header says that the name table is at `table`.
pub(super) fn read(bytes: &[u8], table: usize) -> Tape {
    let by_size = read_by_size(bytes, table);
    if by_size.findings.worst() != Some(Severity::Error) {
        return by_size;
    }
    let end_by_size = by_size.end;
    // Reading again costs less than holding two tapes.
    drop(by_size);
    // The table's offset may be wrong too, so to end where the sizes did is as good a sign.
    let is_credible = |tape: &Tape| tape.end == Some(table) || tape.end == end_by_size;
    read_by_count(bytes)
        .filter(is_credible)
        .unwrap_or_else(|| read_by_size(bytes, table))
}

/// Where the reading by size is. It is small and `Copy`, so that it stays in registers.
#[derive(Clone, Copy)]
struct Cursor {
    at: usize,
    parent: Open,
    highest_name: u16,
}

/// Why a node cannot go on the tape.
enum Refusal {
    /// It cannot be read, or it does not fit in its size or in its parent.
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
        let end = end_of(self.at, head.size);
        let index = cells.len() as u32;
        let cell = Cell::new(self.at, head.name, head.kind, head.value_at, index + 1);
        if end > self.parent.end as usize {
            return Err(Refusal::Misfit);
        }
        if head.children == 0 && head.children_at == end {
            self.parent.awaited -= 1;
        } else if head.children_at > end {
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
        self.at = head.children_at;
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
            let advanced = if at == parent.end as usize {
                parent.awaited == 0 && skim.cursor.leave(skim.cells, skim.ancestors).is_some()
            } else {
                read_common(bytes, at, &mut skim)
            };
            if !advanced {
                break;
            }
        }
        *self = skim.cursor;
    }
}

/// The hot loop's state, as the sink of common nodes.
struct Skim<'a> {
    cursor: Cursor,
    cells: &'a mut Vec<Cell>,
    ancestors: &'a mut Vec<Open>,
}

impl Sink for Skim<'_> {
    #[inline(always)]
    fn take(&mut self, head: Head) -> bool {
        self.cursor.enter(head, self.cells, self.ancestors).is_ok()
    }
}

/// Reads with the counts only compared, and steps over what is damaged.
fn read_by_size(bytes: &[u8], table: usize) -> Tape {
    let mut tape = Tape::new(bytes);
    let mut ancestors = Vec::with_capacity(USUAL_DEPTH);
    let mut cursor = Cursor {
        at: HEADER_LEN,
        parent: above_root(bytes, table),
        highest_name: 0,
    };
    loop {
        cursor.skim(bytes, &mut tape.cells, &mut ancestors);
        let Cursor { at, parent, .. } = cursor;
        if at == parent.end as usize && !tape.cells.is_empty() {
            let Some(closed) = cursor.leave(&mut tape.cells, &mut ancestors) else {
                tape.end = (at <= bytes.len()).then_some(at);
                break;
            };
            let is_counted = closed.awaited > UNCOUNTED;
            if is_counted && closed.awaited != 0 {
                tape.report_count(bytes, closed.cell);
            }
            continue;
        }
        let entered = match tape.read_uncommon(bytes, at) {
            Some(head) => cursor.enter(head, &mut tape.cells, &mut ancestors),
            None => Err(Refusal::Misfit),
        };
        match entered {
            Ok(()) => {}
            Err(Refusal::TooDeep) => {
                let message = format_args!("expected at most {MAX_DEPTH} levels, found more");
                tape.findings
                    .add(&rules::TOO_DEEP, at..at + SMALLEST_NODE, "", message);
                break;
            }
            Err(Refusal::Misfit) => {
                let resume = tape.skip_damaged(bytes, at, parent.cell, parent.end as usize);
                let Some(resume) = resume else {
                    break;
                };
                cursor.at = resume;
                cursor.parent.awaited = UNCOUNTED;
            }
        }
    }
    // Whatever is still open ends where reading stopped. The first is the one above the root.
    for open in ancestors.iter().chain([&cursor.parent]).skip(1) {
        tape.close(open.cell);
    }
    tape.highest_name = cursor.highest_name;
    tape.whole &= tape.end.is_some();
    tape
}

/// A parent for the root, so that the root is read as any other node is.
fn above_root(bytes: &[u8], table: usize) -> Open {
    // With no table in sight the file may be cut, and sizes then rightly run past its end.
    let limit = if table < bytes.len() {
        bytes.len()
    } else {
        u32::MAX as usize
    };
    let root_end = head::stated_end(bytes, HEADER_LEN).unwrap_or(limit);
    Open {
        cell: 0,
        end: root_end.min(limit) as u32,
        awaited: 1,
    }
}

/// Reads with the sizes only compared. `None` if that does not get through the root.
#[cold]
fn read_by_count(bytes: &[u8]) -> Option<Tape> {
    let mut tape = Tape::new(bytes);
    let mut open: Vec<Open> = Vec::new();
    let mut at = HEADER_LEN;
    loop {
        let head = tape.read_uncommon(bytes, at)?;
        if head.children < 0 || open.len() == MAX_DEPTH {
            return None;
        }
        open.push(Open {
            cell: tape.cells.len() as u32,
            end: u32::try_from(end_of(at, head.size)).unwrap_or(0),
            awaited: head.children,
        });
        let cell = Cell::new(at, head.name, head.kind, head.value_at, 0);
        tape.cells.push(cell);
        tape.highest_name = tape.highest_name.max(head.name);
        at = head.children_at;
        while let Some(closed) = open.pop_if(|node| node.awaited == 0) {
            tape.close(closed.cell);
            if closed.end as usize != at {
                let start = tape.cells[closed.cell as usize].start as usize;
                tape.report_true_size(bytes, start..at);
            }
        }
        let Some(parent) = open.last_mut() else {
            tape.end = Some(at);
            return Some(tape);
        };
        parent.awaited -= 1;
    }
}
