//! A folder of inputs, in which command lines are measured.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use savecheck_benches::yardstick::Yardstick;
use serde::Deserialize;
use tempfile::TempDir;

use crate::tools;

/// In a command line, this stands for a number that is new in each run, so that no run finds its
/// work done.
const RUN_NUMBER: &str = "{run}";

/// It has the program as `cargo install` builds it, `./savecheck`, and the archive's, `./packaged`.
pub(super) struct Workbench {
    folder: TempDir,
}

/// The median time of a command line.
#[derive(Clone, Copy)]
pub(super) struct Time {
    pub(super) seconds: f64,
    yardstick: Yardstick,
}

impl Time {
    pub(super) fn yardsticks(self, bytes: usize) -> f64 {
        bytes as f64 / self.yardstick.steps_in(self.seconds)
    }
}

impl Workbench {
    pub(super) fn new() -> Result<Self> {
        let target = tools::target_folder()?;
        let folder = tempfile::tempdir()?;
        tools::run(&mut tools::cargo(&["xtask", "dist", "--program-only"]))?;
        fs::copy(
            target.join("dist/savecheck"),
            folder.path().join("packaged"),
        )?;
        tools::run(&mut tools::cargo(&[
            "build",
            "--release",
            "--package=savecheck",
        ]))?;
        fs::copy(
            target.join("release/savecheck"),
            folder.path().join("savecheck"),
        )?;
        Ok(Self { folder })
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        Ok(fs::write(path, bytes)?)
    }

    fn tool(&self, name: &str) -> Command {
        let mut tool = Command::new(name);
        // Cargo's folders of libraries would slow the start of every program.
        tool.current_dir(&self.folder).env_remove("LD_LIBRARY_PATH");
        tool
    }

    pub(super) fn run(&self, line: &str) -> Result<()> {
        tools::run(self.tool("env").args(line.split(' ')))?;
        Ok(())
    }

    pub(super) fn time(&self, line: &str, runs: usize) -> Result<Time> {
        let mut hyperfine = self.tool("hyperfine");
        hyperfine.args([
            "--shell=none",
            "--ignore-failure",
            "--export-json=times.json",
        ]);
        if line.contains(RUN_NUMBER) {
            hyperfine.args(["--runs=1", "--parameter-scan", "run", "1"]);
            hyperfine.arg(runs.to_string());
        } else {
            hyperfine.args(["--warmup=1", &format!("--runs={runs}")]);
        }
        let before = Yardstick::now();
        tools::run(hyperfine.arg(line))?;
        let yardstick = before.until_now();

        let export: Export = tools::read_json(&self.folder.path().join("times.json"))?;
        let mut times = Vec::new();
        for runs in export.results {
            for code in runs.exit_codes {
                require_done(line, code)?;
            }
            times.extend(runs.times);
        }
        times.sort_by(f64::total_cmp);
        Ok(Time {
            seconds: times[times.len() / 2],
            yardstick,
        })
    }

    /// The most bytes of memory that one run holds.
    pub(super) fn peak_memory(&self, line: &str) -> Result<f64> {
        let mut time = self.tool("time");
        time.args(["--quiet", "--format=%M", "--output=peak.txt"]);
        time.args(line.replace(RUN_NUMBER, "0").split(' '));
        let output = time.output().context("cannot run GNU time")?;
        require_done(line, output.status.code())?;
        let kilobytes = fs::read_to_string(self.folder.path().join("peak.txt"))?;
        Ok(kilobytes.trim().parse::<f64>()? * 1024.0)
    }
}

/// The program exits with 1 when it has done its work and found something, as `diff` does.
fn require_done(line: &str, exit_code: Option<i32>) -> Result<()> {
    ensure!(matches!(exit_code, Some(0 | 1)), "`{line}` failed");
    Ok(())
}

/// What hyperfine writes.
#[derive(Deserialize)]
struct Export {
    results: Vec<Runs>,
}

#[derive(Deserialize)]
struct Runs {
    times: Vec<f64>,
    exit_codes: Vec<Option<i32>>,
}
