//! An entry's integer, and its one permitted spelling.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::Error;
use crate::error::invalid;

/// An entry's integer. The format sets no bound, so one of any size is kept exactly.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Integer(Size);

#[derive(Debug, Clone, PartialEq, Eq)]
enum Size {
    Small(i64),
    Large(Box<str>),
}

impl Integer {
    /// The value, if it fits in 64 bits.
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Size::Small(value) => Some(value),
            Size::Large(_) => None,
        }
    }

    /// From a spelling that [`read`] accepts.
    #[cold]
    pub(super) fn from_spelling(spelling: &[u8]) -> Self {
        match read_i64(spelling) {
            Some(value) => Self(Size::Small(value)),
            None => Self(Size::Large(String::from_utf8_lossy(spelling).into())),
        }
    }

    #[inline]
    pub(super) fn spell<'a>(&'a self, buffer: &'a mut itoa::Buffer) -> &'a str {
        match &self.0 {
            Size::Small(value) => buffer.format(*value),
            Size::Large(digits) => digits,
        }
    }
}

/// So many digits always fit in 32 bits.
const SHORT_DIGITS: usize = 9;

/// Stands for an integer of more than nine digits, which has to be read again to be known.
pub(super) const LONG: i32 = i32::MIN;

/// The value of a plain spelling (digits in their shortest form, after an optional minus), or [`LONG`].
#[inline(always)]
pub(super) fn read(spelling: &[u8]) -> Option<i32> {
    let (negative, digits) = match spelling {
        [digit] => return digit.is_ascii_digit().then(|| i32::from(digit - b'0')),
        [b'-', digits @ ..] => (true, digits),
        digits => (false, digits),
    };
    // A lone 0 was taken above, so this is a leading zero or `-0`.
    if *digits.first()? == b'0' {
        return None;
    }
    let mut value = 0_i32;
    for digit in digits {
        if !digit.is_ascii_digit() {
            return None;
        }
        value = value.wrapping_mul(10).wrapping_add(i32::from(digit - b'0'));
    }
    if digits.len() > SHORT_DIGITS {
        return Some(LONG);
    }
    Some(if negative { -value } else { value })
}

/// The value of a spelling that [`read`] accepts, if it fits in 64 bits.
pub(super) fn read_i64(spelling: &[u8]) -> Option<i64> {
    str::from_utf8(spelling).ok()?.parse().ok()
}

impl From<i64> for Integer {
    #[inline]
    fn from(value: i64) -> Self {
        Self(Size::Small(value))
    }
}

impl FromStr for Integer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match read(text.as_bytes()) {
            Some(_) => Ok(Self::from_spelling(text.as_bytes())),
            None => Err(invalid!(
                "expected an integer such as 7 or -12, found {text:?}"
            )),
        }
    }
}

impl Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.spell(&mut itoa::Buffer::new()))
    }
}
