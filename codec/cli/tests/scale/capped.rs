//! Runs the program under caps on its memory, its processor time and its output.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use crate::settings::{MB, Settings};

const MEMORY_PER_BYTE: usize = 12;

/// A node of 7 bytes can get a line with a path of some 250 bytes.
const OUTPUT_PER_BYTE: usize = 48;

/// Room for the HTML page, and for the long paths that a listing gives whole before it cuts them.
const FIXED_OUTPUT: usize = 2 * MB;

/// Many times what any command takes, so that only a cost that is not linear reaches it.
const SECONDS_PER_MB: usize = if cfg!(debug_assertions) { 20 } else { 1 };
const FIXED_SECONDS: usize = 5;

#[derive(Clone, Copy)]
pub(crate) struct Caps {
    pub(crate) memory: usize,
    pub(crate) output: usize,
    seconds: usize,
}

impl Caps {
    pub(crate) fn for_input(input: usize, settings: &Settings) -> Self {
        Self {
            memory: MEMORY_PER_BYTE * input + settings.fixed_memory,
            output: OUTPUT_PER_BYTE * input + FIXED_OUTPUT,
            seconds: SECONDS_PER_MB * input / MB + FIXED_SECONDS,
        }
    }
}

pub(crate) struct Outcome {
    pub(crate) status: ExitStatus,
    /// The bytes of standard output and standard error, and of the files at `out`.
    pub(crate) output: usize,
    /// The start of standard error.
    pub(crate) complaint: String,
    /// From GNU `time`: the peak in KiB, the user and system seconds, and the elapsed seconds.
    pub(crate) usage: Option<String>,
}

/// Runs a command line, whose words have no spaces in them, in a folder.
pub(crate) fn run(line: &str, folder: &Path, caps: Caps, settings: &Settings) -> Outcome {
    let errors = folder.join("stderr");
    let usage = folder.join("usage");
    let script = format!(
        "ulimit -c 0 && ulimit -d {} && ulimit -t {} && exec \"$@\"",
        caps.memory / 1024,
        caps.seconds
    );
    let mut command = Command::new("sh");
    command.args(["-c", &script, "sh"]);
    if let Some(time) = &settings.gnu_time {
        command.args([time, "-q", "-f", "%M\t%U\t%S\t%e", "-o"]);
        command.arg(&usage);
    }
    let mut child = command
        .arg(&settings.program)
        .args(line.split(' '))
        .current_dir(folder)
        .env("HOME", folder)
        .env("RUST_BACKTRACE", "0")
        // Each thread's stack counts as data, and the cap must not depend on the machine.
        .env("RAYON_NUM_THREADS", "1")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(File::create(&errors).unwrap())
        .spawn()
        .unwrap();

    // Closing the pipe just past the cap stops a program that would write without end.
    let mut stdout = child.stdout.take().unwrap().take(caps.output as u64 + 1);
    let printed = io::copy(&mut stdout, &mut io::sink()).unwrap() as usize;
    drop(stdout);
    let status = child.wait().unwrap();

    let usage = fs::read_to_string(usage).ok();
    Outcome {
        status,
        output: printed + bytes_at(&errors) + bytes_at(&folder.join("out")),
        complaint: start_of(&errors),
        usage: usage.map(|text| text.trim().to_owned()),
    }
}

fn start_of(path: &Path) -> String {
    let mut start = Vec::new();
    let file = File::open(path).unwrap();
    file.take(300).read_to_end(&mut start).unwrap();
    String::from_utf8_lossy(&start).into_owned()
}

/// The size of a file, or of all the files under a folder; 0 if there is neither.
pub(crate) fn bytes_at(path: &Path) -> usize {
    let entries = walkdir::WalkDir::new(path).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    let sizes = files.map(|file| file.metadata().unwrap().len() as usize);
    sizes.sum()
}
