use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{fuzz, tools};

/// Everything but the `codec` crate's own sources.
const IGNORED: &str = "codec/(cli|game|ops|store)/|(benches|corpus|fuzz|spec|xtask)/";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Measure only one of the two
    #[arg(value_parser = ["tests", "fuzzing"])]
    only: Option<String>,
}

pub(crate) fn run(sh: &Shell, options: &Options) -> Result<()> {
    tools::ensure_installed(sh, "cargo-llvm-cov", &["cargo", "llvm-cov"])?;
    let wanted = |part| options.only.as_deref().is_none_or(|only| only == part);
    if wanted("tests") {
        println!("Lines of codec that the tests reach:");
        cmd!(
            sh,
            "cargo llvm-cov --quiet --workspace --tests --ignore-filename-regex {IGNORED}"
        )
        .run()?;
    }
    if wanted("fuzzing") {
        let inputs = fuzz::work_folder();
        ensure!(
            inputs.exists(),
            "the fuzzers have found no inputs yet; run `cargo xtask fuzz` first"
        );
        println!("Lines of codec that the fuzzers' inputs reach:");
        cmd!(sh, "cargo llvm-cov clean --workspace").run()?;
        cmd!(sh, "cargo llvm-cov run --no-report --package savecheck-fuzz --example inputs -- replay {inputs}").run()?;
        cmd!(sh, "cargo llvm-cov report --package savecheck-codec --show-missing-lines --ignore-filename-regex {IGNORED}").run()?;
    }
    Ok(())
}
