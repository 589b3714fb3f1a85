//! A save's data as one list of fields, with the paths that `get`, `set` and `diff` share.

use anyhow::Result;
use savecheck_codec::field::{Field, Role, Visitor};
use savecheck_codec::slot::{self, Content, Lump};
use savecheck_codec::{Value, rsav, sav};

use crate::Contents;

/// How a legacy file is seen.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Legacy {
    /// As its own words, in all its slots.
    Native,
    /// As the RSAV tree of one slot.
    Converted(Option<usize>),
}

/// Visits the data fields. A slot's are those of its RSAV tree, then each other lump's under its name.
pub(crate) fn visit(contents: &Contents, legacy: Legacy, visit: Visitor<'_>) -> Result<()> {
    let mut data = |field: &Field<'_>| {
        if field.role == Role::Data {
            visit(field);
        }
    };
    let legacy_slot = match (contents, legacy) {
        (Contents::File(format, _), Legacy::Converted(slot)) if **format == sav::FORMAT => slot,
        (Contents::Slot(_), _) => None,
        _ => {
            contents.require_readable()?;
            contents.fields(None, &mut data);
            return Ok(());
        }
    };
    (rsav::FORMAT.fields)(&contents.state(legacy_slot)?.save.encode()?, &mut data);
    for (name, bytes) in contents.parts() {
        if let Some(name) = name.filter(|name| has_own_paths(name)) {
            let lump = name.to_ascii_lowercase();
            slot::fields(name, bytes, &mut |field| {
                let path = if field.path.is_empty() {
                    lump.clone()
                } else {
                    format!("{lump}/{}", field.path)
                };
                let name = if field.depth == 0 { &lump } else { field.name };
                data(&Field {
                    path: &path,
                    name,
                    depth: field.depth + 1,
                    ..*field
                });
            });
        }
    }
    Ok(())
}

/// Whether a lump holds state that is not in the RSAV tree.
pub(crate) fn has_own_paths(lump: &str) -> bool {
    Lump::named(lump).is_none_or(|lump| {
        !matches!(lump.content, Content::Share)
            && ![slot::README, slot::MANIFEST, "fixbits.bin"].contains(&lump.name)
    })
}

/// A value in full, as `get` prints it and `set` takes it.
pub(crate) fn bare(value: Value<'_>, binary: bool) -> String {
    match value {
        Value::Null => "true".into(),
        Value::Bytes(bytes) if binary => hex::encode(bytes),
        Value::Bytes(bytes) => savecheck_codec::text::escape(bytes).to_string(),
        number => number.to_string(),
    }
}

/// Whether the field is a node whose value is the key in its path.
pub(crate) fn is_keyed(field: &Field<'_>) -> bool {
    field.depth > 0 && field.name.contains('[')
}

/// Whether the field has no value beyond what its path says.
pub(crate) fn only_holds_children(field: &Field<'_>) -> bool {
    field.value == Value::Null || is_keyed(field)
}

/// Whether the blob at this path holds tags or one-time flags.
pub(crate) fn is_bit_set(path: &str) -> bool {
    ["tags/data", "onetime/data"].contains(&path)
        || path.starts_with("slot[") && path.ends_with("/tags")
}
