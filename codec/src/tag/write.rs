//! Builds a file from entries.

use super::cell::{Entry, NULS_PER_ENTRY, PREFIX};
use crate::Error;
use crate::output::Output;

/// Keys and strings must hold no NUL.
#[inline]
pub(super) fn encode<'a>(
    prefix: bool,
    entries: impl Iterator<Item = Entry<'a>>,
    size_hint: usize,
) -> Result<Vec<u8>, Error> {
    let mut out = Output::new(size_hint);
    if prefix {
        out.put(PREFIX);
    }
    let mut integer_buffer = itoa::Buffer::new();
    let mut length_buffer = itoa::Buffer::new();
    for entry in entries {
        let integer = entry.integer.spell(&mut integer_buffer).as_bytes();
        let length = entry.key.len() + entry.string.len() + integer.len();
        let digits = length_buffer.format(length).as_bytes();
        let size = digits.len() + " ".len() + length + NULS_PER_ENTRY;
        let room = out.room(size);
        let room = put_digits(room, digits);
        room[0] = b' ';
        let room = put_text(&mut room[1..], entry.key);
        let room = put_text(room, entry.string);
        put_digits(room, integer);
        out.advance(size);
    }
    out.finish()
}

/// Puts text and a NUL at the start of `room`, and returns the rest.
#[inline]
fn put_text<'r>(room: &'r mut [u8], text: &[u8]) -> &'r mut [u8] {
    let (place, rest) = room.split_at_mut(text.len() + 1);
    place[..text.len()].copy_from_slice(text);
    place[text.len()] = 0;
    rest
}

/// Most numbers have one or two digits, which are not worth a call to copy.
#[inline]
fn put_digits<'r>(room: &'r mut [u8], digits: &[u8]) -> &'r mut [u8] {
    let (place, rest) = room.split_at_mut(digits.len());
    match (place, digits) {
        ([only], [digit]) => *only = *digit,
        ([first, second], [tens, ones]) => {
            *first = *tens;
            *second = *ones;
        }
        (place, _) => place.copy_from_slice(digits),
    }
    rest
}
