//! What must hold for every sample, and for a folder of someone's own saves.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use savecheck_codec::{Contents, Findings};
use savecheck_ops::report::Status;
use savecheck_store::Found;
use walkdir::WalkDir;

use crate::sample::{faults, sha256};
use crate::{Corpus, Sample, snapshot, typed};

/// Checks a sample against its record, and returns what its snapshot should say.
///
/// # Errors
/// With the first thing that does not hold.
pub fn sample(corpus: &Corpus, sample: &Sample) -> Result<String> {
    let contents = corpus.read(sample)?;
    let findings = corpus.check(sample, &contents)?;
    ensure!(
        [&sample.game, &sample.about, &sample.licence]
            .iter()
            .all(|text| !text.trim().is_empty()),
        "its origin is not recorded in full"
    );
    ensure!(
        sample.generate.is_some() || sample.sha256 == Some(sha256(&contents)),
        "its bytes are not those that were added"
    );
    ensure!(
        contents.format.name == sample.format(),
        "it is a {} file",
        contents.format.name
    );
    let expected: BTreeSet<_> = sample.rules.iter().collect();
    ensure!(
        faults(&findings).iter().eq(expected),
        "expected the rules {:?}, found {:?}",
        sample.rules,
        faults(&findings)
    );
    ensure!(
        sample.is_valid() == sample.rules.is_empty(),
        "a sample is in invalid/ if, and only if, it breaks a rule"
    );
    if let Some(outcome) = sample.engine {
        let verdict = Status::of(findings.worst());
        ensure!(
            outcome.allows(verdict),
            "its verdict is {}, but the engine {}",
            verdict.name(),
            outcome.description()
        );
    }
    round_trip(&contents, &contents.check())?;
    Ok(snapshot::render(&contents, &findings))
}

/// A save with no error comes back byte for byte: from JSON, and from each of the library's types
/// that can hold it. An odd layout excuses the bytes, and then the values must be equal.
///
/// # Errors
/// With the way by which it does not, and the first byte or field that differs.
pub fn round_trip(contents: &Contents, findings: &Findings) -> Result<()> {
    if findings.first_error().is_some() {
        return Ok(());
    }
    let mut json = Vec::new();
    savecheck_ops::json::export(contents, &mut json)?;
    let mut ways = vec![("JSON", savecheck_ops::json::import(&json)?)];
    for (way, bytes) in typed::round_trips(contents)? {
        ways.push((way, Contents::new(contents.format, bytes)));
    }
    let has_odd_layout = findings
        .counts()
        .any(|(rule, _)| rule.id.starts_with("reload/"));
    // A slot's lumps all have the right root, so a wrong one does not come back from them.
    let is_misnamed = findings
        .counts()
        .any(|(rule, _)| rule.id == "rsav/root-name");
    for (way, back) in ways {
        if let Some(change) = savecheck_ops::diff::changes(contents, &back, None)?.first() {
            bail!("it does not come back from {way}: {change}");
        }
        for (old, new) in contents.parts().into_iter().zip(back.parts()) {
            let pairs = old.bytes.iter().zip(new.bytes);
            let offset = pairs.take_while(|(old, new)| old == new).count();
            ensure!(
                has_odd_layout || is_misnamed || old.bytes == new.bytes,
                "it comes back from {way} changed at byte {offset} {}",
                old.name.unwrap_or_default()
            );
        }
    }
    Ok(())
}

/// Samples that are recorded twice, files with no record, and snapshots with no sample.
pub fn strays(corpus: &Corpus) -> Vec<String> {
    let mut paths = BTreeSet::new();
    let mut problems = Vec::new();
    for sample in &corpus.samples {
        if !paths.insert(sample.path.to_ascii_lowercase()) {
            problems.push(format!("{}: another sample has its name", sample.path));
        }
    }
    for (folder, depth, prefix, suffix) in [
        ("valid", 2, "", ""),
        ("invalid", 2, "", ""),
        ("snapshots", 3, "snapshots/", ".snap"),
    ] {
        for entry in WalkDir::new(corpus.root.join(folder))
            .min_depth(depth)
            .max_depth(depth)
            .into_iter()
            .flatten()
        {
            let path = relative(&corpus.root, entry.path());
            let sample = path
                .strip_prefix(prefix)
                .and_then(|path| path.strip_suffix(suffix));
            if !sample.is_some_and(|sample| paths.contains(&sample.to_ascii_lowercase()))
                && !path.ends_with(".snap.new")
            {
                problems.push(format!("{path}: no such sample is in {}", Corpus::INDEX));
            }
        }
    }
    problems
}

