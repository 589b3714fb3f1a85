//! A folder of someone's own saves, with the snapshots that are kept in it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use savecheck_codec::text::printable;
use savecheck_codec::{Contents, Findings, Severity};
use savecheck_difference::Compare;
use savecheck_store::Found;
use walkdir::WalkDir;

use super::{game_files, relative, round_trip};
use crate::snapshot::{self, digest};

const SNAPSHOTS: &str = ".savecheck-snapshots";

/// How to verify a folder.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// Rewrite the snapshots in DIR that differ
    #[arg(long, requires = "folder")]
    accept: bool,
    /// The findings that make a save a problem
    #[arg(long, value_enum, default_value = "errors", requires = "folder")]
    deny: Deny,
    /// A rule that the saves may break; give each
    #[arg(long, value_name = "RULE", value_delimiter = ',', requires = "folder")]
    allow: Vec<String>,
    /// Also verify games, name lists, map state, other RELOAD documents and the engine's conversions
    #[arg(long, requires = "folder")]
    game_files: bool,
    /// A path at which the engine's conversions may differ from ours; give each
    #[arg(long, value_name = "PATH", requires = "game_files")]
    pub(super) may_differ: Vec<String>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Deny {
    Warnings,
    Errors,
    Nothing,
}

impl Options {
    /// Fails with the first finding that is denied.
    pub(super) fn judge(&self, findings: &Findings) -> Result<()> {
        let least = match self.deny {
            Deny::Warnings => Severity::Warning,
            Deny::Errors => Severity::Error,
            Deny::Nothing => return Ok(()),
        };
        for finding in findings {
            let is_allowed = self.allow.iter().any(|id| id == finding.rule.id);
            ensure!(finding.rule.severity < least || is_allowed, "{finding}");
        }
        Ok(())
    }
}

/// Checks and round-trips the saves in any folder, and compares them with snapshots kept there.
/// A save with no snapshot gets one; with `--accept`, so does one whose snapshot differs.
///
/// # Errors
/// If the folder holds no save, or an allowed rule does not exist.
pub fn folder(folder: &Path, options: &Options) -> Result<bool> {
    for id in &options.allow {
        let exists = savecheck_ops::check::rules().any(|rule| rule.id == id);
        ensure!(exists, "there is no rule {}", printable(id));
    }
    let Listed { saves, others } = list(folder);
    ensure!(
        folder.is_dir() && !saves.is_empty(),
        "{} is no folder with saves",
        folder.display()
    );
    let mut problems = Vec::new();
    let mut report = |path: &Path, result: Result<()>| {
        if let Err(error) = result {
            problems.push(format!("{}: {error:#}", shown(folder, path)));
        }
    };
    for save in &saves {
        report(save, verify_save(folder, save, options));
    }
    let mut counts = format!("Saves: {}.", saves.len());
    if options.game_files {
        let mut count = 0;
        for path in &others {
            if let Some(result) = game_files::verify_file(path, options) {
                count += 1;
                report(path, result);
            }
        }
        counts += &format!(" Game files: {count}.");
    }
    for orphan in orphans(folder, &saves) {
        problems.push(format!("{}: its save is gone", shown(folder, &orphan)));
    }
    for problem in &problems {
        println!("{problem}");
    }
    println!("{counts} Problems: {}.", problems.len());
    Ok(problems.is_empty())
}

fn shown(folder: &Path, path: &Path) -> String {
    printable(&relative(folder, path)).to_string()
}

/// What is in a folder and below it, in the order of the names.
#[derive(Default)]
struct Listed {
    saves: Vec<PathBuf>,
    others: Vec<PathBuf>,
}

fn list(folder: &Path) -> Listed {
    let mut listed = Listed::default();
    let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            // What cannot be listed may hide a save, and reading it reports why.
            Err(error) => {
                listed.saves.extend(error.path().map(Path::to_owned));
                continue;
            }
        };
        let is_folder = entry.file_type().is_dir();
        let found = if entry.file_name() == SNAPSHOTS {
            Found::Own
        } else {
            savecheck_store::classify(entry.path(), is_folder)
        };
        if is_folder && found != Found::Folder {
            entries.skip_current_dir();
        }
        match found {
            Found::Save | Found::Misnamed | Found::Slot => listed.saves.push(entry.into_path()),
            Found::Other if entry.file_type().is_file() => listed.others.push(entry.into_path()),
            _ => {}
        }
    }
    listed
}

fn snapshot_path(folder: &Path, save: &Path) -> PathBuf {
    snapshot::path(&folder.join(SNAPSHOTS), &relative(folder, save))
}

/// The snapshots that belong to no save.
fn orphans(folder: &Path, saves: &[PathBuf]) -> Vec<PathBuf> {
    let wanted: BTreeSet<_> = saves
        .iter()
        .map(|save| snapshot_path(folder, save))
        .collect();
    let entries = WalkDir::new(folder.join(SNAPSHOTS)).sort_by_file_name();
    let files = entries.into_iter().flatten();
    files
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "snap"))
        .filter(|path| !wanted.contains(path))
        .collect()
}

fn verify_save(folder: &Path, save: &Path, options: &Options) -> Result<()> {
    let contents = savecheck_store::read(save, None)?;
    let findings = contents.check();
    round_trip(&contents, &findings)?;
    let path = snapshot_path(folder, save);
    if let Some(done) = keep_snapshot(&path, &contents, &findings, options.accept)? {
        println!("{}: {done}", shown(folder, &path));
    }
    options.judge(&findings)?;
    if options.game_files && findings.first_error().is_none() {
        game_files::verify_save(save, &contents, options)?;
    }
    Ok(())
}

/// Compares a save with its snapshot. If it writes one, it returns what to tell the user.
fn keep_snapshot(
    path: &Path,
    contents: &Contents,
    findings: &Findings,
    accept: bool,
) -> Result<Option<String>> {
    let current = snapshot::render(contents, findings)?;
    let stored = match snapshot::read(path) {
        Err(_) if accept => None,
        stored => stored?,
    };
    let mut done = "written".to_owned();
    if let Some(stored) = stored {
        if let Some((old_head, old_digest)) = digest::split(&stored) {
            ensure!(
                accept || old_digest == digest::line(contents),
                "its fields are not those in its snapshot of release 0.1.0, which has only their \
                 digest; if the save has changed since, --accept writes a new snapshot"
            );
            done = set_aside(path, old_head, &snapshot::head(contents, findings))?;
        } else {
            let Some(difference) = snapshot::difference(&current, &stored) else {
                return Ok(None);
            };
            if !accept {
                bail!(
                    "it does not read as its snapshot says; --accept rewrites that\n{difference}"
                );
            }
        }
    }
    crate::put_bytes(path, snapshot::to_file(&current).as_bytes())?;
    Ok(Some(done))
}

/// Keeps a copy of a snapshot of release 0.1.0, and returns what to tell the user.
///
/// Findings have been added and reworded since, so a difference in them is told but is no failure.
fn set_aside(path: &Path, old_head: &str, head: &str) -> Result<String> {
    let copy = path.with_extension("snap.old");
    fs::copy(path, copy).context("its snapshot of release 0.1.0 cannot be kept")?;
    let mut done = "upgraded from release 0.1.0; the old one is kept as .snap.old".to_owned();
    if let Some(difference) = head.trim_end().difference(old_head.trim_end()) {
        done += &format!("\nIts findings or its summary have changed since, at {difference}");
    }
    Ok(done)
}
