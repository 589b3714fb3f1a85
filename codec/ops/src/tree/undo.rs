//! Decides whether one byte of damage is all that has happened to an RSAV file.
//!
//! The file has no checksum, so a byte whose mend makes it readable may yet be part of wider damage.

use std::cell::LazyCell;

use savecheck_codec::Decoded;
use savecheck_codec::reload::{Document, Node, NodeView, Undone};
use savecheck_codec::rsav::{self, SCHEMA};
use savecheck_codec::schema::Kind;

use super::zeros;

/// Undoes one cause of damage, unless other damage would look the same.
pub(crate) fn undo_if_sure(bytes: &[u8]) -> Option<Undone> {
    rsav::undo(bytes).filter(|undone| !may_hide_more(bytes, undone))
}

fn may_hide_more(bytes: &[u8], undone: &Undone) -> bool {
    let mut pairs = bytes.iter().zip(&undone.bytes);
    let wrong = pairs.position(|(damaged, mended)| damaged != mended);
    let Some(wrong) = wrong.filter(|_| !undone.is_a_transfer) else {
        return false;
    };
    let mended = LazyCell::new(|| rsav::decode(&undone.bytes));
    // A node with doubtful bytes is dropped in any case.
    if undone.doubtful.is_empty() && leaves_a_misfit_at(wrong, &mended) {
        return true;
    }
    let is_a_change = undone.bytes.len() == bytes.len();
    is_a_change && may_be_wider(bytes, wrong, &mended.value)
}

/// Whether the node that was mended is still not as an engine writes one.
fn leaves_a_misfit_at(wrong: usize, mended: &Decoded<Document<'_>>) -> bool {
    let mut spans = mended.value.nodes().map(|node| node.span().range());
    let Some(span) = spans.find(|span| span.contains(&wrong)) else {
        return false;
    };
    rsav::misfits(&mended.findings).any(|misfit| span.contains(&misfit.span.offset))
}

/// Whether a changed byte may be one of a run of zeros, or its mend may hide damaged children.
fn may_be_wider(bytes: &[u8], wrong: usize, mended: &Document<'_>) -> bool {
    let runs = [zeros::before(bytes, wrong), zeros::after(bytes, wrong)];
    mended.nodes().any(|node| {
        let is_zeroed = runs.iter().any(|run| zeros::reach(run, node));
        is_zeroed || (is_in_type_or_value(wrong, node) && may_have_swallowed_children(node))
    })
}

fn is_in_type_or_value(at: usize, node: Node<'_>) -> bool {
    let value = node.value_span().range();
    // The type code is the byte before the value.
    (value.start - 1..value.end).contains(&at)
}

/// Another type or length can turn a node's children into its text, and so hide any damage to them.
fn may_have_swallowed_children(node: Node<'_>) -> bool {
    let text = node.value().bytes().unwrap_or_default();
    // Each node has a control character, which is its type code.
    text.iter().any(u8::is_ascii_control) && !is_known_to_hold_only_bytes(node)
}

fn is_known_to_hold_only_bytes(node: Node<'_>) -> bool {
    let mut below_root = node.lineage().into_iter().skip(1);
    let place = below_root.try_fold(SCHEMA.root(), |parent, child| parent.child(child.name()?));
    place.is_some_and(|place| {
        let holds_bytes = matches!(place.row().kind, Kind::Text | Kind::Blob | Kind::Bits);
        holds_bytes && place.children().next().is_none()
    })
}
