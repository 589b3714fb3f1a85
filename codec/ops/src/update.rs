//! The report on a game's update: each change that can harm a save.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use savecheck_codec::text::plural;
use savecheck_game::{Change, Harm};
use serde::Serialize;

use crate::encode::write_json_line;
use crate::error::Error;
use crate::report::Annotation;
use crate::report::style::{BOLD, GOOD, heading, paint};

/// The text fits a terminal of 80 columns.
const WIDTH: usize = 79;

/// Writes styled text for people. Changes with the same harm share its explanation.
///
/// # Errors
/// If the writer fails.
pub fn write_text(changes: &[Change], out: &mut impl Write) -> io::Result<()> {
    for group in changes.chunk_by(|one, next| one.harm == next.harm) {
        let harm = group[0].harm;
        let title = heading(harm.rule.severity, harm.rule);
        let summary = paint(BOLD, harm.summary);
        write_wrapped(out, "", &format!("{title}: {summary}"))?;
        for change in group {
            write_wrapped(out, "  - ", &change.message)?;
        }
        write_wrapped(out, "  ", &labelled("In play:", harm.effect))?;
        write_wrapped(out, "  ", &labelled("What to do:", harm.advice))?;
        writeln!(out)?;
    }
    if changes.is_empty() {
        return writeln!(out, "{}", paint(GOOD, "No change can harm a save."));
    }
    let rules: BTreeSet<_> = changes.iter().map(|change| change.harm.rule.id).collect();
    let total = format!(
        "{} can harm saves, under {}. To accept a rule's changes, give `--allow RULE`.",
        plural(changes.len(), "change"),
        plural(rules.len(), "rule"),
    );
    write_wrapped(out, "", &total)
}

fn labelled(label: &str, text: &str) -> String {
    format!("{} {text}", paint(BOLD, label))
}

fn write_wrapped(out: &mut impl Write, start: &str, text: &str) -> io::Result<()> {
    let indent = " ".repeat(start.len());
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(start)
        .subsequent_indent(&indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    writeln!(out, "{}", textwrap::fill(text, options))
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    rule: &'static str,
    severity: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<i64>,
    message: &'a str,
    effect: &'static str,
    advice: &'static str,
}

/// Writes a line of JSON for each change.
///
/// # Errors
/// If the writer fails.
pub fn write_json(changes: &[Change], out: &mut impl Write) -> Result<(), Error> {
    for change in changes {
        let json = ChangeJson {
            rule: change.harm.rule.id,
            severity: change.harm.rule.severity.name(),
            kind: change.subject.map(|(entity, _)| entity.name()),
            id: change.subject.map(|(_, id)| id),
            message: &change.message,
            effect: change.harm.effect,
            advice: change.harm.advice,
        };
        write_json_line(&mut *out, &json)?;
    }
    Ok(())
}

/// Writes an annotation for each change, on the new game's file.
///
/// # Errors
/// If the writer fails.
pub fn write_annotations(changes: &[Change], game: &Path, out: &mut impl Write) -> io::Result<()> {
    for change in changes {
        let Harm {
            rule,
            effect,
            advice,
            ..
        } = change.harm;
        let annotation = Annotation {
            severity: rule.severity,
            file: game,
            title: rule.id,
            message: &format!("{}\n{effect}\n{advice}", change.message),
        };
        writeln!(out, "{annotation}")?;
    }
    Ok(())
}
