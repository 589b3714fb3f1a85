//! Changes to RELOAD trees: an RSAV file, any other document, or a slot's.

use anyhow::{Context, Result, anyhow, bail, ensure};
use savecheck_codec::Value;
use savecheck_codec::field::Step;
use savecheck_codec::reload::Tree;
use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::schema::{Kind, Schema};
use savecheck_codec::slot::{self, Files, Lump, Slot};
use savecheck_codec::text::unescape;

use super::{Address, absent, nearest_path, split_bit, with_bit};
use crate::view::has_own_paths;

pub(super) fn change_file(
    bytes: &[u8],
    schema: &'static Schema,
    address: Address<'_>,
    value: Option<&str>,
) -> Result<Vec<u8>> {
    let mut tree = Tree::decode(bytes)?;
    change(&mut tree, schema, address, value)?;
    Ok(tree.encode()?)
}

pub(super) fn change_slot(
    files: &Files,
    address: Address<'_>,
    value: Option<&str>,
) -> Result<Files> {
    let mut slot = Slot::decode(files)?;
    let (first, rest) = address.path.split_once('/').unwrap_or((address.path, ""));
    match Lump::named(first) {
        None => change(&mut slot.save.tree, &SCHEMA, address, value)?,
        Some(lump) if lump.name == "version.bin" => {
            slot.game_version = value
                .map(str::parse)
                .transpose()
                .context("expected a version from 0 to 4294967295")?;
        }
        Some(lump) => {
            let schema = lump.schema().filter(|_| has_own_paths(first));
            let schema = schema.with_context(|| {
                format!("{} has no paths of its own that can be changed", lump.name)
            })?;
            let mut files = slot.encode()?;
            let bytes = files
                .get_mut(&first.to_ascii_lowercase())
                .with_context(|| absent(address))?;
            *bytes = change_file(
                bytes,
                schema,
                Address {
                    path: rest,
                    ..address
                },
                value,
            )?;
            slot::reseal(&mut files)?;
            return Ok(files);
        }
    }
    Ok(slot.encode()?)
}

fn change(
    tree: &mut Tree,
    schema: &'static Schema,
    address: Address<'_>,
    value: Option<&str>,
) -> Result<()> {
    let kind_at = |path: &[Step]| schema.place_of(path).map(|place| place.row().kind);
    if let Some((set, bit)) = split_bit(address.path)
        && let Ok(set) = Step::parse_path(set)
        && kind_at(&set) == Some(Kind::Blob)
    {
        let node = schema.find(tree, &set)?.with_context(|| absent(address))?;
        let count = tree
            .node(node)
            .parent()
            .and_then(|set| set.child_int("count"));
        ensure!(
            count.is_none_or(|count| (2..count).contains(&(bit as i64))),
            "the engine loads only bits 2 to {}",
            count.unwrap_or(0) - 1
        );
        let bits = with_bit(
            tree.node(node).value().bytes().unwrap_or_default(),
            bit,
            value,
        )?;
        tree.set_value(node, &bits[..]);
        return Ok(());
    }
    let path = Step::parse_path(address.path)?;
    ensure!(!path.is_empty(), "expected a path, such as state/gold");
    let Some(text) = value else {
        let node = schema.find(tree, &path)?.with_context(|| absent(address))?;
        tree.remove(node);
        return Ok(());
    };
    let node = schema
        .reach(tree, &path)
        .map_err(|error| match nearest_path(address.path) {
            Some(hint) => anyhow!("{error}; {hint}"),
            None => error.into(),
        })?;
    let kind =
        kind_at(&path)
            .filter(|&kind| kind != Kind::Any)
            .unwrap_or(match tree.node(node).value() {
                _ if address.string => Kind::Text,
                Value::Int(_) => Kind::Int,
                Value::Float(_) => Kind::Float,
                Value::Null if text.parse::<i64>().is_ok() => Kind::Int,
                Value::Null if text == "true" => Kind::Flag,
                Value::Null | Value::Bytes(_) => Kind::Text,
            });
    match kind {
        Kind::Int => tree.set_value(
            node,
            text.parse::<i64>()
                .ok()
                .with_context(|| format!("expected an integer, found {text:?}"))?,
        ),
        Kind::Float => tree.set_value(
            node,
            Value::Float(
                text.parse()
                    .ok()
                    .with_context(|| format!("expected a number, found {text:?}"))?,
            ),
        ),
        Kind::Text | Kind::Any => tree.set_value(node, &unescape(text)?[..]),
        Kind::Blob => tree.set_value(
            node,
            &hex::decode(text)
                .ok()
                .context("expected pairs of hex digits")?[..],
        ),
        Kind::Flag | Kind::Container if ["true", "1", ""].contains(&text) => {
            tree.set_value(node, Value::Null)
        }
        Kind::Flag if ["false", "0"].contains(&text) => tree.remove(node),
        Kind::Flag => bail!("expected true or false for a flag, found {text:?}"),
        Kind::Container | Kind::Key => {
            bail!("this node holds no value of its own; set one of its children")
        }
    }
    Ok(())
}
