//! Builds `target/web`: the page, as static files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::tools;

const TARGET: &str = "wasm32-unknown-unknown";
const PAGE: &str = "codec/web/page";
const VIEWER: &str = "codec/ops/src/dump/viewer";
/// The one file of the viewer that only `dump --html` uses.
const DUMP_ONLY: &str = "standalone.js";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The compiler that has the WebAssembly target, if it is not your usual one
    #[arg(long, value_name = "PATH", default_value = "rustc")]
    rustc: PathBuf,
}

pub(crate) fn run(sh: &Shell, options: &Options) -> Result<()> {
    require_target(sh, &options.rustc)?;
    let module = compile(sh, &options.rustc)?;

    let web = tools::target_folder().join("web");
    sh.remove_path(&web)?;
    let bind = ["--example=bind", "--features=wasm-bindgen-cli-support"];
    cmd!(
        sh,
        "cargo run --locked --package xtask {bind...} -- {module} {web}"
    )
    .run()?;
    copy_files(sh, PAGE, &web)?;
    copy_files(sh, VIEWER, &web.join("viewer"))?;

    println!("The page is in {}.", web.display());
    println!(
        "A browser needs it served, such as with `python3 -m http.server -b 127.0.0.1 -d target`."
    );
    println!("It is then at http://127.0.0.1:8000/web/");
    Ok(())
}

fn require_target(sh: &Shell, rustc: &Path) -> Result<()> {
    let libraries = cmd!(sh, "{rustc} --print target-libdir --target {TARGET}").read()?;
    ensure!(
        Path::new(&libraries).is_dir(),
        "the page needs the target {TARGET}; add it with `rustup target add {TARGET}`, \
         or name a compiler that has it with --rustc"
    );
    Ok(())
}

/// Returns the module's path. It has a folder of its own, so that two compilers do not undo each
/// other's work.
fn compile(sh: &Shell, rustc: &Path) -> Result<PathBuf> {
    let folder = tools::target_folder().join("wasm");
    cmd!(
        sh,
        "cargo rustc --locked --package savecheck-web --crate-type cdylib"
    )
    .args(["--profile", "web", "--target", TARGET, "--target-dir"])
    .arg(&folder)
    .env("RUSTC", rustc)
    .run()?;
    Ok(folder.join(TARGET).join("web/savecheck_web.wasm"))
}

fn copy_files(sh: &Shell, from: &str, to: &Path) -> Result<()> {
    sh.create_dir(to)?;
    for file in sh.read_dir(from)? {
        if !file.ends_with(DUMP_ONLY) {
            sh.copy_file(file, to)?;
        }
    }
    Ok(())
}
