//! Names the cause of bytes that give no entry, and finds where they end.

use std::fmt::{self, Display};
use std::ops::Range;

use memchr::memchr_iter;

use super::cell::{
    Cell, NULS_PER_ENTRY, PREFIX, SMALLEST_ENTRY, header_at, string_and_integer, text_at,
};
use super::piece::{Cause, Loss, Piece};
use super::scan::{Scan, ZERO_RUN};
use super::{integer, rules};
use crate::text::{excerpt, plural};
use crate::{Findings, file};

/// Anything longer is other damage than a misspelt integer.
const LONGEST_MISSPELLING: usize = 64;

/// Reports the line end or the padding that starts at `at`, after the last entry.
pub(super) fn padding(bytes: &[u8], at: usize, findings: &mut Findings) -> Piece {
    let span = at..bytes.len();
    let found = excerpt(&bytes[at..]);
    let message = format_args!("expected the end of the file, found \"{found}\"");
    // Zeros enough to have been an entry are lost data rather than padding.
    if bytes[at..].ends_with(&[0; SMALLEST_ENTRY]) {
        findings.add(&file::rules::ZERO_FILLED, span.clone(), "", message);
        unreadable(bytes, span, Cause::Zeros)
    } else {
        findings.add(&rules::TRAILING_BYTES, span.clone(), "", message);
        Piece::Unparsed(span, Loss::Padding)
    }
}

/// The integer of the entry at `at`, if the entry's length is right and only that is wrong.
pub(super) fn misspelt_integer(scan: Scan<'_>, at: usize) -> Option<Range<usize>> {
    let bytes = scan.bytes;
    let header = header_at(bytes, at)?;
    let (_, integer) = string_and_integer(bytes, header.key)?;
    let end = header.end();
    let spelling = bytes.get(integer..end)?;
    let is_misspelling = spelling.len() <= LONGEST_MISSPELLING
        && integer::read(spelling).is_none()
        // Two more NULs would be those of another entry.
        && memchr_iter(0, spelling).count() < NULS_PER_ENTRY
        && (spelling.is_empty() || scan.break_in(at).is_none());
    (is_misspelling && scan.is_firm_start(end)).then_some(integer..end)
}

/// Reports the entry at `at` if it has a [misspelt integer](misspelt_integer).
pub(super) fn bad_integer(scan: Scan<'_>, at: usize, findings: &mut Findings) -> Option<Piece> {
    let bytes = scan.bytes;
    let integer = misspelt_integer(scan, at)?;
    let key = excerpt(text_at(bytes, header_at(bytes, at)?.key));
    let found = excerpt(&bytes[integer.clone()]);
    let message = format_args!("expected a decimal integer, found \"{found}\"");
    findings.add(&rules::BAD_INTEGER, integer.clone(), key, message);
    Some(unreadable(bytes, at..integer.end, Cause::BadInteger))
}

/// Reports `span`, in which no entry can be read. `previous` is the entry that ends at its start.
pub(super) fn damage(
    scan: Scan<'_>,
    span: Range<usize>,
    previous: Option<Cell>,
    findings: &mut Findings,
) -> Piece {
    let bytes = scan.bytes;
    let header = header_at(bytes, span.start);
    let key = header.map_or(&[][..], |header| text_at(bytes, header.key));
    let is_last = span.end == bytes.len();

    let stated_end = header.map(|header| header.end());
    let fits_in_file = stated_end.is_some_and(|end| end <= bytes.len());
    if is_last && fits_in_file && !bytes[span.clone()].contains(&0) {
        let message = "expected a NUL after the key, found none in the rest of the file";
        findings.add(&file::rules::TEXT_EDITOR, span.clone(), "", message);
        // With its NULs gone, a key has no end.
        let loss = Loss::Unreadable {
            cause: Cause::TextEditor,
            key: None,
        };
        return Piece::Unparsed(span, loss);
    }

    let zeros = longest_zero_run(&bytes[span.clone()]);
    // A cut can leave an entry's own two NULs at the end, but then the entry is too short.
    let ends_in_zeros = is_last && fits_in_file && scan.break_in(span.start).is_some();
    if zeros >= ZERO_RUN.len() || ends_in_zeros {
        let zeros = plural(zeros, "zero byte");
        let message = format_args!("expected the rest of an entry, found {zeros}");
        findings.add(
            &file::rules::ZERO_FILLED,
            span.clone(),
            excerpt(key),
            message,
        );
        return unreadable(bytes, span, Cause::Zeros);
    }

    let stops_in_length = scan.digits_end(span.start) >= scan.content_end;
    let is_too_short = stated_end.is_some_and(|end| end > bytes.len());
    if is_last && (stops_in_length || is_too_short || PREFIX.starts_with(bytes)) {
        let message = describe_cut(scan, span.start, previous);
        findings.add(&rules::TRUNCATED_ENTRY, span.clone(), excerpt(key), message);
        return unreadable(bytes, span, Cause::Cut);
    }

    let found = plural(span.len(), "other byte");
    let message = format_args!("expected an entry, found {found}");
    findings.add(&rules::DAMAGED_ENTRY, span.clone(), excerpt(key), message);
    unreadable(bytes, span, Cause::Unknown)
}

/// The piece for `span`, which names the entry at its start if the bytes show a key.
pub(super) fn unreadable(bytes: &[u8], span: Range<usize>, cause: Cause) -> Piece {
    let first_text = text_at(&bytes[..span.end], span.start);
    let key = match header_at(bytes, span.start) {
        Some(header) => Some(header.key),
        None => key_after_damaged_length(first_text).map(|key| span.start + key),
    };
    let key = key.filter(|&key| key < span.start + first_text.len());
    Piece::Unparsed(span, Loss::Unreadable { cause, key })
}

/// Where the key starts in the first text of an entry, if a space comes as early as a length's does.
fn key_after_damaged_length(text: &[u8]) -> Option<usize> {
    const USUAL_LENGTH_DIGITS: usize = 3;
    let mut start = text.iter().take(USUAL_LENGTH_DIGITS + 1);
    start.position(|&byte| byte == b' ').map(|space| space + 1)
}

fn longest_zero_run(bytes: &[u8]) -> usize {
    let runs = bytes.split(|&byte| byte != 0);
    runs.map(<[u8]>::len).max().unwrap_or(0)
}

/// The message for a file that ends inside the entry at `at`, with the other reading if any.
fn describe_cut(scan: Scan<'_>, at: usize, previous: Option<Cell>) -> impl Display {
    let bytes = scan.bytes;
    fmt::from_fn(move |f| {
        let header = header_at(bytes, at);
        if let Some(header) = header {
            let missing = plural(header.end() - bytes.len(), "more byte");
            write!(f, "expected {missing}")?;
        } else if PREFIX.starts_with(bytes) {
            f.write_str("expected the rest of the prefix")?;
        } else {
            f.write_str("expected a space after the length")?;
        }
        f.write_str(", found the end of the file")?;

        if let Some(refit) = scan.refit(at) {
            let length = refit.cell.true_length();
            write!(
                f,
                "; if it was edited by hand, its length should be {length}"
            )
        } else if let Some(previous) = previous.filter(|_| header.is_none()) {
            write!(
                f,
                "; if \"{}\" was edited by hand, its length at byte {} should be {}",
                excerpt(&bytes[previous.key_range()]),
                previous.start,
                previous.true_length() + scan.content_end - at,
            )
        } else {
            Ok(())
        }
    })
}
