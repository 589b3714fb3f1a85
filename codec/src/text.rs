//! Text in saves is 8-bit. It is kept as bytes and shown as Latin-1, with control bytes as `\xNN`.
//!
//! ```
//! use savecheck_codec::text::{escape, unescape};
//! assert_eq!(escape(b"Zo\xeb\x1b[2J").to_string(), r"Zoë\x1b[2J");
//! assert_eq!(unescape(r"Zoë\x1b[2J").unwrap(), b"Zo\xeb\x1b[2J");
//! ```

use std::fmt::{self, Display, Write};

use crate::Error;
use crate::error::invalid;

/// Shows bytes so that no terminal acts on them and [`unescape`] gives them back.
pub fn escape(bytes: &[u8]) -> impl Display {
    escape_also(bytes, b"")
}

/// As [`escape`], with the bytes of `reserved` escaped too.
pub(crate) fn escape_also(bytes: &[u8], reserved: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'_');
        if let Some(Ok(plain)) = bytes.iter().all(is_plain).then(|| str::from_utf8(bytes)) {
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

/// Shows Unicode text, such as a file's name, with its control characters as `\xNN`.
pub fn printable(name: &str) -> impl Display {
    fmt::from_fn(move |f| {
        name.chars().try_for_each(|c| match c.is_control() {
            true => write!(f, "\\x{:02x}", u32::from(c)),
            false => f.write_char(c),
        })
    })
}

/// The bytes that Latin-1 text with `\xNN` escapes stands for.
///
/// # Errors
/// [`Error::Invalid`] for a character outside Latin-1, or a `\x` without two hex digits.
pub fn unescape(text: &str) -> Result<Vec<u8>, Error> {
    let mut parts = text.split("\\x");
    let mut bytes = latin1(parts.next().unwrap_or_default())?;
    for part in parts {
        let (byte, rest) = part
            .split_at_checked(2)
            .filter(|(digits, _)| !digits.starts_with('+'))
            .and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 16).ok()?, rest)))
            .ok_or_else(|| invalid!(r"`\x` needs two hex digits; write a backslash as `\x5c`"))?;
        bytes.push(byte);
        bytes.extend(latin1(rest)?);
    }
    Ok(bytes)
}

/// The bytes of Latin-1 text, with no escapes.
///
/// # Errors
/// [`Error::Invalid`] for a character outside Latin-1.
pub fn latin1(text: &str) -> Result<Vec<u8>, Error> {
    let byte = |c| u8::try_from(c).map_err(|_| invalid!("{c:?} is not a Latin-1 character"));
    text.chars().map(byte).collect()
}

/// `1 byte`, `2 bytes`: a count with a noun that takes a plain `s`.
pub fn plural(count: usize, noun: &str) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{count} {noun}{}", if count == 1 { "" } else { "s" }))
}
