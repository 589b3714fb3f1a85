//! What is worked out from the list of formats: detection, and the catalogue of rules.

use crate::finding::Findings;
use crate::format::{Format, Likeness, Storage};
use crate::rule::Rule;
use crate::{FORMATS, file, schema};

impl Format {
    /// The format with this name.
    pub fn named(name: &str) -> Option<&'static Format> {
        FORMATS.iter().copied().find(|format| format.name == name)
    }
}

/// The format of a file. Content that is unmistakable decides. Failing that `file_name` does, and
/// content that is only a weak sign comes last.
pub fn detect(bytes: &[u8], file_name: &str) -> Option<&'static Format> {
    let mut best = None;
    let mut best_score = 0;
    for &format in FORMATS {
        // The scores only order the cases. Of equal ones, the first format keeps its place.
        let score = match (format.by_content(bytes), format.by_name(file_name)) {
            (Likeness::Strong, _) | (Likeness::Weak, Likeness::Strong) => 4,
            (Likeness::Weak, Likeness::Weak) => 3,
            (Likeness::No, Likeness::Weak | Likeness::Strong) => 2,
            (Likeness::Weak, Likeness::No) => 1,
            (Likeness::No, Likeness::No) => 0,
        };
        if score > best_score {
            best = Some(format);
            best_score = score;
        }
    }
    best
}

/// Detects a file's format and applies every rule. A file of no known format gets an error.
pub fn check(bytes: &[u8], file_name: &str) -> (Option<&'static Format>, Findings) {
    let format = detect(bytes, file_name);
    let findings = match format.map(|format| &format.storage) {
        Some(Storage::File(codec)) => (codec.check)(bytes),
        _ => file::unrecognised(bytes),
    };
    (format, findings)
}

/// The catalogue: every rule of this crate.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let of_formats = FORMATS.iter().flat_map(|format| format.rules);
    let all = file::rules::ALL
        .iter()
        .chain(of_formats)
        .chain(schema::rules::ALL);
    all.copied()
}
