//! Runs criterion, and sums up what it has stored.

use std::path::Path;

use anyhow::Result;
use savecheck_benches::{Benchmark, SEED_VARIABLE};
use serde::Deserialize;

use crate::table::{self, Goal};
use crate::{Options, tools};

/// What criterion calls the last run.
const LAST_RUN: &str = "new";

pub(crate) fn report(benchmarks: &[Benchmark], options: &Options) -> Result<()> {
    let home = tools::target_folder()?.join("criterion");
    run_criterion(&home, options)?;
    table::print_heading("Speed", &["yardsticks", "goal", "change"]);
    for benchmark in benchmarks {
        let folder = home.join(benchmark.input).join(benchmark.case);
        let speed = yardsticks(&folder.join(LAST_RUN))?;
        let goal = benchmark.goal.map(Goal::AtLeast);
        let verdict = goal.map(|goal| goal.verdict_on(speed)).unwrap_or_default();
        // A benchmark may be newer than the baseline.
        let baseline = options.baseline.as_ref().map(|name| folder.join(name));
        let change = match baseline.filter(|kept| kept.is_dir()) {
            Some(kept) => table::percent(speed / yardsticks(&kept)? - 1.0),
            None => String::new(),
        };
        let cells = [&format!("{speed:.3}"), &verdict, &change];
        table::print_line(&benchmark.name(), &cells.map(String::as_str));
    }
    Ok(())
}

fn run_criterion(home: &Path, options: &Options) -> Result<()> {
    eprintln!("Building the benchmarks, and timing them.");
    let mut cargo = tools::cargo(&["bench", "--package=savecheck-benches", "--", "--noplot"]);
    cargo.env(SEED_VARIABLE, options.seed.to_string());
    cargo.env("CRITERION_HOME", home);
    if let Some(name) = &options.save_baseline {
        cargo.arg(format!("--save-baseline={name}"));
    }
    if let Some(name) = &options.baseline {
        cargo.arg(format!("--baseline-lenient={name}"));
    }
    // Criterion takes a pattern, but no benchmark's name has a character that is special in one.
    tools::run(cargo.args(&options.filter))?;
    Ok(())
}

/// The median speed of one stored run.
fn yardsticks(run: &Path) -> Result<f64> {
    #[derive(Deserialize)]
    struct Description {
        throughput: Throughput,
    }
    #[derive(Deserialize)]
    enum Throughput {
        Bytes(f64),
    }
    #[derive(Deserialize)]
    struct Estimates {
        median: Estimate,
    }
    #[derive(Deserialize)]
    struct Estimate {
        point_estimate: f64,
    }
    let description: Description = tools::read_json(&run.join("benchmark.json"))?;
    let Throughput::Bytes(bytes) = description.throughput;
    let steps: Estimates = tools::read_json(&run.join("estimates.json"))?;
    Ok(bytes / steps.median.point_estimate)
}
