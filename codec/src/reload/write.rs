//! The one encoder, for tapes and trees alike.

use super::head::{self, kind};
use super::{FIXED_HEADER, HEADER_LEN, vli};
use crate::error::{invalid, within_size_limit};
use crate::limits::{MAX_DEPTH, MAX_NAMES};
use crate::{Error, Value};

/// A node in a list that has parents first.
pub(super) struct Flat<'a> {
    pub(super) name: usize,
    pub(super) value: Value<'a>,
    pub(super) children: usize,
}

/// `names` starts with the empty name, which is not stored.
#[inline]
pub(super) fn encode<'a>(
    nodes: impl Iterator<Item = Flat<'a>>,
    names: &[impl AsRef<[u8]>],
    size_hint: usize,
) -> Result<Vec<u8>, Error> {
    let mut out = Vec::with_capacity(size_hint + 32);
    out.extend_from_slice(FIXED_HEADER);
    out.resize(HEADER_LEN, 0);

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
            continue;
        }
        patch(&mut out, start, start + 4);
        while awaited == 0
            && let Some((start, parents)) = open.pop()
        {
            patch(&mut out, start, start + 4);
            awaited = parents;
        }
    }
    patch(&mut out, FIXED_HEADER.len(), 0);
    write_names(&mut out, names.get(1..).unwrap_or_default())?;
    within_size_limit(out)
}

#[inline(always)]
fn write_head(out: &mut Vec<u8>, node: &Flat<'_>) {
    out.extend_from_slice(&[0; 4]);
    vli::write(out, node.name);
    match node.value {
        Value::Null => out.push(kind::NULL),
        Value::Int(int) => write_number(out, head::int_kind(int), int as u64),
        Value::Float(float) => write_number(out, kind::FLOAT, float.to_bits()),
        Value::Bytes(bytes) => {
            out.push(kind::BYTES);
            vli::write(out, bytes.len());
            out.extend_from_slice(bytes);
        }
    }
    vli::write(out, node.children);
}

#[inline(always)]
fn write_number(out: &mut Vec<u8>, kind: u8, bits: u64) {
    out.push(kind);
    let end = out.len() + head::width(kind);
    out.extend_from_slice(&bits.to_le_bytes());
    out.truncate(end);
}

/// Fills the four bytes at `at` with the distance from `from` to the end of `out`.
#[inline(always)]
fn patch(out: &mut [u8], at: usize, from: usize) {
    let distance = (out.len() - from) as u32;
    out[at..at + 4].copy_from_slice(&distance.to_le_bytes());
}

fn write_names(out: &mut Vec<u8>, names: &[impl AsRef<[u8]>]) -> Result<(), Error> {
    if names.len() > MAX_NAMES {
        return Err(invalid!("the tree has more than {MAX_NAMES} different names"));
    }
    vli::write(out, names.len());
    let start = out.len();
    for name in names {
        vli::write(out, name.as_ref().len());
        out.extend_from_slice(name.as_ref());
    }
    if memchr::memchr(0, &out[start..]).is_some() && names.iter().any(|n| n.as_ref().contains(&0)) {
        return Err(invalid!("a node's name cannot hold a NUL byte"));
    }
    Ok(())
}
