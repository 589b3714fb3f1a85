//! Which nodes of a mended document may not be as they were saved.
//!
//! A document has no checksum, and a fault in its framing can be the only trace of damage to a
//! value or a name. These are the nodes for which the bytes fit such a reading too.

use std::ops::Range;

use savecheck_codec::field::Field;
use savecheck_codec::reload::{Document, Node};
use savecheck_codec::{Contents, Finding, Severity};

use super::assume::assume_nodes;
use super::zeros;
use crate::account::Account;

// The reasons that an account gives for a node in doubt.
const ZEROED: &str = "it ends in zeros that run on into the damage, and is taken to have been \
                      saved so";
const PADDED: &str = "it has a number that takes more bytes than it needs, which is taken to be \
                      padding and not a changed byte";
const UNCONFIRMED: &str = "its name, its type and its value are taken to be undamaged, though no \
                           schema can confirm that";
const ODD_NAME: &str = "its name is stored as no engine would store it, and is taken to be meant \
                        and not a damaged one";
const LAST_NAME: &str = "its name is the last in the file, and the bytes after that are taken to \
                         be no part of it";

pub(super) struct Doubts<'d> {
    document: &'d Document<'d>,
    faults: &'d [&'d Finding],
    /// The zeros that run up to a wrong field.
    zeros: Range<usize>,
    /// The names that have a fault in their bytes.
    odd_names: Vec<&'d [u8]>,
    /// The bytes after the name table.
    trailing: &'d [u8],
}

impl<'d> Doubts<'d> {
    pub(super) fn new(
        document: &'d Document<'d>,
        bytes: &'d [u8],
        faults: &'d [&'d Finding],
    ) -> Self {
        let mut doubts = Self {
            document,
            faults,
            zeros: 0..0,
            odd_names: Vec::new(),
            trailing: &[],
        };
        for fault in faults {
            if fault.rule.severity == Severity::Error {
                doubts.zeros = zeros::before(bytes, fault.span.offset);
            }
        }
        // The first name is the empty one, which is not stored. Each other is a slice of the input,
        // and its length field fills the gap between it and the name before.
        let mut table_end = None;
        for &name in &document.names()[1..] {
            let name_start = name.as_ptr().addr() - bytes.as_ptr().addr();
            // Of the first stored name's length field, only the last byte is known.
            let length_start = table_end.unwrap_or(name_start - 1);
            let stored = length_start..name_start + name.len();
            if faults.iter().any(|fault| overlaps(fault, &stored)) {
                doubts.odd_names.push(name);
            }
            table_end = Some(stored.end);
        }
        if let Some(end) = table_end {
            doubts.trailing = &bytes[end..];
        }
        doubts
    }

    /// Those of a document in which only the count of names was wrong, at `count_at` of `damaged`.
    pub(super) fn of_a_recount(
        document: &'d Document<'d>,
        damaged: &[u8],
        count_at: usize,
    ) -> Self {
        Self {
            document,
            faults: &[],
            zeros: zeros::before(damaged, count_at),
            odd_names: Vec::new(),
            trailing: &[],
        }
    }

    /// Whether bytes may have been added or zeroed inside the name table. That pushes the last
    /// names out of it, and gives each node from there on the name of another.
    pub(super) fn may_names_be_shifted(&self) -> bool {
        !self.trailing.is_empty() && !self.odd_names.is_empty()
    }

    /// Enters the nodes in doubt, by the paths that they have in the repaired document.
    pub(super) fn enter(&self, repaired: &Contents, account: &mut Account) {
        let reason = |node: Node<'_>, field: &Field<'_>| self.reason(node, field);
        assume_nodes(self.document, repaired, account, reason);
    }

    fn reason(&self, node: Node<'_>, field: &Field<'_>) -> Option<&'static str> {
        let span = node.span().range();
        // Only a schema gives a field a meaning, and it then confirms the node's name and type.
        let is_confirmed = !field.meaning.is_empty();
        if let Some(fault) = self.faults.iter().find(|fault| overlaps(fault, &span)) {
            if fault.rule.severity != Severity::Error {
                return Some(PADDED);
            }
            if !is_confirmed {
                return Some(UNCONFIRMED);
            }
        }
        if zeros::reach(&self.zeros, node) {
            return Some(ZEROED);
        }
        if self.odd_names.contains(&node.name()?) {
            return Some(ODD_NAME);
        }
        // If bytes were added to the last name, its end now lies after the table. But no name ends
        // in a control character, such as the line end that an editor appends.
        let may_end_a_name = self.trailing.last().is_some_and(|&last| last >= b' ');
        let has_last_name = node.name_index() + 1 == self.document.names().len();
        (may_end_a_name && has_last_name && !is_confirmed).then_some(LAST_NAME)
    }
}

fn overlaps(fault: &Finding, bytes: &Range<usize>) -> bool {
    let fault = fault.span.range();
    fault.start < bytes.end && bytes.start < fault.end
}
