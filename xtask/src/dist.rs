//! Builds `target/dist`: the crates, and an archive of the program.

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
    let program = program(sh, &sh.create_dir(&dist)?, &host)?;
    if !options.program_only {
        crates(sh, &sh.create_dir(dist.join("crates"))?)?;
        archive(sh, &dist, &program, &host)?;
    }
    println!("See {}", dist.display());
    Ok(())
}

/// With glibc it is linked statically: it then runs on older systems too, and starts in half the time.
fn program(sh: &Shell, dist: &Path, host: &str) -> Result<PathBuf> {
    let flags = host
        .ends_with("linux-gnu")
        .then_some("-Ctarget-feature=+crt-static");
    cmd!(
        sh,
        "cargo rustc --locked --release --package savecheck --bin savecheck -- {flags...}"
    )
    .run()?;
    let name = format!("savecheck{EXE_SUFFIX}");
    sh.copy_file(tools::target_folder().join("release").join(&name), dist)?;
    Ok(dist.join(name))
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
    let docs = sh.create_dir(folder.join("docs"))?;
    for page in sh.read_dir("docs")? {
        sh.copy_file(page, &docs)?;
    }
    let archive = dist.join(format!("{name}.tar.gz"));
    cmd!(sh, "tar -czf {archive} -C {dist} {name}").run()?;
    Ok(sh.remove_path(folder)?)
}
