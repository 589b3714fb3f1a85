//! What must hold for every sample, and for a folder of someone's own saves.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use savecheck::Contents;
use savecheck_codec::slot::Slot;
use savecheck_codec::{Findings, reload, rsav, sav, tag};
use walkdir::WalkDir;

use crate::sample::{faults, sha256};
use crate::{Corpus, Sample, snapshot};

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
        contents.format_name() == sample.format(),
        "it is a {} file",
        contents.format_name()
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
    round_trip(&contents, &contents.check())?;
    Ok(snapshot::render(&contents, &findings))
}

/// A save with no error comes back byte for byte: from its decoded value, from JSON, and if it is an
/// RSAV file, from a slot. An odd layout excuses the bytes, and then the values must be equal.
///
/// # Errors
/// With the way by which it does not, and the first byte or field that differs.
pub fn round_trip(contents: &Contents, findings: &Findings) -> Result<()> {
    if findings.first_error().is_some() {
        return Ok(());
    }
    let mut json = Vec::new();
    savecheck::json::export(contents, &mut json)?;
    let mut ways = vec![("JSON", savecheck::json::import(&json)?)];
    match contents {
        Contents::Slot(files) => {
            // The format leaves another writer free to order a lump's names as it likes.
            let slot = Slot::decode(files)?;
            ensure!(
                Slot::decode(&slot.encode()?)? == slot,
                "the slot changes when it is saved again"
            );
        }
        Contents::File(format, bytes) => {
            let mut add = |way, bytes| ways.push((way, Contents::File(format, bytes)));
            if **format == tag::FORMAT {
                add("its entries", tag::Dictionary::decode(bytes)?.encode()?);
            } else if **format == sav::FORMAT {
                add("its words", sav::LegacyFile::decode(bytes).encode());
            } else {
                add("its tape", reload::decode(bytes).value.encode()?);
                add("its tree", reload::Tree::decode(bytes)?.encode()?);
            }
            if **format == rsav::FORMAT {
                add(
                    "a slot",
                    Slot::decode(&contents.state(None)?.encode()?)?
                        .save
                        .encode()?,
                );
            }
        }
    }
    let has_odd_layout = findings
        .counts()
        .any(|(rule, _)| rule.id.starts_with("reload/"));
    for (way, back) in ways {
        if let Some(change) = savecheck::diff::diff(contents, &back, None)?.first() {
            bail!("it does not come back from {way}: {change}");
        }
        for ((lump, old), (_, new)) in contents.parts().into_iter().zip(back.parts()) {
            let offset = old
                .iter()
                .zip(new)
                .take_while(|(old, new)| old == new)
                .count();
            ensure!(
                has_odd_layout || old == new,
                "it comes back from {way} changed at byte {offset} {}",
                lump.unwrap_or_default()
            );
        }
    }
    Ok(())
}

/// Samples that are recorded twice, files with no record, and snapshots with no sample.
pub fn strays(corpus: &Corpus) -> Vec<String> {
    let (mut paths, mut problems) = (BTreeSet::new(), Vec::new());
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

/// Checks and round-trips the saves in any folder, and compares them with snapshots kept there.
/// A save with no snapshot gets one; with `accept`, so does one whose snapshot differs.
///
/// # Errors
/// If the folder holds no save.
pub fn folder(folder: &Path, accept: bool) -> Result<bool> {
    let (saves, snapshots) = (
        savecheck::find_saves(folder),
        folder.join(".savecheck-snapshots"),
    );
    ensure!(
        folder.is_dir() && !saves.is_empty(),
        "{} is no folder with saves",
        folder.display()
    );
    let snapshot_of = |save: &Path| snapshot::path(&snapshots, &relative(folder, save));
    let check = |save: &Path| {
        let contents = savecheck::read(save, None)?;
        let findings = contents.check();
        round_trip(&contents, &findings)?;
        let (body, path) = (snapshot::render(&contents, &findings), snapshot_of(save));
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
