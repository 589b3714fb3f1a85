//! The one place where a save's values become JSON.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

/// Many JSON tools hold numbers as doubles, and would round an integer past this.
pub(crate) const LARGEST_EXACT_INT: u64 = 1 << 53;

/// An integer: a number, or its digits in a string where a number would be rounded.
#[derive(Clone, Copy)]
pub(crate) struct Int(pub(crate) i64);

impl Serialize for Int {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.0.unsigned_abs() <= LARGEST_EXACT_INT {
            to.serialize_i64(self.0)
        } else {
            to.collect_str(&self.0)
        }
    }
}

/// A float: a number, or its bits in a string for NaN, infinity, -0 and subnormals.
#[derive(Clone, Copy)]
pub(crate) struct Float(pub(crate) f64);

impl Serialize for Float {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.0.is_normal() || self.0.to_bits() == 0 {
            to.serialize_f64(self.0)
        } else {
            to.collect_str(&format_args!("{:#018x}", self.0.to_bits()))
        }
    }
}

/// Anything that displays, as a string. It is written piece by piece, and never held whole.
#[derive(Clone, Copy)]
pub(crate) struct Shown<T>(pub(crate) T);

impl<T: Display> Serialize for Shown<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&self.0)
    }
}

/// Bytes as pairs of hex digits.
#[derive(Clone, Copy)]
pub(crate) struct Hex<'a>(pub(crate) &'a [u8]);

impl Display for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const BYTES_AT_A_TIME: usize = 4096;
        let mut pieces = self.0.chunks(BYTES_AT_A_TIME);
        pieces.try_for_each(|piece| f.write_str(&hex::encode(piece)))
    }
}

/// Bytes as the characters U+0000 to U+00FF, with no escapes.
#[derive(Clone, Copy)]
pub(crate) struct Latin1<'a>(pub(crate) &'a [u8]);

impl Display for Latin1<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match str::from_utf8(self.0) {
            Ok(text) if text.is_ascii() => f.write_str(text),
            _ => self
                .0
                .iter()
                .try_for_each(|&byte| f.write_char(byte.into())),
        }
    }
}

/// A list whose items are made as they are written. The function starts it afresh.
pub(crate) struct Lazy<F>(pub(crate) F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq((self.0)())
    }
}

/// Escapes what JSON allows and a terminal or an HTML page would act on.
struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if needs_no_escape(text.as_bytes()) {
            return out.write_all(text.as_bytes());
        }
        for character in text.chars() {
            if character.is_control() || character == '<' {
                write!(out, "\\u{:04x}", u32::from(character))?;
            } else {
                write!(out, "{character}")?;
            }
        }
        Ok(())
    }
}

/// Whether these bytes are the same in a string of JSON, be they UTF-8 or Latin-1.
fn needs_no_escape(text: &[u8]) -> bool {
    const AT_ONCE: usize = 16;
    // With no branch and no early exit, the bytes are tested together.
    let is_plain = |byte: u8| {
        let is_printable = byte.wrapping_sub(b' ') <= b'~' - b' ';
        is_printable & (byte != b'"') & (byte != b'\\') & (byte != b'<')
    };
    let are_plain = |bytes: &[u8; AT_ONCE]| {
        bytes
            .iter()
            .fold(0, |odd, &byte| odd | u8::from(!is_plain(byte)))
            == 0
    };
    match text.last_chunk() {
        Some(last) => are_plain(last) && text.as_chunks().0.iter().all(are_plain),
        None => text.iter().copied().all(is_plain),
    }
}

/// As [`write_json`] for text, and much faster for most of it.
pub(crate) fn write_text(out: &mut impl Write, text: &str) -> io::Result<()> {
    write_string(out, text.as_bytes(), &text)
}

/// As [`write_text`], for [`Latin1`].
pub(crate) fn write_latin1(out: &mut impl Write, text: &[u8]) -> io::Result<()> {
    write_string(out, text, &Shown(Latin1(text)))
}

fn write_string(out: &mut impl Write, bytes: &[u8], string: &impl Serialize) -> io::Result<()> {
    if !needs_no_escape(bytes) {
        return write_json(out, string);
    }
    out.write_all(b"\"")?;
    out.write_all(bytes)?;
    out.write_all(b"\"")
}

/// Writes a value as JSON, with no line end.
pub(crate) fn write_json(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::with_formatter(out, Inert);
    Ok(value.serialize(&mut serializer)?)
}

/// Writes a value as one line of JSON in which no text can act on a terminal or an HTML page.
///
/// # Errors
/// If `out` fails.
pub fn write_json_line(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    write_json(&mut out, value)?;
    writeln!(out)
}
