//! Reading and changing one value, by its path.

mod get;
mod legacy;
mod tree;

use anyhow::{Result, bail, ensure};
use savecheck_codec::field::Step;
use savecheck_codec::tag::{self, Dictionary};
use savecheck_codec::text::unescape;
use savecheck_codec::{Finding, Severity, reload, rsav, sav, schema};

pub use get::get;

use crate::Contents;

/// Which value of a save.
#[derive(Debug, Clone, Copy, Default)]
pub struct Address<'a> {
    /// Such as `party/slot[3]/name`; in a TAG save, the entry's key.
    pub path: &'a str,
    /// In a TAG save: the entry's string, not its integer. For a node that no schema knows: text.
    pub string: bool,
    /// Which save of a legacy file a path of the RSAV tree is in.
    pub legacy_slot: Option<usize>,
}

impl Address<'_> {
    /// Refuses a choice of legacy slot that would be ignored.
    fn require_consistent(self, contents: &Contents) -> Result<()> {
        let Some(slot) = self.legacy_slot else {
            return Ok(());
        };
        ensure!(
            contents.as_file_of(&sav::FORMAT).is_some(),
            "--slot picks a save of a legacy file, and this is a {} save",
            contents.format_name()
        );
        ensure!(
            !self.path.starts_with("slot[") || self.path.starts_with(&format!("slot[{slot}]")),
            "the path is not in --slot {slot}"
        );
        Ok(())
    }
}

/// A changed save.
#[derive(Debug)]
#[non_exhaustive]
pub struct Edited {
    /// The save.
    pub contents: Contents,
    /// The warnings that the change has caused.
    pub warnings: Vec<Finding>,
}

/// Sets a value, given as `get` prints it, or with `None` removes it. Nothing else changes.
///
/// # Errors
/// If part of the save cannot be read, or the format forbids the change.
pub fn change(contents: &Contents, address: Address<'_>, value: Option<&str>) -> Result<Edited> {
    address.require_consistent(contents)?;
    let before = contents.require_readable()?;
    let changed = match contents {
        Contents::Slot(files) => Contents::Slot(tree::change_slot(files, address, value)?),
        Contents::File(format, bytes) => Contents::File(
            format,
            match format.name {
                name if name == tag::FORMAT.name => change_tag(bytes, address, value)?,
                name if name == sav::FORMAT.name => legacy::change(bytes, address, value)?,
                name if name == rsav::FORMAT.name => {
                    tree::change_file(bytes, &rsav::SCHEMA, address, value)?
                }
                name if name == reload::FORMAT.name => {
                    tree::change_file(bytes, &schema::ANY, address, value)?
                }
                name => bail!("a {name} file cannot be changed in place; edit it as JSON"),
            },
        ),
    };
    // An error that was there may stay, so that errors can be mended one at a time.
    let after = changed.check();
    let is_new = |finding: &&Finding| {
        let is_same = |old: &Finding| {
            (old.rule, &old.field, &old.message) == (finding.rule, &finding.field, &finding.message)
        };
        !before.iter().any(is_same) && (after.total(finding.rule) >= before.total(finding.rule))
    };
    let (errors, warnings): (Vec<_>, _) = (after
        .iter()
        .filter(is_new)
        .filter(|finding| finding.rule.severity > Severity::Note))
    .cloned()
    .partition(|finding| finding.rule.severity == Severity::Error);
    if let Some(error) = errors.first() {
        bail!(
            "refused, since it would break {}: `{}`: {}",
            error.rule.id,
            error.field,
            error.message
        );
    }
    Ok(Edited {
        contents: changed,
        warnings,
    })
}

fn change_tag(bytes: &[u8], address: Address<'_>, value: Option<&str>) -> Result<Vec<u8>> {
    let (mut dictionary, key) = (Dictionary::decode(bytes)?, unescape(address.path)?);
    match value {
        Some(text) if address.string => dictionary.set_string(&key, &unescape(text)?)?,
        Some(digits) => dictionary.set_integer(&key, digits.parse()?)?,
        None if dictionary.remove(&key) => {}
        None => bail!(absent(address)),
    }
    Ok(dictionary.encode()?)
}

fn absent(address: Address<'_>) -> String {
    let hint = nearest_path(address.path)
        .unwrap_or_else(|| "`savecheck dump --values` lists what it has".into());
    format!(
        "the save has no `{}`; {hint}",
        savecheck_codec::text::printable(address.path)
    )
}

/// For a path that RSAV does not have, a question with the one that ends most like it.
fn nearest_path(path: &str) -> Option<String> {
    let steps = Step::parse_path(path)
        .ok()
        .filter(|steps| rsav::SCHEMA.place_of(steps).is_none())?;
    let wanted = String::from_utf8_lossy(&steps.last()?.name).to_lowercase();
    let distance = |row: &&schema::Row| strsim::damerau_levenshtein(row.name(), &wanted);
    let row = rsav::SCHEMA
        .places()
        .map(schema::Place::row)
        .min_by_key(distance)
        .filter(|row| 4 * distance(row) <= wanted.len())?;
    Some(format!("in an OHRRPGCE save, did you mean `{}`?", row.path))
}

/// Splits `tags/data[42]` into the path of what may be a bit set, and the bit.
fn split_bit(path: &str) -> Option<(&str, usize)> {
    let (set, bit) = path.strip_suffix(']')?.rsplit_once('[')?;
    Some((set, bit.parse().ok()?))
}

/// The bytes with one bit changed. The value is `1` or `0`; `None` clears it.
fn with_bit(bits: &[u8], bit: usize, value: Option<&str>) -> Result<Vec<u8>> {
    const LAST_BIT: usize = 15_999;
    let on = match value {
        _ if bit > LAST_BIT => bail!("expected a bit from 0 to {LAST_BIT}, found {bit}"),
        Some("1" | "true" | "on") => true,
        Some("0" | "false" | "off") | None => false,
        Some(other) => bail!("expected 1 or 0 for a bit, found {other:?}"),
    };
    let mut bits = bits.to_vec();
    bits.resize(bits.len().max(bit / 16 * 2 + 2), 0);
    bits[bit / 8] = bits[bit / 8] & !(1 << (bit % 8)) | u8::from(on) << (bit % 8);
    Ok(bits)
}
