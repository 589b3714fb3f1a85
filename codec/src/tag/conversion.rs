//! Recognises a save whose texts an editor has lengthened, which makes many lengths stale at once.

use memchr::memchr_iter;

use super::cell::{entry_between, header_at, string_and_integer};
use super::scan::Scan;

/// The conversions that a file as a whole can have been through.
#[derive(Debug, Clone, Copy)]
pub(super) struct Conversions {
    /// It has line feeds, and each follows a carriage return.
    to_crlf: bool,
    /// It has bytes beyond ASCII, and they are Latin-1 characters in UTF-8.
    to_utf8: bool,
}

impl Conversions {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let follows_return = |at: usize| bytes[..at].ends_with(b"\r");
        // The editor may have added a byte-order mark too.
        let is_latin1 = |text: &str| text.chars().all(|c| c <= '\u{ff}' || c == '\u{feff}');
        Self {
            to_crlf: bytes.contains(&b'\n') && memchr_iter(b'\n', bytes).all(follows_return),
            to_utf8: !bytes.is_ascii() && str::from_utf8(bytes).is_ok_and(is_latin1),
        }
    }

    /// Where the entry at `start` ends, if its length is short by just what they would have added.
    pub(super) fn explain(self, scan: Scan<'_>, start: usize) -> Option<usize> {
        let end = self.converted_end(scan.bytes, start)?;
        let goes_on = scan.starts_entry(end) || self.converted_end(scan.bytes, end).is_some();
        goes_on.then_some(end)
    }

    fn converted_end(self, bytes: &[u8], start: usize) -> Option<usize> {
        if !self.to_crlf && !self.to_utf8 {
            return None;
        }
        let header = header_at(bytes, start)?;
        let (_, integer) = string_and_integer(bytes, header.key)?;
        let marks_added_byte = |byte: &&u8| match byte {
            b'\n' => self.to_crlf,
            // In UTF-8, one of these leads each Latin-1 character beyond ASCII.
            0xc2 | 0xc3 => self.to_utf8,
            _ => false,
        };
        let texts = &bytes[header.key..integer];
        let added = texts.iter().filter(marks_added_byte).count();
        if added == 0 {
            return None;
        }
        let cell = entry_between(bytes, start, header.key, header.end() + added)?;
        Some(cell.end as usize)
    }
}
