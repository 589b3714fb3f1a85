//! Names the one cause of damage that shows as many faults, and undoes it where that can be done.

use std::ops::Range;

use super::head::SIZE_LEN;
use super::header::FIXED_HEADER;
use super::loose::{Break, first_break, has_table_shifted_by};
use super::rules;
use super::slip::{self, Judge, Kind, Slip};
use crate::file::rules::{TEXT_EDITOR, ZERO_FILLED};
use crate::text::plural;
use crate::transfer::{self, Original};
use crate::{Class, Finding, Findings, Severity};

/// So many zeros where a node or a name should start are lost data, and not a changed field.
const TELLING_ZEROS: usize = 16;

/// A file with its damage undone, as far as one cause goes. It may have other damage still.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Undone {
    /// The file.
    pub bytes: Vec<u8>,
    /// Those of its bytes that could as well have been others. With none, it is exact.
    pub doubtful: Range<usize>,
    /// Whether the damage was a transfer as text, and not one byte.
    pub is_a_transfer: bool,
    /// Where a CRLF was taken to be the file's own, since only the sizes called for one.
    pub own_crlfs: Vec<usize>,
}

enum Cause {
    Transfer {
        original: Original,
        own_crlfs: Vec<usize>,
    },
    Zeros(Range<usize>),
    Slip(Slip),
}

/// Undoes a transfer as text, or one byte that was inserted, lost or changed.
pub(crate) fn undo(bytes: &[u8], judge: Judge) -> Option<Undone> {
    match find(bytes, judge)? {
        Cause::Zeros(_) => None,
        Cause::Transfer {
            original,
            own_crlfs,
        } => Some(Undone {
            bytes: original.bytes,
            doubtful: 0..0,
            is_a_transfer: true,
            own_crlfs,
        }),
        Cause::Slip(slip) => Some(Undone {
            doubtful: slip.doubtful,
            bytes: slip.mended,
            is_a_transfer: false,
            own_crlfs: Vec::new(),
        }),
    }
}

/// If one cause is behind a file's faults, puts the finding for that in place of all, and says so.
/// That finding's field is left for the caller to name.
pub(crate) fn blame_one_cause(bytes: &[u8], findings: &mut Findings, judge: Judge) -> bool {
    let is_damage = |finding: &&Finding| {
        matches!(finding.rule.class, Class::Layout | Class::Unreadable)
            && finding.rule.severity > Severity::Note
    };
    let is_error = |finding: &Finding| finding.rule.severity == Severity::Error;
    let Some(first) = findings.iter().find(is_damage) else {
        return false;
    };
    let is_alone = findings.iter().filter(is_damage).count() == 1;
    // The engine loads a file whose faults are only warnings, and no guess makes that an error.
    // Names that a byte has shifted also give only warnings, but then the schema has errors.
    let has_shifted_names = || {
        findings.iter().any(is_error)
            && first_break(bytes).is_some_and(|stop| stop.is_in_table)
            && matches!(find(bytes, judge), Some(Cause::Slip(slip)) if slip.kind == Kind::Inserted)
    };
    if !findings.iter().filter(is_damage).any(is_error) && !has_shifted_names() {
        return blame_zeroed_names(bytes, findings);
    }
    let hides_nodes = !findings.is_complete();
    // A cut, and zeros that run to the end of the file, have their finding already.
    let is_named = is_alone && [&ZERO_FILLED, &rules::TRUNCATED].contains(&first.rule);
    let mut one = Findings::default();
    match find(bytes, judge) {
        Some(Cause::Transfer { original, .. }) => one = original.blame(bytes),
        // The header shows an editor's work, which will not have stopped at one byte.
        _ if first.rule == &TEXT_EDITOR => return false,
        Some(Cause::Zeros(zeros)) if hides_nodes && !is_named => {
            one = zero_filled(zeros);
        }
        Some(Cause::Slip(slip)) if slip.kind == Kind::Inserted => {
            let message = "expected one byte fewer here";
            one.add(&rules::BYTE_INSERTED, slip.places, "", message);
        }
        Some(Cause::Slip(slip)) if slip.kind == Kind::Lost => {
            let message = "expected one more byte here";
            one.add(&rules::BYTE_LOST, slip.places, "", message);
        }
        // One wrong field has the better finding already, unless it has brought on others.
        Some(Cause::Slip(slip)) if !is_alone || hides_nodes && findings.faults() > 1 => {
            let message = "expected another value in one byte here";
            one.add(&rules::BYTE_CHANGED, slip.places, "", message);
        }
        _ => return false,
    }
    *findings = one;
    true
}

