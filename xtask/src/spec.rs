use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

pub(crate) fn run(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo run --quiet --package savecheck-spec").run()?;
    tools::ensure_installed(sh, "mdbook", &["mdbook"])?;
    let book = tools::target_folder().join("spec");
    cmd!(sh, "mdbook build spec --dest-dir {book}").run()?;
    println!("Open {}", book.join("index.html").display());
    Ok(())
}
