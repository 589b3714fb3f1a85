//! The command line: a file for each subcommand.

mod check;
mod convert;
mod diff;
mod dump;
mod explain;
mod get;
mod globals;
mod options;
mod repair;
mod set;
mod show;
mod slots;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;
use clap::{CommandFactory, Parser};
use savecheck_codec::Severity;
use savecheck_codec::text::printable;

use crate::render::{paint, style_of};

/// Tells whether a game save is sound and, if not, at which byte and why.
///
/// Reads Treasure Adventure Game's game_save_N.dat, and OHRRPGCE's .rsav files, legacy .sav files
/// and slot folders.
#[derive(Parser)]
#[command(name = "savecheck", version, max_term_width = 100, after_help = EXIT_CODES)]
enum Command {
    /// Check saves, and the saves in folders
    Check(check::Options),
    /// Say what a rule means and what to do, or list the rules
    Explain(explain::Options),
    /// Show a save as a player knows it
    Show(show::Options),
    /// Show every byte of a save with its meaning
    Dump(dump::Options),
    /// Compare two saves, field by field
    Diff(diff::Options),
    /// Print one value
    Get(get::Options),
    /// Change or add one value, keeping a backup
    Set(set::Set),
    /// Remove one value, keeping a backup
    Unset(set::Unset),
    /// Write a sound copy of a damaged save
    Repair(repair::Options),
    /// Convert among OHRRPGCE's formats, and any save to JSON and back
    Convert(convert::Options),
    /// List a game's saves, from every place and format
    Slots(slots::Options),
    /// Read or write a save's script globals
    #[command(subcommand)]
    Globals(globals::Options),
}

const EXIT_CODES: &str = "Exit codes: 0 done, and no error found; 1 an error in a save, or a difference; \
                          2 wrong usage, an unreadable path, a refused operation, or no save found.";

/// How a command ended, in rising order of gravity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Fine = 0,
    Found = 1,
    Failed = 2,
}

/// Standard output, where a closed pipe is no error: the exit code stays what it would have been.
struct Out {
    stream: BufWriter<Box<dyn Write>>,
    closed: bool,
}

impl Out {
    fn new() -> Self {
        Self {
            stream: BufWriter::with_capacity(1 << 16, Box::new(io::stdout().lock())),
            closed: false,
        }
    }

    /// Writes text that has styles, which are dropped where they are not wanted.
    fn styled(&mut self, text: &str) -> io::Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        match AutoStream::choice(&io::stdout()) {
            ColorChoice::Never => write!(self, "{}", anstream::adapter::strip_str(text)),
            _ => self.flush().and_then(|()| {
                self.unless_closed(|_| anstream::stdout().write_all(text.as_bytes()))
            }),
        }
    }

    fn unless_closed(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match if self.closed {
            Ok(())
        } else {
            write(&mut self.stream)
        } {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.closed = true,
            other => other?,
        }
        Ok(())
    }
}

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|stream| stream.write_all(bytes))
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(|stream| stream.flush())
    }
}

/// Prints a message to standard error. If that fails, there is nowhere left to say so.
fn complain(severity: Severity, message: impl std::fmt::Display) {
    let _ = writeln!(
        anstream::stderr(),
        "{}: {}",
        paint(style_of(severity), severity.name()),
        printable(&message.to_string())
    );
}

/// The command line's definition, for man pages and completions.
pub fn command() -> clap::Command {
    Command::command()
}

/// Runs the program with the process's arguments.
pub fn run() -> ExitCode {
    let (command, out) = (Command::parse(), &mut Out::new());
    let exit = dispatch(command, out)
        .and_then(|exit| Ok(out.flush().map(|()| exit)?))
        .unwrap_or_else(|error| {
            let _ = out.flush();
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
            {
                return Exit::Fine;
            }
            complain(Severity::Error, format_args!("{error:#}"));
            if !is_damage(&error) {
                return Exit::Failed;
            }
            complain(
                Severity::Note,
                "`savecheck check` shows the damage, and `savecheck repair` may mend it",
            );
            Exit::Found
        });
    ExitCode::from(exit as u8)
}

fn is_damage(error: &anyhow::Error) -> bool {
    use savecheck_codec::Error::Damaged;
    use savecheck_store::Error::{Codec, TooLarge};
    matches!(error.downcast_ref(), Some(Damaged(_)))
        || matches!(error.downcast_ref(), Some(Codec(Damaged(_)) | TooLarge(_)))
}

fn dispatch(command: Command, out: &mut Out) -> Result<Exit> {
    match command {
        Command::Check(options) => check::run(&options, out),
        Command::Explain(options) => explain::run(&options, out),
        Command::Show(options) => show::run(&options, out),
        Command::Dump(options) => dump::run(&options, out),
        Command::Diff(options) => diff::run(&options, out),
        Command::Get(options) => get::run(&options, out),
        Command::Set(options) => set::set(&options, out),
        Command::Unset(options) => set::unset(&options, out),
        Command::Repair(options) => repair::run(&options, out),
        Command::Convert(options) => convert::run(&options, out),
        Command::Slots(options) => slots::run(&options, out),
        Command::Globals(options) => globals::run(&options, out),
    }
}
