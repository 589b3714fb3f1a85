//! `set` and `unset`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use savecheck_codec::text::printable;
use savecheck_codec::{Severity, tag};

use super::options::Place;
use super::{Exit, Out, complain};
use crate::disk::{self, Destination};
use crate::render::shown;
use crate::{Contents, edit};

#[derive(clap::Args)]
pub(super) struct Set {
    #[command(flatten)]
    place: Place,
    /// A number; text, with \xNN for any byte; true or false for a flag; 1 or 0 for a bit
    #[arg(allow_hyphen_values = true)]
    value: String,
}

#[derive(clap::Args)]
pub(super) struct Unset {
    #[command(flatten)]
    place: Place,
}

pub(super) fn set(Set { place, value }: &Set, out: &mut Out) -> Result<Exit> {
    let named_as = place
        .reading
        .format_as
        .or_else(|| savecheck_codec::detect(&[], &disk::file_name(&place.save)));
    if named_as != Some(&tag::FORMAT) || place.save.symlink_metadata().is_ok() {
        return change(place, Some(value), out);
    }
    let started = changed(
        &Contents::File(&tag::FORMAT, Vec::new()),
        place,
        Some(value),
    )?;
    Destination {
        path: &place.save,
        force: false,
    }
    .write(&started)?;
    writeln!(out, "Started {}.", shown(&place.save))?;
    Ok(Exit::Fine)
}

pub(super) fn unset(Unset { place }: &Unset, out: &mut Out) -> Result<Exit> {
    change(place, None, out)
}

fn change(place: &Place, value: Option<&str>, out: &mut Out) -> Result<Exit> {
    let mut old_value = None;
    let backup = disk::edit(&place.save, place.reading.format_as, |old| {
        old_value = edit::get(old, place.address()).ok();
        changed(old, place, value)
    })?;
    // A mistyped key shows here as `absent`.
    if let Some(value) = value.filter(|_| backup.is_some()) {
        let (old, path) = (
            old_value.as_deref().unwrap_or("absent"),
            printable(place.address().path),
        );
        writeln!(out, "{path}: {old:.60} -> {}", printable(value))?;
    }
    report_edit(&place.save, backup.as_deref(), out)
}

fn changed(old: &Contents, place: &Place, value: Option<&str>) -> Result<Contents> {
    let edited = edit::change(old, place.address(), value).with_context(|| shown(&place.save))?;
    for warning in &edited.warnings {
        complain(
            Severity::Warning,
            format_args!(
                "the save now breaks {}: `{}`: {}",
                warning.rule.id, warning.field, warning.message
            ),
        );
    }
    Ok(edited.contents)
}

pub(super) fn report_edit(save: &Path, backup: Option<&Path>, out: &mut Out) -> Result<Exit> {
    match backup {
        Some(backup) => writeln!(
            out,
            "Changed {}; the old save is {}",
            shown(save),
            shown(backup)
        )?,
        None => writeln!(out, "{} is already so.", shown(save))?,
    }
    Ok(Exit::Fine)
}
