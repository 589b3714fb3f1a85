//! Runs the program under test on one case.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use wait_timeout::ChildExt;

const MOST_OUTPUT: u64 = 64 << 20;
const RUST_PANIC: i32 = 101;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Behaviour {
    Accepted,
    Rejected,
    Crashed,
    Hung,
}

impl Behaviour {
    pub(super) const NAMES: [&str; 4] = ["accepted", "rejected", "crashed", "hung"];

    pub(super) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// Returns what the program did, and what it printed.
pub(super) fn run(
    command: &[OsString],
    case: &Path,
    format: &str,
    timeout: Duration,
) -> Result<(Behaviour, Vec<u8>)> {
    let fill = |word: &OsString| match word.to_str() {
        Some(word) => word
            .replace("{format}", format)
            .replace("{}", &case.to_string_lossy())
            .into(),
        None => word.clone(),
    };
    let has_path = command
        .iter()
        .any(|word| word.to_string_lossy().contains("{}"));
    let input = if has_path || case.is_dir() {
        Stdio::null()
    } else {
        File::open(case)?.into()
    };
    ensure!(!command.is_empty(), "there is no program to run");
    // A file, not a pipe, so that a program that prints much cannot block.
    let mut output = tempfile::tempfile()?;
    let mut process = Command::new(fill(&command[0]));
    process
        .args(command[1..].iter().map(fill))
        .stdin(input)
        .stdout(output.try_clone()?)
        .stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut process, 0);
    let mut child = process
        .spawn()
        .with_context(|| format!("cannot run {}", command[0].display()))?;

    let behaviour = match child.wait_timeout(timeout)?.map(|status| status.code()) {
        None => stop(&mut child).map(|()| Behaviour::Hung)?,
        Some(Some(0)) => Behaviour::Accepted,
        // A shell reports a signal as 128 and its number; Windows reports a fault as a negative code.
        Some(None | Some(RUST_PANIC | 129..=159 | ..0)) => Behaviour::Crashed,
        Some(Some(_)) => Behaviour::Rejected,
    };
    let mut printed = Vec::new();
    output.rewind()?;
    output.take(MOST_OUTPUT).read_to_end(&mut printed)?;
    Ok((behaviour, printed))
}

/// Ends the program, and on Unix all that it has started.
fn stop(child: &mut Child) -> Result<()> {
    #[cfg(unix)]
    rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    )?;
    child.kill()?;
    Ok(child.wait().map(drop)?)
}
