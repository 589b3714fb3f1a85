//! What the specification asks of a writer, besides the right values.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use savecheck_codec::{Data, Files};
use savecheck_fuzz::reference::slot::lumps::{self, FIX_BITS, LUMPS, MANIFEST, README};
use savecheck_fuzz::reference::slot::{Slot, fixes, int, manifest, rules};
use savecheck_fuzz::reference::table::{self, RSAV};
use savecheck_fuzz::reference::{Node, reload};

use super::verdict;

/// A RELOAD document has nothing that a reader need only put up with, such as a padded number.
pub(super) fn check_document(file: &[u8]) -> Result<()> {
    ensure!(
        reload::read(file).is_some(),
        "it is not a sound RELOAD document"
    );
    match verdict::of_reload(file).rules.first() {
        Some(rule) => bail!("it breaks {rule}"),
        None => Ok(()),
    }
}

/// A folder has every required file, a true manifest, and each node in its own lump.
pub(super) fn check_slot(slot: &Data) -> Result<()> {
    let Data::Folder(files) = slot else {
        bail!("it is a file, and not a folder");
    };
    for lump in LUMPS.iter().filter(|lump| lump.is_required) {
        ensure!(files.contains_key(lump.name), "{} is missing", lump.name);
    }
    for (name, bytes) in files.iter().filter(|(name, _)| *name != README) {
        check_lump(name, bytes).with_context(|| name.clone())?;
    }
    check_manifest(files).context(MANIFEST)?;

    let bits = &files[FIX_BITS];
    ensure!(!bits.is_empty(), "{FIX_BITS} is empty");
    ensure!(
        fixes::without_needed(bits, &Slot::read(files).save) == *bits,
        "{FIX_BITS} has the bit of an upgrade that the tree still needs"
    );
    Ok(())
}

fn check_lump(name: &str, bytes: &[u8]) -> Result<()> {
    ensure!(
        name == name.to_ascii_lowercase(),
        "its name is not in lower case"
    );
    let Some(lump) = lumps::kind(name) else {
        return Ok(());
    };
    let Some(table) = lump.table() else {
        return Ok(());
    };
    check_document(bytes)?;
    let root = reload::decode(bytes).unwrap_or_default();
    ensure!(
        root.is(table.root_name),
        "its root is not named `{}`",
        table.root_name
    );
    if lump.is_share()
        && let Some(fault) = rules::misplaced(&root, RSAV.root(), lump.name).first()
    {
        bail!(
            "`{}` belongs in another lump",
            fault.node.name.escape_ascii()
        );
    }
    Ok(())
}

fn check_manifest(files: &Files) -> Result<()> {
    let bytes = &files[MANIFEST];
    let document = reload::read(bytes).context("it cannot be read")?;
    let root = &document.root;
    if let Some(fault) = rules::table_faults(root, &table::MANIFEST).first() {
        let node = fault.node.name.escape_ascii().to_string();
        bail!("`{}` breaks {}", fault.missing.unwrap_or(&node), fault.rule);
    }
    ensure!(
        manifest::has_right_checksum(bytes, &document),
        "its checksum is wrong"
    );
    ensure!(
        root.first("version").and_then(int) == Some(1),
        "its version is not 1"
    );

    let mut unlisted = BTreeMap::from_iter(files.iter().map(|(name, bytes)| (&name[..], bytes)));
    unlisted.remove(MANIFEST);
    unlisted.remove(README);
    for entry in manifest::entries(root) {
        let name = manifest::entry_name(entry).context("it lists a name that no lump may have")?;
        let lump = unlisted.remove(name);
        let lump = lump.with_context(|| format!("{name} is missing, or is listed twice"))?;
        check_entry(entry, lump).with_context(|| format!("the entry for {name}"))?;
    }
    match unlisted.keys().find(|name| lumps::kind(name).is_some()) {
        Some(name) => bail!("it does not list {name}"),
        None => Ok(()),
    }
}

fn check_entry(entry: &Node, lump: &[u8]) -> Result<()> {
    let size = entry.first("size").and_then(int);
    ensure!(
        size == Some(lump.len() as i64),
        "its size is not {}",
        lump.len()
    );
    let crc32 = manifest::crc32(lump);
    let listed = entry.first("crc32").and_then(|node| node.value.as_bytes());
    ensure!(
        listed == Some(&crc32),
        "its CRC-32 is not the bytes {}",
        hex::encode(crc32)
    );
    Ok(())
}
