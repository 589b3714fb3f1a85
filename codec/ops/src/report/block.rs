//! The parts of the lines about one finding, which the reports on one save and on many share.

use std::fmt::{self, Display};
use std::path::Path;

use savecheck_codec::text::printable;
use savecheck_codec::{Finding, Rule, Severity, Span};

use super::hex::{Excerpt, gutter_width};
use super::style::{BOLD, GUTTER, heading, paint, shown, style_of};

/// A finding against a game is about a value that is well stored, so its bytes tell nothing.
fn is_against_a_game(rule: &Rule) -> bool {
    savecheck_game::rules().any(|of_game| of_game == rule)
}

/// The first line: the severity, the rule and its summary.
pub(super) fn title(severity: Severity, rule: &Rule) -> impl Display {
    let summary = paint(BOLD, format!(": {}", rule.summary));
    format!("{}{summary}", heading(severity, rule))
}

/// Where a finding is within its save.
#[derive(Debug, Clone, Default)]
pub(super) struct Place {
    pub(super) lump: Option<String>,
    pub(super) offset: Option<usize>,
    /// Empty if there is none.
    pub(super) field: String,
}

impl Place {
    pub(super) fn of(finding: &Finding) -> Self {
        Self {
            lump: finding.lump.clone(),
            offset: (!is_against_a_game(finding.rule)).then_some(finding.span.offset),
            field: finding.field.clone(),
        }
    }

    /// Such as ``saves/0/state.bin, byte 48 (0x30), in `state/gold` ``.
    pub(super) fn in_save(&self, save: &Path) -> String {
        let file = match &self.lump {
            Some(lump) => shown(&save.join(lump)),
            None => shown(save),
        };
        format!("{file}{}", self.within_file())
    }

    /// What follows the name of the file, each part after a comma.
    pub(super) fn within_file(&self) -> impl Display {
        fmt::from_fn(move |f| {
            if let Some(offset) = self.offset {
                write!(f, ", byte {offset} ({offset:#x})")?;
            }
            if !self.field.is_empty() {
                write!(f, ", in `{}`", printable(&self.field))?;
            }
            Ok(())
        })
    }
}

/// The margin at the left, which is as wide as the offsets of an excerpt.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gutter(usize);

impl Default for Gutter {
    fn default() -> Self {
        Self(gutter_width(Span::default()))
    }
}

impl Gutter {
    pub(super) fn arrow(self, place: impl Display) -> String {
        format!("{:2$}{} {place}", "", paint(GUTTER, "-->"), self.0)
    }

    pub(super) fn help(self, advice: &str) -> String {
        let label = paint(BOLD, "help:");
        format!("{} {label} {advice}", self.mark("="))
    }

    fn mark(self, sign: &str) -> String {
        format!("{:2$} {}", "", paint(GUTTER, sign), self.0)
    }
}

/// The lines that give a finding's message, with the bytes at fault if those tell something.
#[derive(Debug, Clone)]
pub(super) struct Evidence {
    pub(super) gutter: Gutter,
    /// Each has its line end.
    pub(super) lines: String,
}

impl Evidence {
    /// `bytes` are those of the file that the finding is in.
    pub(super) fn of(severity: Severity, finding: &Finding, bytes: &[u8]) -> Self {
        let has_bytes = !bytes.is_empty() && finding.span != Span::default();
        if !has_bytes || severity == Severity::Note || is_against_a_game(finding.rule) {
            return Self::in_words(severity, &finding.message);
        }
        let gutter = Gutter(gutter_width(finding.span));
        let bar = gutter.mark("|");
        let excerpt = Excerpt {
            bytes,
            span: finding.span,
            style: style_of(severity),
            label: &finding.message,
        };
        let lines = format!("{bar}\n{excerpt}{bar}\n");
        Self { gutter, lines }
    }

    pub(super) fn in_words(severity: Severity, message: &str) -> Self {
        let gutter = Gutter::default();
        let message = paint(style_of(severity), message);
        let lines = format!("{} {message}\n", gutter.mark("|"));
        Self { gutter, lines }
    }
}
