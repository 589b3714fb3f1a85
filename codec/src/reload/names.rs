//! The name table: a count, then each name as a length and its bytes.

use std::ops::Range;

use super::{rules, vli};
use crate::limits::{MAX_NAME_BYTES, MAX_NAMES};
use crate::text::plural;
use crate::{Findings, Severity};

/// A file's name table, as far as it could be read.
#[derive(Debug, Clone, Default)]
pub(super) struct Table<'a> {
    /// Index 0 is the empty name, which the file does not store.
    pub(super) names: Vec<&'a [u8]>,
    /// The count, and the names that were read whole.
    pub(super) range: Range<usize>,
    /// How many names the count promises.
    pub(super) declared: usize,
    pub(super) findings: Findings,
}

impl<'a> Table<'a> {
    pub(super) fn absent(at: usize) -> Self {
        Self {
            names: vec![b""],
            range: at..at,
            ..Self::default()
        }
    }

    pub(super) fn read(bytes: &'a [u8], start: usize) -> Self {
        let mut table = Self::absent(start);
        let cut = bytes.len()..bytes.len();
        let Some((count, mut at)) = vli::read(bytes, start) else {
            let message = "expected the name table, found the end of the file";
            table.findings.add(&rules::TRUNCATED, cut, "", message);
            return table;
        };
        if !(0..=MAX_NAMES as i64).contains(&count) {
            let message = format_args!("expected from 0 to {MAX_NAMES} names, found {count}");
            table
                .findings
                .add(&rules::BAD_TABLE, start..at, "", message);
            return table;
        }
        table.note_padding(bytes, start, at);
        table.declared = count as usize;
        // A name takes a byte at least, so a false count cannot claim much memory.
        table.names.reserve(table.declared.min(bytes.len() - at));
        for read in 0..table.declared {
            let Some((name, end)) = name_at(bytes, at) else {
                table.report_unreadable(bytes, at, read);
                break;
            };
            table.note_padding(bytes, at, end - name.len());
            table.names.push(name);
            at = end;
        }
        table.range = start..at;
        table
    }

    /// Whether this is a flawless table that runs to the end of the file, as a writer leaves it.
    pub(super) fn fills(&self, bytes: &[u8]) -> bool {
        self.is_sound() && self.range.end == bytes.len()
    }

    /// Whether it has every name that its count promises.
    pub(super) fn is_whole(&self) -> bool {
        !self.range.is_empty() && self.names.len() > self.declared
    }

    /// Whether it is there and has no error.
    pub(super) fn is_sound(&self) -> bool {
        !self.range.is_empty() && self.findings.worst() != Some(Severity::Error)
    }

    /// How many more names follow the table, if names are all that follows it.
    pub(super) fn uncounted_names(&self, bytes: &[u8]) -> Option<usize> {
        let mut at = self.range.end;
        let mut count = 0;
        while at < bytes.len() {
            (_, at) = name_at(bytes, at)?;
            count += 1;
        }
        Some(count)
    }

    #[inline]
    fn note_padding(&mut self, bytes: &[u8], start: usize, end: usize) {
        if vli::is_padded(bytes, start, end) {
            let message = "expected the shortest form of the number, found a longer one";
            self.findings
                .add(&rules::PADDED_NUMBER, start..end, "", message);
        }
    }

    #[cold]
    fn report_unreadable(&mut self, bytes: &[u8], at: usize, read: usize) {
        match vli::read(bytes, at) {
            Some((length, end)) if !(0..=MAX_NAME_BYTES as i64).contains(&length) => {
                let message =
                    format_args!("expected a name of 0 to {MAX_NAME_BYTES} bytes, found {length}");
                self.findings.add(&rules::BAD_TABLE, at..end, "", message);
            }
            _ => {
                let names = plural(self.declared, "name");
                let message =
                    format_args!("expected {names}, found the end of the file after {read}");
                self.findings
                    .add(&rules::TRUNCATED, at..bytes.len(), "", message);
            }
        }
    }
}

/// The name at `at`, and where it ends.
#[inline]
pub(super) fn name_at(bytes: &[u8], at: usize) -> Option<(&[u8], usize)> {
    let (length, start) = vli::read(bytes, at)?;
    if !(0..=MAX_NAME_BYTES as i64).contains(&length) {
        return None;
    }
    let name = bytes[start..].get(..length as usize)?;
    Some((name, start + name.len()))
}

/// One name of the table at `start`, without reading those after it.
pub(super) fn peek(bytes: &[u8], start: usize, index: i64) -> Option<&[u8]> {
    let (count, mut at) = vli::read(bytes, start)?;
    if !(0..=count.min(MAX_NAMES as i64)).contains(&index) {
        return None;
    }
    let mut name = &[][..];
    for _ in 0..index {
        (name, at) = name_at(bytes, at)?;
    }
    Some(name)
}
