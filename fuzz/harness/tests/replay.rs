//! Runs each fuzz target over its seeds, its committed corpus and its past failures, with no fuzzer.

use std::fs;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use savecheck_fuzz::{Target, seeds, targets};

fn main() -> ExitCode {
    let mut trials = vec![
        Trial::test("every_target_has_its_files", every_target_has_its_files),
        Trial::test("the_dictionary_is_current", the_dictionary_is_current),
    ];
    trials.extend(targets().map(|target| Trial::test(target.name, || replay(target))));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn fuzz_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Nothing for a folder that is not there.
fn paths_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(fuzz_folder().join(folder))
        .into_iter()
        .flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The panic itself says what is wrong. This adds which input it was.
fn replay(target: &Target) -> Result<(), Failed> {
    let name = target.name;
    let run = |input: &[u8]| catch_unwind(|| (target.run)(input));
    for folder in ["regressions", "corpus"] {
        for path in paths_in(&format!("{folder}/{name}")) {
            run(&fs::read(&path)?).map_err(|_| format!("{name} fails on {}", path.display()))?;
        }
    }
    for (index, seed) in target.small_seeds().iter().enumerate() {
        run(seed).map_err(|_| format!("{name} fails on its seed {index}"))?;
    }
    Ok(())
}

/// A folder under a name that no target has would be replayed by nothing.
fn every_target_has_its_files() -> Result<(), Failed> {
    let mut names: Vec<_> = targets().map(|target| target.name).collect();
    names.sort_unstable();
    let stems = |folder| -> Vec<_> {
        let stem = |path: PathBuf| path.file_stem().unwrap().to_string_lossy().into_owned();
        paths_in(folder).into_iter().map(stem).collect()
    };
    assert_eq!(stems("fuzz_targets"), names, "the files of fuzz_targets");
    assert_eq!(stems("corpus"), names, "the folders of corpus");
    for name in stems("regressions") {
        assert!(names.contains(&&*name), "regressions/{name} has no target");
    }
    let manifest = fs::read_to_string(fuzz_folder().join("Cargo.toml"))?;
    for name in names {
        let path = format!("fuzz_targets/{name}.rs");
        assert!(manifest.contains(&path), "Cargo.toml lacks {path}");
    }
    for dictionary in targets().filter_map(|target| target.dictionary) {
        assert!(stems("dictionaries").contains(&dictionary.to_owned()));
    }
    Ok(())
}

fn the_dictionary_is_current() -> Result<(), Failed> {
    let committed = fs::read_to_string(fuzz_folder().join("dictionaries/save.dict"))?;
    if committed != seeds::save_dictionary() {
        return Err("dictionaries/save.dict is stale; run `cargo xtask fuzz --keep`".into());
    }
    Ok(())
}
