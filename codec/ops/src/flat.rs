//! The operations for any format whose save is one file with a flat list of fields.

use std::io::Write;

use savecheck_codec::field::{Field, Role, Visitor};
use savecheck_codec::text::{escape, unescape};
use savecheck_codec::{Contents, Findings, NewValue, Value};

use crate::account::{Account, Loss};
use crate::datum::Datum;
use crate::encode::write_json;
use crate::error::Error;
use crate::fields::try_each_field;
use crate::options::{Edit, PathOptions, Style};
use crate::typed::{Typed, guess_kind};

fn fields(contents: &Contents, visit: Visitor<'_>) {
    for part in contents.parts() {
        part.fields(visit);
    }
}

/// Whether a field is a value that the game reads, and not one that another with its key overrides.
fn is_effective_value(field: &Field<'_>) -> bool {
    field.role == Role::Data && field.twin == 0
}

/// A key as fields spell it, however its bytes were typed.
fn spelling(key: &str) -> Result<String, Error> {
    Ok(escape(&unescape(key)?).to_string())
}

pub(crate) fn get(
    contents: &Contents,
    key: &str,
    options: PathOptions,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let key = spelling(key)?;
    let mut is_found = false;
    each_needed_field(contents, &mut |field| {
        if !is_effective_value(field) || field.path != key {
            return Ok(());
        }
        is_found = true;
        if options.string {
            let string = field.string.ok_or_else(|| Error::no_string(&key))?;
            writeln!(out, "{}", escape(string))?;
        } else {
            writeln!(out, "{}", Datum::of(field))?;
        }
        Ok(())
    })?;
    if is_found {
        Ok(())
    } else {
        Err(absent(contents, &key))
    }
}

pub(crate) fn absent(contents: &Contents, key: &str) -> Error {
    Error::Absent {
        path: key.to_owned(),
        similar: similar_keys(contents, key),
    }
}

/// The few keys of a save that a mistyped one may stand for, the nearest first.
pub(crate) fn similar_keys(contents: &Contents, key: &str) -> Vec<String> {
    const MOST_SUGGESTIONS: usize = 3;
    /// Past this, nobody has typed the key, and comparing it with each would be slow.
    const LONGEST_KEY: usize = 100;
    /// A slip is one letter that is added, dropped, changed or swapped with the next.
    const MOST_SLIPS: usize = 3;
    const LETTERS_PER_SLIP: usize = 4;
    let wanted = key.to_lowercase();
    let most_slips = (wanted.len() / LETTERS_PER_SLIP).clamp(1, MOST_SLIPS);
    let mut nearest: Vec<(usize, String)> = Vec::new();
    fields(contents, &mut |field| {
        let is_in_reach =
            key.len() <= LONGEST_KEY && field.path.len().abs_diff(key.len()) <= most_slips;
        if !is_effective_value(field) || !is_in_reach {
            return;
        }
        let slips = strsim::osa_distance(&field.path.to_lowercase(), &wanted);
        if slips <= most_slips {
            nearest.push((slips, field.path.to_owned()));
            nearest.sort_by_key(|(slips, _)| *slips);
            nearest.truncate(MOST_SUGGESTIONS);
        }
    });
    nearest.into_iter().map(|(_, key)| key).collect()
}

/// Changes or removes fields that are there. Only the format knows where a new one would go.
pub(crate) fn edit(
    contents: &Contents,
    edits: &[Edit<'_>],
    options: PathOptions,
) -> Result<Contents, Error> {
    let mut edited = contents.clone();
    for edit in edits {
        let key = spelling(edit.path)?;
        if options.string {
            return Err(Error::no_string(&key));
        }
        let mut is_found = false;
        let mut assembler = contents.format.assembler(None);
        let mut push = |field: &Field<'_>| {
            if field.role != Role::Data || field.path != key {
                return Ok(assembler.push(field)?);
            }
            is_found = true;
            let Some(text) = edit.value else {
                return Ok(());
            };
            let typed = Typed::parse(text, guess_kind(Some(field.value), text))?;
            let value = match typed.as_new_value() {
                NewValue::Stored(value) => value,
                _ => Value::Null,
            };
            Ok(assembler.push(&Field { value, ..*field })?)
        };
        each_needed_field(&edited, &mut push)?;
        if !is_found {
            return Err(absent(&edited, &key));
        }
        edited = Contents::new(contents.format, assembler.finish()?);
    }
    Ok(edited)
}

/// Runs `step` on each field that it takes to build the file again.
fn each_needed_field(
    contents: &Contents,
    step: &mut dyn FnMut(&Field<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    for part in contents.parts() {
        try_each_field(part, |field| match field.role {
            Role::Data | Role::Encoding => step(field),
            Role::Derived | Role::Unparsed => Ok(()),
        })?;
    }
    Ok(())
}

/// Builds the file again from the fields that its parser could read.
pub(crate) fn repair(
    contents: &Contents,
    findings: &Findings,
    account: &mut Account,
) -> Result<Contents, Error> {
    let mut assembler = contents.format.assembler(None);
    let mut values = 0;
    each_needed_field(contents, &mut |field| {
        values += usize::from(field.role == Role::Data);
        Ok(assembler.push(field)?)
    })?;
    if values == 0
        && let Some(cause) = findings.first_error()
    {
        let reason = "no entry is whole and beyond doubt";
        return Err(Error::needs_backup(cause, reason));
    }

    // Nothing says how many entries a flat file had, so damage at its end may have cost any number.
    if let Some(offset) = unreadable_end(contents, findings) {
        account.gone.push(|| Loss::Rest(offset));
    }
    Ok(Contents::new(contents.format, assembler.finish()?))
}

/// Where the file's last field starts, if damage has left that field unparsed.
fn unreadable_end(contents: &Contents, findings: &Findings) -> Option<usize> {
    let len = contents.bytes(None).len();
    let reaches_the_end = findings
        .iter()
        .any(|finding| finding.rule.class.hides_a_part() && finding.span.range().end == len);
    // A finding that is only counted has no span, so it could be anywhere.
    let may_reach_it = findings
        .omitted()
        .any(|(rule, _)| rule.class.hides_a_part());
    if !reaches_the_end && !may_reach_it {
        return None;
    }
    let mut start = None;
    fields(contents, &mut |field| {
        start = (field.role == Role::Unparsed).then_some(field.span.offset);
    });
    start
}

/// Lists the values.
pub(crate) fn show(contents: &Contents, style: Style, out: &mut dyn Write) -> Result<(), Error> {
    if style == Style::Json {
        write!(
            out,
            "{{\"format\":\"{}\",\"values\":[",
            contents.format.name
        )?;
    }
    let mut separator = "";
    each_needed_field(contents, &mut |field| {
        match (field.role, style) {
            (Role::Data, Style::Human) => writeln!(out, "{} = {}", field.path, Datum::of(field))?,
            (Role::Data, Style::Json) => {
                write!(out, "{}", std::mem::replace(&mut separator, ","))?;
                write_json(&mut *out, &(field.path, Datum::of(field)))?;
            }
            _ => {}
        }
        Ok(())
    })?;
    if style == Style::Json {
        writeln!(out, "]}}")?;
    }
    Ok(())
}
