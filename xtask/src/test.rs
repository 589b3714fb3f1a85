//! Runs every suite of tests, even after one fails, and ends with a total.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Read, Write};
use std::process::{Command, ExitCode};

use anyhow::Result;

use crate::tools;

/// Runs in the user's own folder, and passes cargo's exit code on.
pub(crate) fn run(arguments: &[OsString]) -> Result<ExitCode> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.arg("test").args(defaults(arguments)).args(arguments);
    if io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none() {
        let chosen = std::env::var_os("CARGO_TERM_COLOR");
        cargo.env("CARGO_TERM_COLOR", chosen.unwrap_or("always".into()));
    }
    // One pipe keeps the suites' results and cargo's remarks on them in order.
    let (reader, writer) = io::pipe()?;
    let mut child = cargo.stdout(writer.try_clone()?).stderr(writer).spawn()?;
    // The command holds the writing end, and the reader would wait for it for ever.
    drop(cargo);
    let output = show_and_keep(reader)?;
    let status = child.wait()?;

    let total = Total::of(&anstream::adapter::strip_str(&output).to_string());
    println!("\n{total}");
    if !status.success() && total.failures.is_empty() {
        println!("But cargo failed, so not every test has run. Its error is above.");
    }
    Ok(tools::exit_code(status))
}

/// The options that make cargo run everything, but for those that the user's own make needless.
fn defaults(arguments: &[OsString]) -> Vec<&'static str> {
    let for_cargo = arguments.iter().take_while(|argument| *argument != "--");
    let for_cargo: Vec<_> = for_cargo.map(|word| word.to_string_lossy()).collect();
    let has = |option: &str| for_cargo.iter().any(|word| word.starts_with(option));
    let mut defaults = Vec::new();
    if !has("--workspace") && !has("--package") && !has("-p") {
        defaults.push("--workspace");
    }
    if !has("--no-fail-fast") {
        defaults.push("--no-fail-fast");
    }
    defaults
}

/// Passes output on as it comes, and not by lines, since a quiet run shows its progress in dots.
fn show_and_keep(mut reader: impl Read) -> io::Result<String> {
    let mut stdout = io::stdout();
    let mut kept = Vec::new();
    let mut buffer = [0; 8192];
    loop {
        let len = reader.read(&mut buffer)?;
        if len == 0 {
            return Ok(String::from_utf8_lossy(&kept).into_owned());
        }
        stdout.write_all(&buffer[..len])?;
        stdout.flush()?;
        kept.extend(&buffer[..len]);
    }
}

#[derive(Default)]
struct Total {
    passed: usize,
    failed: usize,
    ignored: usize,
    /// How many suites ended without a result.
    crashed: usize,
    failures: Vec<FailedSuite>,
}

struct FailedSuite {
    /// The arguments of `cargo test` that select it.
    arguments: String,
    /// Its failed tests; none if it crashed.
    tests: Vec<String>,
}

impl Total {
    /// Reads the output of `cargo test`. Stable Rust has no form of it for programs.
    fn of(output: &str) -> Self {
        let lines: Vec<_> = output.lines().collect();
        let mut total = Self::default();
        let mut failed_tests = Vec::new();
        // A test may run a suite of its own, whose output must not count.
        let mut open_suites = 0_usize;
        for (index, line) in lines.iter().enumerate() {
            if is_start_of_suite(line) {
                open_suites += 1;
            } else if let Some(result) = line.strip_prefix("test result: ") {
                open_suites = open_suites.saturating_sub(1);
                if open_suites == 0 {
                    total.passed += count_of("passed", result);
                    total.ignored += count_of("ignored", result);
                    let failed = count_of("failed", result);
                    total.failed += failed;
                    failed_tests.extend(last_names(&lines[..index], failed));
                }
            } else if let Some(arguments) = failed_suite(line) {
                open_suites = 0;
                total.crashed += usize::from(failed_tests.is_empty());
                total.failures.push(FailedSuite {
                    arguments: arguments.to_owned(),
                    tests: std::mem::take(&mut failed_tests),
                });
            }
        }
        total
    }
}

/// Such as `running 3 tests`.
fn is_start_of_suite(line: &str) -> bool {
    let words: Vec<_> = line.split(' ').collect();
    matches!(words[..], ["running", count, "test" | "tests"] if count.parse::<usize>().is_ok())
}

/// A number in a result such as `ok. 3 passed; 0 failed; 1 ignored`.
fn count_of(outcome: &str, result: &str) -> usize {
    let words: Vec<_> = result.split([' ', ';']).collect();
    let pair = words.windows(2).find(|pair| pair[1] == outcome);
    pair.and_then(|pair| pair[0].parse().ok()).unwrap_or(0)
}

/// A suite lists its failed tests just before its result.
fn last_names(lines: &[&str], count: usize) -> Vec<String> {
    let names = lines.iter().rev().filter(|line| !line.is_empty());
    let mut names: Vec<_> = names.take(count).map(|name| name.trim().into()).collect();
    names.reverse();
    names
}

/// The arguments in ``error: test failed, to rerun pass `-p name --lib` ``.
fn failed_suite(line: &str) -> Option<&str> {
    // A suite that crashes may leave its last line unfinished.
    let (_, arguments) = line.split_once("test failed, to rerun pass `")?;
    arguments.strip_suffix('`')
}

impl Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for suite in &self.failures {
            let outcome = if suite.tests.is_empty() {
                "Crashed"
            } else {
                "Failed"
            };
            writeln!(f, "{outcome}: cargo xtask test {}", suite.arguments)?;
            for test in &suite.tests {
                writeln!(f, "    {test}")?;
            }
        }
        write!(
            f,
            "Total: {} passed, {} failed, {} ignored.",
            self.passed, self.failed, self.ignored
        )?;
        if self.crashed > 0 {
            write!(
                f,
                " Suites that crashed, and are not counted: {}.",
                self.crashed
            )?;
        }
        Ok(())
    }
}
