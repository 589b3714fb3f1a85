//! Counts each benchmark's instructions with callgrind. Unlike times, the counts repeat.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use savecheck_benches::Benchmark;
use serde::{Deserialize, Serialize};

use crate::{Options, table, tools};

/// A count that differs from the baseline's by this share or more has changed.
const LEAST_CHANGE: f64 = 0.03;

/// The name by which callgrind knows [`counted`].
const COUNTED: &str = "savecheck_benches::instructions::counted";

#[derive(Serialize, Deserialize)]
struct Counts {
    seed: u64,
    by_name: BTreeMap<String, u64>,
}

/// Prints the counts, and returns the names of those that have risen above the baseline's.
pub(crate) fn report(benchmarks: &[Benchmark], options: &Options) -> Result<Vec<String>> {
    let baseline = options.baseline.as_deref();
    let baseline = baseline.map(|name| load(name, options.seed)).transpose()?;
    let counts = count(benchmarks, options.seed)?;
    let mut risen = Vec::new();
    table::print_heading("Instructions", &["count", "change"]);
    for name in benchmarks.iter().map(Benchmark::name) {
        let count = counts.by_name[&name];
        let old = baseline.as_ref().and_then(|old| old.by_name.get(&name));
        let change = old.map(|&old| Change::between(old, count));
        let remark = change.map(Change::remark).unwrap_or_default();
        table::print_line(&name, &[&count.to_string(), &remark]);
        if change.is_some_and(Change::has_risen) {
            risen.push(name);
        }
    }
    if let Some(name) = &options.save_baseline {
        fs::write(path_of(name)?, serde_json::to_vec(&counts)?)?;
    }
    Ok(risen)
}

/// A difference, as a share of the old count.
#[derive(Clone, Copy)]
struct Change(f64);

impl Change {
    fn between(old: u64, new: u64) -> Self {
        Self((new as f64 - old as f64) / old as f64)
    }

    fn has_risen(self) -> bool {
        self.0 >= LEAST_CHANGE
    }

    fn remark(self) -> String {
        let percent = table::percent(self.0);
        if self.has_risen() {
            format!("MORE {percent}")
        } else if self.0 <= -LEAST_CHANGE {
            format!("fewer {percent}")
        } else {
            percent
        }
    }
}

fn path_of(baseline: &str) -> Result<PathBuf> {
    Ok(tools::target_folder()?.join(format!("instructions-{baseline}.json")))
}

fn load(baseline: &str, seed: u64) -> Result<Counts> {
    let counts: Counts = tools::read_json(&path_of(baseline)?)
        .with_context(|| format!("there is no baseline `{baseline}`"))?;
    ensure!(
        counts.seed == seed,
        "the baseline `{baseline}` is of other inputs; give --seed {}",
        counts.seed
    );
    Ok(counts)
}

fn count(benchmarks: &[Benchmark], seed: u64) -> Result<Counts> {
    eprintln!("Counting instructions.");
    let mut by_name = BTreeMap::new();
    for name in benchmarks.iter().map(Benchmark::name) {
        let count = count_alone(&name, seed)?;
        by_name.insert(name, count);
    }
    Ok(Counts { seed, by_name })
}

/// Runs this program again under callgrind, for one benchmark. In a shared process, the heap that
/// earlier benchmarks leave behind can move a count by a tenth.
fn count_alone(name: &str, seed: u64) -> Result<u64> {
    let scratch = tempfile::tempdir()?;
    let mut valgrind = Command::new("valgrind");
    valgrind
        .current_dir(scratch.path())
        .args(["--tool=callgrind", "--callgrind-out-file=counts"])
        .arg(format!("--toggle-collect={COUNTED}"))
        .arg(format!("--dump-after={COUNTED}"))
        .arg(env::current_exe()?)
        .arg(format!("--under-callgrind={name}"))
        .arg(format!("--seed={seed}"));
    tools::run(&mut valgrind)?;
    // Callgrind writes a numbered file after each counted call.
    total_in(&scratch.path().join("counts.1"))
}

fn total_in(dump: &Path) -> Result<u64> {
    let text = fs::read_to_string(dump).context("callgrind has counted nothing")?;
    let total = text.lines().find_map(|line| line.strip_prefix("totals: "));
    Ok(total.context("callgrind has given no total")?.parse()?)
}

/// What runs under callgrind.
pub(crate) fn work_once(benchmarks: &[Benchmark], name: &str) -> Result<()> {
    let benchmark = benchmarks
        .iter()
        .find(|benchmark| benchmark.name() == name)
        .with_context(|| format!("there is no benchmark `{name}`"))?;
    benchmark.run(&mut |_, work| {
        // The first run builds the tables that all later ones share.
        work();
        counted(work);
    });
    Ok(())
}

#[inline(never)]
fn counted(work: &mut dyn FnMut()) {
    work();
    // Otherwise the call would become a jump, and callgrind would not see this function end.
    black_box(());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_of_three_percent_is_marked_and_only_a_rise_fails() {
        let judged = [1029, 1030, 971, 970].map(|new| {
            let change = Change::between(1000, new);
            (change.remark(), change.has_risen())
        });
        let expected = [
            ("+2.9%", false),
            ("MORE +3.0%", true),
            ("-2.9%", false),
            ("fewer -3.0%", false),
        ];
        assert_eq!(judged, expected.map(|(text, fails)| (text.into(), fails)));
    }
}
