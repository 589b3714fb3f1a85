//! Zeros beside a wrong byte that is itself zero.
//!
//! One run of zeros may have wiped them all. If it has wiped a name or a value, nothing else shows it.

use std::ops::Range;

use savecheck_codec::reload::Node;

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
pub(super) fn after(bytes: &[u8], wrong: usize) -> Range<usize> {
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
