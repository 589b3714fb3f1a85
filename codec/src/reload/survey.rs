//! What a careful reading learns of the nodes, and what it reports when one does not fit.

use std::fmt;
use std::ops::Range;

use super::common::read_common;
use super::flaw::{FlawKind, Flaws};
use super::head::{self, Fault, Head, SIZE_LEN, SMALLEST_NODE, kind};
use super::{rules, vli};
use crate::Findings;
use crate::text::plural;

/// The result of reading the nodes.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) flaws: Flaws,
    /// Where the root ends; `None` if reading stopped before that.
    pub(super) end: Option<usize>,
    /// Where reading stopped.
    pub(super) stop: usize,
    /// Where the last node that was found starts.
    pub(super) last_node: Option<usize>,
    /// Whether a damaged node was stepped over.
    has_damage: bool,
    pub(super) highest_name: u16,
    pub(super) findings: Findings,
}

impl Survey {
    /// Whether every node was read.
    pub(super) fn is_whole(&self) -> bool {
        self.end.is_some() && !self.has_damage
    }

    /// Reads a node's own bytes, and reports their padding.
    #[inline]
    pub(super) fn read_head(&mut self, bytes: &[u8], at: usize) -> Option<Head> {
        let padded = |number| report_padded(&mut self.findings, number);
        read_common(bytes, at).or_else(|| head::read(bytes, at, padded).ok())
    }

    /// Takes a node as one of the document's.
    pub(super) fn count_node(&mut self, head: Head) {
        self.last_node = Some(head.start);
        self.highest_name = self.highest_name.max(head.name);
    }

    /// Reports why the node at `at` does not fit in its parent, and says where to go on. The root
    /// has no `parent_start`.
    #[cold]
    pub(super) fn skip_damaged(
        &mut self,
        bytes: &[u8],
        at: usize,
        parent_start: Option<usize>,
        parent_end: usize,
    ) -> Option<usize> {
        self.has_damage = true;
        if let Some(parent_start) = parent_start
            && parent_end - at < SMALLEST_NODE
        {
            self.report_true_size(bytes, parent_start..at);
            self.flaws.add(FlawKind::Gap, at, parent_end);
            return Some(parent_end);
        }
        let end = head::stated_end(bytes, at);
        let credible_end = end.filter(|end| (at + SMALLEST_NODE..=parent_end).contains(end));
        let is_cut = parent_end > bytes.len() && end.is_none_or(|end| end > bytes.len());
        let fault = fault_of(bytes, at, credible_end.is_some());
        match (fault, credible_end) {
            (Some(Fault::EndOfInput | Fault::StringLength(..)), _) if is_cut => {
                self.report_cut(bytes);
                return None;
            }
            (Some(Fault::Type(code)), Some(_)) => {
                let message = format_args!("expected a type from 0 to 6, found {}", bytes[code]);
                self.findings
                    .add(&rules::BAD_TYPE, code..code + 1, "", message);
            }
            (Some(Fault::StringLength(length, field)), Some(end)) => {
                // The count of children takes a byte at least.
                let room = end.saturating_sub(field.end + 1);
                let message = format_args!("expected a length from 0 to {room}, found {length}");
                self.findings.add(&rules::STRING_LENGTH, field, "", message);
            }
            _ => {
                let expected = format_args!("a size that fits the node and its place");
                self.report_size(bytes, at, expected);
            }
        }
        let resume = credible_end.or(parent_start.and(Some(parent_end)))?;
        // A damaged node keeps its name, so that its finding has a path.
        if credible_end.is_some() && vli::read(bytes, at + SIZE_LEN).is_some() {
            self.flaws.add(FlawKind::Damaged, at, resume);
            self.last_node = Some(at);
        } else {
            self.flaws.add(FlawKind::Gap, at, resume);
        }
        Some(resume)
    }

    fn report_cut(&mut self, bytes: &[u8]) {
        let missing = if self.last_node.is_none() {
            "the root node"
        } else {
            "the rest of the nodes"
        };
        let message = format_args!("expected {missing}, found the end of the file");
        self.findings
            .add(&rules::TRUNCATED, bytes.len()..bytes.len(), "", message);
    }

    /// Reports the size of a node that really takes the bytes of `extent`.
    pub(super) fn report_true_size(&mut self, bytes: &[u8], extent: Range<usize>) {
        let size = extent.len() - SIZE_LEN;
        self.report_size(bytes, extent.start, format_args!("size {size}"));
    }

    #[cold]
    fn report_size(&mut self, bytes: &[u8], start: usize, expected: fmt::Arguments<'_>) {
        let found = head::array(bytes, start).map_or(0, i32::from_le_bytes);
        let span = start.min(bytes.len())..(start + SIZE_LEN).min(bytes.len());
        let message = format_args!("expected {expected}, found {found}");
        self.findings.add(&rules::NODE_SIZE, span, "", message);
    }

    /// Reports that a node has another number of children than it says.
    #[cold]
    pub(super) fn report_count(&mut self, bytes: &[u8], head: Head, actual: i32) {
        let found = vli::read(bytes, head.count_at).map_or(0, |(count, _)| count);
        let message = format_args!("expected the count {actual}, found {found}");
        let field = head.count_at..head.children_at;
        self.findings.add(&rules::CHILD_COUNT, field, "", message);
        self.flaws.add(FlawKind::Misstated, head.start, head.end);
    }
}

/// What is wrong with the own bytes of a node that does not fit.
fn fault_of(bytes: &[u8], at: usize, is_size_credible: bool) -> Option<Fault> {
    match head::read(bytes, at, |_| ()) {
        // The string fits in the file but not in its node.
        Ok(head) if head.kind == kind::BYTES && is_size_credible => {
            let (length, text) = vli::read(bytes, head.value_at)?;
            Some(Fault::StringLength(length, head.value_at..text))
        }
        other => other.err(),
    }
}

#[cold]
#[inline(never)]
fn report_padded(findings: &mut Findings, number: Range<usize>) {
    let found = plural(number.len(), "byte");
    let message = format_args!("expected the shortest form of the number, found {found}");
    findings.add(&rules::PADDED_NUMBER, number, "", message);
}