/// Zeros in the name table read as many empty names, and the engine then skips the nodes that had
/// those names.
fn blame_zeroed_names(bytes: &[u8], findings: &mut Findings) -> bool {
    let has_empty_names = findings.total(&rules::DUPLICATE_NAME) > 0;
    let stop = has_empty_names.then(|| first_break(bytes)).flatten();
    let stop = stop.filter(|stop| stop.is_in_table);
    let Some(zeros) = stop.and_then(|stop| zeros_at(bytes, stop.at)) else {
        return false;
    };
    *findings = zero_filled(zeros);
    true
}

fn zero_filled(zeros: Range<usize>) -> Findings {
    let found = plural(zeros.len(), "zero byte");
    let message = format_args!("expected more of the save, found {found}");
    let mut findings = Findings::default();
    findings.add(&ZERO_FILLED, zeros, "", message);
    findings
}

fn find(bytes: &[u8], judge: Judge) -> Option<Cause> {
    let stop = first_break(bytes)?;
    if let Some(transfer) = best_transfer(bytes, &stop) {
        return Some(transfer);
    }
    let Some(slip) = slip::find(bytes, &stop, judge) else {
        return zeros_at(bytes, stop.at).map(Cause::Zeros);
    };
    // Zeros over a size and a name look like one wrong byte in the size of a node with no name.
    // Only the schema can tell the two apart.
    let is_blank = bytes[stop.at.min(bytes.len())..].starts_with(&[0; SIZE_LEN + 1]);
    if is_blank && (judge.oddities)(&slip.mended) > 0 {
        return None;
    }
    // At the very end, a byte too few is a cut, and one too many belongs to nothing.
    let is_at_the_end = slip.mended.starts_with(bytes) || bytes.starts_with(&slip.mended);
    (!is_at_the_end).then_some(Cause::Slip(slip))
}

/// How far a strict reading gets.
fn progress(bytes: &[u8]) -> usize {
    first_break(bytes).map_or(usize::MAX, |stop| stop.at)
}

/// Of the transfers that would give this file, the one whose original reads furthest.
fn best_transfer(bytes: &[u8], stop: &Break) -> Option<Cause> {
    // A transfer adds bytes, which would have moved the table or broken it.
    if has_table_shifted_by(bytes, 0) {
        return None;
    }
    let mut best = None;
    let mut furthest = stop.at;
    for mut original in transfer::originals(bytes) {
        if !original.bytes.starts_with(FIXED_HEADER) {
            continue;
        }
        let (own_crlfs, reached) = restore_carriage_returns(&mut original);
        if reached > furthest {
            furthest = reached;
            best = Some(Cause::Transfer {
                original,
                own_crlfs,
            });
        }
    }
    best
}

/// Some programs leave a CRLF as it is, so undoing them takes out a carriage return too many. This
/// puts those back that the sizes call for, and returns where they are and how far the file then
/// reads.
fn restore_carriage_returns(original: &mut Original) -> (Vec<usize>, usize) {
    /// Each try reads the file again. A real save has a CRLF or two.
    const MOST_TRIES: usize = 16;
    /// A missing byte shows in its own node or in the next.
    const NEAR: usize = 32;
    let mut reached = progress(&original.bytes);
    let mut restored = Vec::new();
    let mut tries = 0;
    for &line_feed in &original.line_feeds {
        let at = line_feed as usize + restored.len();
        if at.abs_diff(reached) > NEAR || tries == MOST_TRIES {
            continue;
        }
        tries += 1;
        original.bytes.insert(at, b'\r');
        let further = progress(&original.bytes);
        if further > reached + NEAR {
            reached = further;
            restored.push(at);
        } else {
            original.bytes.remove(at);
        }
    }
    (restored, reached)
}

/// The run of zeros that starts before a break, or in the first bytes after it, if it is long.
fn zeros_at(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    /// Zeros from any byte of a node's size, name, type or count stop the reading at that node.
    const LONGEST_HEAD: usize = 20;
    let mut windows = bytes.get(at..)?.windows(TELLING_ZEROS).take(LONGEST_HEAD);
    let inside = at + windows.position(|window| window == [0; TELLING_ZEROS])?;
    let is_zero = |byte: &&u8| **byte == 0;
    let before = bytes[..inside].iter().rev().take_while(is_zero).count();
    let after = bytes[inside..].iter().take_while(is_zero).count();
    Some(inside - before..inside + after)
}
