//! The operations for any format whose save is one file with a flat list of fields.

use std::io::Write;

use savecheck_codec::field::{Field, Role, Visitor};
use savecheck_codec::text::{escape, unescape};
use savecheck_codec::{Contents, Findings, NewValue, Value};

use crate::account::{Account, Loss};
use crate::datum::{Datum, try_each_field};
use crate::encode::write_json;
use crate::error::Error;
use crate::options::{Edit, PathOptions, Style};
use crate::typed::{Typed, guess_kind};

fn fields(contents: &Contents, visit: Visitor<'_>) {
    for part in contents.parts() {
        part.fields(visit);
    }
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
    try_each_field(
        |visit| fields(contents, visit),
        |field| {
            if field.role != Role::Data || field.path != key || field.twin != 0 {
                return Ok(());
            }
            is_found = true;
            match (options.string, field.string) {
                (true, Some(string)) => writeln!(out, "{}", escape(string))?,
                (true, None) => return Err(no_string(&key)),
                (false, _) => writeln!(out, "{}", Datum::of(field))?,
            }
            Ok(())
        },
    )?;
    if is_found {
        Ok(())
    } else {
        Err(absent(contents, &key))
    }
}

fn no_string(key: &str) -> Error {
    Error::DoesNotApply(format!("`{key}` holds no string"))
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
    let wanted = key.to_lowercase();
    let most_slips = (wanted.len() / 4).clamp(1, 3);
    let mut nearest: Vec<(usize, String)> = Vec::new();
    fields(contents, &mut |field| {
        let is_in_reach =
            key.len() <= LONGEST_KEY && field.path.len().abs_diff(key.len()) <= most_slips;
        if field.role != Role::Data || field.twin != 0 || !is_in_reach {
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
            return Err(no_string(&key));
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
    try_each_field(
        |visit| fields(contents, visit),
        |field| match field.role {
            Role::Data | Role::Encoding => step(field),
            Role::Derived | Role::Unparsed => Ok(()),
        },
    )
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
    if let Some(cause) = findings.first_error().filter(|_| values == 0) {
        let reason = "no entry is whole and beyond doubt; restore a backup";
        return Err(Error::cannot_repair(cause, reason));
    }

    // Nothing says how many entries a flat file had, so damage at its end may have cost any number.
    let len = contents.bytes(None).len();
    let mut last_unparsed = None;
    fields(contents, &mut |field| {
        last_unparsed = (field.role == Role::Unparsed).then_some(field.span.offset);
    });
    let is_unreadable = |rule: &savecheck_codec::Rule| rule.class.hides_a_part();
    let reaches_the_end = findings
        .iter()
        .any(|finding| is_unreadable(finding.rule) && finding.span.range().end == len);
    let may_reach_it = findings.omitted().any(|(rule, _)| is_unreadable(rule));
    if let Some(offset) = last_unparsed.filter(|_| reaches_the_end || may_reach_it) {
        account.gone.push(|| Loss::Rest(offset));
    }
    Ok(Contents::new(contents.format, assembler.finish()?))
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
