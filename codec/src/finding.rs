//! What a check finds, and where.

use std::fmt::{self, Display};
use std::ops::Range;

use crate::limits::MAX_FINDINGS_PER_RULE;
use crate::rule::{Rule, Severity};

/// A range of bytes in the input. An empty one marks a place, such as the end of a cut file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Span {
    /// The first byte.
    pub offset: usize,
    /// How many bytes.
    pub len: usize,
}

impl Span {
    /// The same bytes, for slicing.
    pub fn range(self) -> Range<usize> {
        self.offset..self.offset + self.len
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self {
            offset: range.start,
            len: range.len(),
        }
    }
}

/// One place where a save breaks a rule.
///
/// `field` and `message` hold text from the save only in its [escaped](crate::text) form.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule that is broken.
    pub rule: &'static Rule,
    /// In a slot, the file that `span` points into.
    pub lump: Option<String>,
    /// The bytes at fault.
    pub span: Span,
    /// The path of the field they belong to; empty if they belong to none.
    pub field: String,
    /// What was expected and what was found.
    pub message: String,
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}[{}] at byte {}",
            self.rule.severity.name(),
            self.rule.id,
            self.span.offset
        )?;
        if let Some(lump) = &self.lump {
            write!(f, " of {}", crate::text::printable(lump))?;
        }
        if !self.field.is_empty() {
            write!(f, " ({})", self.field)?;
        }
        write!(f, ": {}", self.message)
    }
}

/// The findings of one save: the first few of each rule, and a count of all.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Findings {
    kept: Vec<Finding>,
    counts: Vec<(&'static Rule, usize)>,
    skipped_checks: bool,
}

impl Findings {
    /// Records a finding. Past the cap it is only counted, and nothing is formatted.
    #[cold]
    #[inline(never)]
    pub fn add(
        &mut self,
        rule: &'static Rule,
        span: impl Into<Span>,
        field: impl Display,
        message: impl Display,
    ) {
        if self.add_to_count(rule, 1) <= MAX_FINDINGS_PER_RULE {
            self.kept.push(Finding {
                rule,
                lump: None,
                span: span.into(),
                field: field.to_string(),
                message: message.to_string(),
            });
        }
    }

    /// Takes over `other`'s findings, marking them as inside `lump` if one is given.
    pub fn absorb(&mut self, other: Findings, lump: Option<&str>) {
        self.skipped_checks |= other.skipped_checks;
        let omitted: Vec<_> = other.omitted().collect();
        for finding in other.kept {
            if self.add_to_count(finding.rule, 1) <= MAX_FINDINGS_PER_RULE {
                let lump = lump.map(str::to_owned).or(finding.lump);
                self.kept.push(Finding { lump, ..finding });
            }
        }
        for (rule, count) in omitted {
            self.add_to_count(rule, count);
        }
    }

    /// Adds to a rule's count and returns the new count.
    fn add_to_count(&mut self, rule: &'static Rule, more: usize) -> usize {
        let known = self.counts.iter().position(|(counted, _)| *counted == rule);
        let index = known.unwrap_or_else(|| {
            self.counts.push((rule, 0));
            self.counts.len() - 1
        });
        self.counts[index].1 += more;
        self.counts[index].1
    }

    /// The findings that were kept.
    pub fn iter(&self) -> std::slice::Iter<'_, Finding> {
        self.kept.iter()
    }

    /// The findings that were kept, for a checker that learns their places later.
    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, Finding> {
        self.kept.iter_mut()
    }

    /// Puts the findings in the order of the bytes that they point at.
    pub fn sort(&mut self) {
        self.kept
            .sort_by(|a, b| (&a.lump, a.span.offset).cmp(&(&b.lump, b.span.offset)));
    }

    /// Each rule that is broken and how often, omitted findings included.
    pub fn counts(&self) -> impl Iterator<Item = (&'static Rule, usize)> {
        self.counts.iter().copied()
    }

    /// How often `rule` is broken.
    pub fn total(&self, rule: &Rule) -> usize {
        self.counts()
            .find(|(counted, _)| *counted == rule)
            .map_or(0, |(_, count)| count)
    }

    /// Each rule that passed the cap, and by how many.
    pub fn omitted(&self) -> impl Iterator<Item = (&'static Rule, usize)> {
        self.counts()
            .filter(|(_, count)| *count > MAX_FINDINGS_PER_RULE)
            .map(|(rule, count)| (rule, count - MAX_FINDINGS_PER_RULE))
    }

    /// Whether there is no finding at all, not even a note.
    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    /// Records that a finding kept other checks from running, where its rule's class does not say so.
    pub fn skip_checks(&mut self) {
        self.skipped_checks = true;
    }

    /// Whether every check ran on every part of the save.
    pub fn is_complete(&self) -> bool {
        let hides_a_part = |(rule, _): (&Rule, usize)| rule.class.hides_a_part();
        !self.skipped_checks && !self.counts().any(hides_a_part)
    }

    /// How many warnings and errors there are, omitted ones included.
    pub(crate) fn faults(&self) -> usize {
        let faults = self
            .counts()
            .filter(|(rule, _)| rule.severity > Severity::Note);
        faults.map(|(_, count)| count).sum()
    }

    /// The highest severity found.
    pub fn worst(&self) -> Option<Severity> {
        self.counts().map(|(rule, _)| rule.severity).max()
    }

    /// The first finding of error severity.
    pub fn first_error(&self) -> Option<&Finding> {
        self.iter()
            .find(|finding| finding.rule.severity == Severity::Error)
    }
}

impl<'a> IntoIterator for &'a Findings {
    type Item = &'a Finding;
    type IntoIter = std::slice::Iter<'a, Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// What a decoder makes of any bytes: a value, partial if need be, and what was wrong.
#[derive(Debug, Clone)]
pub struct Decoded<T> {
    /// As much as could be read.
    pub value: T,
    /// What was wrong on the way.
    pub findings: Findings,
}
