//! Runs the corpus's tools in a folder of their own.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// The exit code, and all that was printed.
pub(crate) fn run(folder: &Path, line: &str, more: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_savecheck-corpus"));
    let output = command
        .current_dir(folder)
        .args(["--corpus", "corpus"])
        .args(line.split(' '))
        .args(more)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

/// A folder with an empty corpus, and copies of some samples beside it.
pub(crate) fn workshop(samples: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("corpus")).unwrap();
    fs::write(folder.path().join("corpus/samples.toml"), "").unwrap();
    for sample in samples {
        fs::write(
            folder.path().join(sample.rsplit('/').next().unwrap()),
            super::bytes(sample),
        )
        .unwrap();
    }
    folder
}
