//! A node's own bytes: its size, name, type, value and count of children.

use std::ops::Range;

use super::vli;
use crate::Value;
use crate::limits::{MAX_NAMES, MAX_SAVE_BYTES};

/// The type codes.
pub(crate) mod kind {
    pub(crate) const NULL: u8 = 0;
    pub(crate) const I8: u8 = 1;
    pub(crate) const I16: u8 = 2;
    pub(crate) const I32: u8 = 3;
    pub(crate) const I64: u8 = 4;
    pub(crate) const FLOAT: u8 = 5;
    pub(crate) const BYTES: u8 = 6;
    /// Not of the format: marks a node on the tape whose value could not be read.
    pub(crate) const DAMAGED: u8 = 7;
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Head {
    /// The size field as it is stored.
    pub(super) size: u32,
    /// As [`name_index`] gives it.
    pub(super) name: u16,
    pub(super) kind: u8,
    /// Where the value starts, or for a string its length.
    pub(super) value: usize,
    /// A count that is negative, or more than a file can hold, stays so.
    pub(super) children: i32,
    /// Where the count of children starts.
    pub(super) count: usize,
    /// Where the first child starts.
    pub(super) body: usize,
}

pub(super) enum Fault {
    EndOfInput,
    Type(usize),
    StringLength(i64, Range<usize>),
}

/// Reads the node at `start`, telling `padded` of each number that is wider than it needs to be.
#[inline(always)]
pub(super) fn read(
    bytes: &[u8],
    start: usize,
    mut padded: impl FnMut(Range<usize>),
) -> Result<Head, Fault> {
    let mut read_vli = |at| {
        let (value, end) = vli::read(bytes, at).ok_or(Fault::EndOfInput)?;
        if vli::is_padded(bytes, at, end) {
            padded(at..end);
        }
        Ok((value, end))
    };
    let size = u32::from_le_bytes(array(bytes, start).ok_or(Fault::EndOfInput)?);
    let (name, kind_at) = read_vli(start + 4)?;
    let kind = *bytes.get(kind_at).ok_or(Fault::EndOfInput)?;
    let value = kind_at + 1;
    let count = if kind <= kind::I16 {
        value + usize::from(kind)
    } else if kind == kind::BYTES {
        let (length, text) = read_vli(value)?;
        match usize::try_from(length) {
            Ok(length) if length <= bytes.len() - text => text + length,
            _ => return Err(Fault::StringLength(length, value..text)),
        }
    } else if kind < kind::BYTES {
        value + width(kind)
    } else {
        return Err(Fault::Type(kind_at));
    };
    let (children, body) = read_vli(count)?;
    if (kind::I16..=kind::I64).contains(&kind) && int_kind(int(bytes, kind, value)) != kind {
        padded(kind_at..count);
    }
    let children = children.clamp(-1, MAX_SAVE_BYTES as i64) as i32;
    Ok(Head {
        size,
        name: name_index(name),
        kind,
        value,
        children,
        count,
        body,
    })
}

/// Takes the nodes that [`read_common`] reads.
pub(super) trait Sink {
    /// Says whether it took the node.
    fn take(&mut self, head: Head) -> bool;
}

/// A shortcut to what [`read`] gives for nearly all nodes: those with no padding, and fewer
/// than 64 children and bytes of string. Says whether the node was one of those, and `sink` took it.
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
    match (window[4], window[5]) {
        (name @ ..0x40, _) => common.with_name(name.into(), 6, sink),
        (low @ 0x80..0xc0, high @ 1..0x80) => {
            common.with_name(u16::from(low & 0x3f) | u16::from(high) << 6, 7, sink)
        }
        _ => false,
    }
}

#[derive(Clone, Copy)]
struct Common<'a> {
    bytes: &'a [u8],
    window: &'a [u8; 16],
    start: usize,
}

