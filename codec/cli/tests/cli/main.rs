//! The program, run as users run it.

mod agreement;
mod annotations;
mod batch;
mod check;
mod check_batches;
mod check_options;
#[cfg(unix)]
mod check_search;
mod convert;
mod convert_options;
mod convert_outputs;
mod diff;
mod edit;
mod edit_in_place;
mod exit_codes;
mod globals;
mod inputs;
mod launch;
mod legacy;
#[cfg(unix)]
mod limits;
mod look;
mod manual;
mod outputs;
mod reading_commands;
mod repair;
mod repair_account;
mod rescue;
mod slots;
#[cfg(unix)]
mod slots_places;
#[cfg(unix)]
mod slots_rows;
mod snapshot;
mod streams;
mod support;
#[cfg(unix)]
mod terminal;
mod updates;
#[cfg(unix)]
mod users;
mod verdicts;
#[cfg(windows)]
mod windows;
mod writes;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{fmt, fs};

use savecheck_difference::{assert_same, clip};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_savecheck");

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn sample(path: &str) -> Vec<u8> {
    fs::read(repository().join("corpus").join(path)).expect(path)
}

/// Each file's bytes, by its path from `root`. If that is a file, its path is empty.
fn files_under(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(root) {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let below = entry.path().strip_prefix(root).unwrap().to_str().unwrap();
            files.insert(below.to_owned(), fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// A folder to work in, which is also the home folder. Its name has a space.
struct Sandbox(TempDir);

struct Ran {
    code: i32,
    out: String,
    err: String,
}

/// Shows only the start of each output.
impl fmt::Debug for Ran {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "exit code {}", self.code)?;
        writeln!(f, "stdout: {}", clip(&self.out))?;
        write!(f, "stderr: {}", clip(&self.err))
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| with_slashes(&String::from_utf8_lossy(&bytes)));
        Self {
            code: output.status.code().unwrap_or(-1),
            out,
            err,
        }
    }
}

/// Spells Windows's paths as other systems do, in text and in JSON. Escapes stay as they are.
fn with_slashes(text: &str) -> String {
    if !cfg!(windows) {
        return text.to_owned();
    }
    let mut respelt = String::new();
    let mut rest = text;
    while let Some(start) = rest.find('\\') {
        let after = rest[start..].trim_start_matches('\\');
        let is_an_escape = match after.as_bytes() {
            [b'"', ..] | [b'u', b'{' | b'0', ..] => true,
            [b'x', high, low, ..] => high.is_ascii_hexdigit() && low.is_ascii_hexdigit(),
            _ => false,
        };
        let backslashes = &rest[start..rest.len() - after.len()];
        respelt += &rest[..start];
        respelt += if is_an_escape { backslashes } else { "/" };
        rest = after;
    }
    respelt + rest
}

impl Sandbox {
    /// With copies of samples, each under a new name.
    fn with(samples: &[(&str, &str)]) -> Self {
        let sandbox = Self(
            tempfile::Builder::new()
                .prefix("my saves")
                .tempdir()
                .unwrap(),
        );
        for (name, path) in samples {
            let source = repository().join("corpus").join(path);
            let files = files_under(&source);
            assert!(!files.is_empty(), "{path} has no file");
            for (below, bytes) in files {
                sandbox.write(format!("{name}/{below}").trim_end_matches('/'), bytes);
            }
        }
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect(name)
    }

    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_under(self.0.path())
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("HOME", self.0.path())
            .env("APPDATA", self.0.path())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs savecheck with arguments as a shell would split them.
    fn run(&self, line: &str) -> Ran {
        self.command(PROGRAM)
            .args(shlex::split(line).unwrap())
            .output()
            .unwrap()
            .into()
    }

    /// What it prints, where it must exit with `code`.
    #[track_caller]
    fn expect(&self, code: i32, line: &str) -> String {
        let ran = self.run(line);
        assert!(
            ran.code == code,
            "{line}: expected exit code {code}, found {ran:?}"
        );
        ran.out
    }

    #[track_caller]
    fn ok(&self, line: &str) -> String {
        self.expect(0, line).trim_end().to_owned()
    }

    /// It must succeed, and say `message` on standard error. Returns its standard output.
    #[track_caller]
    fn notes(&self, line: &str, message: &str) -> String {
        let ran = self.run(line);
        assert!(
            ran.code == 0 && ran.err.contains(message),
            "{line}: expected exit code 0 and {message:?}, found {ran:?}"
        );
        ran.out
    }

    /// It must exit with 2, say `reason`, and change no file.
    #[track_caller]
    fn refuses(&self, line: &str, reason: &str) {
        let before = self.files();
        let ran = self.run(line);
        assert!(
            ran.code == 2 && ran.err.contains(reason),
            "{line}: expected exit code 2 and {reason:?}, found {ran:?}"
        );
        assert_same!(self.files(), before, "the folder after `{line}`");
    }

    /// It must exit with `code`, and print exactly `expected` but for white space at the end.
    #[track_caller]
    fn prints(&self, code: i32, line: &str, expected: &str) {
        let out = self.expect(code, line);
        assert_same!(
            out.trim_end(),
            expected.trim_end(),
            "the output of `{line}`"
        );
    }

    #[track_caller]
    fn json_lines(&self, code: i32, line: &str) -> Vec<serde_json::Value> {
        self.expect(code, line)
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

#[track_caller]
fn assert_lacks(text: &str, part: &str) {
    if let Some(line) = text.lines().find(|line| line.contains(part)) {
        panic!("expected no {part:?}, found: {}", clip(line));
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{}", clip(text));
}
