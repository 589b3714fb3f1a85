//! The runner of the release archive, for people without Rust or a clone.

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use savecheck_corpus::conform::{self, Options, Source};

/// Test a program that reads or writes saves, with the cases in the folder `cases` beside this one
#[derive(Parser)]
#[command(name = "savecheck-conform", version)]
struct Arguments {
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    savecheck_corpus::exit_code(run(&Arguments::parse().options))
}

fn run(options: &Options) -> Result<bool> {
    // The runner may have been started through a link on the PATH.
    let runner = std::env::current_exe()?.canonicalize()?;
    conform::run(&Source::Export(runner.with_file_name("cases")), options)
}