impl Common<'_> {
    #[inline(always)]
    fn with_name(self, name: u16, value: usize, sink: &mut impl Sink) -> bool {
        let kind = self.window[value - 1];
        if kind == kind::I8 {
            self.with_kind(name, value, kind::I8, 1, sink)
        } else if kind == kind::NULL {
            self.with_kind(name, value, kind::NULL, 0, sink)
        } else if kind == kind::BYTES {
            self.with_string(name, value, sink).unwrap_or(false)
        } else if kind == kind::I16 {
            self.is_shortest(kind::I16, value) && self.with_kind(name, value, kind::I16, 2, sink)
        } else {
            (kind == kind::FLOAT || self.is_shortest(kind, value))
                && self.with_kind(name, value, kind, width(kind).min(8), sink)
        }
    }

    #[inline(always)]
    fn is_shortest(self, kind: u8, value: usize) -> bool {
        int_kind(int(self.window, kind, value)) == kind
    }

    #[inline(always)]
    fn with_string(self, name: u16, value: usize, sink: &mut impl Sink) -> Option<bool> {
        let width = 1 + usize::from(Some(self.window[value]).filter(|&length| length < 0x40)?);
        let children = *self.bytes.get(self.start + value + width)?;
        Some(self.finish(name, value, kind::BYTES, width, children, sink))
    }

    #[inline(always)]
    fn with_kind(
        self,
        name: u16,
        value: usize,
        kind: u8,
        width: usize,
        sink: &mut impl Sink,
    ) -> bool {
        self.finish(name, value, kind, width, self.window[value + width], sink)
    }

    #[inline(always)]
    fn finish(
        self,
        name: u16,
        value: usize,
        kind: u8,
        width: usize,
        children: u8,
        sink: &mut impl Sink,
    ) -> bool {
        let (window, value) = (self.window, self.start + value);
        let (size, count) = (
            u32::from_le_bytes([window[0], window[1], window[2], window[3]]),
            value + width,
        );
        children < 0x40
            && sink.take(Head {
                size,
                name,
                kind,
                value,
                children: children.into(),
                count,
                body: count + 1,
            })
    }
}

/// Any index that is out of range becomes one that no table reaches.
pub(super) fn name_index(stored: i64) -> u16 {
    (stored as u64).min(MAX_NAMES as u64 + 1) as u16
}

/// The bytes that a number of this kind takes.
#[inline(always)]
pub(super) fn width(kind: u8) -> usize {
    static WIDTHS: [u8; 8] = [0, 1, 2, 4, 8, 8, 0, 0];
    WIDTHS[usize::from(kind & 7)].into()
}

/// The narrowest kind that holds `value`.
#[inline(always)]
pub(super) fn int_kind(value: i64) -> u8 {
    kind::I8
        + u8::from(i8::try_from(value).is_err())
        + u8::from(i16::try_from(value).is_err())
        + u8::from(i32::try_from(value).is_err())
}

/// The number of this kind at `at`, sign-extended; for a float, its bits.
#[inline(always)]
pub(super) fn int(bytes: &[u8], kind: u8, at: usize) -> i64 {
    // Loading eight bytes and shifting the spare ones out spares a branch on the width.
    let word = array(bytes, at).unwrap_or_else(|| last_bytes(&bytes[at..]));
    let spare = (64 - 8 * width(kind) as u32) % 64;
    i64::from_le_bytes(word) << spare >> spare
}

#[cold]
fn last_bytes(rest: &[u8]) -> [u8; 8] {
    std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0))
}

/// The value that [`read`] found at `at`, and where it ends.
#[inline(always)]
pub(super) fn value(bytes: &[u8], kind: u8, at: usize) -> (Value<'_>, usize) {
    let value = match kind {
        kind::I8..=kind::I64 => Value::Int(int(bytes, kind, at)),
        kind::FLOAT => Value::Float(f64::from_bits(int(bytes, kind, at) as u64)),
        kind::BYTES => {
            let (length, text) = vli::read(bytes, at).unwrap_or((0, at));
            let end = text + length as usize;
            return (Value::Bytes(&bytes[text..end]), end);
        }
        _ => Value::Null,
    };
    (value, at + width(kind))
}

#[inline(always)]
pub(super) fn array<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..at + N)?.try_into().ok()
}
