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
        let is_at_its_count = node.value_span().range().end == cause.span.offset;
        let is_at_next_size = node.span().range().end == cause.span.offset;
        let has_children = || node.children().next().is_some();
        is_at_its_count || (is_at_next_size && has_children())
    };
    let Some(node) = document.nodes().find(is_suspect) else {
        return false;
    };
    let value = node.value_span();
    let length_field = match node.value() {
        Value::Bytes(text) => value.offset..value.range().end - text.len(),
        _ => 0..0,
    };

    // The type code is the byte before the value.
    let type_at = value.offset - 1;
    for code in 0..=LAST_TYPE {
        if code != bytes[type_at] && is_sound_with(contents, type_at, code) {
            return true;
        }
    }
    // Of a length, only the values that one flipped bit leads to are tried.
    for at in length_field {
        for bit in 0..u8::BITS {
            if is_sound_with(contents, at, bytes[at] ^ (1 << bit)) {
                return true;
            }
        }
    }
    false
}

/// Whether the file would have no error and no warning if it had `byte` at this offset.
fn is_sound_with(contents: &Contents, at: usize, byte: u8) -> bool {
    let mut rival = contents.bytes(None).to_vec();
    rival[at] = byte;
    // The format's own rules apply, so a schema can rule the reading out.
    let worst = Contents::new(contents.format, rival).check().worst();
    worst.is_none_or(|worst| worst == Severity::Note)
}
