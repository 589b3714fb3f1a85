//! Which values a change of line ends has left in doubt.
//!
//! Some programs turn LF into CRLF and leave a CRLF as it is. A size then shows how many of a value's
//! line ends were CRLF, but not which.

use savecheck_codec::{Contents, reload};

use super::assume::assume_nodes;
use crate::account::Account;

const REASON: &str = "it had both kinds of line end, and the file no longer shows which was where";

/// Enters each value that has a bare LF, and one of the CRLFs at these offsets.
pub(crate) fn assume_mixed_line_ends(
    mended: &Contents,
    own_crlfs: &[usize],
    account: &mut Account,
) {
    if own_crlfs.is_empty() {
        return;
    }
    let bytes = mended.bytes(None);
    let is_a_bare_lf = |at: usize| bytes[at] == b'\n' && bytes[at - 1] != b'\r';
    let document = reload::decode(bytes).value;
    assume_nodes(&document, mended, account, |node, _| {
        let length_and_value = node.value_span().range();
        // A string's length is vouched for by the sizes.
        let len = node
            .value()
            .bytes()
            .map_or(length_and_value.len(), <[u8]>::len);
        let mut value = length_and_value.end - len..length_and_value.end;
        let has_a_crlf = own_crlfs.iter().any(|at| value.contains(at));
        (has_a_crlf && value.any(is_a_bare_lf)).then_some(REASON)
    });
}
