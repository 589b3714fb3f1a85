//! Builds a save from exported JSON.

use std::collections::BTreeMap;

use savecheck_codec::limits::MAX_SLOT_FILES;
use savecheck_codec::{Contents, Files, Finding, Format};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::record::{Imported, Number, VERSION};
use super::source::Source;
use crate::error::Error;

/// The keys can come in any order, so each is parsed when its turn comes.
#[derive(Deserialize)]
#[serde(expecting = "a save as `convert --to json` writes it")]
struct Export<'a> {
    #[serde(borrow)]
    savecheck: &'a RawValue,
    format: &'a RawValue,
    fields: Option<&'a RawValue>,
    files: Option<&'a RawValue>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(
    deny_unknown_fields,
    expecting = "a file: an object with `name` and `fields`"
)]
struct File<'a> {
    #[serde(borrow)]
    name: &'a RawValue,
    fields: &'a RawValue,
}

/// Builds a save from exported JSON. A slot's checksums are made anew if it was edited.
///
/// # Errors
/// [`Error::Json`], with the line, if the JSON has a mistake or the save would have an error.
pub fn import(json: &[u8]) -> Result<Contents, Error> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(json);
    let source = Source(&text);
    if is_malformed && let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
        return Err(source.mistake(&text[at..], "this is not UTF-8; save the file as UTF-8"));
    }
    let export: Export<'_> = source.parse(&text)?;
    let version = export.savecheck.get();
    if source.parse::<Number>(version)?.to_int() != Some(VERSION) {
        let message = format_args!(
            "expected version {VERSION}, found {version:.20}; a higher one needs a newer savecheck"
        );
        return Err(source.mistake(version, message));
    }

    let format = Format::named(&source.parse::<String>(export.format.get())?);
    let mut files = BTreeMap::new();
    let contents = match (format, export.fields, export.files) {
        (Some(format), Some(fields), None) if !format.is_folder() => {
            Contents::new(format, assemble(source, format, None, fields)?)
        }
        (Some(format), None, Some(list)) if format.is_folder() => {
            files = list_files(source, list)?;
            assemble_folder(source, format, &files)?
        }
        _ => {
            let message = "expected a known format with `fields`, or `slot` with `files`";
            return Err(source.mistake(export.format.get(), message));
        }
    };

    let findings = contents.check();
    let Some(error) = findings.first_error() else {
        return Ok(contents);
    };
    let file = error.lump.as_ref().and_then(|lump| files.get(lump));
    let fields = export.fields.or(file.map(|file| file.fields));
    let culprit = fields.and_then(|fields| nearest_field(source, fields, error));
    let message = format_args!(
        "the save would break {}: `{}`: {}",
        error.rule.id, error.field, error.message
    );
    Err(source.mistake(culprit.unwrap_or(export.format.get()), message))
}

fn assemble<'a>(
    source: Source<'a>,
    format: &Format,
    name: Option<&str>,
    fields: &'a RawValue,
) -> Result<Vec<u8>, Error> {
    let mut assembler = format.assembler(name);
    let mut count = 0;
    let mistake = |number, message| source.mistake(source.nth_item(fields, number), message);
    source.each_item(fields, |field: Imported<'_>| {
        count += 1;
        let pushed = field.push(&mut *assembler);
        pushed.map_err(|message| mistake(count, message))
    })?;
    let finished = assembler.finish();
    finished.map_err(|error| mistake(count, error.to_string()))
}

fn list_files<'a>(
    source: Source<'a>,
    list: &'a RawValue,
) -> Result<BTreeMap<String, File<'a>>, Error> {
    let mut files = BTreeMap::new();
    source.each_item(list, |file: File<'a>| {
        let name = file.name.get();
        if files.insert(source.parse(name)?, file).is_some() {
            return Err(source.mistake(name, "this file is given twice"));
        }
        if files.len() > MAX_SLOT_FILES {
            let message = format_args!("expected at most {MAX_SLOT_FILES} files, found more");
            return Err(source.mistake(name, message));
        }
        Ok(())
    })?;
    Ok(files)
}

fn assemble_folder<'a>(
    source: Source<'a>,
    format: &'static Format,
    exported: &BTreeMap<String, File<'a>>,
) -> Result<Contents, Error> {
    let mut files = Files::new();
    for (name, file) in exported {
        let bytes = assemble(source, format, Some(name), file.fields)?;
        files.insert(name.clone(), bytes);
    }
    let mut contents = Contents::new(format, files);
    // Sealing is for an edited export. One that is sound keeps its manifest byte for byte.
    if contents.check().first_error().is_some() {
        contents.seal()?;
    }
    let parts = contents.parts();
    for (name, file) in exported {
        // The parts are in the order of their names, and a stray is not among them.
        let place = parts.binary_search_by_key(&Some(name.as_str()), |part| part.name);
        if place.is_err() {
            let message = "this is no known lump, and the manifest does not list it";
            return Err(source.mistake(file.name.get(), message));
        }
    }
    Ok(contents)
}

/// The field that a finding is about, or else its nearest ancestor.
fn nearest_field<'a>(
    source: Source<'a>,
    fields: &'a RawValue,
    finding: &Finding,
) -> Option<&'a str> {
    let mut nearest = None;
    let mut nearest_len = 0;
    let mut count = 0;
    let searched = source.each_item(fields, |field: Imported<'_>| {
        count += 1;
        if let Some(path) = field.path
            && let Some(rest) = finding.field.strip_prefix(&*path)
            && (rest.is_empty() || rest.starts_with('/'))
            && path.len() >= nearest_len
        {
            nearest = Some(count);
            nearest_len = path.len();
        }
        Ok(())
    });
    Some(source.nth_item(fields, searched.ok().and(nearest)?))
}
