//! The one encoder, for tapes and trees alike.

use super::head::{self, kind};
use super::{FIXED_HEADER, vli};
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
    #[inline(always)]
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
}

/// `names` starts with the empty name, which is not stored.
#[inline]
pub(super) fn encode<'a>(
    nodes: impl Iterator<Item = Flat<'a>>,
    names: &[impl AsRef<[u8]>],
    size_hint: usize,
) -> Result<Vec<u8>, Error> {
    let mut out = Output::new(size_hint);
    out.put(FIXED_HEADER);
    out.put(&[0; 4]);

    // For each node whose size is not known yet: where it starts, and its parent's `awaited`.
    let mut open = Vec::with_capacity(16);
    let mut awaited = 1;
    for node in nodes {
        let start = out.len();
        write_head(&mut out, &node);
        awaited -= 1;
        if node.children != 0 {
            if open.len() + 1 == MAX_DEPTH {
                return Err(invalid!("the tree is more than {MAX_DEPTH} nodes deep"));
            }
            open.push((start, awaited));
            awaited = node.children;
        }
        while awaited == 0
            && let Some((start, parents)) = open.pop()
        {
            out.patch(start, out.len() - start - 4);
            awaited = parents;
        }
    }
    out.patch(FIXED_HEADER.len(), out.len());
    finish_with_names(out, names.get(1..).unwrap_or_default())
}

/// Writes a node's own bytes, with the size that it has if it has no children.
#[inline(always)]
fn write_head(out: &mut Output, node: &Flat<'_>) {
    let start = out.len();
    let window = out.window();
    // Most nodes fit in one word: a size, and a byte each for name, type, value and count.
    if node.kind <= kind::I8 && (node.name | node.children) < 0x40 {
        let (width, value) = (
            u64::from(node.kind),
            u64::from(node.number as u8 * node.kind),
        );
        let word = (3 + width)
            | (node.name as u64) << 32
            | width << 40
            | value << 48
            | (node.children as u64) << (48 + 8 * width);
        window[..8].copy_from_slice(&word.to_le_bytes());
        return out.advance(7 + width as usize);
    }
    let kind_at = vli::put(window, 4, node.name);
    window[kind_at] = node.kind;
    let mut at = kind_at + 1;
    if node.kind == kind::BYTES {
        let text_at = vli::put(window, at, node.bytes.len());
        out.advance(text_at);
        out.put(node.bytes);
        put_vli(out, node.children);
        return out.patch(start, out.len() - start - 4);
    }
    window[at..at + 8].copy_from_slice(&node.number.to_le_bytes());
    at += head::width(node.kind);
    let end = vli::put(window, at, node.children);
    window[..4].copy_from_slice(&(end as u32 - 4).to_le_bytes());
    out.advance(end);
}

#[inline(never)]
fn finish_with_names(mut out: Output, names: &[impl AsRef<[u8]>]) -> Result<Vec<u8>, Error> {
    if names.len() > MAX_NAMES {
        return Err(invalid!(
            "the tree has more than {MAX_NAMES} different names"
        ));
    }
    put_vli(&mut out, names.len());
    let start = out.len();
    for name in names.iter().map(AsRef::as_ref) {
        put_vli(&mut out, name.len());
        out.put(name);
    }
    let bytes = out.finish()?;
    // One search of the table spares a search of each name.
    let any_nul = memchr::memchr(0, &bytes[start..]).is_some();
    match names
        .iter()
        .map(AsRef::as_ref)
        .any(|name| name.len() > MAX_NAME_BYTES || any_nul && name.contains(&0))
    {
        true => Err(invalid!(
            "a node's name cannot hold a NUL, or more than {MAX_NAME_BYTES} bytes"
        )),
        false => Ok(bytes),
    }
}

#[inline(always)]
fn put_vli(out: &mut Output, value: usize) {
    let end = vli::put(out.window(), 0, value);
    out.advance(end);
}
