//! What a reviewer reads of a sample, with a digest so that no change in the rest can hide.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use savecheck_codec::limits::MAX_SAVE_BYTES;
use savecheck_codec::{Contents, Findings};
use savecheck_game::Names;
use savecheck_ops::{Style, show};
use sha2::{Digest, Sha256};

const MOST_LINES: usize = 40;
const LONGEST_LINE: usize = 140;
/// A field that is deeper than this enters the digest by the last step of its path.
const DEEPEST_PATH: usize = 100;

/// The findings, the decoded state in short, and the digest.
pub fn render(contents: &Contents, findings: &Findings) -> String {
    let mut text = format!("format: {}\n", contents.format.name);
    let omitted = findings
        .omitted()
        .map(|(rule, count)| format!("and {count} more of {}\n", rule.id));
    text.extend(
        findings
            .iter()
            .map(|finding| format!("{finding}\n"))
            .chain(omitted),
    );
    let options = show::Options {
        style: Style::Human,
        names: &Names::default(),
        legacy_slot: None,
    };
    let mut summary = Vec::new();
    if show::show(contents, options, &mut summary).is_ok() {
        let _ = write!(text, "\n{}", abridge(&String::from_utf8_lossy(&summary)));
    }
    let mut hasher = Sha256::new();
    let mut count = 0;
    for part in contents.parts() {
        if part.bytes.len() > MAX_SAVE_BYTES {
            continue;
        }
        part.fields(&mut |field| {
            count += 1;
            // Whole paths would make the work grow with the square of a deep save's size.
            let path = if field.depth <= DEEPEST_PATH {
                field.path
            } else {
                field.step
            };
            hasher.update(format!(
                "{} {} {} {}\n",
                part.name.unwrap_or_default(),
                path,
                field.span.offset,
                field.value
            ));
            hasher.update(
                [field.value.bytes(), field.string]
                    .map(Option::unwrap_or_default)
                    .join(&0),
            );
        });
    }
    text + &format!(
        "\nfields: {count}, digest {}\n",
        hex::encode(&hasher.finalize()[..16])
    )
}

/// Keeps the first line of each wrapped list, and the start and end of a long summary.
fn abridge(summary: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for line in summary.lines() {
        match lines.last_mut() {
            Some(last) if line.starts_with("      ") => {
                last.extend((!last.ends_with('…')).then_some(" …"))
            }
            _ => lines.push(
                line.chars()
                    .take(LONGEST_LINE)
                    .collect::<String>()
                    .trim_end()
                    .to_owned(),
            ),
        }
    }
    if let Some(excess @ 2..) = lines.len().checked_sub(MOST_LINES) {
        lines.splice(
            MOST_LINES - 10..MOST_LINES - 10 + excess,
            [format!("… {excess} lines")],
        );
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// Where the snapshot of the sample at `relative` is kept, under a folder of snapshots.
pub fn path(folder: &Path, relative: &str) -> PathBuf {
    folder.join(format!("{relative}.snap"))
}

/// A snapshot as insta stores it.
pub(crate) fn to_file(body: &str) -> String {
    format!("---\nsource: corpus/tests/samples.rs\n---\n{body}")
}

/// Whether the stored snapshot is this one; `None` if none is stored.
pub(crate) fn matches(path: &Path, body: &str) -> Option<bool> {
    let stored = fs::read_to_string(path).ok()?.replace("\r\n", "\n");
    Some(
        stored
            .split_once("\n---\n")
            .is_some_and(|(_, stored)| stored.trim_end() == body.trim_end()),
    )
}
