//! The one parser, which streams a save as pieces.

use super::cell::{Cell, PREFIX, entry_at};
use super::piece::{Loss, Piece};
use super::recover::Recovery;
use super::rules;
use crate::Findings;
use crate::file::{self, UTF8_BOM};

/// Hands each piece of `bytes` to `emit`, in order, and returns what is wrong with the layout.
#[inline]
pub(super) fn parse(bytes: &[u8], mut emit: impl FnMut(Piece, &mut Findings)) -> Findings {
    if let Some(mut refusal) = refusal(bytes) {
        emit(Piece::Unparsed(0..bytes.len(), Loss::Refused), &mut refusal);
        return refusal;
    }
    let mut findings = Findings::default();
    let mut at = 0;
    if bytes.starts_with(UTF8_BOM) {
        at = UTF8_BOM.len();
        let message = "expected a length, found EF BB BF";
        findings.add(&rules::BYTE_ORDER_MARK, 0..at, "", message);
        emit(Piece::Unparsed(0..at, Loss::ByteOrderMark), &mut findings);
    }
    if bytes[at..].starts_with(PREFIX) {
        emit(Piece::Prefix(at..at + PREFIX.len()), &mut findings);
        at += PREFIX.len();
    }

    // An entry with a stale length can parse, and by chance so can the one after it. So the last
    // two entries are held back until the next has parsed too.
    let mut earlier: Option<Cell> = None;
    let mut previous: Option<Cell> = None;
    let mut recovery = Recovery::new(bytes);
    while at < bytes.len() {
        if let Some(cell) = entry_at(bytes, at) {
            if let Some(certain) = earlier {
                emit(Piece::Entry(certain, None), &mut findings);
            }
            earlier = previous;
            previous = Some(cell);
            at = cell.end as usize;
        } else {
            let (pieces, end) =
                recovery.recover(earlier.take(), previous.take(), at, &mut findings);
            for piece in pieces {
                emit(piece.clone(), &mut findings);
            }
            at = end;
        }
    }
    for cell in [earlier, previous].into_iter().flatten() {
        emit(Piece::Entry(cell, None), &mut findings);
    }
    findings
}

/// The finding for a file that is not worth parsing.
fn refusal(bytes: &[u8]) -> Option<Findings> {
    let refusal = file::refusal(bytes)?;
    // Entries can follow a first sector of zeros.
    let starts_with_zeros = refusal.total(&file::rules::ZERO_FILLED) > 0;
    if starts_with_zeros && bytes.iter().any(|&byte| byte != 0) {
        return None;
    }
    Some(refusal)
}
