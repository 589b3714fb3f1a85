use super::{Entry, PREFIX};
use crate::Error;
use crate::error::within_size_limit;

/// Keys and strings must hold no NUL, which [`Dictionary`](super::Dictionary) sees to.
#[inline]
pub(super) fn encode<'a>(
    prefix: bool,
    entries: impl Iterator<Item = Entry<'a>>,
    size_hint: usize,
) -> Result<Vec<u8>, Error> {
    let mut out = Vec::with_capacity(size_hint);
    if prefix {
        out.extend_from_slice(PREFIX);
    }
    let (mut integer_buffer, mut length_buffer) = (itoa::Buffer::new(), itoa::Buffer::new());
    for Entry { key, string, integer } in entries {
        let integer = integer.spell(&mut integer_buffer).as_bytes();
        let length = length_buffer.format(key.len() + string.len() + integer.len()).as_bytes();
        out.extend_from_slice(length);
        out.push(b' ');
        out.extend_from_slice(key);
        out.push(0);
        out.extend_from_slice(string);
        out.push(0);
        out.extend_from_slice(integer);
    }
    within_size_limit(out)
}
