use std::ops::Range;

use memchr::memchr;

use super::integer::{self, Integer};
use super::recover::Recovery;
use super::{PREFIX, rules, write};
use crate::file::{self, UTF8_BOM};
use crate::{Decoded, Error, Findings};

/// One key with its two values.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry<'a> {
    /// Any bytes but NUL.
    pub key: &'a [u8],
    /// Any bytes but NUL.
    pub string: &'a [u8],
    /// The number.
    pub integer: Integer,
}

/// Where an entry's parts start in the input.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cell {
    pub(super) start: u32,
    pub(super) key: u32,
    pub(super) string: u32,
    pub(super) integer: u32,
    pub(super) end: u32,
    /// As [`integer::read`] gives it.
    pub(super) value: i32,
}

impl Cell {
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(super) fn length_range(self) -> Range<usize> {
        self.start as usize..self.key as usize - 1
    }

    pub(super) fn key_range(self) -> Range<usize> {
        self.key as usize..self.string as usize - 1
    }

    pub(super) fn integer_range(self) -> Range<usize> {
        self.integer as usize..self.end as usize
    }

    #[inline]
    pub(super) fn entry(self, bytes: &[u8]) -> Entry<'_> {
        Entry {
            key: &bytes[self.key_range()],
            string: &bytes[self.string as usize..self.integer as usize - 1],
            integer: match self.value {
                integer::LONG => Integer::from_spelling(&bytes[self.integer_range()]),
                value => i64::from(value).into(),
            },
        }
    }
}

/// The entries of a save, borrowing its bytes.
///
/// Of a damaged save it holds the entries whose values are certain.
#[derive(Debug, Clone)]
pub struct Document<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) prefix: Option<usize>,
    pub(super) cells: Vec<Cell>,
}

impl<'a> Document<'a> {
    /// The entries in the file's order, duplicates included.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'a>> {
        self.cells.iter().map(|cell| cell.entry(self.bytes))
    }

    /// Whether the file starts with [`PREFIX`].
    pub fn has_prefix(&self) -> bool {
        self.prefix.is_some()
    }

    /// Builds a file from the entries.
    ///
    /// # Errors
    /// [`Error::Invalid`] if corrected lengths take it past the size limit.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        write::encode(self.has_prefix(), self.entries(), self.bytes.len())
    }
}

/// Reads the entries. [`check`](super::check) applies the rules about their values too.
pub fn decode(bytes: &[u8]) -> Decoded<Document<'_>> {
    // Entries from the game take 15 to 50 bytes.
    let mut cells = Vec::with_capacity(bytes.len().min(1 << 20) / 16);
    let mut findings = Findings::default();
    let prefix = parse(bytes, &mut findings, |cell, _| cells.push(cell));
    Decoded {
        value: Document {
            bytes,
            prefix,
            cells,
        },
        findings,
    }
}

/// Hands each certain entry to `emit`, and returns the offset of the prefix if there is one.
#[inline(always)]
pub(super) fn parse(
    bytes: &[u8],
    findings: &mut Findings,
    mut emit: impl FnMut(Cell, &mut Findings),
) -> Option<usize> {
    if let Some(refusal) = file::refusal(bytes) {
        *findings = refusal;
        return None;
    }
    let mut at = 0;
    if bytes.starts_with(UTF8_BOM) {
        at = UTF8_BOM.len();
        findings.add(
            &rules::BYTE_ORDER_MARK,
            0..at,
            "",
            "expected a length, found EF BB BF",
        );
    }
    let prefix = bytes[at..].starts_with(PREFIX).then_some(at);
    at += prefix.map_or(0, |_| PREFIX.len());

    // An entry is certain only once the next one starts where it ends.
    let mut previous = None;
    let recovery = Recovery::new(bytes);
    while at < bytes.len() {
        if let Some(cell) = entry_at(bytes, at) {
            at = cell.end as usize;
            if let Some(certain) = previous.replace(cell) {
                emit(certain, findings);
            }
        } else {
            let outcome = recovery.recover(previous.take(), at, findings);
            for certain in outcome.certain.into_iter().flatten() {
                emit(certain, findings);
            }
            at = outcome.resume;
        }
    }
    if let Some(last) = previous {
        emit(last, findings);
    }
    prefix
}

/// The most digits in the length of an entry that is within the size limit.
pub(super) const MAX_LENGTH_DIGITS: usize = 9;

/// The length at `start`, and where the key after it starts.
#[inline(always)]
pub(super) fn length_at(bytes: &[u8], start: usize) -> Option<(usize, usize)> {
    // Nearly every length has two digits.
    if let Some(&[tens @ b'0'..=b'9', ones @ b'0'..=b'9', b' ']) = bytes.get(start..start + 3) {
        return Some((
            usize::from(tens - b'0') * 10 + usize::from(ones - b'0'),
            start + 3,
        ));
    }
    let mut length = 0;
    for (digits, &byte) in bytes
        .get(start..)?
        .iter()
        .enumerate()
        .take(MAX_LENGTH_DIGITS + 1)
    {
        match byte {
            b'0'..=b'9' if digits < MAX_LENGTH_DIGITS => {
                length = length * 10 + usize::from(byte - b'0');
            }
            b' ' if digits > 0 => return Some((length, start + digits + 1)),
            _ => break,
        }
    }
    None
}

/// Where the string and the integer start, given where the key does.
#[inline(always)]
pub(super) fn texts_at(bytes: &[u8], key: usize) -> Option<(usize, usize)> {
    let string = key + memchr(0, &bytes[key..])? + 1;
    let string_len = if *bytes.get(string)? == 0 {
        0
    } else {
        memchr(0, &bytes[string..])?
    };
    Some((string, string + string_len + 1))
}

/// The entry at `start`, if it is flawless.
#[inline(always)]
pub(super) fn entry_at(bytes: &[u8], start: usize) -> Option<Cell> {
    let (length, key) = length_at(bytes, start).filter(|_| bytes[start] != b'0')?;
    cell(bytes, start, key, key + length + 2)
}

/// The entry that starts at `start`, has its key at `key` and ends at `end`, whatever its length says.
#[inline(always)]
pub(super) fn cell(bytes: &[u8], start: usize, key: usize, end: usize) -> Option<Cell> {
    let (string, integer) = texts_at(bytes, key)?;
    let value = integer::read(bytes.get(integer..end)?)?;
    let [start, key, string, integer, end] = [start, key, string, integer, end].map(|at| at as u32);
    Some(Cell {
        start,
        key,
        string,
        integer,
        end,
        value,
    })
}
