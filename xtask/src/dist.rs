//! Builds `target/dist`: the crates, and an archive of the program and the conformance suite.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;
use xshell::{Shell, cmd};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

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
    /// The system to build for, such as x86_64-pc-windows-gnu [default: this one]
    #[arg(long)]
    target: Option<String>,
}

/// The system that the programs are for.
struct Target {
    tuple: String,
    /// Without `--target`, cargo shares its work with other builds.
    is_named: bool,
}

impl Target {
    fn is_windows(&self) -> bool {
        self.tuple.contains("-windows-")
    }

    /// A static program needs no runtime installed. With glibc, it also starts in half the time.
    fn rustc_flags(&self) -> Option<&'static str> {
        let is_static = self.tuple.ends_with("linux-gnu") || self.tuple.ends_with("windows-msvc");
        is_static.then_some("-Ctarget-feature=+crt-static")
    }
}

pub(crate) fn run(sh: &Shell, options: &Options) -> Result<()> {
    let dist = tools::target_folder().join("dist");
    let target = Target {
        tuple: options.target.clone().map_or_else(|| tools::host(sh), Ok)?,
        is_named: options.target.is_some(),
    };
    sh.remove_path(&dist)?;
    let program = program(
        sh,
        "savecheck",
        "savecheck",
        &sh.create_dir(&dist)?,
        &target,
    )?;
    if !options.program_only {
        crates(sh, &sh.create_dir(dist.join("crates"))?)?;
        archive(sh, &dist, &program, &target)?;
    }
    println!("See {}", dist.display());
    Ok(())
}

/// Builds a program into a folder.
fn program(
    sh: &Shell,
    package: &str,
    name: &str,
    folder: &Path,
    target: &Target,
) -> Result<PathBuf> {
    let mut build = cmd!(
        sh,
        "cargo rustc --locked --release --package {package} --bin {name}"
    );
    let mut built = tools::target_folder();
    if target.is_named {
        build = build.args(["--target", &target.tuple]);
        built.push(&target.tuple);
    }
    build.arg("--").args(target.rustc_flags()).run()?;
    let suffix = if target.is_windows() { ".exe" } else { "" };
    let name = format!("{name}{suffix}");
    sh.copy_file(built.join("release").join(&name), folder)?;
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
    manifest += &format!("\n[profile.release]\n{}", release_profile(sh)?);
    Ok(sh.write_file(folder.join("Cargo.toml"), manifest)?)
}

/// The workspace's settings for a release build, without those for single packages.
fn release_profile(sh: &Shell) -> Result<toml::Table> {
    let workspace: toml::Table = sh.read_file("Cargo.toml")?.parse()?;
    let profile = workspace
        .get("profile")
        .and_then(|profiles| profiles.get("release")?.as_table());
    let mut profile = profile.context("no release profile")?.clone();
    profile.remove("package");
    Ok(profile)
}

fn archive(sh: &Shell, dist: &Path, program: &Path, target: &Target) -> Result<()> {
    let name = format!("savecheck-{VERSION}-{}", target.tuple);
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
    conformance_suite(sh, &sh.create_dir(folder.join("conformance"))?, target)?;
    if target.is_windows() {
        zip(&folder, &dist.join(format!("{name}.zip")))?;
    } else {
        let archive = dist.join(format!("{name}.tar.gz"));
        cmd!(sh, "tar -czf {archive} -C {dist} {name}").run()?;
    }
    Ok(sh.remove_path(folder)?)
}

/// Explorer unpacks a zip into a folder of its name, so the files are at the top.
fn zip(folder: &Path, archive: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(archive)?);
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let path = entry?.into_path();
        let name = path.strip_prefix(folder)?;
        if path.is_dir() {
            zip.add_directory_from_path(name, SimpleFileOptions::default())?;
        } else {
            zip.start_file_from_path(name, SimpleFileOptions::default())?;
            zip.write_all(&std::fs::read(&path)?)?;
        }
    }
    zip.finish()?;
    Ok(())
}

/// The runner, and beside it the folder `cases`, in which it looks.
fn conformance_suite(sh: &Shell, folder: &Path, target: &Target) -> Result<()> {
    program(sh, "savecheck-corpus", "savecheck-conform", folder, target)?;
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
