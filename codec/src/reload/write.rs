//! The one encoder, for documents and trees alike.

use super::head::{self, SIZE_LEN, USUAL_DEPTH, kind};
use super::header::{FIXED_HEADER, HEADER_LEN, TABLE_OFFSET};
use super::vli;
use crate::error::invalid;
use crate::limits::{MAX_DEPTH, MAX_NAME_BYTES, MAX_NAMES};
use crate::output::Output;
use crate::{Error, Value};

/// A node in a list that has parents first.
pub(super) struct Flat<'a> {
    pub(super) name: usize,
    pub(super) kind: u8,
    /// The integer, or the float's bits. Only as many bytes count as the kind has.
    pub(super) number: i64,
    pub(super) bytes: &'a [u8],
    pub(super) children: usize,
}

impl<'a> Flat<'a> {
    #[inline]
    pub(super) fn new(name: usize, value: Value<'a>, children: usize) -> Self {
        let (kind, number, bytes) = match value {
            Value::Null => (kind::NULL, 0, &[][..]),
            Value::Int(int) => (head::int_kind(int), int, &[][..]),
            Value::Float(float) => (kind::FLOAT, float.to_bits() as i64, &[][..]),
            Value::Bytes(bytes) => (kind::BYTES, 0, bytes),
        };
        Self {
            name,
            kind,
            number,
            bytes,
            children,
        }
    }

    #[inline]
    pub(super) fn value_len(&self) -> usize {
        if self.kind == kind::BYTES {
            vli::len(self.bytes.len()) + self.bytes.len()
        } else {
            head::width(self.kind)
        }
    }

    /// How many bytes it takes without its descendants.
    #[inline]
    pub(super) fn len(&self) -> usize {
        let before_value = SIZE_LEN + vli::len(self.name) + size_of_val(&self.kind);
        before_value + self.value_len() + vli::len(self.children)
    }
}

/// At least the bytes that the header and the name table take.
pub(super) fn frame_len(names: &[&[u8]]) -> usize {
    let stored = names.iter().map(|name| vli::len(name.len()) + name.len());
    HEADER_LEN + vli::len(names.len()) + stored.sum::<usize>()
}

/// A node whose size is not known yet, because its descendants are being written.
pub(super) struct Open {
    start: usize,
    /// How many of its own later siblings are still to come.
    awaited: usize,
}

/// Builds a document. `names` starts with the empty name, which is not stored.
pub(super) fn encode<'a>(
    nodes: impl Iterator<Item = Flat<'a>>,
    names: &[&[u8]],
    size_hint: usize,
) -> Result<Vec<u8>, Error> {
    let mut out = start(size_hint);
    let mut open = Vec::with_capacity(USUAL_DEPTH);
    let mut awaited = 1;
    for node in nodes {
        write_node(&mut out, &mut open, &mut awaited, &node)?;
    }
    finish(out, names)
}

/// Writes the header, with the name table's offset left for [`finish`].
#[inline(always)]
pub(super) fn start(size_hint: usize) -> Output {
    let mut out = Output::new(size_hint);
    out.put(FIXED_HEADER);
    out.put(&0_u32.to_le_bytes());
    out
}

/// Writes the next node, and the size of each open node that it completes. `awaited` is how many
/// children the innermost open node still lacks.
///
/// The state is not one struct, since a growing vector in it would keep the rest out of registers.
#[inline(always)]
pub(super) fn write_node(
    out: &mut Output,
    open: &mut Vec<Open>,
    awaited: &mut usize,
    node: &Flat<'_>,
) -> Result<(), Error> {
    let start = out.len();
    write_head(out, node);
    *awaited -= 1;
    if node.children != 0 {
        if open.len() + 1 == MAX_DEPTH {
            return Err(invalid!("the tree is more than {MAX_DEPTH} nodes deep"));
        }
        open.push(Open {
            start,
            awaited: *awaited,
        });
        *awaited = node.children;
    }
    while *awaited == 0
        && let Some(closed) = open.pop()
    {
        patch_size(out, closed.start);
        *awaited = closed.awaited;
    }
    Ok(())
}

/// Writes a node's own bytes, with the size that it has if it has no children.
#[inline(always)]
pub(super) fn write_head(out: &mut Output, node: &Flat<'_>) {
    let start = out.len();
    let window = out.window();
    let kind_at = vli::put(window, SIZE_LEN, node.name);
    window[kind_at] = node.kind;
    let value_at = kind_at + 1;
    if node.kind == kind::BYTES {
        let text_at = vli::put(window, value_at, node.bytes.len());
        out.advance(text_at);
        out.put(node.bytes);
        put_vli(out, node.children);
        patch_size(out, start);
        return;
    }
    // All eight bytes are stored, and the count then overwrites those that the kind does not have.
    let number = node.number.to_le_bytes();
    window[value_at..value_at + number.len()].copy_from_slice(&number);
    let end = vli::put(window, value_at + head::width(node.kind), node.children);
    let size = (end - SIZE_LEN) as u32;
    window[..SIZE_LEN].copy_from_slice(&size.to_le_bytes());
    out.advance(end);
}

/// Gives the node at `start` the size that makes it end here.
#[inline]
pub(super) fn patch_size(out: &mut Output, start: usize) {
    out.patch(start, out.len() - start - SIZE_LEN);
}

/// Adds the name table. `names` starts with the empty name, which is not stored.
#[inline(never)]
pub(super) fn finish(mut out: Output, names: &[&[u8]]) -> Result<Vec<u8>, Error> {
    let names = names.get(1..).unwrap_or_default();
    if names.len() > MAX_NAMES {
        return Err(invalid!(
            "the tree has more than {MAX_NAMES} different names"
        ));
    }
    out.patch(TABLE_OFFSET.start, out.len());
    put_vli(&mut out, names.len());
    let start = out.len();
    for name in names {
        put_vli(&mut out, name.len());
        out.put(name);
    }
    let bytes = out.finish()?;
    // One search of the table spares a search of each name.
    let any_nul = memchr::memchr(0, &bytes[start..]).is_some();
    let is_illegal = |name: &&[u8]| name.len() > MAX_NAME_BYTES || (any_nul && name.contains(&0));
    if names.iter().any(is_illegal) {
        return Err(invalid!(
            "a node's name cannot hold a NUL, or more than {MAX_NAME_BYTES} bytes"
        ));
    }
    Ok(bytes)
}

#[inline(always)]
fn put_vli(out: &mut Output, value: usize) {
    let end = vli::put(out.window(), 0, value);
    out.advance(end);
}
