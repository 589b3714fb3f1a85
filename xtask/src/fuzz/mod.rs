//! Builds, seeds and runs the fuzz targets, and files what they find.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::tools;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The targets to run [default: all]
    #[arg(value_name = "TARGET")]
    pub(crate) targets: Vec<String>,
    /// How long each runs, such as 90, 30s or 5m
    #[arg(long, default_value = "1m", value_parser = duration)]
    pub(crate) time: Duration,
    /// Do without AddressSanitizer even if a nightly toolchain is installed
    #[arg(long)]
    pub(crate) no_sanitizer: bool,
    /// How many run at once [default: one for each core]
    #[arg(long)]
    pub(crate) jobs: Option<NonZero<usize>>,
}

fn duration(text: &str) -> Result<Duration> {
    let time = text
        .parse()
        .map(Duration::from_secs)
        .or_else(|_| humantime::parse_duration(text))?;
    ensure!(time.as_secs() > 0, "the least is one second");
    Ok(time)
}

/// Holds a folder of inputs for each target. They are kept, so that each run builds on the last.
pub(crate) fn work_folder() -> PathBuf {
    tools::target_folder().join("fuzz")
}

pub(crate) fn run(sh: &Shell, options: &Options) -> Result<()> {
    let known = sh.read_dir("fuzz/fuzz_targets")?;
    let known: Vec<_> = known
        .iter()
        .filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()))
        .collect();
    let targets = if options.targets.is_empty() {
        &known
    } else {
        &options.targets
    };
    for target in targets {
        ensure!(
            known.contains(target),
            "there is no target `{target}`; there are {}",
            known.join(", ")
        );
    }
    let programs = build(sh, options)?;
    let work = work_folder();
    cmd!(
        sh,
        "cargo run --quiet --package savecheck-fuzz --example inputs -- seed {work}"
    )
    .run()?;

    println!(
        "{:<16}{:>12}{:>8}{:>10}",
        "target", "runs", "edges", "features"
    );
    let queue = Mutex::new(targets.iter());
    let next = || queue.lock().ok()?.next();
    let worker = || {
        std::iter::from_fn(next)
            .map(|target| fuzz(&programs, target, options.time))
            .collect::<Vec<_>>()
    };
    let jobs = options
        .jobs
        .map_or_else(thread::available_parallelism, Ok)?;
    let results: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(worker)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().expect("workers do not panic"))
            .collect()
    });
    println!(
        "{:<16}{:>12}",
        "total",
        results.iter().flatten().sum::<u64>()
    );
    results.into_iter().try_for_each(|result| result.map(drop))
}

/// Returns the folder with the targets' programs.
fn build(sh: &Shell, options: &Options) -> Result<PathBuf> {
    tools::ensure_installed(sh, "cargo-fuzz", &["cargo", "fuzz"])?;
    let toolchains = cmd!(sh, "rustup toolchain list")
        .ignore_stderr()
        .read()
        .unwrap_or_default();
    let nightly = toolchains
        .split_whitespace()
        .find(|name| name.starts_with("nightly"))
        .filter(|_| !options.no_sanitizer);
    let sanitizer = nightly.map_or("none", |_| "address");
    let folder = tools::target_folder().join(format!("fuzz-build-{sanitizer}"));
    let cargo = nightly.map_or_else(
        || cmd!(sh, "cargo"),
        |nightly| cmd!(sh, "rustup run {nightly} cargo"),
    );
    let only = options
        .targets
        .first()
        .filter(|_| options.targets.len() == 1);
    cargo
        .args([
            "fuzz",
            "build",
            "--features=libfuzzer",
            "--release",
            "--codegen-units=16",
            "--sanitizer",
            sanitizer,
        ])
        .arg("--target-dir")
        .arg(&folder)
        // Seeds and the dictionary get past magic numbers at a fraction of the cost.
        .arg("--no-trace-compares")
        .args(only)
        // Link-time optimisation breaks the sanitizer's link.
        .env("CARGO_PROFILE_RELEASE_LTO", "off")
        .env("CARGO_PROFILE_RELEASE_STRIP", "false")
        .env("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "true")
        .run()?;
    Ok(folder.join(tools::host(sh)?).join("release"))
}

/// Runs one target, prints its row, and returns its number of runs.
fn fuzz(programs: &Path, target: &str, time: Duration) -> Result<u64> {
    let sh = tools::shell()?;
    let work = work_folder();
    let program = programs.join(target);
    let inputs = work.join(target);
    let crash = work.join(format!("{target}.crash"));
    let seconds = time.as_secs().to_string();
    let dictionary = work.join("dictionary");
    // The store's target syncs every save, which only a file system in memory makes fast.
    if Path::new("/dev/shm").is_dir() {
        sh.set_var("TMPDIR", "/dev/shm");
    }
    let output = cmd!(
        sh,
        "{program} {inputs} -dict={dictionary} -max_total_time={seconds} -timeout=20 -malloc_limit_mb=1024
            -print_final_stats=1 -exact_artifact_path={crash}"
    );
    // Detection looks only at how a file starts.
    let output = output
        .args((target == "detect").then_some("-max_len=96"))
        .ignore_status()
        .output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    let last = |label: &str| {
        log.rsplit_once(label)
            .and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok())
    };
    let [runs, edges, features]: [u64; 3] =
        ["number_of_executed_units:", " cov:", " ft:"].map(|label| last(label).unwrap_or(0));
    println!("{target:<16}{runs:>12}{edges:>8}{features:>10}");
    if !output.status.success() {
        let report = log
            .find("panicked at")
            .or_else(|| log.find("ERROR"))
            .map_or(&*log, |start| &log[start..]);
        report
            .lines()
            .take(12)
            .for_each(|line| eprintln!("    {line:.300}"));
        let filed = file_regression(&sh, &program, &crash, target)?;
        eprintln!(
            "{target} failed. The input is now {}\nReplay it with: cargo test -p savecheck-fuzz {target}",
            filed.display()
        );
    }
    ensure!(output.status.success(), "{target} found a fault");
    Ok(runs)
}

fn file_regression(sh: &Shell, program: &Path, crash: &Path, target: &str) -> Result<PathBuf> {
    let smallest = crash.with_extension("smallest");
    sh.copy_file(crash, &smallest)
        .context("the fuzzer left no input")?;
    let minimise = cmd!(
        sh,
        "{program} -minimize_crash=1 -max_total_time=10 -exact_artifact_path={smallest} {crash}"
    );
    minimise.ignore_status().output()?;
    let input = sh.read_binary_file(smallest)?;
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    let path = Path::new("fuzz/regressions")
        .join(target)
        .join(format!("{:016x}", hasher.finish()));
    sh.write_file(&path, input)?;
    Ok(path)
}
