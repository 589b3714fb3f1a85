//! A program under test that is a command.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use savecheck_codec::text::printable;
use wait_timeout::ChildExt;

use super::program::{Answer, Behaviour, Program, Question};

/// Stands for the folder in which to encode a slot.
pub(super) const OUTPUT: &str = "{out}";
const INPUT: &str = "{}";
const FORMAT: &str = "{format}";

/// A program that prints more is stopped, before it fills the disk.
const MOST_OUTPUT: u64 = 64 << 20;
/// How often the size of its output is looked at.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// How much of the end of standard error is kept. A traceback has its cause there.
const KEPT_STDERR: u64 = 2000;
const RUST_PANIC: i32 = 101;
/// What `sh` and `env` exit with for a command that they cannot run or find, and what `cmd` does.
const CANNOT_START: [i32; 3] = [126, 127, 9009];

/// A command, with placeholders in its words.
#[derive(Debug)]
pub(super) struct Process<'a> {
    pub(super) words: &'a [OsString],
    pub(super) timeout: Duration,
}

impl Process<'_> {
    fn has(&self, placeholder: &str) -> bool {
        let mut words = self.words.iter();
        words.any(|word| word.to_string_lossy().contains(placeholder))
    }

    fn reads_stdin(&self, question: Question<'_>) -> bool {
        !self.has(INPUT) && !question.input.is_dir()
    }

    fn filled(&self, question: Question<'_>) -> Vec<OsString> {
        let fill = |word: &OsString| match word.to_str() {
            Some(word) => word
                .replace(FORMAT, question.format.name())
                .replace(OUTPUT, &question.output.to_string_lossy())
                .replace(INPUT, &question.input.to_string_lossy())
                .into(),
            None => word.clone(),
        };
        self.words.iter().map(fill).collect()
    }

    /// `None` if the program had to be stopped.
    fn wait(&self, child: &mut Child, outputs: [&File; 2]) -> Result<Option<ExitStatus>> {
        let start = Instant::now();
        while let Some(left) = self.timeout.checked_sub(start.elapsed()) {
            if let Some(status) = child.wait_timeout(left.min(WATCH_INTERVAL))? {
                return Ok(Some(status));
            }
            if outputs[0].metadata()?.len() + outputs[1].metadata()?.len() > MOST_OUTPUT {
                break;
            }
        }
        stop(child)?;
        Ok(None)
    }
}

impl Program for Process<'_> {
    fn ask(&self, question: Question<'_>) -> Result<Answer> {
        let words = self.filled(question);
        let (program, arguments) = words.split_first().context("there is no program to run")?;
        let name = program.to_string_lossy();
        let stdin = if self.reads_stdin(question) {
            File::open(question.input)?.into()
        } else {
            Stdio::null()
        };
        // Files, not pipes, so that a program that prints much cannot block.
        let stdout = tempfile::tempfile()?;
        let stderr = tempfile::tempfile()?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command
            .spawn()
            .with_context(|| format!("cannot start {}", printable(&name)))?;

        let status = self.wait(&mut child, [&stdout, &stderr])?;
        let exit_code = status.and_then(|status| status.code());
        let stderr_start = stderr.metadata()?.len().saturating_sub(KEPT_STDERR);
        let stderr = read_part(stderr, stderr_start, KEPT_STDERR)?;
        let stderr = String::from_utf8_lossy(&stderr).trim_end().to_owned();
        if let Some(code) = exit_code.filter(|code| CANNOT_START.contains(code)) {
            bail!(
                "cannot start the program: {} exited with {code}, which means that it could not \
                 run a command. Its standard error is: {}",
                printable(&name),
                printable(&stderr)
            );
        }
        Ok(Answer {
            behaviour: status.map_or(Behaviour::Hung, behaviour),
            exit_code,
            stdout: read_part(stdout, 0, MOST_OUTPUT)?,
            stderr,
        })
    }

    fn can_write_a_folder(&self) -> bool {
        self.has(OUTPUT)
    }

    fn command_line(&self, question: Question<'_>) -> Option<String> {
        let quote = |word: &OsString| shell_escape::escape(word.to_string_lossy()).into_owned();
        let mut words: Vec<_> = self.filled(question).iter().map(quote).collect();
        if self.reads_stdin(question) {
            words.push("<".into());
            words.push(quote(&question.input.into()));
        }
        Some(words.join(" "))
    }
}

fn behaviour(status: ExitStatus) -> Behaviour {
    match status.code() {
        Some(0) => Behaviour::Accepted,
        // A shell reports a signal as 128 and its number; Windows reports a fault as a negative code.
        None | Some(RUST_PANIC | 129..=159 | ..0) => Behaviour::Crashed,
        Some(_) => Behaviour::Rejected,
    }
}

fn read_part(mut file: File, start: u64, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Ends the program, and on Unix all that it has started.
fn stop(child: &mut Child) -> Result<()> {
    // This fails if the program has just ended by itself, which is as good.
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    child.kill()?;
    Ok(child.wait().map(drop)?)
}
