//! Cases as plain files in a folder, which `cases.json` lists.

use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use savecheck_codec::Data;
use savecheck_codec::text::printable;
use serde::Serialize;

use super::case::Case;
use super::disk;
use super::form::{self, Detail};

/// The list of a folder's cases.
pub(super) const INDEX: &str = "cases.json";

/// A case as the list and the reports have it.
#[derive(Serialize)]
pub(super) struct Listed<'c> {
    #[serde(flatten)]
    case: &'c Case,
    values: Option<String>,
    full_values: Option<String>,
}

impl<'c> Listed<'c> {
    pub(super) fn new(case: &'c Case) -> Self {
        Self {
            case,
            values: case.values_path(),
            full_values: case.full_values_path(),
        }
    }
}

/// Writes cases into a new folder, which appears whole or not at all.
pub(super) fn create(folder: &Path, cases: &[&Case]) -> Result<()> {
    ensure!(!folder.exists(), "{} already exists", folder.display());
    let parent = std::path::absolute(folder)?.with_file_name("");
    let cannot_write = || format!("cannot write {}", folder.display());
    fs::create_dir_all(&parent).with_context(cannot_write)?;
    let staging = tempfile::tempdir_in(&parent).with_context(cannot_write)?;
    // A temporary folder is private, and one inside it has the usual permissions.
    let staged = staging.path().join("cases");
    write(&staged, cases)?;
    fs::rename(staged, folder).with_context(cannot_write)
}

/// Writes cases with their values and their list.
pub(super) fn write(folder: &Path, cases: &[&Case]) -> Result<()> {
    for case in cases {
        case.write_below(folder)?;
        let forms = [
            (case.values_path(), Detail::Short),
            (case.full_values_path(), Detail::Full),
        ];
        for (path, detail) in forms {
            if let Some(path) = path {
                let values = serde_json::to_vec(&form::expected(case, detail)?)?;
                disk::write(&folder.join(path), &Data::File(values))?;
            }
        }
    }
    let list: Vec<_> = cases.iter().map(|case| Listed::new(case)).collect();
    let list = serde_json::to_vec_pretty(&list)?;
    disk::write(&folder.join(INDEX), &Data::File(list))
}

/// Reads the cases that were written into a folder.
pub(super) fn read(folder: &Path) -> Result<Vec<Case>> {
    let index = folder.join(INDEX);
    let cannot_read = || format!("cannot read {}", index.display());
    let list = fs::read(&index).with_context(cannot_read)?;
    let mut cases: Vec<Case> = serde_json::from_slice(&list).with_context(cannot_read)?;
    for case in &mut cases {
        // The name is also where a failing case is written.
        let mut parts = Path::new(&case.name).components();
        let is_inside = parts.all(|part| matches!(part, Component::Normal(_)));
        ensure!(
            is_inside && !case.file_name().is_empty(),
            "{} lists `{}`, which is not a path inside its folder",
            index.display(),
            printable(&case.name)
        );
        case.data = disk::read(&folder.join(&case.name))?;
    }
    Ok(cases)
}
