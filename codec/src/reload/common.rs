//! A shortcut to what [`head::read`] gives for nearly all nodes: those with no padding, and fewer
//! than 64 children and bytes of string.

use super::head::{self, Head, SIZE_LEN, kind};
use super::vli::{self, FIRST_BITS, FIRST_MASK, MORE, ONE_BYTE_END};

/// Enough for the own bytes of any common node but a string.
const WINDOW: usize = 16;

/// Where the value is in a node whose name takes one byte, after the size, the name and the type.
const VALUE_AT: usize = SIZE_LEN + 2;

/// The first byte of a longer integer that is not negative is from `MORE` up to this.
const LONGER_END: u8 = MORE | vli::NEGATIVE;

/// Takes the nodes that [`read_common`] reads.
pub(super) trait Sink {
    /// Says whether it took the node.
    fn take(&mut self, head: Head) -> bool;
}

/// Says whether the node at `start` was a common one, and `sink` took it.
///
/// The sink is inlined once for each shape of node, with that shape's offsets as constants.
#[inline(always)]
pub(super) fn read_common(bytes: &[u8], start: usize, sink: &mut impl Sink) -> bool {
    let Some(window) = bytes.get(start..).and_then(<[u8]>::first_chunk) else {
        return false;
    };
    let common = Common {
        bytes,
        window,
        start,
    };
    match (window[SIZE_LEN], window[SIZE_LEN + 1]) {
        (name @ ..ONE_BYTE_END, _) => common.with_name(name.into(), VALUE_AT, sink),
        // A second byte of 0 would be padding.
        (low @ MORE..LONGER_END, high @ 1..MORE) => {
            let name = u16::from(low & FIRST_MASK) | u16::from(high) << FIRST_BITS;
            common.with_name(name, VALUE_AT + 1, sink)
        }
        _ => false,
    }
}

/// The node being read. In its methods, `value_at` is the value's offset in `window`.
#[derive(Clone, Copy)]
struct Common<'a> {
    bytes: &'a [u8],
    window: &'a [u8; WINDOW],
    start: usize,
}

impl Common<'_> {
    /// Tries the kinds in the order of how often saves have them.
    #[inline(always)]
    fn with_name(self, name: u16, value_at: usize, sink: &mut impl Sink) -> bool {
        let kind = self.window[value_at - 1];
        if kind == kind::I8 {
            self.with_kind(name, value_at, kind::I8, size_of::<i8>(), sink)
        } else if kind == kind::NULL {
            self.with_kind(name, value_at, kind::NULL, 0, sink)
        } else if kind == kind::BYTES {
            self.with_string(name, value_at, sink)
        } else if kind == kind::I16 {
            self.is_shortest(kind::I16, value_at)
                && self.with_kind(name, value_at, kind::I16, size_of::<i16>(), sink)
        } else {
            // No integer has an unknown kind as its shortest. `min` spares a bounds check.
            let width = head::width(kind).min(size_of::<i64>());
            (kind == kind::FLOAT || self.is_shortest(kind, value_at))
                && self.with_kind(name, value_at, kind, width, sink)
        }
    }

    #[inline(always)]
    fn is_shortest(self, kind: u8, value_at: usize) -> bool {
        head::int_kind(head::int(self.window, kind, value_at)) == kind
    }

    #[inline(always)]
    fn with_string(self, name: u16, value_at: usize, sink: &mut impl Sink) -> bool {
        let length = self.window[value_at];
        if length >= ONE_BYTE_END {
            return false;
        }
        let width = 1 + usize::from(length);
        let Some(&children) = self.bytes.get(self.start + value_at + width) else {
            return false;
        };
        self.finish(name, value_at, kind::BYTES, width, children, sink)
    }

    #[inline(always)]
    fn with_kind(
        self,
        name: u16,
        value_at: usize,
        kind: u8,
        width: usize,
        sink: &mut impl Sink,
    ) -> bool {
        self.finish(
            name,
            value_at,
            kind,
            width,
            self.window[value_at + width],
            sink,
        )
    }

    #[inline(always)]
    fn finish(
        self,
        name: u16,
        value_at: usize,
        kind: u8,
        width: usize,
        children: u8,
        sink: &mut impl Sink,
    ) -> bool {
        let window = self.window;
        let size = u32::from_le_bytes([window[0], window[1], window[2], window[3]]);
        let value_at = self.start + value_at;
        let count_at = value_at + width;
        children < ONE_BYTE_END
            && sink.take(Head {
                size,
                name,
                kind,
                value_at,
                children: children.into(),
                count_at,
                children_at: count_at + 1,
            })
    }
}
