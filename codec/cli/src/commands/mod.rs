//! The command line, with a file for each subcommand.

mod check;
mod convert;
mod diff;
mod diff_games;
mod dump;
mod explain;
mod get;
mod globals;
mod in_place;
mod launch;
mod options;
mod repair;
mod set;
mod show;
mod slots;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::failure::{self, Exit};
use crate::terminal::Out;

/// Tells whether a game save is sound and, if not, at which byte and why.
///
/// Reads Treasure Adventure Game's game_save_N.dat, and OHRRPGCE's .rsav files, legacy .sav files
/// and slot folders. Given a file or a folder and no command, it checks that.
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
    /// Compare two saves, or find what an update of a game does to its saves
    Diff(diff::Options),
    /// Print one value
    Get(get::Options),
    /// Change or add values, keeping a backup
    Set(set::Set),
    /// Remove values, keeping a backup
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

const EXIT_CODES: &str = "Exit codes: 0 done, and no error found; 1 an error in a save, or a \
    difference; 2 wrong usage, an unreadable path, a refused operation, or no save found.";

/// The command line's definition, for man pages and completions.
pub fn command() -> clap::Command {
    Command::command()
}

/// Runs the program with the process's arguments.
pub fn run() -> ExitCode {
    let mut arguments = launch::arguments();
    let is_a_subcommand = |name: &OsString| command().find_subcommand(name).is_some();
    let is_given_a_path = arguments.get(1).is_some_and(|first| {
        launch::is_a_path(first) && first != "help" && !is_a_subcommand(first)
    });
    // These are the two ways in which Explorer starts a program.
    let may_be_from_explorer = is_given_a_path || arguments.len() <= 1;
    if is_given_a_path {
        arguments.insert(1, "check".into());
    }
    let exit = match Command::try_parse_from(arguments) {
        Ok(command) => execute(command),
        Err(usage) => {
            // If this fails, there is nowhere left to say so.
            let _ = usage.print();
            usage.exit_code() as u8
        }
    };
    if may_be_from_explorer {
        launch::keep_own_window_open();
    }
    ExitCode::from(exit)
}

/// Returns the exit code.
fn execute(command: Command) -> u8 {
    let mut out = Out::new();
    let outcome = dispatch(command, &mut out);
    // What was printed before a failure comes before its message.
    let flushed = out.flush();
    let exit = match (outcome, flushed) {
        (Ok(exit), Ok(())) => exit,
        (Err(error), _) => failure::report(&error),
        (Ok(_), Err(error)) => failure::report(&error.into()),
    };
    exit as u8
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
