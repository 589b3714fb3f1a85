//! Looks for a second reading of a wrong count or size.
//!
//! Damage that changes the width of a node's value shifts its count and its first child. By chance
//! the reading can fall into step again, and then only that count or the child's size looks wrong.

use savecheck_codec::reload::{Document, Node};
use savecheck_codec::{Contents, Finding, Severity, Value};

/// The type codes run from 0 to this.
const LAST_TYPE: u8 = 6;

/// Whether another type or another length for the value before `cause` would explain it as well.
pub(super) fn has_rival(document: &Document<'_>, contents: &Contents, cause: &Finding) -> bool {
    let bytes = contents.bytes(None);
    let is_suspect = |node: &Node<'_>| {
        let is_its_count = node.value_span().range().end == cause.span.offset;
        let is_next_size = node.span().range().end == cause.span.offset;
        is_its_count || (is_next_size && node.children().next().is_some())
    };
    let Some(node) = document.nodes().find(is_suspect) else {
        return false;
    };
    let value = node.value_span();
    let length_field = match node.value() {
        Value::Bytes(text) => value.offset..value.range().end - text.len(),
        _ => 0..0,
    };
    let type_at = value.offset - 1;
    let types = (0..=LAST_TYPE).map(|code| (type_at, code));
    let lengths = length_field.flat_map(|at| (0..8).map(move |bit| (at, bytes[at] ^ (1 << bit))));

    let mut changes = types.chain(lengths).filter(|&(at, byte)| bytes[at] != byte);
    changes.any(|(at, byte)| {
        let mut rival = bytes.to_vec();
        rival[at] = byte;
        // The format's own rules apply, so a schema can rule the reading out.
        let worst = Contents::new(contents.format, rival).check().worst();
        worst.is_none_or(|worst| worst == Severity::Note)
    })
}
