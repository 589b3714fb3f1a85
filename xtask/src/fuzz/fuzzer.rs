//! One target's program, and what libFuzzer can do with it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::tools;

/// By default AddressSanitizer holds on to so much freed memory that a replay of a large corpus
/// passes libFuzzer's limit, which then blames an innocent input.
const SANITIZER_OPTIONS: &str = "quarantine_size_mb=10:allocator_release_to_os_interval_ms=500";

pub(super) struct Fuzzer<'a> {
    sh: Shell,
    target: &'a str,
    program: PathBuf,
    /// Its seeds and what runs have found. Its other files are beside this folder.
    found: PathBuf,
    committed: PathBuf,
    flags: Vec<String>,
}

impl<'a> Fuzzer<'a> {
    pub(super) fn new(programs: &Path, work: &Path, target: &'a str) -> Result<Self> {
        let sh = tools::shell()?;
        // Some cases write files, which is far faster in memory.
        if Path::new("/dev/shm").is_dir() {
            sh.set_var("TMPDIR", "/dev/shm");
        }
        // The user's own options come last, and so win.
        let own_options = sh.var("ASAN_OPTIONS").unwrap_or_default();
        sh.set_var("ASAN_OPTIONS", format!("{SANITIZER_OPTIONS}:{own_options}"));
        let found = work.join(target);
        let options = sh.read_file(found.with_extension("options"))?;
        let options = options.lines().filter_map(|line| line.split_once(" = "));
        let flags = options.map(|(name, value)| match name {
            "dict" => format!("-dict=fuzz/dictionaries/{value}"),
            _ => format!("-{name}={value}"),
        });
        Ok(Self {
            program: programs.join(target),
            committed: sh.create_dir(Path::new("fuzz/corpus").join(target))?,
            flags: flags.collect(),
            sh,
            target,
            found,
        })
    }

    fn command(&self) -> Cmd<'_> {
        let command = self.sh.cmd(&self.program).args(&self.flags);
        command.args(["-timeout=20", "-malloc_limit_mb=1024"])
    }

    /// Fuzzes, prints the target's row, and returns its number of runs.
    pub(super) fn run(&self, time: Duration) -> Result<u64> {
        let crash = self.found.with_extension("crash");
        self.sh.remove_path(&crash)?;
        let limit = match time.as_secs() {
            0 => "-runs=0".to_owned(),
            seconds => format!("-max_total_time={seconds}"),
        };
        let output = self
            .command()
            .arg(limit)
            .arg(format!("-exact_artifact_path={}", crash.display()))
            .arg("-print_final_stats=1")
            // New inputs go into the first folder.
            .args([&self.found, &self.committed])
            .ignore_status()
            .output()?;
        let log = String::from_utf8_lossy(&output.stderr);
        let last = |label: &str| -> Option<u64> {
            let (_, rest) = log.rsplit_once(label)?;
            rest.split_whitespace().next()?.parse().ok()
        };
        let labels = ["number_of_executed_units:", "exec_per_sec:", " cov:"];
        let [runs, rate, edges] = labels.map(|label| last(label).unwrap_or(0));
        let target = self.target;
        println!("{target:<16}{runs:>12}{rate:>10}{edges:>8}");
        if output.status.success() {
            return Ok(runs);
        }

        let start = log.find("panicked at").or_else(|| log.find("ERROR"));
        for line in log[start.unwrap_or(0)..].lines().take(12) {
            eprintln!("    {line:.300}");
        }
        let filed = self.file_regression(&crash)?;
        let filed = filed.display();
        eprintln!("{target} failed. The input is now {filed}");
        eprintln!("Print it with: cargo fuzz fmt -s none {target} {filed}");
        eprintln!("Replay it with: cargo test -p savecheck-fuzz --test replay {target}");
        bail!("{target} found a fault")
    }

    fn file_regression(&self, crash: &Path) -> Result<PathBuf> {
        let sh = &self.sh;
        let program = &self.program;
        let smallest = crash.with_extension("smallest");
        sh.copy_file(crash, &smallest)
            .context("the fuzzer left no input")?;
        cmd!(sh, "{program} -minimize_crash=1 -max_total_time=10")
            .arg(format!("-exact_artifact_path={}", smallest.display()))
            .arg(crash)
            .ignore_status()
            .output()?;
        let input = sh.read_binary_file(smallest)?;
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        let path = Path::new("fuzz/regressions")
            .join(self.target)
            .join(format!("{:016x}", hasher.finish()));
        sh.write_file(&path, input)?;
        Ok(path)
    }

    /// Replaces the committed inputs with the fewest that take every branch that any input takes.
    pub(super) fn keep(&self) -> Result<()> {
        let sh = &self.sh;
        let merged = self.found.with_extension("merged");
        sh.remove_path(&merged)?;
        sh.create_dir(&merged)?;
        // To keep an input for each count of turns of each loop would take ten times the room.
        self.command()
            .args(["-set_cover_merge=1", "-use_counters=0"])
            .args([&merged, &self.committed, &self.found])
            .output()?;
        let inputs = sh.read_dir(&merged)?;
        ensure!(!inputs.is_empty(), "the merge kept no input");
        sh.remove_path(&self.committed)?;
        sh.create_dir(&self.committed)?;
        for input in inputs {
            sh.copy_file(input, &self.committed)?;
        }
        Ok(())
    }
}
