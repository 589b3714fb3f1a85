//! A node's own bytes: its size, name, type, value and count of children.

use std::ops::Range;

use super::vli;
use crate::Value;
use crate::limits::{MAX_NAMES, MAX_SAVE_BYTES};

/// The bytes of a node's size, which does not count them.
pub(super) const SIZE_LEN: usize = 4;
/// A size, and a byte each for the name, the type and the count of children.
pub(super) const SMALLEST_NODE: usize = SIZE_LEN + 3;

/// The room that a stack of open nodes starts with. Few saves are deeper.
pub(crate) const USUAL_DEPTH: usize = 16;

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

/// What a node's own bytes say. Positions are from the start of the file.
#[derive(Debug, Clone, Copy)]
pub(super) struct Head {
    /// The size field as it is stored.
    pub(super) size: u32,
    /// As [`name_index`] gives it.
    pub(super) name: u16,
    pub(super) kind: u8,
    /// Where the value starts, or for a string its length.
    pub(super) value_at: usize,
    /// The count of children, clamped to 32 bits in a way that leaves an impossible one impossible.
    pub(super) children: i32,
    /// Where the count of children starts.
    pub(super) count_at: usize,
    /// Where the first child starts.
    pub(super) children_at: usize,
}

/// Why a node's own bytes cannot be read.
pub(super) enum Fault {
    EndOfInput,
    /// The type code at this position is unknown.
    Type(usize),
    /// This length, which these bytes hold, is impossible.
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
    let (name, kind_at) = read_vli(start + SIZE_LEN)?;
    let kind = *bytes.get(kind_at).ok_or(Fault::EndOfInput)?;
    let value_at = kind_at + 1;
    let count_at = if kind <= kind::I16 {
        // The first three codes are also their widths.
        value_at + usize::from(kind)
    } else if kind == kind::BYTES {
        let (length, text_at) = read_vli(value_at)?;
        match usize::try_from(length) {
            Ok(length) if length <= bytes.len() - text_at => text_at + length,
            _ => return Err(Fault::StringLength(length, value_at..text_at)),
        }
    } else if kind < kind::BYTES {
        value_at + width(kind)
    } else {
        return Err(Fault::Type(kind_at));
    };
    let (children, children_at) = read_vli(count_at)?;
    let is_wide_int = (kind::I16..=kind::I64).contains(&kind);
    if is_wide_int && int_kind(int(bytes, kind, value_at)) != kind {
        padded(kind_at..count_at);
    }
    let children = children.clamp(-1, MAX_SAVE_BYTES as i64) as i32;
    Ok(Head {
        size,
        name: name_index(name),
        kind,
        value_at,
        children,
        count_at,
        children_at,
    })
}

/// Where a node that starts at `start` ends, if it has this size.
#[inline(always)]
pub(super) fn end_of(start: usize, size: u32) -> usize {
    let end = start as u64 + SIZE_LEN as u64 + u64::from(size);
    usize::try_from(end).unwrap_or(usize::MAX)
}

/// Where the size of the node at `start` says that it ends.
pub(super) fn stated_end(bytes: &[u8], start: usize) -> Option<usize> {
    let size = u32::from_le_bytes(array(bytes, start)?);
    Some(end_of(start, size))
}

/// Any index that is out of range becomes one that no table reaches.
pub(super) fn name_index(stored: i64) -> u16 {
    (stored as u64).min(MAX_NAMES as u64 + 1) as u16
}

/// The bytes that a number of this kind takes.
#[inline(always)]
pub(super) fn width(kind: u8) -> usize {
    static WIDTHS: [u8; 8] = [0, 1, 2, 4, 8, 8, 0, 0];
    // The remainder spares a bounds check.
    WIDTHS[usize::from(kind) % WIDTHS.len()].into()
}

/// The narrowest kind that holds `value`.
#[inline(always)]
pub(super) fn int_kind(value: i64) -> u8 {
    // Each narrower kind that is too small moves it on by one, with no branch.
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
    let spare = (i64::BITS - u8::BITS * width(kind) as u32) % i64::BITS;
    i64::from_le_bytes(word) << spare >> spare
}

/// The end of the file, filled up with zeros.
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

/// The `N` bytes at `at`, unless the input ends first.
#[inline(always)]
pub(super) fn array<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..at + N)?.try_into().ok()
}
