use std::time::Duration;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{fuzz, tools};

pub(crate) fn run(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(
        sh,
        "cargo clippy --locked --workspace --all-targets --all-features -- -D warnings"
    )
    .run()?;
    // The program has the store without its simulated disk.
    cmd!(sh, "cargo clippy --package savecheck-store -- -D warnings").run()?;
    cmd!(sh, "cargo doc --workspace --no-deps --lib")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()?;
    // The fuzzers only replay their corpus, so that a run of CI can be repeated. Unlike the tests'
    // replay, this one counts the comparisons of `growth`.
    let replay = fuzz::Options {
        targets: Vec::new(),
        time: Duration::ZERO,
        no_sanitizer: true,
        jobs: None,
        keep: false,
    };
    fuzz::run(sh, &replay)?;
    // The targets are a workspace of their own.
    let targets = "--manifest-path=fuzz/Cargo.toml";
    cmd!(sh, "cargo fmt {targets} --check").run()?;
    cmd!(sh, "cargo clippy --locked {targets} --target-dir")
        .arg(tools::target_folder())
        .args(["--", "-D", "warnings"])
        .run()?;
    cmd!(sh, "cargo xtask test --quiet").run()?;
    // Each benchmark runs once, untimed. With `--workspace`, it shares the tests' build.
    cmd!(sh, "cargo test --workspace --bench throughput -- --quiet").run()?;
    Ok(cmd!(sh, "cargo xtask check corpus/valid").run()?)
}

/// Rewrites every snapshot that differs. Review the result with `git diff`.
pub(crate) fn bless(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo test --workspace --tests --no-fail-fast --quiet")
        .env("INSTA_UPDATE", "always")
        .run()?;
    println!("Read what changed with `git diff` before you commit it.");
    Ok(())
}
