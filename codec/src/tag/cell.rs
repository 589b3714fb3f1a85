//! The layout of one entry, and the reading of one that has no flaw.

use std::ops::Range;

use memchr::{memchr, memchr_iter};

use super::integer::{self, Integer};
use crate::limits::MAX_SAVE_BYTES;

/// What Chowdren's writer puts before the first entry.
pub const PREFIX: &[u8] = b"ASSBF1.0";

/// The most digits in the length of an entry that is within the size limit.
pub(super) const MAX_LENGTH_DIGITS: usize = 9;

/// The NULs after an entry's key and its string, which its length does not count.
pub(super) const NULS_PER_ENTRY: usize = 2;

/// The bytes of the smallest entry: a digit, a space, two NULs and a digit.
pub(super) const SMALLEST_ENTRY: usize = 5;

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

/// Where an entry's parts start in the input. The size limit keeps each offset within 32 bits.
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

    pub(super) fn string_range(self) -> Range<usize> {
        self.string as usize..self.integer as usize - 1
    }

    pub(super) fn integer_range(self) -> Range<usize> {
        self.integer as usize..self.end as usize
    }

    /// The length that its contents call for, which leaves out the two NULs.
    pub(super) fn true_length(self) -> usize {
        (self.end - self.key) as usize - NULS_PER_ENTRY
    }

    #[inline]
    pub(super) fn entry(self, bytes: &[u8]) -> Entry<'_> {
        Entry {
            key: &bytes[self.key_range()],
            string: &bytes[self.string_range()],
            integer: match self.value {
                integer::LONG => Integer::from_spelling(&bytes[self.integer_range()]),
                value => i64::from(value).into(),
            },
        }
    }
}

/// An entry's length, as the file gives it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Header {
    pub(super) length: usize,
    /// Where the key starts.
    pub(super) key: usize,
}

impl Header {
    /// Where the length says that the entry ends.
    #[inline]
    pub(super) fn end(self) -> usize {
        self.key + self.length + NULS_PER_ENTRY
    }
}

/// The digits and the space at `start`.
#[inline(always)]
pub(super) fn header_at(bytes: &[u8], start: usize) -> Option<Header> {
    let rest = bytes.get(start..)?;
    // Nearly every length has two digits.
    if let [tens @ b'0'..=b'9', ones @ b'0'..=b'9', b' ', ..] = *rest {
        let length = usize::from(tens - b'0') * 10 + usize::from(ones - b'0');
        let key = start + 3;
        return Some(Header { length, key });
    }
    let mut length = 0;
    for (digits, &byte) in rest.iter().enumerate() {
        if byte == b' ' && digits > 0 {
            let key = start + digits + 1;
            return Some(Header { length, key });
        }
        if !byte.is_ascii_digit() || digits == MAX_LENGTH_DIGITS {
            break;
        }
        length = length * 10 + usize::from(byte - b'0');
    }
    None
}

/// Where the string and the integer start, given where the key does.
#[inline(always)]
pub(super) fn string_and_integer(bytes: &[u8], key: usize) -> Option<(usize, usize)> {
    let string = key + memchr(0, &bytes[key..])? + 1;
    // An empty string is common, and not worth a search.
    let string_len = if *bytes.get(string)? == 0 {
        0
    } else {
        memchr(0, &bytes[string..])?
    };
    Some((string, string + string_len + 1))
}

/// The bytes from `at` to the next NUL, or to the end of the file.
pub(super) fn text_at(bytes: &[u8], at: usize) -> &[u8] {
    let rest = &bytes[at..];
    &rest[..memchr(0, rest).unwrap_or(rest.len())]
}

/// The entry at `start`, if it is flawless.
#[inline(always)]
pub(super) fn entry_at(bytes: &[u8], start: usize) -> Option<Cell> {
    let header = header_at(bytes, start)?;
    // No writer pads a length, and none is 0, since an integer has a digit at least.
    if bytes[start] == b'0' {
        return None;
    }
    entry_between(bytes, start, header.key, header.end())
}

/// The entry from `start` to `end` whose key is at `key`, whatever its length says.
#[inline(always)]
pub(super) fn entry_between(bytes: &[u8], start: usize, key: usize, end: usize) -> Option<Cell> {
    let (string, integer) = string_and_integer(bytes, key)?;
    let value = integer::read(bytes.get(integer..end)?)?;
    Some(Cell {
        start: start as u32,
        key: key as u32,
        string: string as u32,
        integer: integer as u32,
        end: end as u32,
        value,
    })
}

/// The most entries that `bytes` can hold, each having two NULs.
pub(super) fn most_entries(bytes: &[u8]) -> usize {
    // The parser refuses such a file, so no room should be set aside for it.
    if bytes.len() > MAX_SAVE_BYTES {
        return 0;
    }
    let nuls = memchr_iter(0, bytes).count();
    (nuls / NULS_PER_ENTRY).min(bytes.len() / SMALLEST_ENTRY)
}
