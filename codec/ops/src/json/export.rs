//! Writes a save as JSON, a field at a time.

use std::io::{self, BufWriter, Write};

use savecheck_codec::field::{Field, Role};
use savecheck_codec::{Class, Contents, Findings, Part};

use super::record::{VERSION, write_field};
use crate::account::Account;
use crate::encode::write_json;
use crate::error::Error;
use crate::fields::{is_holder, try_each_field, whole_file};
use crate::formats::open;

/// Writes a save as JSON, one field on a line, and says what the JSON does not hold.
///
/// # Errors
/// If part of the save cannot be read, in which case nothing is written, or if `out` fails.
pub fn export(contents: &Contents, out: &mut dyn Write) -> Result<Account, Error> {
    let opened = open(contents, None)?;
    let mut account = Account::default();
    writeln!(out, "{{\n\"savecheck\": {VERSION},")?;
    writeln!(out, "\"format\": \"{}\",", contents.format.name)?;
    if contents.format.is_folder() {
        write!(out, "\"files\": [")?;
        for (index, part) in contents.parts().into_iter().enumerate() {
            let separator = if index == 0 { "" } else { "," };
            write!(out, "{separator}\n{{\"name\": ")?;
            write_json(&mut *out, &part.name)?;
            write!(out, ", ")?;
            account.kept += write_fields(part, out)?;
            write!(out, "}}")?;
        }
        write!(out, "\n]")?;
    } else {
        account.kept = write_fields(whole_file(contents), out)?;
    }
    writeln!(out, "\n}}")?;

    account.enter_strays(contents);
    if !opened.findings.is_empty() {
        account.enter_doubts(contents, None);
    }
    // A legacy file's JSON holds its length and every word, so nothing about its layout changes.
    if !opened.handler.abilities().has_slots {
        account.enter_mended(&opened.findings, &about_values(&opened.findings));
    }
    Ok(account)
}

/// Returns how many values it wrote.
fn write_fields(part: Part<'_>, out: &mut dyn Write) -> io::Result<usize> {
    // A field is a dozen small pieces, and a call through `dyn` for each costs more than they do.
    let out = &mut BufWriter::new(out);
    write!(out, "\"fields\": [")?;
    let mut separator = "\n  ";
    let mut values = 0;
    let step = |field: &Field<'_>| {
        if !matches!(field.role, Role::Data | Role::Encoding) {
            return Ok(());
        }
        values += usize::from(field.role == Role::Data && !is_holder(field));
        out.write_all(separator.as_bytes())?;
        separator = ",\n  ";
        write_field(out, field)
    };
    try_each_field(part, step)?;
    write!(out, "\n]")?;
    out.flush()?;
    Ok(values)
}

/// The findings that stay true of the JSON, which has no layout but every value, right or wrong.
fn about_values(findings: &Findings) -> Findings {
    let mut remaining = Findings::default();
    for finding in findings.iter().filter(|one| one.rule.class == Class::Value) {
        remaining.add(finding.rule, finding.span, &finding.field, &finding.message);
    }
    remaining
}
