//! Undoes what a text editor or a transfer as text has done to a save. The lengths are the witness.

use std::iter::successors;
use std::ops::Range;

use super::cell::{PREFIX, entry_at, header_at};
use super::check::check;
use super::rules::{DAMAGED_ENTRY, STALE_LENGTH};
use super::scan::Scan;
use crate::file::UTF8_BOM;
use crate::file::rules::TEXT_EDITOR;
use crate::transfer::{self, Original};
use crate::{Findings, Severity};

/// A save as it was before it was taken for text. It may have other damage still.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Undone {
    /// The file.
    pub bytes: Vec<u8>,
    /// What was done to it, such as "re-encoded as UTF-8".
    pub cause: String,
    /// Whether its zero bytes had become spaces, so that only the game's habits tell which they were.
    pub had_no_zeros: bool,
    /// How many of its last entries have other values if the file is read as one that is cut.
    pub entries_in_doubt: usize,
}

/// `None` if the file has no such damage, or if it cannot be undone.
pub fn undo(bytes: &[u8]) -> Option<Undone> {
    let findings = check(bytes);
    findings.first_error()?;
    let is_known_as_text = findings.total(&TEXT_EDITOR) > 0;
    let entries_in_doubt = entries_in_doubt(bytes);
    let has_only_lost_its_zeros = has_only_lost_its_zeros(bytes);
    let originals = transfer::originals(bytes).map(|mut one| {
        restore_carriage_returns(&mut one);
        let has_line_feeds = !one.line_feeds.is_empty();
        (one.bytes, Some(one.transfer), has_line_feeds)
    });
    let mut best: Option<(usize, Undone)> = None;
    let as_it_is = (bytes.to_vec(), None, false);
    for (original, transfer, has_line_feeds) in [as_it_is].into_iter().chain(originals) {
        let with_zeros = restore_zeros(&original);
        // A byte-order mark alone has a finding and a mend of its own.
        let is_unchanged = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes) == original;
        if with_zeros.is_none() && is_unchanged {
            continue;
        }
        let had_no_zeros = with_zeros.is_some();
        let bytes = with_zeros.unwrap_or(original);
        let after = check(&bytes);
        let errors = errors_among(&after);
        // A wrong guess can have fewer errors, since it leaves the whole rest as one.
        let is_needless = transfer.is_some() && has_only_lost_its_zeros;
        // An entry that has lost a carriage return of its own takes a digit from the next length.
        let has_wrong_lengths = after.total(&STALE_LENGTH) + after.total(&DAMAGED_ENTRY) > 0;
        let is_overdone = is_needless || has_line_feeds && has_wrong_lengths;
        let is_better = is_known_as_text && after.total(&TEXT_EDITOR) == 0 && !is_overdone;
        let is_credible = errors == 0 || is_better;
        if is_credible && best.as_ref().is_none_or(|(fewest, _)| errors < *fewest) {
            let spaces = had_no_zeros.then(|| "given spaces for its zero bytes".to_owned());
            let causes = transfer
                .map(|one| one.to_string())
                .into_iter()
                .chain(spaces);
            let undone = Undone {
                bytes,
                cause: causes.collect::<Vec<_>>().join(" and "),
                had_no_zeros,
                entries_in_doubt,
            };
            best = Some((errors, undone));
        }
    }
    best.map(|(_, undone)| undone)
}

fn errors_among(findings: &Findings) -> usize {
    let counts = findings.counts();
    let errors = counts.filter(|(rule, _)| rule.severity == Severity::Error);
    errors.map(|(_, count)| count).sum()
}

/// Some programs leave a CRLF as it is, so undoing them takes out a carriage return too many. This
/// puts those back that the lengths call for.
fn restore_carriage_returns(original: &mut Original) {
    /// Each try reads the file again. The game's own keys and strings have no line ends.
    const MOST_TRIES: usize = 16;
    if original.line_feeds.is_empty() {
        return;
    }
    let mut errors = errors_among(&check(&original.bytes));
    // From the end, so that the offsets of the others stay as they are.
    for &line_feed in original.line_feeds.iter().take(MOST_TRIES).rev() {
        if errors == 0 {
            return;
        }
        let at = line_feed as usize;
        original.bytes.insert(at, b'\r');
        let fewer = errors_among(&check(&original.bytes));
        if fewer < errors {
            errors = fewer;
        } else {
            original.bytes.remove(at);
        }
    }
}

/// How many entries are in doubt, if the file is also a sound one that breaks off in its last entry.
/// The entry before that one may have grown, and lent its last digits to the next length.
fn entries_in_doubt(bytes: &[u8]) -> usize {
    let scan = Scan::new(bytes);
    let first = entry_at(bytes, first_entry_at(bytes));
    let whole = successors(first, |cell| entry_at(bytes, cell.end as usize));
    let Some(at) = whole.last().map(|cell| cell.end as usize) else {
        return 0;
    };
    let breaks_off = at < scan.content_end && scan.break_in(at) >= Some(scan.content_end);
    match header_at(bytes, at) {
        None if breaks_off => 1,
        Some(_) if breaks_off && scan.is_plausible_length(at) => 2,
        _ => 0,
    }
}

fn first_entry_at(bytes: &[u8]) -> usize {
    if bytes.starts_with(PREFIX) {
        PREFIX.len()
    } else {
        0
    }
}

/// What follows each entry's length and space, for as long as one length leads to the next.
fn bodies(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let body_at = |at| {
        let header = header_at(bytes, at)?;
        (header.end() <= bytes.len()).then(|| header.key..header.end())
    };
    successors(body_at(first_entry_at(bytes)), move |body| {
        body_at(body.end)
    })
}

/// Whether the file has lost its zeros, and its lengths show that nothing was added to it.
fn has_only_lost_its_zeros(bytes: &[u8]) -> bool {
    let reaches_the_end = |last: Range<usize>| last.end >= Scan::new(bytes).content_end;
    !bytes.contains(&0) && bodies(bytes).last().is_some_and(reaches_the_end)
}

/// For a file with no zero byte: the file with those put back that its entries leave no doubt of.
fn restore_zeros(bytes: &[u8]) -> Option<Vec<u8>> {
    if bytes.contains(&0) {
        return None;
    }
    let mut restored = bytes.to_vec();
    for body in bodies(bytes) {
        for zero in zeros_of(&bytes[body.clone()]).into_iter().flatten() {
            restored[body.start + zero] = 0;
        }
    }
    (restored != bytes).then_some(restored)
}

/// Where the key and the string end, in an entry that has spaces there.
fn zeros_of(body: &[u8]) -> Option<[usize; 2]> {
    // An integer has no space in it.
    let second = memchr::memrchr(b' ', body)?;
    let texts = &body[..second];
    let middle = texts.len() / 2;
    let (key, rest) = texts.split_at(middle);
    let string = rest.strip_prefix(b" ");
    // The game's string is its key with capitals, or else is empty.
    if string.is_some_and(|string| string.to_ascii_lowercase() == key) {
        return Some([middle, second]);
    }
    // Two spaces in a row are more likely the zero and a string that starts with a space.
    let key = texts.strip_suffix(b" ");
    if key.is_some_and(|key| memchr::memmem::find(key, b"  ").is_none()) {
        return Some([second - 1, second]);
    }
    let mut spaces = memchr::memchr_iter(b' ', texts);
    let first = spaces.next()?;
    // With more spaces, nothing tells which they were. Taking the first two leaves a space in the
    // integer, so the entry stays unparsed, and does not run on into the next.
    Some([first, spaces.next().unwrap_or(second)])
}
