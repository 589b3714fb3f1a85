//! Which cases run, and which of them are expected to fail.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use savecheck_codec::text::printable;

use super::case::{Case, Format, Layer};

/// A case must pass each kind of filter that is given.
#[derive(Debug, clap::Args)]
pub(super) struct Selection {
    /// Only the cases of this format; may be repeated
    #[arg(long, value_enum)]
    format: Vec<Format>,
    /// Only the cases of this layer; may be repeated
    #[arg(long, value_enum, value_delimiter = ',')]
    layer: Vec<Layer>,
    /// Only the cases whose name has this text; may be repeated
    #[arg(long, value_name = "TEXT")]
    case: Vec<String>,
    /// Only the cases that break this rule; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    rule: Vec<String>,
}

impl Selection {
    pub(super) fn formats(&self) -> Vec<Format> {
        let mut formats = Format::ALL.to_vec();
        formats.retain(|format| self.format.is_empty() || self.format.contains(format));
        formats
    }

    pub(super) fn names_format(&self, format: Format) -> bool {
        self.format.contains(&format)
    }

    pub(super) fn has(&self, case: &Case) -> bool {
        let is_named = self.case.iter().any(|text| has_in_name(case, text));
        let breaks_a_rule = self.rule.iter().any(|id| case.rules.contains(id));
        (self.format.is_empty() || self.format.contains(&case.format))
            && (self.layer.is_empty() || self.layer.contains(&case.layer))
            && (self.case.is_empty() || is_named)
            && (self.rule.is_empty() || breaks_a_rule)
    }

    /// A misspelt name or rule must not pass for one whose cases all went well.
    pub(super) fn check(&self, all: &[Case]) -> Result<()> {
        for text in &self.case {
            let is_known = all.iter().any(|case| has_in_name(case, text));
            ensure!(is_known, "no case has `{}` in its name", printable(text));
        }
        for id in &self.rule {
            let is_known = all.iter().any(|case| case.rules.contains(id));
            ensure!(is_known, "no case breaks the rule `{}`", printable(id));
        }
        Ok(())
    }
}

fn has_in_name(case: &Case, text: &str) -> bool {
    case.name.contains(&text.replace('\\', "/"))
}

/// The names in a file of known failures. Each must pass `is_known`.
pub(super) fn known_failures(
    path: &Path,
    is_known: impl Fn(&str) -> bool,
) -> Result<BTreeSet<String>> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    // This heeds a byte-order mark, such as that of the UTF-16 that PowerShell writes.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut names = BTreeSet::new();
    for (index, line) in text.lines().enumerate() {
        // A lone CR ends a line too, and so ends its comment.
        for line in line.split('\r') {
            let name = line.split('#').next().unwrap_or_default().trim();
            if name.is_empty() {
                continue;
            }
            let name = name.replace('\\', "/");
            ensure!(
                is_known(&name),
                "{}, line {}: the known failures name `{}`, which is no case",
                path.display(),
                index + 1,
                printable(&name)
            );
            names.insert(name);
        }
    }
    Ok(names)
}
