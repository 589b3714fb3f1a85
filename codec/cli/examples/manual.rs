//! For `cargo xtask dist`: writes the man pages and the shell completions into a folder.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap_complete::Shell;

fn main() -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).context("usage: manual DIR")?);
    let [man, completions] = ["man", "completions"].map(|name| folder.join(name));
    fs::create_dir_all(&man)?;
    fs::create_dir_all(&completions)?;
    clap_mangen::generate_to(savecheck::command(), man)?;
    for &shell in Shell::value_variants() {
        clap_complete::generate_to(shell, &mut savecheck::command(), "savecheck", &completions)?;
    }
    Ok(())
}
