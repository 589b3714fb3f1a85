//! Values and paths as the commands print them.

use serde_json::{Value as Json, json};

use crate::reference::paths::escape;

/// A path of more bytes than this is a long one.
pub const LONG_PATH: usize = 200;

/// A value of a field. A float is kept as its bits.
#[derive(Debug, Clone, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Datum {
    Present,
    Bit(bool),
    Int(i64),
    Float(u64),
    Text(Vec<u8>),
    Blob(Vec<u8>),
}

/// How much of a long text a line shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Length {
    /// All of it, as `diff` does.
    Whole,
    /// Its start, as an account does.
    Cut,
}

impl Datum {
    /// As `get` prints it.
    pub fn bare(&self) -> String {
        match self {
            Self::Present => "true".into(),
            Self::Bit(is_on) => u8::from(*is_on).to_string(),
            Self::Int(int) => int.to_string(),
            Self::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
            Self::Text(text) => escape(text, b""),
            Self::Blob(bytes) => hex(bytes),
        }
    }

    /// As a line about a change shows it.
    pub fn quoted(&self, length: Length) -> String {
        const LONGEST_BLOB: usize = 16;
        match self {
            Self::Present => "present".into(),
            Self::Text(text) if length == Length::Cut => format!("\"{}\"", excerpt(text)),
            Self::Text(_) => format!("\"{}\"", self.bare()),
            Self::Blob(bytes) if bytes.len() > LONGEST_BLOB => format!("{} bytes", bytes.len()),
            _ => self.bare(),
        }
    }

    /// As JSON. A number that a tool might not read back exactly is a string.
    pub fn json(&self) -> Json {
        const LARGEST_EXACT: i64 = 1 << 53;
        match *self {
            Self::Present => json!(true),
            Self::Bit(is_on) => json!(is_on),
            Self::Int(int) if (-LARGEST_EXACT..=LARGEST_EXACT).contains(&int) => json!(int),
            Self::Float(bits) if bits == 0 || f64::from_bits(bits).is_normal() => {
                json!(f64::from_bits(bits))
            }
            Self::Float(bits) => json!(format!("0x{bits:016x}")),
            _ => json!(self.bare()),
        }
    }
}

/// Pairs of hex digits.
pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte / 16, byte % 16]);
    let digit = |digit: u8| char::from(b"0123456789abcdef"[usize::from(digit)]);
    digits.map(digit).collect()
}

/// The start of a text, escaped.
pub fn excerpt(text: &[u8]) -> String {
    const SHOWN: usize = 60;
    if text.len() > SHOWN {
        escape(&text[..SHOWN], b"") + "…"
    } else {
        escape(text, b"")
    }
}

/// A name in UTF-8, with `\xNN` for control characters.
pub fn printable(name: &str) -> String {
    let spell = |character: char| match character {
        '\u{fffe}' | '\u{ffff}' => character.escape_unicode().to_string(),
        _ if character.is_control() => format!("\\x{:02x}", u32::from(character)),
        _ => character.into(),
    };
    name.chars().map(spell).collect()
}

/// The paths of one listing. Once it holds 1 MiB of long ones, others lose their middle.
#[derive(Debug, Default)]
pub struct Listing {
    long_bytes: usize,
}

impl Listing {
    /// The next path, as the listing gives it.
    pub fn show(&mut self, path: &str) -> String {
        const ALLOWANCE: usize = 1 << 20;
        const KEPT_START: usize = 40;
        const KEPT_END: usize = 66;
        if path.len() <= LONG_PATH {
            return path.to_owned();
        }
        if self.long_bytes + path.len() <= ALLOWANCE {
            self.long_bytes += path.len();
            return path.to_owned();
        }
        let start = &path[..path.floor_char_boundary(KEPT_START)];
        let end = &path[path.ceil_char_boundary(path.len() - KEPT_END)..];
        format!("{start}…{end}")
    }
}
