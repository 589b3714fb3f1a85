//! `cargo xtask bench`: runs each kind of measurement, and holds the results to their goals.

mod instructions;
mod page;
mod program;
mod speed;
mod table;
mod tools;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use savecheck_benches::{Benchmark, DEFAULT_SEED};

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// Only the library's benchmarks whose names hold this, such as tag or rsav-wide/check
    filter: Option<String>,
    /// The kinds of measurement to run [default: all, or the first two with a filter or a baseline]
    #[arg(long, value_enum, value_delimiter = ',', value_name = "KIND")]
    only: Vec<Kind>,
    /// The seed of the generated inputs
    #[arg(long, default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Keep the library's results under this name
    #[arg(long, value_name = "NAME", conflicts_with = "baseline")]
    save_baseline: Option<String>,
    /// Compare with the results of this name, and exit 1 if a count has risen by 3% or more
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// Do this benchmark's work once, for callgrind to count
    #[arg(long, hide = true, value_name = "NAME")]
    under_callgrind: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// The library's instruction counts, by valgrind
    Instructions,
    /// The library's speed, by criterion
    Speed,
    /// The whole program, by hyperfine and GNU time
    Program,
    /// The page's module, in Node.js
    Page,
}

impl Options {
    fn runs(&self, kind: Kind) -> bool {
        if !self.only.is_empty() {
            return self.only.contains(&kind);
        }
        let is_about_library =
            self.filter.is_some() || self.baseline.is_some() || self.save_baseline.is_some();
        !is_about_library || matches!(kind, Kind::Instructions | Kind::Speed)
    }

    fn filter(&self) -> &str {
        self.filter.as_deref().unwrap_or_default()
    }

    fn benchmarks(&self) -> Result<Vec<Benchmark>> {
        let filter = self.filter();
        let mut chosen = savecheck_benches::benchmarks(self.seed);
        chosen.retain(|benchmark| benchmark.name().contains(filter));
        ensure!(!chosen.is_empty(), "no benchmark's name holds `{filter}`");
        Ok(chosen)
    }
}

fn main() -> ExitCode {
    run(&Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(options: &Options) -> Result<ExitCode> {
    let benchmarks = options.benchmarks()?;
    if let Some(name) = &options.under_callgrind {
        instructions::work_once(&benchmarks, name)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut risen = Vec::new();
    if options.runs(Kind::Instructions) {
        risen = instructions::report(&benchmarks, options)?;
    }
    if options.runs(Kind::Speed) {
        speed::report(&benchmarks, options)?;
    }
    if options.runs(Kind::Program) {
        program::report(options.seed)?;
    }
    if options.runs(Kind::Page) {
        page::report(options.seed)?;
    }
    if risen.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    println!(
        "\nThese take more instructions than they did: {}.",
        risen.join(", ")
    );
    Ok(ExitCode::FAILURE)
}
