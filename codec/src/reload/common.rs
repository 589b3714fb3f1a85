//! A shortcut to what [`head::read`] gives for nearly all nodes: those with no padding, and fewer
//! than 64 children and bytes of string.

use super::head::{self, Head, SIZE_LEN, kind};
use super::vli::{self, ONE_BYTE_END};

/// Enough for the own bytes of any common node but a string.
const WINDOW: usize = 16;

/// The node at `start`, unless it cannot be read or has a number that is wider than it needs to be.
pub(super) fn read_unpadded(bytes: &[u8], start: usize) -> Option<Head> {
    read_common(bytes, start).or_else(|| {
        let mut is_padded = false;
        let head = head::read(bytes, start, |_| is_padded = true).ok()?;
        (!is_padded).then_some(head)
    })
}

/// The node at `start`, if it is a common one.
///
/// All numbers take one way through it. Their widths follow no pattern, so a branch on the width
/// would often be mispredicted.
#[inline(always)]
pub(super) fn read_common(bytes: &[u8], start: usize) -> Option<Head> {
    let window: &[u8; WINDOW] = bytes.get(start..)?.first_chunk()?;
    let (name, name_len) = vli::read_short([window[SIZE_LEN], window[SIZE_LEN + 1]])?;
    let kind_at = SIZE_LEN + name_len;
    let kind = window[kind_at];
    let value_at = kind_at + 1;
    let (number, count_at, children) = if kind < kind::BYTES {
        let number = head::number(window, kind, value_at);
        if !head::is_shortest(kind, number) {
            return None;
        }
        let count_at = value_at + head::width(kind);
        // The remainder spares a bounds check.
        (number, count_at, window[count_at % WINDOW])
    } else if kind == kind::BYTES && window[value_at] < ONE_BYTE_END {
        let count_at = value_at + 1 + usize::from(window[value_at]);
        (0, count_at, *bytes.get(start + count_at)?)
    } else {
        return None;
    };
    (children < ONE_BYTE_END).then_some(Head {
        start,
        end: head::end_of(start, u32::from_le_bytes(*window.first_chunk()?)),
        name,
        kind,
        number,
        value_at: start + value_at,
        children: children.into(),
        count_at: start + count_at,
        children_at: start + count_at + 1,
    })
}
