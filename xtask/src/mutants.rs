use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Try only every Nth mutant: all of them take many hours
    #[arg(long, value_name = "N", default_value_t = 1)]
    every: u32,
    /// Which of those N samples, from 0
    #[arg(long, default_value_t = 0)]
    sample: u32,
    /// More arguments for cargo-mutants
    #[arg(last = true)]
    arguments: Vec<String>,
}

pub(crate) fn run(sh: &Shell, options: &Options) -> Result<()> {
    const SOME_MISSED: i32 = 2;
    const SOME_TIMED_OUT: i32 = 3;
    tools::ensure_installed(sh, "cargo-mutants", &["cargo", "mutants"])?;
    let shard = format!("{}/{}", options.sample, options.every);
    let arguments = &options.arguments;
    let output = tools::target_folder();
    let tested = "savecheck-codec,savecheck-ops,savecheck-corpus,savecheck-fuzz,savecheck";
    let mutants = cmd!(
        sh,
        "cargo mutants --package savecheck-codec --test-package {tested} --timeout 120 --output {output}
            --shard {shard} --sharding round-robin --cargo-arg=--tests {arguments...}"
    );
    // Survivors are the result, not a failure of the task.
    let status = std::process::Command::from(mutants).status()?;
    anyhow::ensure!(
        matches!(status.code(), Some(0 | SOME_MISSED | SOME_TIMED_OUT)),
        "cargo-mutants failed: {status}"
    );
    Ok(())
}
