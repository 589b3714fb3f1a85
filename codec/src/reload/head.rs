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
    /// Not of the format: marks a node whose value could not be read.
    pub(crate) const DAMAGED: u8 = 7;
}

/// What a node's own bytes say. Positions are from the start of the file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Head {
    pub(crate) start: usize,
    /// Where its last descendant ends.
    pub(crate) end: usize,
    /// As [`name_index`] gives it.
    pub(crate) name: u16,
    pub(crate) kind: u8,
    /// The integer, or a float's bits. It is 0 for any other value.
    pub(crate) number: i64,
    /// Where the value starts, or for a string its length.
    pub(super) value_at: usize,
    /// The count of children, clamped to 32 bits in a way that leaves an impossible one impossible.
    pub(super) children: i32,
    /// Where the count of children starts.
    pub(super) count_at: usize,
    /// Where the first child starts.
    pub(super) children_at: usize,
}

impl Head {
    /// For a node that takes these bytes, and of which only the name is known.
    pub(super) fn damaged(extent: Range<usize>, name: u16) -> Self {
        Self {
            start: extent.start,
            end: extent.end,
            name,
            kind: kind::DAMAGED,
            number: 0,
            value_at: extent.start,
            children: 0,
            count_at: extent.start,
            children_at: extent.end,
        }
    }

    /// Whether its size leaves no room for children.
    #[inline]
    pub(crate) fn is_leaf(self) -> bool {
        // The two differ by less than 32 bits hold. If all their bits were compared, the compiler
        // would go on to the next node from `children_at`, which takes far longer to work out.
        self.children_at as u32 == self.end as u32
    }

    /// The bytes from the size to the count of children. A damaged node has none.
    #[inline]
    pub(super) fn own_bytes(self) -> Range<usize> {
        if self.kind == kind::DAMAGED {
            return self.start..self.start;
        }
        self.start..self.children_at
    }

    /// The value. `bytes` are those that the head was read from.
    #[inline]
    pub(super) fn value(self, bytes: &[u8]) -> Value<'_> {
        value(bytes, self.kind, self.value_at)
    }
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
    let number = number(bytes, kind, value_at);
    if !is_shortest(kind, number) {
        padded(kind_at..count_at);
    }
    let children = children.clamp(-1, MAX_SAVE_BYTES as i64) as i32;
    Ok(Head {
        start,
        end: end_of(start, size),
        name: name_index(name),
        kind,
        number,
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
#[inline]
pub(super) fn stated_end(bytes: &[u8], start: usize) -> Option<usize> {
    let size = u32::from_le_bytes(array(bytes, start)?);
    Some(end_of(start, size))
}

/// Any index that is out of range becomes one that no table reaches.
#[inline]
pub(super) fn name_index(stored: i64) -> u16 {
    (stored as u64).min(MAX_NAMES as u64 + 1) as u16
}

/// How the numbers of one kind are stored. A table of these spares a branch on the kind.
struct Storage {
    width: usize,
    /// Of eight bytes that start with the number, how many bits are not its own.
    spare_bits: usize,
    /// Multiplying by this shifts those bits out. For a kind that has no number it is 0.
    factor: i64,
    /// A narrower kind holds the integers from minus this up to just below it.
    narrower_limit: u64,
}

impl Storage {
    const NONE: Self = Self {
        width: 0,
        spare_bits: 0,
        factor: 0,
        narrower_limit: 0,
    };

    const fn new(width: usize, narrower_limit: u64) -> Self {
        let spare_bits = 8 * (8 - width);
        Self {
            width,
            spare_bits,
            factor: 1 << spare_bits,
            narrower_limit,
        }
    }

    #[inline]
    fn of(kind: u8) -> &'static Self {
        static BY_KIND: [Storage; 8] = [
            Storage::NONE,
            Storage::new(1, 0),
            Storage::new(2, 1 << 7),
            Storage::new(4, 1 << 15),
            Storage::new(8, 1 << 31),
            Storage::new(8, 0),
            Storage::NONE,
            Storage::NONE,
        ];
        // The remainder spares a bounds check.
        &BY_KIND[usize::from(kind) % BY_KIND.len()]
    }
}

/// The bytes that a number of this kind takes.
#[inline]
pub(super) fn width(kind: u8) -> usize {
    Storage::of(kind).width
}

/// Whether no narrower kind holds a number that is stored as this one.
#[inline]
pub(super) fn is_shortest(kind: u8, number: i64) -> bool {
    let limit = Storage::of(kind).narrower_limit;
    limit.wrapping_add_signed(number) >= 2 * limit
}

/// The narrowest kind that holds `value`.
#[inline]
pub(super) fn int_kind(value: i64) -> u8 {
    // Each narrower kind that is too small moves it on by one, with no branch.
    kind::I8
        + u8::from(i8::try_from(value).is_err())
        + u8::from(i16::try_from(value).is_err())
        + u8::from(i32::try_from(value).is_err())
}

/// The number of this kind at `at`, sign-extended; for a float, its bits.
#[inline]
pub(super) fn number(bytes: &[u8], kind: u8, at: usize) -> i64 {
    let word = array(bytes, at).unwrap_or_else(|| last_bytes(&bytes[at..]));
    let storage = Storage::of(kind);
    i64::from_le_bytes(word).wrapping_mul(storage.factor) >> storage.spare_bits
}

/// The end of the file, filled up with zeros.
#[cold]
fn last_bytes(rest: &[u8]) -> [u8; 8] {
    std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0))
}

/// The value of this kind at `at`. A string that the bytes do not hold is no value.
#[inline(always)]
pub(super) fn value(bytes: &[u8], kind: u8, at: usize) -> Value<'_> {
    if (kind::I8..=kind::I64).contains(&kind) {
        return Value::Int(number(bytes, kind, at));
    }
    match kind {
        kind::FLOAT => Value::Float(f64::from_bits(number(bytes, kind, at) as u64)),
        kind::BYTES => string(bytes, at).map_or(Value::Null, Value::Bytes),
        _ => Value::Null,
    }
}

#[inline]
fn string(bytes: &[u8], at: usize) -> Option<&[u8]> {
    let (length, text_at) = vli::read(bytes, at)?;
    bytes[text_at..].get(..usize::try_from(length).ok()?)
}

/// The `N` bytes at `at`, unless the input ends first.
#[inline(always)]
pub(super) fn array<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..at + N)?.try_into().ok()
}
