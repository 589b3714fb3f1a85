//! Findings as workflow commands, which GitHub Actions shows as annotations.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use savecheck_codec::Severity;

use super::style::shown;

/// One workflow command, without its line end.
#[derive(Debug, Clone, Copy)]
pub struct Annotation<'a> {
    /// How grave it is.
    pub severity: Severity,
    /// The file that it is shown on.
    pub file: &'a Path,
    /// Its heading, such as a rule's id.
    pub title: &'a str,
    /// Its text, which may have several lines.
    pub message: &'a str,
}

impl Display for Annotation<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let command = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let file = escape_property(&shown(self.file));
        let title = escape_property(self.title);
        let message = escape_message(self.message);
        write!(f, "::{command} file={file},title={title}::{message}")
    }
}

/// Without this, a name in a save could end the command and start another.
fn escape_message(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
