//! The colours of reports and listings.

use std::fmt::{self, Display};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use savecheck_codec::{Rule, Severity, text};

use super::verdict::Status;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const GUTTER: Style = AnsiColor::BrightBlue.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::BrightGreen.on_default().bold();
/// The two sides of a difference.
pub(crate) const OLD: Style = AnsiColor::Red.on_default();
pub(crate) const NEW: Style = AnsiColor::Green.on_default();
/// A value beside its path.
pub(crate) const VALUE: Style = AnsiColor::Cyan.on_default();
/// Bytes that only frame a save's values.
pub(crate) const FRAMING: Style = Style::new().dimmed();

pub(crate) fn style_of(severity: Severity) -> Style {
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

/// `ok`, `warning` or `error`, in its colour.
pub fn status_label(status: Status) -> impl Display {
    let style = match status {
        Status::Ok => GOOD,
        Status::Warning => style_of(Severity::Warning),
        Status::Error => style_of(Severity::Error),
    };
    paint(style, status.name())
}

/// The heading of a table's column.
pub fn column_heading(text: &str) -> impl Display {
    paint(BOLD, text)
}

/// Such as `error[tag/stale-length]`, in the severity's colour.
pub(crate) fn heading(severity: Severity, rule: &Rule) -> impl Display {
    let text = format!("{}[{}]", severity.name(), rule.id);
    paint(style_of(severity), text)
}

/// A path as it is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    text::printable(&path.to_string_lossy()).to_string()
}
