//! Reports a finding at some words of a slot.

use std::fmt::{self, Display};
use std::ops::Range;

use super::element::Element;
use super::read::LegacySlot;
use crate::finding::Findings;
use crate::rule::Rule;

/// A slot that is being checked, and where its findings go.
pub(super) struct SlotCheck<'a> {
    pub(super) slot: LegacySlot<'a>,
    pub(super) findings: &'a mut Findings,
}

impl SlotCheck<'_> {
    #[cold]
    pub(super) fn report(
        &mut self,
        rule: &'static Rule,
        words: Range<usize>,
        message: impl Display,
    ) {
        let span = self.slot.span(words.clone());
        // The path is worked out only if the finding is kept.
        let field = fmt::from_fn(|f| match Element::holding(self.slot.index, words.start) {
            Some((_, path)) => f.write_str(&path),
            None => Ok(()),
        });
        self.findings.add(rule, span, field, message);
    }

    #[cold]
    pub(super) fn report_word(&mut self, rule: &'static Rule, word: usize, expected: impl Display) {
        let message = format_args!("expected {expected}, found {}", self.slot.word(word));
        self.report(rule, word..word + 1, message);
    }
}
