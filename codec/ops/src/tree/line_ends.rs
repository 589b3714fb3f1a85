//! Which values a change of line ends has left in doubt.
//!
//! Some programs turn LF into CRLF and leave a CRLF as it is. A size then shows how many of a value's
//! line ends were CRLF, but not which.

use savecheck_codec::field::Role;
use savecheck_codec::{Contents, reload};

use crate::account::Account;
use crate::fields::whole_file;
use crate::paths::PathPrinter;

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
    let mut nodes = document.nodes();
    let mut paths = PathPrinter::default();
    whole_file(mended).fields(&mut |field| {
        if field.role == Role::Data
            && let Some(node) = nodes.next()
        {
            let length_and_value = node.value_span().range();
            // A string's length is vouched for by the sizes.
            let len = node
                .value()
                .bytes()
                .map_or(length_and_value.len(), <[u8]>::len);
            let mut value = length_and_value.end - len..length_and_value.end;
            if own_crlfs.iter().any(|at| value.contains(at)) && value.any(is_a_bare_lf) {
                account.assume_value(&mut paths, None, field, REASON);
            }
        }
    });
}
