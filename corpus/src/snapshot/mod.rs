//! What a reviewer reads of a save: its findings, its state in short, and every field.

pub(crate) mod digest;
mod fold;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use savecheck_codec::{Contents, Findings};
use savecheck_difference::{Compare, listing};
use savecheck_game::Names;
use savecheck_ops::{Style, show};

const FIELDS_HEADING: &str = "\nfields:\n";

const MOST_SUMMARY_LINES: usize = 40;
/// How many of those are from the summary's end.
const LAST_SUMMARY_LINES: usize = 10;
const LONGEST_SUMMARY_LINE: usize = 140;

/// A save's snapshot.
///
/// # Errors
/// If its lines do not unfold to the save's fields, so that it would hide a value.
pub fn render(contents: &Contents, findings: &Findings) -> Result<String> {
    let entries = listing::of(contents);
    let fields = fold::fold(&entries);
    if let Some(difference) = fold::unfold(&fields).difference(&entries) {
        bail!("its snapshot would not show every value:\n{difference}");
    }
    let head = head(contents, findings);
    Ok(format!("{head}{FIELDS_HEADING}{fields}"))
}

/// The findings, and what `savecheck show` says.
pub(crate) fn head(contents: &Contents, findings: &Findings) -> String {
    let mut text = format!("format: {}\n", contents.format.name);
    for finding in findings {
        let _ = writeln!(text, "{finding}");
    }
    for (rule, count) in findings.omitted() {
        let _ = writeln!(text, "and {count} more of {}", rule.id);
    }
    let options = show::Options {
        style: Style::Human,
        names: &Names::default(),
        legacy_slot: None,
    };
    let mut summary = Vec::new();
    if show::show(contents, options, &mut summary).is_ok() {
        let _ = write!(text, "\n{}", abridge(&String::from_utf8_lossy(&summary)));
    }
    text
}

/// Keeps the first line of each wrapped list, and the start and end of a long summary.
fn abridge(summary: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for line in summary.lines() {
        let is_wrapped = line.starts_with("      ");
        if is_wrapped && let Some(last) = lines.last_mut() {
            if !last.ends_with('…') {
                *last += " …";
            }
        } else {
            let start: String = line.chars().take(LONGEST_SUMMARY_LINE).collect();
            lines.push(start.trim_end().to_owned());
        }
    }
    let excess = lines.len().saturating_sub(MOST_SUMMARY_LINES);
    if excess > 1 {
        let start = MOST_SUMMARY_LINES - LAST_SUMMARY_LINES;
        lines.splice(start..start + excess, [format!("… {excess} lines")]);
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// The first few fields in which a snapshot differs from the stored one, and the first of its other
/// lines that does; `None` if the two are equal.
pub fn difference(snapshot: &str, stored: &str) -> Option<String> {
    let first_line = snapshot.trim_end().difference(stored.trim_end())?;
    let (head, fields) = snapshot.split_once(FIELDS_HEADING).unwrap_or_default();
    let (stored_head, stored_fields) = stored.split_once(FIELDS_HEADING).unwrap_or((stored, ""));
    let in_fields = fold::unfold(fields).difference(&fold::unfold(stored_fields));
    Some(match in_fields {
        Some(in_fields) if head == stored_head => in_fields,
        Some(in_fields) => format!("{in_fields}\n{first_line}"),
        None => first_line,
    })
}

/// Where the snapshot of the sample at `relative` is kept, under a folder of snapshots.
pub fn path(folder: &Path, relative: &str) -> PathBuf {
    folder.join(format!("{relative}.snap"))
}

/// A snapshot as insta stores it.
pub(crate) fn to_file(snapshot: &str) -> String {
    format!("---\nsource: corpus/tests/samples.rs\n---\n{snapshot}")
}

/// The snapshot that is stored at a path, without insta's header; `None` if there is no such file.
///
/// # Errors
/// If the file cannot be read, or is no snapshot.
pub fn read(path: &Path) -> Result<Option<String>> {
    let text = match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        text => text.context("its snapshot cannot be read")?,
    };
    let text = text.replace("\r\n", "\n");
    let (_header, snapshot) = text
        .split_once("\n---\n")
        .context("its snapshot has no header")?;
    Ok(Some(snapshot.to_owned()))
}
