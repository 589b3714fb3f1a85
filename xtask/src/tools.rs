//! Running cargo, and the tools that tasks need.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::Result;
use xshell::{Shell, cmd};

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is inside the workspace")
}

/// Where cargo builds.
pub(crate) fn target_folder() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR")
        .map_or_else(|| root().join("target"), |folder| root().join(folder))
}

pub(crate) fn shell() -> Result<Shell> {
    let sh = Shell::new()?;
    sh.change_dir(root());
    Ok(sh)
}

/// Runs cargo in the user's own folder, so that relative paths hold, and passes its exit code on.
pub(crate) fn forward(cargo: &str, arguments: impl Iterator<Item = OsString>) -> Result<ExitCode> {
    let status = Command::new(env!("CARGO"))
        .args(cargo.split(' '))
        .args(arguments)
        .status()?;
    Ok(ExitCode::from(
        status
            .code()
            .and_then(|code| u8::try_from(code).ok())
            .unwrap_or(2),
    ))
}

/// Installs a crate's program unless `probe` already runs.
pub(crate) fn ensure_installed(sh: &Shell, package: &str, probe: &[&str]) -> Result<()> {
    if sh
        .cmd(probe[0])
        .args(&probe[1..])
        .arg("--version")
        .output()
        .is_err()
    {
        cmd!(sh, "cargo install --locked --debug {package}").run()?;
    }
    Ok(())
}

/// The target that the compiler builds for by default.
pub(crate) fn host(sh: &Shell) -> Result<String> {
    Ok(cmd!(sh, "rustc --print host-tuple").read()?)
}
