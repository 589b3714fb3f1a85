//! Measures the lines of the libraries that are reached.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

/// Everything but the four libraries' own sources.
const IGNORED: &str = "codec/cli/|(benches|corpus|fuzz|spec|xtask|tests)/";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Measure only one of the two
    #[arg(value_parser = ["tests", "fuzzing"])]
    only: Option<String>,
}

pub(crate) fn run(sh: &Shell, options: &Options) -> Result<()> {
    tools::ensure_installed(sh, "cargo-llvm-cov", &["cargo", "llvm-cov"])?;
    let wanted = |part| options.only.as_deref().is_none_or(|only| only == part);
    let measure = || {
        cmd!(
            sh,
            "cargo llvm-cov --quiet --workspace --show-missing-lines"
        )
        .args(["--ignore-filename-regex", IGNORED])
    };
    if wanted("tests") {
        println!("Lines of the libraries that the tests reach:");
        measure().arg("--tests").run()?;
    }
    if wanted("fuzzing") {
        println!("Lines of the libraries that the fuzzers' corpus reaches:");
        measure().args(["--test", "replay"]).run()?;
    }
    Ok(())
}
