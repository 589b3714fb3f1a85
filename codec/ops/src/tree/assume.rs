//! Enters a mended document's doubtful nodes in an account.

use savecheck_codec::Contents;
use savecheck_codec::field::{Field, Role};
use savecheck_codec::reload::{Document, Node};

use crate::account::Account;
use crate::fields::whole_file;
use crate::paths::PathPrinter;

/// Enters each node of `document` for which there is a reason, by the path that it has in `mended`.
/// The two have the same nodes, though not always at the same offsets.
pub(super) fn assume_nodes(
    document: &Document<'_>,
    mended: &Contents,
    account: &mut Account,
    reason: impl Fn(Node<'_>, &Field<'_>) -> Option<&'static str>,
) {
    let mut nodes = document.nodes();
    let mut paths = PathPrinter::default();
    whole_file(mended).fields(&mut |field| {
        if field.role == Role::Data
            && let Some(node) = nodes.next()
            && let Some(reason) = reason(node, field)
        {
            account.assume_value(&mut paths, None, field, reason);
        }
    });
}
