//! Running cargo, and the tools that tasks need.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};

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
    Ok(exit_code(status))
}

/// A program's exit code, or 2 if a signal has ended it.
pub(crate) fn exit_code(status: ExitStatus) -> ExitCode {
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    ExitCode::from(code.unwrap_or(2))
}

/// Makes `probe` run in this shell. Unless it is on the `PATH` already, its crate is installed in
/// `target/tools`, so that the user's own tools stay as they are.
pub(crate) fn ensure_installed(sh: &Shell, package: &str, probe: &[&str]) -> Result<()> {
    ensure_installed_in(&target_folder().join("tools"), sh, package, probe)
}

fn ensure_installed_in(tools: &Path, sh: &Shell, package: &str, probe: &[&str]) -> Result<()> {
    append_to_path(sh, tools.join("bin"))?;
    let version = sh.cmd(probe[0]).args(&probe[1..]).arg("--version");
    if version.output().is_err() {
        cmd!(
            sh,
            "cargo install --locked --debug --root {tools} {package}"
        )
        .run()?;
    }
    Ok(())
}

fn append_to_path(sh: &Shell, folder: PathBuf) -> Result<()> {
    let path = sh.var_os("PATH").unwrap_or_default();
    let mut folders: Vec<_> = std::env::split_paths(&path).collect();
    if !folders.contains(&folder) {
        folders.push(folder);
        sh.set_var("PATH", std::env::join_paths(folders)?);
    }
    Ok(())
}

/// The target that the compiler builds for by default.
pub(crate) fn host(sh: &Shell) -> Result<String> {
    Ok(cmd!(sh, "rustc --print host-tuple").read()?)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// Stands in for `cargo install --locked --debug --root ROOT PACKAGE`.
    const CARGO: &str = r#"#!/bin/sh
echo "$6" >> installed
mkdir -p "$5/bin"
printf '#!/bin/sh\necho ran' > "$5/bin/$6"
chmod +x "$5/bin/$6"
"#;

    #[test]
    fn a_missing_tool_is_installed_once_in_its_folder_and_then_runs() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let tools = folder.path().join("tools");
        let new_shell = || -> Result<Shell> {
            let sh = Shell::new()?;
            sh.change_dir(folder.path());
            sh.set_var("PATH", format!("{}:/usr/bin:/bin", folder.path().display()));
            Ok(sh)
        };
        let sh = new_shell()?;
        sh.write_file("cargo", CARGO)?;
        cmd!(sh, "chmod +x cargo").run()?;

        for sh in [new_shell()?, new_shell()?] {
            ensure_installed_in(&tools, &sh, "on-path", &["true"])?;
            ensure_installed_in(&tools, &sh, "demo-tool", &["demo-tool"])?;
            assert_eq!(cmd!(sh, "demo-tool").read()?, "ran");
        }
        assert_eq!(sh.read_file("installed")?, "demo-tool\n");
        assert!(tools.join("bin/demo-tool").is_file());
        Ok(())
    }
}