fn relative(root: &Path, path: &Path) -> String {
    let path = path.strip_prefix(root).unwrap_or(path);
    path.iter()
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}

/// Verifies a whole corpus, printing each problem. Says whether there was none.
pub fn corpus(corpus: &Corpus) -> bool {
    let check = |record: &Sample| {
        let stored = snapshot::matches(
            &snapshot::path(&corpus.root.join("snapshots"), &record.path),
            &sample(corpus, record)?,
        );
        ensure!(
            stored == Some(true),
            "its snapshot is missing or differs; see `cargo xtask bless`"
        );
        Ok(())
    };
    let failures = corpus
        .samples
        .iter()
        .filter_map(|record| Some(format!("{}: {:#}", record.path, check(record).err()?)));
    let problems: Vec<_> = failures.chain(strays(corpus)).collect();
    problems.iter().for_each(|problem| println!("{problem}"));
    for disputed in corpus.samples.iter().filter(|sample| sample.game_loads) {
        println!(
            "fault in the specification: the game loads {}, which breaks {}",
            disputed.path,
            disputed.rules.join(", ")
        );
    }
    println!(
        "Samples: {}. Problems: {}.",
        corpus.samples.len(),
        problems.len()
    );
    problems.is_empty()
}

/// The saves in a folder and below it, in the order of their names.
fn find_saves(folder: &Path) -> Vec<PathBuf> {
    let mut saves = Vec::new();
    let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            // What cannot be listed may hide a save, and reading it reports why.
            Err(error) => {
                saves.extend(error.path().map(Path::to_owned));
                continue;
            }
        };
        let is_folder = entry.file_type().is_dir();
        let found = savecheck_store::classify(entry.path(), is_folder);
        if is_folder && found != Found::Folder {
            entries.skip_current_dir();
        }
        if matches!(found, Found::Save | Found::Misnamed | Found::Slot) {
            saves.push(entry.into_path());
        }
    }
    saves
}

/// Checks and round-trips the saves in any folder, and compares them with snapshots kept there.
/// A save with no snapshot gets one; with `accept`, so does one whose snapshot differs.
///
/// # Errors
/// If the folder holds no save.
pub fn folder(folder: &Path, accept: bool) -> Result<bool> {
    let saves = find_saves(folder);
    let snapshots = folder.join(".savecheck-snapshots");
    ensure!(
        folder.is_dir() && !saves.is_empty(),
        "{} is no folder with saves",
        folder.display()
    );
    let snapshot_of = |save: &Path| snapshot::path(&snapshots, &relative(folder, save));
    let check = |save: &Path| {
        let contents = savecheck_store::read(save, None)?;
        let findings = contents.check();
        round_trip(&contents, &findings)?;
        let body = snapshot::render(&contents, &findings);
        let path = snapshot_of(save);
        match snapshot::matches(&path, &body) {
            Some(true) => {}
            Some(false) if !accept => {
                bail!("it no longer reads as its snapshot says; --accept rewrites that")
            }
            _ => {
                fs::create_dir_all(path.parent().context("a snapshot has a folder")?)?;
                fs::write(&path, snapshot::to_file(&body))?;
                println!("wrote {}", relative(folder, &path).escape_debug());
            }
        }
        Ok(findings.require_sound()?)
    };
    let mut problems: Vec<_> = saves
        .iter()
        .filter_map(|save| {
            Some(format!(
                "{}: {:#}",
                relative(folder, save).escape_debug(),
                check(save).err()?
            ))
        })
        .collect();
    let wanted: BTreeSet<_> = saves.iter().map(|save| snapshot_of(save)).collect();
    let stored = WalkDir::new(&snapshots)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let orphans = stored.filter(|entry| !wanted.contains(entry.path()));
    problems.extend(orphans.map(|entry| {
        format!(
            "{}: its save is gone",
            relative(folder, entry.path()).escape_debug()
        )
    }));
    problems.iter().for_each(|problem| println!("{problem}"));
    println!("Saves: {}. Problems: {}.", saves.len(), problems.len());
    Ok(problems.is_empty())
}
