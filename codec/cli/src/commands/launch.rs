//! How the program was started: its arguments, and whether it has a window to itself.

use std::ffi::{OsStr, OsString};
use std::path::Path;

/// The arguments, with wildcards expanded where no shell does that.
pub(super) fn arguments() -> Vec<OsString> {
    wild::args_os().collect()
}

/// Whether a first argument that is no subcommand is meant as a path. A mistyped subcommand is not.
pub(super) fn is_a_path(argument: &OsStr) -> bool {
    let text = argument.to_string_lossy();
    let looks_like_one = text.contains(['.', '/', std::path::MAIN_SEPARATOR]);
    !text.starts_with('-') && (looks_like_one || Path::new(argument).exists())
}

/// The window that Explorer opens for a program closes with it, before anyone has read the result.
#[cfg(windows)]
pub(super) fn keep_own_window_open() {
    use std::io::{Write, stderr, stdin};

    if is_started_by_explorer() == Some(true) {
        // There is nothing to do about a window that cannot be written to, or read from.
        let _ = write!(stderr(), "\nPress Enter to close this window.");
        let _ = stdin().read_line(&mut String::new());
    }
}

#[cfg(not(windows))]
pub(super) fn keep_own_window_open() {}

#[cfg(windows)]
fn is_started_by_explorer() -> Option<bool> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new();
    system.refresh_processes_specifics(
        ProcessesToUpdate::All,
        false,
        ProcessRefreshKind::nothing(),
    );
    let own = system.process(sysinfo::get_current_pid().ok()?)?;
    let parent = system.process(own.parent()?)?;
    Some(parent.name().eq_ignore_ascii_case("explorer.exe"))
}
