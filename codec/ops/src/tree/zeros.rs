//! Zeros beside a wrong byte that is itself zero.
//!
//! One run of zeros may have wiped them all. If it has wiped a name or a value, nothing else shows it.

use std::ops::Range;

use savecheck_codec::reload::{self, Node, Undone};
use savecheck_codec::rsav;

const SIZE_LEN: usize = size_of::<u32>();

/// The zeros that run up to a wrong byte. There are none unless that is zero too.
pub(super) fn before(bytes: &[u8], wrong: usize) -> Range<usize> {
    if bytes.get(wrong) != Some(&0) {
        return 0..0;
    }
    let zeros = bytes[..wrong].iter().rev().take_while(|&&byte| byte == 0);
    wrong - zeros.count()..wrong
}

/// The same for the zeros that follow it.
fn after(bytes: &[u8], wrong: usize) -> Range<usize> {
    let zeros = bytes[wrong..].iter().take_while(|&&byte| byte == 0);
    wrong + 1..wrong + zeros.count()
}

/// Whether some zeros are in a node's name or its value. The sizes vouch for its other bytes.
pub(super) fn reach(zeros: &Range<usize>, node: Node<'_>) -> bool {
    let name_at = node.span().offset + SIZE_LEN;
    let value = node.value_span().range();
    let shared = value.start.max(zeros.start)..value.end.min(zeros.end);
    zeros.contains(&name_at) || !shared.is_empty()
}

/// Undoes one cause of damage to a file that has no checksum, unless zeros may have done more.
pub(crate) fn undo_if_sure(bytes: &[u8]) -> Option<Undone> {
    rsav::undo(bytes).filter(|undone| !may_hide_more(bytes, undone))
}

fn may_hide_more(bytes: &[u8], undone: &Undone) -> bool {
    if undone.is_a_transfer || undone.bytes.len() != bytes.len() {
        return false;
    }
    let mut pairs = bytes.iter().zip(&undone.bytes);
    let Some(wrong) = pairs.position(|(damaged, mended)| damaged != mended) else {
        return false;
    };
    let runs = [before(bytes, wrong), after(bytes, wrong)];
    let document = reload::decode(&undone.bytes).value;
    let is_reached = |node| runs.iter().any(|zeros| reach(zeros, node));
    if document.nodes().any(is_reached) {
        return true;
    }
    // Another type or length can make a string of zeroed nodes. The schema then shows it.
    let mut nodes = document.nodes();
    let mended = nodes.find(|node| node.span().range().contains(&wrong));
    mended.is_some_and(holds_a_zeroed_size) && rsav::misfit(&rsav::check(&undone.bytes)).is_some()
}

fn holds_a_zeroed_size(node: Node<'_>) -> bool {
    let text = node.value().bytes().unwrap_or_default();
    text.windows(SIZE_LEN).any(|size| size == [0; SIZE_LEN])
}
