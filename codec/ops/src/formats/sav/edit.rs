//! Values of a legacy file, by its own paths or by those of the RSAV tree.

use std::io::Write;

use savecheck_codec::field::FieldKind;
use savecheck_codec::sav::{self, LegacyFile, SlotKind};
use savecheck_codec::schema::Kind;
use savecheck_codec::{Path, convert};

use super::pick::pick;
use crate::datum::Datum;
use crate::error::Error;
use crate::ohrrpgce;
use crate::options::{Edit, PathOptions};
use crate::typed::{Typed, require_text};

/// Whether a path is one of the file's own, which start with their slot. Such a path must agree
/// with the slot that the options pick.
pub(super) fn is_own_path(path: &Path, options: PathOptions) -> Result<bool, Error> {
    let Some(first) = path.steps.first().filter(|first| first.name == b"slot") else {
        return Ok(false);
    };
    match options.legacy_slot {
        Some(picked) if first.key != Some(picked as i64) => Err(Error::DoesNotApply(format!(
            "`{path}` is not in slot {picked}"
        ))),
        _ => Ok(true),
    }
}

fn kind_of(path: &Path, options: PathOptions) -> Result<Kind, Error> {
    let kind = sav::kind_of(path)?;
    if options.string {
        require_text(Some(kind), &path.to_string())?;
    }
    Ok(kind)
}

/// Writes the value at one of the file's own paths.
pub(super) fn get_word(
    bytes: &[u8],
    path: &Path,
    options: PathOptions,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let shown_as = match kind_of(path, options)? {
        Kind::Bits => FieldKind::Bits,
        _ => FieldKind::Plain,
    };
    let mut buffer = Vec::new();
    let value = LegacyFile::decode(bytes).get(path, &mut buffer)?;
    Ok(writeln!(out, "{}", Datum::new(value, shown_as))?)
}

pub(super) fn edit(
    bytes: &[u8],
    edits: &[Edit<'_>],
    options: PathOptions,
    hints: &mut Vec<String>,
) -> Result<Vec<u8>, Error> {
    let mut file = LegacyFile::decode(bytes);
    let mut tree_edits = Vec::new();
    for edit in edits {
        let path = edit.path.parse()?;
        if is_own_path(&path, options)? {
            set_word(&mut file, &path, edit.value, options)?;
        } else {
            tree_edits.push(*edit);
        }
    }
    if !tree_edits.is_empty() {
        let so_far = file.encode();
        let slot = pick(&so_far, options.legacy_slot)?;
        let converted = match slot.kind() {
            // A wrong value must not stand in the way of its own mending.
            SlotKind::Game => convert::from_legacy_lenient(slot)?,
            _ => convert::from_legacy(slot)?,
        };
        let mut wanted = converted.save.clone();
        ohrrpgce::edit(&mut wanted, &tree_edits, options, hints)?;
        converted.write_back(wanted, slot, &mut file)?;
    }
    Ok(file.encode())
}

/// A word cannot be removed, so with no text it becomes zero.
fn set_word(
    file: &mut LegacyFile,
    path: &Path,
    text: Option<&str>,
    options: PathOptions,
) -> Result<(), Error> {
    let kind = kind_of(path, options)?;
    let zero = match kind {
        Kind::Int | Kind::Bit => "0",
        _ => "",
    };
    let value = Typed::parse(text.unwrap_or(zero), kind)?;
    Ok(file.set(path, value.as_new_value())?)
}
