//! Running cargo and the tools that measure.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

pub(crate) fn root() -> &'static Path {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    own.parent().expect("the benchmarks are in the workspace")
}

/// Where cargo builds. This program is two folders below it.
pub(crate) fn target_folder() -> Result<PathBuf> {
    let program = env::current_exe()?;
    let folder = program.ancestors().nth(2).context("no target folder")?;
    Ok(folder.to_owned())
}

pub(crate) fn cargo(arguments: &[&str]) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments).current_dir(root());
    cargo
}

/// Runs a tool, and returns its output. Its remarks would bury the tables, so they are shown only
/// if it fails.
pub(crate) fn run(command: &mut Command) -> Result<Vec<u8>> {
    let tool = command.get_program().display().to_string();
    let output = command.output().with_context(|| {
        format!("cannot run `{tool}`; install it, or choose other measurements with --only")
    })?;
    let remarks = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`{tool}` failed:\n{remarks}");
    Ok(output.stdout)
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let json = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(serde_json::from_slice(&json)?)
}
