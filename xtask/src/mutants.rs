//! Measures how many mutants of the libraries the tests catch.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::tools;

const LIBRARIES: [&str; 4] = ["codec", "game", "ops", "store"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// How many mutants to draw at random. There are thousands, and each takes a minute or more
    #[arg(long, value_name = "N", default_value_t = 200)]
    sample: usize,
    /// The seed of the draw
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Only print the mutants that are drawn
    #[arg(long)]
    list: bool,
    /// More arguments for cargo-mutants
    #[arg(last = true)]
    arguments: Vec<String>,
}

pub(crate) fn run(sh: &Shell, options: &Options) -> Result<()> {
    const SOME_MISSED: i32 = 2;
    const SOME_TIMED_OUT: i32 = 3;
    tools::ensure_installed(sh, "cargo-mutants", &["cargo", "mutants"])?;
    let packages = LIBRARIES.map(|library| format!("--package=savecheck-{library}"));
    let mutants = || cmd!(sh, "cargo mutants").args(&packages);
    let all = mutants().arg("--list").read()?;
    let mut drawn: Vec<_> = all.lines().collect();
    ensure!(!drawn.is_empty(), "cargo-mutants lists no mutant");
    drawn.sort_unstable();
    fastrand::Rng::with_seed(options.seed).shuffle(&mut drawn);
    drawn.truncate(options.sample);
    if options.list {
        println!("{}", drawn.join("\n"));
        return Ok(());
    }

    let only = |name| format!("--re=^{}$", regex_syntax::escape(name));
    let command = mutants()
        .args(["--test-workspace=true", "--cargo-arg=--tests", "--output"])
        .arg(tools::target_folder())
        .args(drawn.into_iter().map(only))
        .args(&options.arguments);
    // Survivors are the result, not a failure of the task.
    let status = std::process::Command::from(command).status()?;
    ensure!(
        matches!(status.code(), Some(0 | SOME_MISSED | SOME_TIMED_OUT)),
        "cargo-mutants failed: {status}"
    );
    Ok(())
}
