use std::collections::BTreeMap;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use savecheck_codec::field::Entity;
use savecheck_codec::rsav::{self, LAST_GLOBAL, Save};
use savecheck_codec::slot::{GlobalNames, Object, ScriptValue, Slot};
use savecheck_codec::text::{escape, printable};
use savecheck_codec::{Value, sav};
use savecheck_game::Names;
use savecheck_store::{Shared, SharedGlobals, folder};
use serde_json::json;

use super::options::{Naming, Style};
use super::{Exit, Out, set};
use crate::Contents;
use crate::disk::{self, Destination};
use crate::render::{self, shown};

#[derive(clap::Subcommand)]
pub(super) enum Options {
    /// Print globals of a slot, an RSAV file or a legacy file
    Import {
        /// The save
        save: PathBuf,
        /// Ids or names; just one prints the bare value [default: all that are not 0]
        #[arg(value_name = "GLOBAL", conflicts_with = "range")]
        globals: Vec<String>,
        /// Text or JSON
        #[arg(long, value_enum, default_value_t)]
        format: Style,
        #[command(flatten)]
        common: Common,
    },
    /// Write globals into a slot or an RSAV file, which is made if need be, and leave the rest alone
    Export {
        /// The save. A new one is an RSAV file if it is named *.rsav, and otherwise a slot
        save: PathBuf,
        /// Such as 7=42 or 'boss count=-1'
        #[arg(value_name = "GLOBAL=VALUE", required_unless_present_any = ["from", "range"])]
        values: Vec<String>,
        /// Take the values from this save
        #[arg(long, value_name = "SAVE")]
        from: Option<PathBuf>,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
pub(super) struct Common {
    /// These ids, such as 10-20. On export, one with no value becomes 0
    #[arg(long, value_name = "FIRST-LAST", value_parser = range)]
    range: Option<RangeInclusive<i64>>,
    /// Which save of a legacy file that is read, from 0
    #[arg(long, value_name = "N")]
    slot: Option<usize>,
    #[command(flatten)]
    naming: Naming,
}

fn range(text: &str) -> Result<RangeInclusive<i64>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.trim().parse()?..=last.trim().parse()?;
    ensure!(
        !range.is_empty() && *range.end() <= LAST_GLOBAL,
        "expected a first and a last id within 0 to {LAST_GLOBAL}"
    );
    Ok(range)
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    match options {
        Options::Import {
            save,
            globals,
            format,
            common,
        } => import(save, globals, *format, common, out),
        Options::Export {
            save,
            values,
            from,
            common,
        } => export(save, values, from.as_deref(), common, out),
    }
}

/// A save's state, with the names that were given in place of its own.
fn read(path: &Path, legacy_slot: Option<usize>, names: &Names) -> Result<Slot> {
    let contents = disk::read(path, None)?;
    // As in the engine, a legacy slot that was never written has no globals and is no error.
    let is_blank = |bytes, number| {
        sav::slots(bytes)
            .nth(number)
            .is_none_or(|slot| slot.kind() == sav::SlotKind::Nothing)
    };
    let mut slot = match (contents.as_file_of(&sav::FORMAT), legacy_slot) {
        (Some(bytes), Some(number))
            if is_blank(bytes, number) && contents.require_readable().is_ok() =>
        {
            Slot::new(Save::globals_only())
        }
        _ => contents.state(legacy_slot).with_context(|| shown(path))?,
    };
    slot.global_names = names.globals().or(slot.global_names);
    Ok(slot)
}

fn id_of(global: &str, names: Option<&GlobalNames>) -> Result<i64> {
    match global.trim().parse() {
        Ok(id @ 0..=LAST_GLOBAL) => Ok(id),
        Ok(id) => bail!("expected an id from 0 to {LAST_GLOBAL}, found {id}"),
        Err(_) => names.and_then(|names| names.id_of(global)).with_context(|| {
            format!("no global is named {global:?}; names come from a slot's names.bin, --game or --names")
        }),
    }
}

fn import(
    path: &Path,
    wanted: &[String],
    style: Style,
    common: &Common,
    out: &mut Out,
) -> Result<Exit> {
    let slot = read(path, common.slot, &common.naming.names()?)?;
    let (shared, range) = (
        SharedGlobals::of(&slot),
        common.range.clone().unwrap_or(0..=LAST_GLOBAL),
    );
    let names: BTreeMap<_, _> = slot
        .global_names
        .iter()
        .flat_map(GlobalNames::iter)
        .collect();
    let ids: Vec<_> = match wanted {
        [] => shared.ids().filter(|id| range.contains(id)).collect(),
        _ => wanted
            .iter()
            .map(|global| id_of(global, slot.global_names.as_ref()))
            .collect::<Result<_>>()?,
    };
    for id in ids {
        let (value, name) = (to_json(&shared, id), names.get(&id));
        match (style, value.as_str()) {
            (Style::Json, _) => render::json::write_line(
                &mut *out,
                &json!({ "id": id, "name": name, "value": value }),
            )?,
            (Style::Human, Some(text)) if wanted.len() == 1 => writeln!(out, "{text}")?,
            (Style::Human, _) if wanted.len() == 1 => writeln!(out, "{value}")?,
            (Style::Human, _) => {
                let name = name
                    .map(|name| format!(" ({})", printable(name)))
                    .unwrap_or_default();
                writeln!(out, "{} {id}{name} = {value}", Entity::Global.name())?;
            }
        }
    }
    Ok(Exit::Fine)
}

/// A global's value. Each object is spelt out once, and is `{"ref": id}` after that or when deep.
fn to_json(shared: &SharedGlobals, id: i64) -> serde_json::Value {
    fn spell(
        object: &Object,
        shared: &SharedGlobals,
        depth: usize,
        seen: &mut hashbrown::HashSet<i64>,
    ) -> serde_json::Value {
        let mut value = |value: &ScriptValue| match *value {
            ScriptValue::Int(int) => json!(int),
            ScriptValue::Float(float) if float.is_finite() => json!(float),
            ScriptValue::Float(float) => json!(Value::Float(float).to_string()),
            ScriptValue::Reference(id) => {
                match shared.object(id).filter(|_| depth < 32 && seen.insert(id)) {
                    Some(object) => spell(object, shared, depth + 1, seen),
                    None => json!({ "ref": id }),
                }
            }
        };
        match object {
            Object::String(text) => json!(escape(text).to_string()),
            Object::Array(values) => values.iter().map(value).collect(),
            Object::Record(fields) => fields
                .iter()
                .map(|(name, field)| (escape(name).to_string(), value(field)))
                .collect(),
        }
    }
    match shared.by_id(id) {
        Shared::Int(int) => json!(int),
        Shared::Object(object) => spell(object, shared, 0, &mut hashbrown::HashSet::new()),
    }
}

fn export(
    path: &Path,
    assignments: &[String],
    from: Option<&Path>,
    common: &Common,
    out: &mut Out,
) -> Result<Exit> {
    let names = common.naming.names()?;
    let range = common.range.clone().or(from.map(|_| 0..=LAST_GLOBAL));
    let copied = from.map(|from| {
        Ok::<_, anyhow::Error>(
            read(from, common.slot, &names)?
                .save
                .import_globals(0..=LAST_GLOBAL)?,
        )
    });
    let copied = copied.transpose()?.unwrap_or_default();
    let change = |old: &Contents| {
        ensure!(
            old.as_file_of(&sav::FORMAT).is_none(),
            "globals are not exported to a legacy file; convert it first"
        );
        let mut slot = old.state(None).with_context(|| shown(path))?;
        slot.global_names = names.globals().or(slot.global_names);
        range
            .clone()
            .map(|range| slot.export_globals(range, copied.clone()))
            .transpose()?;
        for assignment in assignments {
            let (global, value) = assignment
                .rsplit_once('=')
                .with_context(|| format!("expected GLOBAL=VALUE, found {assignment:?}"))?;
            let id = id_of(global, slot.global_names.as_ref())?;
            ensure!(
                range.as_ref().is_none_or(|range| range.contains(&id)),
                "global {id} is outside --range"
            );
            let value = value
                .trim()
                .parse()
                .ok()
                .with_context(|| format!("expected an integer of 32 bits, found {value:?}"))?;
            slot.export_globals(id..=id, [(id, value)])?;
        }
        let new = match old {
            Contents::Slot(_) => Contents::Slot(slot.encode()?),
            Contents::File(..) => Contents::File(&rsav::FORMAT, slot.save.encode()?),
        };
        Ok(new.check().require_sound().map(|()| new)?)
    };
    if path.is_file() || folder::is_slot(path) {
        return set::report_edit(path, disk::edit(path, None, change)?.as_deref(), out);
    }
    let empty = match savecheck_codec::detect(&[], &disk::file_name(path)) {
        Some(format) if *format == rsav::FORMAT => {
            Contents::File(format, Save::globals_only().encode()?)
        }
        Some(_) => bail!("globals are exported only to an RSAV file or a slot"),
        None => Contents::Slot(Slot::new(Save::globals_only()).encode()?),
    };
    let destination = Destination {
        path,
        force: path.is_dir(),
    };
    destination.permit(Path::new(""), matches!(empty, Contents::Slot(_)))?;
    destination.write(&change(&empty)?)?;
    writeln!(out, "Started {}, with only globals.", shown(path))?;
    Ok(Exit::Fine)
}
