//! Findings as workflow commands, which GitHub Actions shows as annotations.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use savecheck_codec::Severity;
use savecheck_codec::text::printable;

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
        // GitHub knows a file by its path from the repository's root.
        let file = self.file.strip_prefix(".").unwrap_or(self.file);
        let file = escape_property(&shown(file));
        let title = escape_property(self.title);
        let message = escape_message(self.message);
        write!(f, "::{command} file={file},title={title}::{message}")
    }
}

/// Without this, a name in a save could end the command and start another.
///
/// The runner takes `##[` for a command anywhere in a line. It has no escape for that or for `::`,
/// so those get the one that savecheck uses for text from a save.
fn escape_message(text: &str) -> String {
    let one_line = text
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A");
    printable(&one_line)
        .to_string()
        .replace("##[", r"##\x5b")
        .replace("::", r":\x3a")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
