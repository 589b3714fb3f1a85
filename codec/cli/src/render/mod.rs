//! Reports as text for people, JSON and JUnit.

pub(crate) mod hex;
pub(crate) mod human;
pub(crate) mod json;
pub(crate) mod junit;
mod report;

use std::fmt::{self, Display};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use savecheck_codec::{Severity, text};

pub(crate) use report::{Policy, Report, Status, Tally};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const GUTTER: Style = AnsiColor::BrightBlue.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::BrightGreen.on_default().bold();

pub(crate) fn style_of(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::BrightRed,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::BrightCyan,
    };
    colour.on_default().bold()
}

/// Styled text. The output stream drops the styles where they are not wanted.
pub(crate) fn paint(style: Style, text: impl Display) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{style}{text}{style:#}"))
}

/// A path as it is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    text::printable(&path.to_string_lossy()).to_string()
}
