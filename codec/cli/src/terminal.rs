//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use savecheck_codec::Severity;
use savecheck_codec::text::printable;
use savecheck_ops::report::severity_label;
use savecheck_ops::{Screen, Style};
use tabwriter::TabWriter;
use terminal_size::{Height, Width, terminal_size_of};

use crate::wrap::Wrapping;

const BUFFER_BYTES: usize = 64 << 10;
/// The width of a terminal that does not tell its own.
const USUAL_COLUMNS: usize = 80;

/// Standard output, where a closed pipe is no error: the exit code stays what it would have been.
///
/// What is written to it directly goes out as it is. Text for people goes by way of [`Out::text`].
pub(crate) struct Out {
    stream: BufWriter<AutoStream<StdoutLock<'static>>>,
    screen: Screen,
    is_closed: bool,
}

impl Out {
    pub(crate) fn new() -> Self {
        let stdout = io::stdout();
        let screen = Screen {
            has_colour: AutoStream::choice(&stdout) != ColorChoice::Never,
            columns: stdout
                .is_terminal()
                .then(|| columns(terminal_size_of(&stdout))),
        };
        // Neither strips anything. The first turns styles into calls for an old Windows console.
        let stream = if screen.has_colour {
            AutoStream::always(stdout.lock())
        } else {
            AutoStream::always_ansi(stdout.lock())
        };
        Self {
            stream: BufWriter::with_capacity(BUFFER_BYTES, stream),
            screen,
            is_closed: false,
        }
    }

    /// What it is shown on.
    pub(crate) fn screen(&self) -> Screen {
        self.screen
    }

    /// A writer for lines of text for people. A terminal gets them wrapped, and a script whole.
    pub(crate) fn text(&mut self) -> Wrapping<&mut Self> {
        self.in_style(Style::Human)
    }

    /// A writer for text or for JSON, which is never wrapped.
    pub(crate) fn in_style(&mut self, style: Style) -> Wrapping<&mut Self> {
        let columns = self.screen.columns.filter(|_| style == Style::Human);
        Wrapping::new(self, columns)
    }

    /// Writes lines of text that have styles, which are dropped where they are not wanted.
    pub(crate) fn styled(&mut self, text: &str) -> io::Result<()> {
        // Each sound save of a batch comes this way.
        if text.is_empty() {
            return Ok(());
        }
        if self.screen.has_colour {
            return self.text().write_all(text.as_bytes());
        }
        write!(self.text(), "{}", anstream::adapter::strip_str(text))
    }

    /// Writes rows in aligned columns. No cell may hold a tab or a line end.
    pub(crate) fn table<const COLUMNS: usize>(
        &mut self,
        rows: impl IntoIterator<Item = [String; COLUMNS]>,
    ) -> io::Result<()> {
        let mut text = Vec::new();
        let mut table = TabWriter::new(&mut text).ansi(true);
        for row in rows {
            writeln!(table, "{}", row.join("\t"))?;
        }
        table.flush()?;
        self.styled(&String::from_utf8_lossy(&text))
    }

    fn unless_closed(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.is_closed {
            return Ok(());
        }
        match write(&mut self.stream) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.is_closed = true;
                Ok(())
            }
            other => other,
        }
    }
}

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|stream| stream.write_all(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(|stream| stream.flush())
    }
}

fn columns(size: Option<(Width, Height)>) -> usize {
    size.map_or(USUAL_COLUMNS, |(Width(columns), _)| columns.into())
}

/// As [`Out::in_style`], for standard error.
pub(crate) fn standard_error(style: Style) -> Wrapping<impl Write> {
    let stderr = io::stderr();
    let is_wrapped = style == Style::Human && stderr.is_terminal();
    let columns = is_wrapped.then(|| columns(terminal_size_of(&stderr)));
    Wrapping::new(anstream::stderr(), columns)
}

/// Prints a message to standard error.
pub(crate) fn complain(severity: Severity, message: impl Display) {
    let label = severity_label(severity);
    let message = message.to_string();
    // If this fails, there is nowhere left to say so.
    let _ = writeln!(
        standard_error(Style::Human),
        "{label}: {}",
        printable(&message)
    );
}

/// Prints a note to standard error.
pub(crate) fn note(message: impl Display) {
    complain(Severity::Note, message);
}

/// A path as it is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).to_string()
}
