//! One entry: its length, and the three parts that the length covers.

use super::fault::{Fault, Faults};
use super::integer;
use crate::error::{Result, reject};
use crate::text;

/// The zero bytes after the key and the string, which the length does not count.
const ZERO_BYTES: usize = 2;

/// A key with its two values.
pub(super) struct Entry<'a> {
    pub(super) key: &'a [u8],
    pub(super) string: &'a [u8],
    /// In decimal, since the format puts no bound on it.
    pub(super) integer: String,
}

/// Reads the entry at the start of `bytes`, and gives it with the bytes after it.
pub(super) fn read(bytes: &[u8], faults: Faults) -> Result<(Entry<'_>, &[u8])> {
    let (length, rest) = read_length(bytes, faults)?;
    let mut body_length = length.saturating_add(ZERO_BYTES);
    if faults.has(Fault::ShortLastEntry) {
        body_length = body_length.min(rest.len());
    }
    let Some((body, rest)) = rest.split_at_checked(body_length) else {
        return reject("the file ends inside it");
    };
    Ok((split_body(body, faults)?, rest))
}

/// Reads a length and its space, and gives the length with the bytes after the space.
fn read_length(bytes: &[u8], faults: Faults) -> Result<(usize, &[u8])> {
    let digit_count = integer::count_leading_digits(bytes);
    let (digits, rest) = bytes.split_at(digit_count);
    let Some(rest) = rest.strip_prefix(b" ") else {
        return reject("it does not start with digits and a space");
    };
    if integer::has_leading_zero(digits) && !faults.has(Fault::LengthLeadingZero) {
        return reject("its length has a leading zero");
    }
    let Ok(mut length) = text::latin1(digits).parse::<usize>() else {
        return reject("its length is missing or too large");
    };
    if faults.has(Fault::LengthInByte) {
        length = usize::from(length as u8);
    }
    Ok((length, rest))
}

fn split_body(body: &[u8], faults: Faults) -> Result<Entry<'_>> {
    let mut parts = body.split(|&byte| byte == 0);
    let (Some(key), Some(string), Some(integer)) = (parts.next(), parts.next(), parts.next())
    else {
        return reject("it has fewer than three parts");
    };
    if parts.next().is_some() && !faults.has(Fault::ExtraZeroIgnored) {
        return reject("it has more than three parts");
    }
    if faults.has(Fault::EmptyKeyRejected) && key.is_empty() {
        return reject("its key is empty");
    }
    Ok(Entry {
        key,
        string,
        integer: integer::read(integer, faults)?,
    })
}
