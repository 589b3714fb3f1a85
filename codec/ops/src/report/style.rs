//! The colours of reports.

use std::fmt::{self, Display};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use savecheck_codec::{Rule, Severity, text};

pub(crate) const BOLD: Style = Style::new().bold();
pub(super) const GUTTER: Style = AnsiColor::BrightBlue.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::BrightGreen.on_default().bold();

pub(super) fn style_of(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::BrightRed,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::BrightCyan,
    };
    colour.on_default().bold()
}

pub(crate) fn paint(style: Style, text: impl Display) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{style}{text}{style:#}"))
}

/// `error`, `warning` or `note`, in its colour.
pub fn severity_label(severity: Severity) -> impl Display {
    paint(style_of(severity), severity.name())
}

/// Such as `error[tag/stale-length]`, in the severity's colour.
pub(crate) fn heading(severity: Severity, rule: &Rule) -> impl Display {
    let text = format!("{}[{}]", severity.name(), rule.id);
    paint(style_of(severity), text)
}

/// A path as it is safe to print.
pub(super) fn shown(path: &Path) -> String {
    text::printable(&path.to_string_lossy()).to_string()
}
