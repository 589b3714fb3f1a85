//! `cargo xtask`: every developer task. It orchestrates, and holds no format logic.

mod ci;
mod coverage;
mod dist;
mod fuzz;
mod mutants;
mod spec;
mod test;
mod tools;
mod web;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};

/// Arguments for another program, which also answers `--help`.
#[derive(Args)]
#[command(disable_help_flag = true)]
struct Forwarded {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run `savecheck check` from a release build
    Check(Forwarded),
    /// Run every test and give a total; the arguments go to `cargo test`
    Test(Forwarded),
    /// Accept the present output as the new snapshots
    Bless,
    /// Add and verify samples, and see what they cover
    Corpus(Forwarded),
    /// Test another implementation with the conformance suite
    Conform(Forwarded),
    /// Refresh the specification's generated parts, and render it
    Spec,
    /// Build the page
    Web(web::Options),
    /// Run the fuzzers
    Fuzz(fuzz::Options),
    /// Measure the lines of `codec` that tests reach, and that fuzzing alone does
    Coverage(coverage::Options),
    /// Measure how many mutants of `codec` the tests catch
    Mutants(mutants::Options),
    /// Run the benchmarks, and hold the results to their goals
    Bench(Forwarded),
    /// Build the crates and an archive of the program and the conformance suite
    Dist(dist::Options),
    /// All that CI runs
    Ci,
}

fn main() -> ExitCode {
    run(Task::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(task: Task) -> Result<ExitCode> {
    let sh = &tools::shell()?;
    // Taken from the raw command line, since a parser would swallow a leading `--`.
    let forward = |cargo: &str| tools::forward(cargo, std::env::args_os().skip(2));
    match task {
        Task::Check(_) => return forward("run --release --package savecheck -- check"),
        Task::Test(_) => return test::run(&Vec::from_iter(std::env::args_os().skip(2))),
        Task::Corpus(_) => return forward("run --quiet --package savecheck-corpus -- corpus"),
        Task::Conform(_) => return forward("run --quiet --package savecheck-corpus -- conform"),
        Task::Bench(_) => return forward("run --release --package savecheck-benches --"),
        Task::Bless => ci::bless(sh)?,
        Task::Spec => spec::run(sh)?,
        Task::Web(options) => web::run(sh, &options)?,
        Task::Fuzz(options) => fuzz::run(sh, &options)?,
        Task::Coverage(options) => coverage::run(sh, &options)?,
        Task::Mutants(options) => mutants::run(sh, &options)?,
        Task::Dist(options) => dist::run(sh, &options)?,
        Task::Ci => ci::run(sh)?,
    }
    Ok(ExitCode::SUCCESS)
}
