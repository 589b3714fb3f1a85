//! The one list of single-file formats, and detection over it.

use crate::field::{Assembler, Visitor};
use crate::{Findings, Rule, file, reload, rsav, sav, schema, slot, tag};

/// Every format whose save is one file. Of two equally likely formats, the first is taken.
pub static FORMATS: &[&Format] = &[&rsav::FORMAT, &reload::FORMAT, &tag::FORMAT, &sav::FORMAT];

/// How strongly a file's content, or its name, suggests a format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Not at all.
    No,
    /// It could be, but so could much else.
    Weak,
    /// Nothing else looks like this.
    Strong,
}

/// A format whose save is one file. Formats are equal when their names are.
#[derive(Debug)]
pub struct Format {
    /// As in `--as` and in reports.
    pub name: &'static str,
    /// The rules that it adds to the catalogue.
    pub rules: &'static [&'static Rule],
    /// Judges a file name, given in lower case.
    pub by_name: fn(&str) -> Likeness,
    /// Judges a file's content.
    pub by_content: fn(&[u8]) -> Likeness,
    /// Applies every rule.
    pub check: fn(&[u8]) -> Findings,
    /// Walks the bytes as fields.
    pub fields: fn(&[u8], Visitor<'_>),
    /// Starts the way back from fields to bytes.
    pub assembler: fn() -> Box<dyn Assembler>,
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Format {
    /// The format with this name.
    pub fn named(name: &str) -> Option<&'static Format> {
        FORMATS.iter().copied().find(|format| format.name == name)
    }
}

/// The format of a file. Its content decides; `file_name` only breaks ties.
pub fn detect(bytes: &[u8], file_name: &str) -> Option<&'static Format> {
    let file_name = file_name.to_ascii_lowercase();
    let mut best = (0, None);
    for &format in FORMATS {
        let score = match ((format.by_content)(bytes), (format.by_name)(&file_name)) {
            (Likeness::Strong, _) | (Likeness::Weak, Likeness::Strong) => 4,
            (Likeness::Weak, Likeness::Weak) => 3,
            (Likeness::No, Likeness::Weak | Likeness::Strong) => 2,
            (Likeness::Weak, Likeness::No) => 1,
            (Likeness::No, Likeness::No) => 0,
        };
        if score > best.0 {
            best = (score, Some(format));
        }
    }
    best.1
}

/// Detects a file's format and applies every rule. A file of no known format gets an error.
pub fn check(bytes: &[u8], file_name: &str) -> (Option<&'static Format>, Findings) {
    let format = detect(bytes, file_name);
    (
        format,
        format.map_or_else(|| file::unrecognised(bytes), |format| (format.check)(bytes)),
    )
}

/// The catalogue: every rule of this crate.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let of_formats = FORMATS.iter().flat_map(|format| format.rules);
    file::rules::ALL
        .iter()
        .chain(of_formats)
        .chain(schema::rules::ALL)
        .chain(slot::rules::ALL)
        .copied()
}
