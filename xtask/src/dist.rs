//! Builds `target/dist`: the crates, and an archive of the program and the conformance suite.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::tools;

const CRATES: [&str; 6] = [
    // Only the fuzzers use it, but the store names it as an optional dependency.
    "savecheck-fuzz-disk",
    "savecheck-codec",
    "savecheck-store",
    "savecheck-game",
    "savecheck-ops",
    "savecheck",
];
const VERSION: &str = env!("CARGO_PKG_VERSION");
const LICENCES: [&str; 2] = ["LICENSE-MIT", "LICENSE-APACHE"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Build only the program that goes into the archive
    #[arg(long)]
    program_only: bool,
}

pub(crate) fn run(sh: &Shell, options: &Options) -> Result<()> {
    let dist = tools::target_folder().join("dist");
    let host = tools::host(sh)?;
    sh.remove_path(&dist)?;
    let program = program(sh, "savecheck", "savecheck", &sh.create_dir(&dist)?, &host)?;
    if !options.program_only {
        crates(sh, &sh.create_dir(dist.join("crates"))?)?;
        archive(sh, &dist, &program, &host)?;
    }
    println!("See {}", dist.display());
    Ok(())
}

/// Builds a program into a folder.
///
/// With glibc it is linked statically: it then runs on older systems too, and starts in half the time.
fn program(sh: &Shell, package: &str, name: &str, folder: &Path, host: &str) -> Result<PathBuf> {
    let flags = host
        .ends_with("linux-gnu")
        .then_some("-Ctarget-feature=+crt-static");
    cmd!(
        sh,
        "cargo rustc --locked --release --package {package} --bin {name} -- {flags...}"
    )
    .run()?;
    let name = format!("{name}{EXE_SUFFIX}");
    sh.copy_file(tools::target_folder().join("release").join(&name), folder)?;
    Ok(folder.join(name))
}

/// The `.crate` files, unpacked beside a root manifest that stands in for a registry.
fn crates(sh: &Shell, folder: &Path) -> Result<()> {
    let packages = CRATES.map(|name| format!("--package={name}"));
    cmd!(sh, "cargo package --allow-dirty --no-verify {packages...}").run()?;
    let mut manifest = format!(
        "[workspace]\nresolver = \"3\"\nmembers = [\"savecheck-{VERSION}\"]\n\n[patch.crates-io]\n"
    );
    for name in CRATES {
        let packed = tools::target_folder().join(format!("package/{name}-{VERSION}.crate"));
        sh.copy_file(&packed, folder)?;
        cmd!(sh, "tar -xzf {packed} -C {folder}").run()?;
        if name != "savecheck" {
            manifest += &format!("{name} = {{ path = \"{name}-{VERSION}\" }}\n");
        }
    }
    LICENCES
        .into_iter()
        .try_for_each(|licence| sh.copy_file(licence, folder))?;
    let own = sh.read_file("Cargo.toml")?;
    manifest += &format!(
        "\n{}",
        &own[own
            .find("[profile.release]")
            .context("no release profile")?..]
    );
    Ok(sh.write_file(folder.join("Cargo.toml"), manifest)?)
}

fn archive(sh: &Shell, dist: &Path, program: &Path, host: &str) -> Result<()> {
    let name = format!("savecheck-{VERSION}-{host}");
    let folder = sh.create_dir(dist.join(&name))?;
    sh.copy_file(program, &folder)?;
    cmd!(
        sh,
        "cargo run --quiet --package savecheck --example manual -- {folder}"
    )
    .run()?;
    for file in LICENCES.into_iter().chain(["README.md", "CHANGELOG.md"]) {
        sh.copy_file(file, &folder)?;
    }
    cmd!(sh, "cargo run --quiet --package savecheck-spec").run()?;
    for pages in ["docs", "spec/book"] {
        copy_folder(sh, Path::new(pages), &folder.join(pages))?;
    }
    conformance_suite(sh, &sh.create_dir(folder.join("conformance"))?, host)?;
    let archive = dist.join(format!("{name}.tar.gz"));
    cmd!(sh, "tar -czf {archive} -C {dist} {name}").run()?;
    Ok(sh.remove_path(folder)?)
}

/// The runner, and beside it the folder `cases`, in which it looks.
fn conformance_suite(sh: &Shell, folder: &Path, host: &str) -> Result<()> {
    program(sh, "savecheck-corpus", "savecheck-conform", folder, host)?;
    let cases = folder.join("cases");
    cmd!(
        sh,
        "cargo run --quiet --package savecheck-corpus -- conform --export {cases}"
    )
    .run()?;
    Ok(())
}

fn copy_folder(sh: &Shell, from: &Path, to: &Path) -> Result<()> {
    sh.create_dir(to)?;
    for path in sh.read_dir(from)? {
        let copy = to.join(path.file_name().context("a folder's entry has no name")?);
        if path.is_dir() {
            copy_folder(sh, &path, &copy)?;
        } else {
            sh.copy_file(&path, copy)?;
        }
    }
    Ok(())
}
