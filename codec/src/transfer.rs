//! Undoes what a program does to a file that it takes for text.
//!
//! ```
//! use savecheck_codec::transfer;
//! let as_utf8 = "5 Zoë\0\012".as_bytes();
//! let mut originals = transfer::originals(as_utf8);
//! assert_eq!(originals.next().unwrap().bytes, b"5 Zo\xeb\0\012");
//! ```

use std::fmt::{self, Display};

use memchr::memmem;

use crate::file::UTF8_BOM;
use crate::file::rules::TEXT_EDITOR;
use crate::{Finding, Findings};

/// What Windows-1252 makes of the bytes from 0x80 to 0x9f. Every other byte is the character of
/// its own number, as in Latin-1.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// What a file may have been before it was taken for text.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Original {
    /// Its bytes.
    pub bytes: Vec<u8>,
    /// What was done to it.
    pub transfer: Transfer,
    /// The offset of each line feed that had a carriage return before it in the file as it is now.
    pub(crate) line_feeds: Vec<u32>,
}

/// What was done to a file. It displays as a phrase, such as "re-encoded as UTF-8".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Transfer {
    encoding: Encoding,
    to_crlf: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Kept,
    Marked,
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Display for Transfer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let encoding = match self.encoding {
            Encoding::Kept => None,
            Encoding::Marked => Some("given a byte-order mark"),
            Encoding::Utf8 => Some("re-encoded as UTF-8"),
            Encoding::Utf16Little | Encoding::Utf16Big => Some("re-encoded as UTF-16"),
        };
        let line_ends = self.to_crlf.then_some("changed from LF to CRLF");
        let phrases: Vec<_> = encoding.into_iter().chain(line_ends).collect();
        f.write_str(&phrases.join(" and "))
    }
}

/// Every file that a change of encoding or of line ends would turn into this one. Only the file's
/// format can tell which of them it was, if any.
pub fn originals(bytes: &[u8]) -> impl Iterator<Item = Original> {
    let encodings = [
        Encoding::Kept,
        Encoding::Marked,
        Encoding::Utf8,
        Encoding::Utf16Little,
        Encoding::Utf16Big,
    ];
    let transfers = encodings
        .into_iter()
        .flat_map(|encoding| [false, true].map(|to_crlf| Transfer { encoding, to_crlf }));
    // The first is no change at all.
    transfers
        .skip(1)
        .filter_map(|transfer| transfer.undo(bytes))
}

/// Whether a finding says that its file was taken for text. Unless that is undone, any value may
/// have changed, however well it reads.
pub fn is_blamed_by(finding: &Finding) -> bool {
    finding.rule == &TEXT_EDITOR
}

impl Transfer {
    fn undo(self, bytes: &[u8]) -> Option<Original> {
        let mut original = Original {
            bytes: self.encoding.undo(bytes)?,
            transfer: self,
            line_feeds: Vec::new(),
        };
        if self.to_crlf {
            original.remove_carriage_returns()?;
        }
        Some(original)
    }
}

impl Original {
    /// The one finding for the file as it is now, at the first byte that the transfer has changed.
    pub(crate) fn blame(&self, now: &[u8]) -> Findings {
        let pairs = now.iter().zip(&self.bytes);
        let at = pairs.take_while(|(now, before)| now == before).count();
        let message = format_args!("expected a save, found one {}", self.transfer);
        let mut findings = Findings::default();
        findings.add(&TEXT_EDITOR, at..now.len().min(at + 1), "", message);
        findings
    }

    /// `None` unless there are line feeds, and each follows a carriage return.
    fn remove_carriage_returns(&mut self) -> Option<()> {
        let mut kept = Vec::with_capacity(self.bytes.len());
        let mut start = 0;
        for pair in memmem::find_iter(&self.bytes, b"\r\n") {
            kept.extend(&self.bytes[start..pair]);
            self.line_feeds.push(u32::try_from(kept.len()).ok()?);
            start = pair + 1;
        }
        kept.extend(&self.bytes[start..]);
        let all = memchr::memchr_iter(b'\n', &kept).count();
        self.bytes = kept;
        (all > 0 && all == self.line_feeds.len()).then_some(())
    }
}

impl Encoding {
    /// `None` if the bytes are not in this encoding, or if it would have changed nothing.
    fn undo(self, bytes: &[u8]) -> Option<Vec<u8>> {
        match self {
            Self::Kept => Some(bytes.to_vec()),
            Self::Marked => Some(bytes.strip_prefix(UTF8_BOM)?.to_vec()),
            Self::Utf8 => {
                let text = str::from_utf8(bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes)).ok()?;
                if text.is_ascii() {
                    return None;
                }
                text.chars().map(byte_of).collect()
            }
            Self::Utf16Little => from_utf16(bytes, u16::from_le_bytes),
            Self::Utf16Big => from_utf16(bytes, u16::from_be_bytes),
        }
    }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<Vec<u8>> {
    const MARK: u16 = 0xfeff;
    let (pairs @ [_, ..], []) = bytes.as_chunks() else {
        return None;
    };
    let mut units = pairs.iter().copied().map(unit).peekable();
    units.next_if_eq(&MARK);
    let characters = units.map(|unit| char::from_u32(unit.into()));
    characters.map(|character| byte_of(character?)).collect()
}

/// The byte that an editor has read as this character, in Latin-1 or in Windows-1252.
fn byte_of(character: char) -> Option<u8> {
    u8::try_from(character).ok().or_else(|| {
        let place = WINDOWS_1252.chars().position(|other| other == character)?;
        Some(0x80 + place as u8)
    })
}
