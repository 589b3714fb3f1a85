//! Text in saves is 8-bit. It is kept as bytes and shown as Latin-1, with control bytes as `\xNN`.
//!
//! ```
//! use savecheck_codec::text::{escape, unescape};
//! assert_eq!(escape(b"Zo\xeb\x1b[2J").to_string(), r"Zoë\x1b[2J");
//! assert_eq!(unescape(r"Zoë\x1b[2J").unwrap(), b"Zo\xeb\x1b[2J");
//! ```

use std::fmt::{self, Display, Write};

/// Why text cannot go into a save.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadText {
    /// A save has no byte for this character.
    #[error("{0:?} is not a Latin-1 character")]
    NotLatin1(char),
    /// A `\x` is not followed by two hex digits.
    #[error(r"`\x` needs two hex digits; write a backslash as `\x5c`")]
    BadEscape,
}

/// Text from a save. It displays as Latin-1, with control bytes as `\xNN`, so that no terminal acts
/// on it and [`unescape`] gives the bytes back.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Text<'a>(pub &'a [u8]);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        escape_also(self.0, b"").fmt(f)
    }
}

impl PartialEq<&str> for Text<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.0.iter().copied().map(char::from).eq(other.chars())
    }
}

/// Bytes as [`Text`], for showing them.
pub fn escape(bytes: &[u8]) -> Text<'_> {
    Text(bytes)
}

/// As [`escape`], with the bytes of `reserved` escaped too.
pub(crate) fn escape_also(bytes: &[u8], reserved: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        // Nearly all names and most text need no escape, and are written in one piece.
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'_');
        if bytes.iter().all(is_plain)
            && let Ok(plain) = str::from_utf8(bytes)
        {
            return f.write_str(plain);
        }
        for (at, &byte) in bytes.iter().enumerate() {
            let starts_escape = byte == b'\\' && bytes.get(at + 1) == Some(&b'x');
            if char::from(byte).is_control() || starts_escape || reserved.contains(&byte) {
                write!(f, "\\x{byte:02x}")?;
            } else {
                f.write_char(char::from(byte))?;
            }
        }
        Ok(())
    })
}

/// As [`escape`], cut to a length that fits in a message.
pub fn excerpt(bytes: &[u8]) -> impl Display {
    const SHOWN: usize = 60;
    fmt::from_fn(move |f| match bytes.split_at_checked(SHOWN) {
        Some((start, rest)) if !rest.is_empty() => write!(f, "{}…", escape(start)),
        _ => escape(bytes).fmt(f),
    })
}

/// Shows Unicode text, such as a file's name, with each character that a terminal would act on
/// or that XML forbids as an escape.
pub fn printable(name: &str) -> impl Display {
    fmt::from_fn(move |f| {
        for character in name.chars() {
            let code = u32::from(character);
            if character.is_control() {
                write!(f, "\\x{code:02x}")?;
            } else if matches!(character, '\u{fffe}' | '\u{ffff}') {
                write!(f, "\\u{{{code:x}}}")?;
            } else {
                f.write_char(character)?;
            }
        }
        Ok(())
    })
}

/// The bytes that Latin-1 text with `\xNN` escapes stands for.
///
/// # Errors
/// For any other character, or a `\x` without two hex digits.
pub fn unescape(text: &str) -> Result<Vec<u8>, BadText> {
    if !text.bytes().any(|byte| byte == b'\\') {
        return latin1(text);
    }
    let mut parts = text.split("\\x");
    let mut bytes = latin1(parts.next().unwrap_or_default())?;
    for part in parts {
        let (digits, rest) = part.split_at_checked(2).ok_or(BadText::BadEscape)?;
        // `from_str_radix` would take a sign in place of the first digit.
        if digits.starts_with('+') {
            return Err(BadText::BadEscape);
        }
        let byte = u8::from_str_radix(digits, 16).map_err(|_| BadText::BadEscape)?;
        bytes.push(byte);
        bytes.extend(latin1(rest)?);
    }
    Ok(bytes)
}

/// The bytes of Latin-1 text, with no escapes.
///
/// # Errors
/// For any other character.
pub fn latin1(text: &str) -> Result<Vec<u8>, BadText> {
    if text.is_ascii() {
        return Ok(text.into());
    }
    let byte = |c| u8::try_from(c).map_err(|_| BadText::NotLatin1(c));
    text.chars().map(byte).collect()
}

/// `1 byte`, `2 bytes`: a count with a noun that takes a plain `s`.
pub fn plural(count: usize, noun: &str) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{count} {noun}{}", if count == 1 { "" } else { "s" }))
}
