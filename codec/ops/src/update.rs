//! The report on a game's update: each change that can harm a save.

use std::io::{self, Write};
use std::path::Path;

use savecheck_codec::text::plural;
use savecheck_game::{Change, Harm};
use serde::Serialize;

use crate::encode::write_json_line;
use crate::error::Error;
use crate::report::Annotation;
use crate::report::style::{BOLD, GOOD, heading, paint};

/// Writes styled text for people. Changes with the same harm share its explanation.
///
/// # Errors
/// If the writer fails.
pub fn write_text(changes: &[Change], out: &mut impl Write) -> io::Result<()> {
    for group in changes.chunk_by(|one, next| one.harm == next.harm) {
        let harm = group[0].harm;
        let title = heading(harm.rule.severity, harm.rule);
        let summary = paint(BOLD, harm.summary);
        writeln!(out, "{title}: {summary}")?;
        for change in group {
            writeln!(out, "  - {}", change.message)?;
        }
        writeln!(out, "  {} {}", paint(BOLD, "In play:"), harm.effect)?;
        writeln!(out, "  {} {}", paint(BOLD, "What to do:"), harm.advice)?;
        writeln!(out)?;
    }
    if changes.is_empty() {
        return writeln!(out, "{}", paint(GOOD, "No change can harm a save."));
    }
    let count = plural(changes.len(), "change");
    writeln!(out, "{count} can harm saves.")?;
    writeln!(out, "To accept the changes of a rule, give `--allow RULE`.")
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
