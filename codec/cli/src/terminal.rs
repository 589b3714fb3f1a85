//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use savecheck_codec::Severity;
use savecheck_codec::text::printable;
use savecheck_ops::report::severity_label;
use tabwriter::TabWriter;

const BUFFER_BYTES: usize = 64 << 10;

/// Standard output, where a closed pipe is no error: the exit code stays what it would have been.
pub(crate) struct Out {
    stream: BufWriter<StdoutLock<'static>>,
    is_closed: bool,
}

impl Out {
    pub(crate) fn new() -> Self {
        Self {
            stream: BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock()),
            is_closed: false,
        }
    }

    /// Writes text that has styles, which are dropped where they are not wanted.
    pub(crate) fn styled(&mut self, text: &str) -> io::Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        if AutoStream::choice(&io::stdout()) == ColorChoice::Never {
            return write!(self, "{}", anstream::adapter::strip_str(text));
        }
        // An old Windows console takes styles as calls and not as bytes, so they skip the buffer.
        self.flush()?;
        self.unless_closed(|_| anstream::stdout().write_all(text.as_bytes()))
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

/// Prints a message to standard error.
pub(crate) fn complain(severity: Severity, message: impl Display) {
    let label = severity_label(severity);
    let message = message.to_string();
    // If this fails, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr(), "{label}: {}", printable(&message));
}

/// Prints a note to standard error.
pub(crate) fn note(message: impl Display) {
    complain(Severity::Note, message);
}

/// A path as it is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).to_string()
}
