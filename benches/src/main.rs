//! `cargo xtask bench`: runs the benchmarks and the whole-process timings, and prints one table.

mod process;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use savecheck_benches::{SEED_VARIABLE, YARDSTICK};

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// Only the inputs whose names hold this, such as tag; or `process`
    #[arg(default_value = "")]
    filter: String,
    /// The seed of the generated inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Keep the results under this name
    #[arg(long, value_name = "NAME")]
    save_baseline: Option<String>,
    /// Compare with the results that were kept under this name
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
}

/// One line of the table.
struct Row {
    name: String,
    speed: String,
    /// In yardsticks, or for a process as a multiple of what it is compared with.
    ratio: f64,
    goal: Goal,
    peak_bytes: Option<u64>,
}

#[derive(Clone, Copy)]
enum Goal {
    None,
    AtLeast(f64),
    AtMost(f64),
}

fn main() -> Result<()> {
    let options = Options::parse();
    let target = env::current_exe()?
        .ancestors()
        .nth(2)
        .context("the program is in target/release")?
        .to_owned();
    let kept = |name: &String| target.join(format!("baseline-{name}.json"));
    let baseline = options
        .baseline
        .as_ref()
        .map(|name| fs::read(kept(name)).with_context(|| format!("there is no baseline `{name}`")));
    let baseline: BTreeMap<String, f64> = baseline
        .transpose()?
        .map(|json| serde_json::from_slice(&json))
        .transpose()?
        .unwrap_or_default();

    let mut rows = if options.filter == "process" {
        Vec::new()
    } else {
        throughput(&options, &target)?
    };
    if "process".contains(&options.filter) {
        cargo(&["xtask", "dist", "--program-only"], &mut |_| {})?;
        cargo(&["build", "--release", "--package=savecheck"], &mut |_| {})?;
        rows.extend(process::rows(
            &target.join("release/savecheck"),
            &target.join("dist/savecheck"),
            options.seed,
        )?);
    }
    ensure!(
        !rows.is_empty(),
        "no input's name holds `{}`",
        options.filter
    );
    println!(
        "{:44}{:>12}{:>8}{:>16}{:>11}{:>9}",
        "",
        "speed",
        "ratio",
        "goal",
        "peak",
        if baseline.is_empty() { "" } else { "change" }
    );
    rows.iter()
        .for_each(|row| println!("{}", row.line(baseline.get(&row.name))));
    if let Some(name) = &options.save_baseline {
        fs::write(
            kept(name),
            serde_json::to_vec(
                &rows
                    .iter()
                    .map(|row| (&row.name, row.ratio))
                    .collect::<BTreeMap<_, _>>(),
            )?,
        )?;
    }
    Ok(())
}

fn cargo(arguments: &[&str], prepare: &mut dyn FnMut(&mut Command)) -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    prepare(
        cargo
            .args(arguments)
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .stdout(Stdio::null()),
    );
    ensure!(cargo.status()?.success(), "cargo {} failed", arguments[0]);
    Ok(())
}

fn throughput(options: &Options, target: &Path) -> Result<Vec<Row>> {
    let results = tempfile::tempdir_in(target)?;
    cargo(&["bench", "--no-run", "--bench=throughput"], &mut |_| {})?;
    eprintln!("Measuring, for about a minute.");
    let filter = format!("^[^/]*{}[^/]*/", options.filter);
    cargo(
        &[
            "bench",
            "--quiet",
            "--bench=throughput",
            "--",
            "--quiet",
            &filter,
        ],
        &mut |cargo| {
            // Criterion's progress and advice would bury the table.
            cargo
                .stderr(Stdio::null())
                .env(SEED_VARIABLE, options.seed.to_string())
                .env("CRITERION_HOME", results.path());
        },
    )?;
    let mut rows = Vec::new();
    for input in savecheck_benches::inputs(options.seed)
        .iter()
        .filter(|input| input.name.contains(&options.filter))
    {
        let time_of = |case: &str| median_nanoseconds(results.path().join(input.name).join(case));
        let yardstick = time_of(YARDSTICK)?;
        for mut case in savecheck_benches::cases(input) {
            let time = time_of(case.name)?;
            rows.push(Row {
                name: format!("{} {}", input.name, case.name),
                speed: format!("{:.0} MB/s", 1000.0 * input.bytes().len() as f64 / time),
                ratio: yardstick / time,
                goal: case.goal.map_or(Goal::None, Goal::AtLeast),
                peak_bytes: Some(allocation_counter::measure(&mut case.run).bytes_max),
            });
        }
    }
    Ok(rows)
}

fn median_nanoseconds(folder: PathBuf) -> Result<f64> {
    let estimates: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.join("new/estimates.json"))?)?;
    estimates["median"]["point_estimate"]
        .as_f64()
        .context("criterion gave no median")
}

impl Row {
    fn line(&self, baseline: Option<&f64>) -> String {
        let verdict = |met| if met { "met" } else { "MISSED" };
        let goal = match self.goal {
            Goal::None => String::new(),
            Goal::AtLeast(goal) => format!(">= {goal} {}", verdict(self.ratio >= goal)),
            Goal::AtMost(goal) => format!("<= {goal} {}", verdict(self.ratio <= goal)),
        };
        let peak = self
            .peak_bytes
            .map(|bytes| format!("{} KB", bytes.div_ceil(1000)))
            .unwrap_or_default();
        let change = baseline
            .map(|old| format!("{:+.0}%", 100.0 * (self.ratio / old - 1.0)))
            .unwrap_or_default();
        format!(
            "{:44}{:>12}{:>8.2}{goal:>16}{peak:>11}{change:>9}",
            self.name, self.speed, self.ratio
        )
        .trim_end()
        .to_owned()
    }
}
