use anyhow::{Context, Result, anyhow, bail, ensure};
use savecheck_codec::field::{Assembler, Field, Role};
use savecheck_codec::slot::{self, Files, LumpSet};
use savecheck_codec::text::{latin1, printable};
use savecheck_codec::{Finding, Format, Value};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{LARGEST_EXACT_INT, Record, VERSION};
use crate::Contents;

#[derive(Deserialize)]
#[serde(expecting = "a save as `convert --to json` writes it")]
struct Export<'a> {
    #[serde(borrow)]
    savecheck: &'a RawValue,
    format: &'a RawValue,
    fields: Option<Vec<&'a RawValue>>,
    files: Option<Vec<File<'a>>>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a file: an object with `name` and `fields`"
)]
struct File<'a> {
    #[serde(borrow)]
    name: &'a RawValue,
    fields: Vec<&'a RawValue>,
}

/// Builds a save from exported JSON. A slot's checksums are made anew if it was edited.
///
/// # Errors
/// With the line, if the JSON has a mistake or the save would have an error.
pub fn import(json: &[u8]) -> Result<Contents> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(json);
    let source = Source(&text);
    if let Some(at) = text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed) {
        bail!(
            "{}: this is not UTF-8; save the file as UTF-8",
            source.line(&text[at..])
        );
    }
    let export: Export<'_> = source.parse(&text)?;
    let version: serde_json::Value = source.parse(export.savecheck.get())?;
    ensure!(
        to_int(&version) == Some(VERSION),
        "{}: expected version {VERSION}, found {}; a higher one needs a newer savecheck",
        source.line(export.savecheck.get()),
        printable(&version.to_string())
    );

    let format: String = source.parse(export.format.get())?;
    let (contents, files) = match (Format::named(&format), &export.fields, &export.files) {
        (Some(format), Some(fields), None) => (
            Contents::File(format, source.assemble((format.assembler)(), fields)?),
            &[][..],
        ),
        (None, None, Some(files)) if format == "slot" => {
            (Contents::Slot(source.assemble_slot(files)?), &files[..])
        }
        _ => bail!(
            "{}: expected a known format with `fields`, or `slot` with `files`",
            source.line(export.format.get())
        ),
    };
    if let Some(error) = contents.check().first_error() {
        let named = |file: &&File<'_>| source.parse::<String>(file.name.get()).ok() == error.lump;
        let fields = export
            .fields
            .as_ref()
            .or(files.iter().find(named).map(|file| &file.fields));
        let culprit = fields
            .and_then(|fields| source.nearest(fields, error))
            .unwrap_or(export.format);
        bail!(
            "{}: the save would break {}: `{}`: {}",
            source.line(culprit.get()),
            error.rule.id,
            error.field,
            error.message
        );
    }
    Ok(contents)
}

/// The whole text, for finding the line of any part of it.
#[derive(Clone, Copy)]
struct Source<'a>(&'a str);

impl<'a> Source<'a> {
    fn line_number(self, part: &str) -> usize {
        let offset = part.as_ptr().addr() - self.0.as_ptr().addr();
        1 + self.0.as_bytes()[..offset]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count()
    }

    fn line(self, part: &str) -> String {
        format!("line {}", self.line_number(part))
    }

    fn parse<T: Deserialize<'a>>(self, part: &'a str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| {
            let message = error.to_string();
            let message = message
                .rsplit_once(" at line ")
                .map_or(&*message, |(message, _)| message);
            anyhow!(
                "line {}: {}",
                self.line_number(part) + error.line().saturating_sub(1),
                printable(message)
            )
        })
    }

    fn assemble(
        self,
        mut assembler: Box<dyn Assembler>,
        fields: &[&'a RawValue],
    ) -> Result<Vec<u8>> {
        for raw in fields {
            push(&mut *assembler, &self.parse(raw.get())?).with_context(|| self.line(raw.get()))?;
        }
        assembler
            .finish()
            .with_context(|| self.line(fields.last().map_or(self.0, |last| last.get())))
    }

    fn assemble_slot(self, exported: &[File<'a>]) -> Result<Files> {
        let mut files = Files::new();
        for file in exported {
            let name: String = self.parse(file.name.get())?;
            let bytes = self.assemble(slot::assembler(&name), &file.fields)?;
            ensure!(
                files.insert(name, bytes).is_none(),
                "{}: this file is given twice",
                self.line(file.name.get())
            );
        }
        if slot::check(&files).first_error().is_some() {
            slot::reseal(&mut files)?;
        }
        let lump_set = LumpSet::of(&files);
        for file in exported {
            let is_lump = lump_set.has(&self.parse::<String>(file.name.get())?);
            ensure!(
                is_lump,
                "{}: this is no known lump, and the manifest does not list it",
                self.line(file.name.get())
            );
        }
        Ok(files)
    }

    /// The field that a finding is about, or else its nearest ancestor.
    fn nearest(self, fields: &[&'a RawValue], finding: &Finding) -> Option<&'a RawValue> {
        let depth_of_match = |raw: &&'a RawValue| {
            let path = self.parse::<Record<'_>>(raw.get()).ok()?.path?;
            let rest = finding.field.strip_prefix(&*path)?;
            (rest.is_empty() || rest.starts_with('/')).then_some((path.len(), *raw))
        };
        fields
            .iter()
            .filter_map(depth_of_match)
            .max_by_key(|(len, _)| *len)
            .map(|(_, raw)| raw)
    }
}

fn push(assembler: &mut dyn Assembler, record: &Record<'_>) -> Result<()> {
    let (role, path) = match (&record.path, &record.encoding) {
        (Some(path), None) => (Role::Data, path),
        (None, Some(encoding)) => (Role::Encoding, encoding),
        _ => bail!("expected either `path` or `encoding`"),
    };
    let string = record.string.as_deref().map(latin1).transpose()?;
    let bytes;
    let value = match (&record.int, &record.float, &record.text, &record.hex) {
        (None, None, None, None) => Value::Null,
        (Some(serde_json::Value::String(digits)), None, None, None) if string.is_some() => {
            digits.as_bytes().into()
        }
        (Some(int), None, None, None) => {
            Value::Int(to_int(int).context("expected a whole number of 64 bits at most in `int`")?)
        }
        (None, Some(float), None, None) => Value::Float(
            to_float(float).context("expected a number, or \"0x\" and its bits, in `float`")?,
        ),
        (None, None, Some(text), None) => {
            bytes = latin1(text)?;
            Value::Bytes(&bytes)
        }
        (None, None, None, Some(digits)) => {
            bytes = hex::decode(digits)
                .ok()
                .context("expected pairs of hex digits in `hex`")?;
            Value::Bytes(&bytes)
        }
        _ => bail!("expected only one of `int`, `float`, `text` and `hex`"),
    };
    let depth = record.depth.unwrap_or(0);
    Ok(assembler.push(&Field {
        path,
        depth,
        value,
        string: string.as_deref(),
        role,
        ..Field::default()
    })?)
}

fn to_int(json: &serde_json::Value) -> Option<i64> {
    // Some tools write 1000 as 1e3 or 1000.0.
    let whole = json
        .as_f64()
        .filter(|float| float.fract() == 0.0 && float.abs() <= LARGEST_EXACT_INT as f64);
    json.as_i64()
        .or_else(|| json.as_str()?.parse().ok())
        .or(whole.map(|float| float as i64))
}

fn to_float(json: &serde_json::Value) -> Option<f64> {
    json.as_f64().or_else(|| {
        Some(f64::from_bits(
            u64::from_str_radix(json.as_str()?.strip_prefix("0x")?, 16).ok()?,
        ))
    })
}
