//! Builds, seeds and runs the fuzz targets, and files what they find.

mod fuzzer;

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::tools;
use fuzzer::Fuzzer;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The targets to run [default: all]
    #[arg(value_name = "TARGET")]
    pub(crate) targets: Vec<String>,
    /// How long each runs, such as 90, 30s or 5m. With 0, each only replays the inputs that it has
    #[arg(long, default_value = "1m", value_parser = duration)]
    pub(crate) time: Duration,
    /// Do without AddressSanitizer even if a nightly toolchain is installed
    #[arg(long)]
    pub(crate) no_sanitizer: bool,
    /// How many run at once [default: one for each core]
    #[arg(long)]
    pub(crate) jobs: Option<NonZero<usize>>,
    /// Afterwards, make `fuzz/corpus` the fewest inputs that reach all the code that was reached
    #[arg(long)]
    pub(crate) keep: bool,
}

fn duration(text: &str) -> Result<Duration> {
    let time = text
        .parse()
        .map(Duration::from_secs)
        .or_else(|_| humantime::parse_duration(text))?;
    ensure!(time.subsec_nanos() == 0, "it must be whole seconds");
    Ok(time)
}

/// Holds each target's seeds, its flags, and the inputs that runs have found.
fn work_folder() -> PathBuf {
    tools::target_folder().join("fuzz")
}

pub(crate) fn run(sh: &Shell, options: &Options) -> Result<()> {
    tools::ensure_installed(sh, "cargo-fuzz", &["cargo", "fuzz"])?;
    let targets = chosen_targets(sh, options)?;
    let programs = build(sh, options)?;
    let work = work_folder();
    cmd!(sh, "cargo run --quiet --package savecheck-fuzz")
        .args(["--example", "seeds"])
        .arg(&work)
        .run()?;
    if options.keep {
        sh.copy_file(work.join("save.dict"), "fuzz/dictionaries")?;
    }

    println!(
        "{:<16}{:>12}{:>10}{:>8}",
        "target", "runs", "a second", "edges"
    );
    let results = in_parallel(&targets, options, |target| {
        let fuzzer = Fuzzer::new(&programs, &work, target)?;
        let runs = fuzzer.run(options.time)?;
        if options.keep {
            fuzzer.keep()?;
        }
        Ok(runs)
    })?;
    let total: u64 = results.iter().flatten().sum();
    println!("{:<16}{total:>12}", "total");
    results.into_iter().try_for_each(|result| result.map(drop))
}

fn chosen_targets(sh: &Shell, options: &Options) -> Result<Vec<String>> {
    let known = cmd!(sh, "cargo fuzz list").read()?;
    let known: Vec<_> = known.lines().map(String::from).collect();
    for target in &options.targets {
        ensure!(
            known.contains(target),
            "there is no target `{target}`; there are {}",
            known.join(", ")
        );
    }
    if options.targets.is_empty() {
        return Ok(known);
    }
    Ok(options.targets.clone())
}

/// Does the work for every target, even after one has failed.
fn in_parallel(
    targets: &[String],
    options: &Options,
    work: impl Fn(&str) -> Result<u64> + Sync,
) -> Result<Vec<Result<u64>>> {
    let jobs = options
        .jobs
        .map_or_else(thread::available_parallelism, Ok)?;
    let queue = Mutex::new(targets.iter());
    let next = || queue.lock().ok()?.next();
    let worker = || Vec::from_iter(std::iter::from_fn(next).map(|target| work(target)));
    Ok(thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(worker)).collect();
        let results = workers.into_iter().map(|worker| worker.join());
        let results = results.flat_map(|results| results.expect("workers do not panic"));
        results.collect()
    }))
}

/// Returns the folder with the targets' programs.
fn build(sh: &Shell, options: &Options) -> Result<PathBuf> {
    let toolchains = cmd!(sh, "rustup toolchain list")
        .ignore_stderr()
        .read()
        .unwrap_or_default();
    let nightly = toolchains
        .split_whitespace()
        .find(|name| name.starts_with("nightly"))
        .filter(|_| !options.no_sanitizer);
    let (cargo, sanitizer) = match nightly {
        Some(nightly) => (cmd!(sh, "rustup run {nightly} cargo"), "address"),
        None => (cmd!(sh, "cargo"), "none"),
    };
    let folder = tools::target_folder().join(format!("fuzz-build-{sanitizer}"));
    // cargo-fuzz builds one target or all.
    let only = match &options.targets[..] {
        [one] => Some(one),
        _ => None,
    };
    cargo
        .args(["fuzz", "build", "--sanitizer", sanitizer, "--target-dir"])
        .arg(&folder)
        .args(only)
        .run()?;
    Ok(folder.join(tools::host(sh)?).join("release"))
}
