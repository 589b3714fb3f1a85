//! Changes to a legacy file, by its own paths or by those of the RSAV tree.

use anyhow::{Context, Result, anyhow, ensure};
use savecheck_codec::field::Step;
use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::sav::layout::{self, Block, Shape};
use savecheck_codec::sav::{self, LegacyFile};
use savecheck_codec::text::unescape;
use savecheck_codec::{Value, convert, rsav};

use super::{Address, split_bit, tree, with_bit};
use crate::contents::pick_legacy_slot;
use crate::{Contents, diff};

const CONVERT_IT: &str =
    "a legacy file cannot take this change; convert it first, with `savecheck convert --to rsav`";

pub(super) fn change(bytes: &[u8], address: Address<'_>, value: Option<&str>) -> Result<Vec<u8>> {
    match address.path.starts_with("slot[") {
        true => change_native(bytes, address.path, value),
        false => change_through_tree(bytes, address, value),
    }
}

/// With no value, the element becomes zeros.
fn change_native(bytes: &[u8], path: &str, text: Option<&str>) -> Result<Vec<u8>> {
    let bit = split_bit(path).filter(|_| sav::resolve(path).is_err());
    let (slot, word, block) = sav::resolve(bit.map_or(path, |(set, _)| set))?;
    let old = pick_legacy_slot(bytes, Some(slot))?.bytes(word..word + block.stride());
    let int = |text: &str| {
        text.parse::<i64>()
            .ok()
            .with_context(|| format!("expected an integer, found {text:?}"))
    };
    let owned;
    let value = match (block.shape, bit) {
        (Shape::Word | Shape::Number(_), None) => int(text.unwrap_or("0"))?.into(),
        (shape, _) => {
            owned = match (shape, bit) {
                (Shape::Bits(_), Some((_, bit))) => with_bit(old, bit, text)?,
                (Shape::Bits(_), None) => hex::decode(text.unwrap_or_default())
                    .ok()
                    .context("expected pairs of hex digits")?,
                (_, None) => unescape(text.unwrap_or_default())?,
                (_, Some(_)) => return Err(anyhow!("`{}` has no bits", block.name)),
            };
            Value::Bytes(&owned)
        }
    };
    let mut file = LegacyFile::decode(bytes);
    file.set(slot, word, block, value).context(CONVERT_IT)?;
    Ok(file.encode())
}

/// Makes the change in the converted tree, writes the word that the node came from, and keeps the
/// result only if it converts to that same tree.
fn change_through_tree(bytes: &[u8], address: Address<'_>, text: Option<&str>) -> Result<Vec<u8>> {
    let slot = pick_legacy_slot(bytes, address.legacy_slot)?;
    let converted = convert::from_legacy(slot)?;
    let wanted = tree::change_file(&converted.save.encode()?, &SCHEMA, address, text)?;
    let wanted_save = rsav::Save::decode(&wanted).map_err(|error| anyhow!("refused: {error}"))?;

    let mut file = LegacyFile::decode(bytes);
    let is_global = address.path.starts_with("script/globals/");
    if is_global {
        let (old, new) = (converted.save.globals(), wanted_save.globals());
        for &id in old
            .keys()
            .chain(new.keys())
            .filter(|id| old.get(id) != new.get(id))
        {
            let value = new.get(&id).map_or(0, |&value| value as i32);
            match slot.has_16_bit_globals() && (id as usize) < layout::GLOBALS_LOW.count {
                true => file.set_word(
                    slot.index(),
                    layout::GLOBALS_LOW.at(id as usize),
                    value as i16,
                )?,
                false => file
                    .set_global(slot.index(), id as usize, value)
                    .context(CONVERT_IT)?,
            }
        }
    } else if let Some((set @ ("tags/data" | "onetime/data"), bit)) = split_bit(address.path) {
        let path = format!(
            "slot[{}]/tags[{}]",
            slot.index(),
            bit + if set == "tags/data" { 0 } else { 1000 }
        );
        file = LegacyFile::decode(&change_native(bytes, &path, text)?);
    } else {
        let path = Step::parse_path(address.path)?;
        let old = SCHEMA
            .find(&converted.save.tree, &path)?
            .context(CONVERT_IT)?;
        let new = wanted_save
            .tree
            .node(SCHEMA.find(&wanted_save.tree, &path)?.context(CONVERT_IT)?)
            .value();
        let (_, block, word) = converted
            .origin(old)
            .and_then(layout::locate)
            .context(CONVERT_IT)?;
        let value = stored(
            block,
            new,
            converted.save.tree.node(old).int() - i64::from(slot.word(word)),
        );
        file.set(slot.index(), word, block, value)
            .context(CONVERT_IT)?;
    }

    let changed = file.encode();
    let result = Contents::File(&sav::FORMAT, changed.clone());
    let as_wanted = match is_global {
        true => result.state(Some(slot.index()))?.save.globals() == wanted_save.globals(),
        // The legacy file says once what the tree says twice: which map the NPCs are on.
        false => diff::diff(
            &Contents::File(&rsav::FORMAT, wanted),
            &result,
            Some(slot.index()),
        )?
        .iter()
        .all(|change| change.path.starts_with("maps/") && !address.path.starts_with("maps/")),
    };
    ensure!(as_wanted, CONVERT_IT);
    Ok(changed)
}

/// A tree's value as the legacy file stores it, given how much more the tree's old value was.
fn stored<'v>(block: &Block, value: Value<'v>, bias: i64) -> Value<'v> {
    match (block.shape, value) {
        (Shape::Word, Value::Int(int)) => Value::Int(int - bias),
        _ => value,
    }
}
