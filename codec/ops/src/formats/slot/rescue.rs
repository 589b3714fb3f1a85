//! Gets back what can be got of each damaged lump, so that none costs the others.

use std::collections::{BTreeMap, BTreeSet};

use savecheck_codec::slot::{self, Content, Lump};
use savecheck_codec::{Files, Finding, Findings, reload, rsav, transfer};

use crate::account::{Account, Source};
use crate::damage::is_damage;
use crate::error::Error;
use crate::handler::Means;
use crate::salvage::{Share, Wreck, salvage};
use crate::tree;

/// Gives back the lumps that can be given back exactly, and returns their names.
pub(super) fn undo(
    files: &mut Files,
    findings: &Findings,
    means: Means<'_>,
    account: &mut Account,
) -> BTreeSet<String> {
    // An edit by hand can be of one bit, and one that the user stands by is no damage.
    let mut edited = Files::new();
    if means.new_manifest && means.rebuilds {
        edited = files.clone();
    }
    let mut restored: BTreeSet<_> = slot::undo(files).into_iter().collect();
    edited.retain(|name, bytes| {
        restored.contains(name) && is_a_sound_variant(name, bytes, &files[name])
    });
    restored.retain(|name| !edited.contains_key(name));
    files.extend(edited);
    for (name, cause) in causes(findings) {
        if restored.contains(name) {
            let message = "the damage is undone, and the checksum confirms it";
            account.mend(cause, cause.span.range(), message);
        }
    }
    restored
}

/// Whether a lump has the size of the one that was saved, and reads well.
fn is_a_sound_variant(name: &str, bytes: &[u8], saved: &[u8]) -> bool {
    let is_a_document = Lump::named(name).is_some_and(|lump| lump.schema().is_some());
    bytes.len() == saved.len() && !(is_a_document && reload::check(bytes).first_error().is_some())
}

/// The first damage of each file.
fn causes(findings: &Findings) -> BTreeMap<&str, &Finding> {
    let damage = findings.iter().filter(|finding| is_damage(finding.rule));
    let named = damage.filter_map(|finding| Some((finding.lump.as_deref()?, finding)));
    named.rev().collect()
}

/// Replaces or drops each lump that is missing or cannot be read, and returns their names.
pub(super) fn salvage_lumps(
    files: &mut Files,
    findings: &Findings,
    means: Means<'_>,
    account: &mut Account,
) -> Result<BTreeSet<String>, Error> {
    let other = means.other_state.map(slot::Slot::encode).transpose()?;
    let sizes = slot::listed_sizes(files);
    let version = version_in(files);
    let is_of_a_game = version.is_some() || files.values().any(|bytes| has_state(bytes));
    let mut salvaged = BTreeSet::new();
    let mut seemingly_whole = BTreeSet::new();
    for (name, cause) in causes(findings) {
        let Some(lump) = Lump::named(name).filter(|lump| lump.name != slot::MANIFEST) else {
            continue;
        };
        let own = files.get(name).map_or(&[][..], Vec::as_slice);
        let listed_size = sizes.get(&name.to_ascii_lowercase());
        if files.contains_key(name) && may_be_an_edit(lump, own, listed_size) {
            continue;
        }
        let theirs = other
            .as_ref()
            .and_then(|other| other.get(&name.to_ascii_lowercase()));
        let replacement = if let Content::Share = lump.content {
            let undone = tree::undo_if_sure(own);
            let is_text_undone = undone.as_ref().is_some_and(|undone| undone.is_a_transfer);
            let is_garbled =
                !is_text_undone && reload::check(own).iter().any(transfer::is_blamed_by);
            let (bytes, doubtful) = match &undone {
                _ if is_garbled => (&[][..], 0..0),
                Some(undone) => (&undone.bytes[..], undone.doubtful.clone()),
                None => (own, 0..0),
            };
            let wreck = Wreck {
                bytes,
                doubtful,
                cause,
                other: theirs.map(Vec::as_slice),
                // A slot is repaired with no assumption, unless the user asks for one.
                borrows_names: false,
                share: Some(Share {
                    lump: lump.name,
                    version,
                    is_of_a_game,
                }),
                rebuilds: means.rebuilds,
            };
            let differences = differences_in(account);
            let replacement = salvage(&wreck, account)?;
            if differences_in(account) == differences {
                seemingly_whole.insert(name);
            }
            Some(replacement)
        } else {
            replace_whole(name, lump, theirs, account)
        };
        files.remove(name);
        files.extend(replacement.map(|bytes| (name.to_owned(), bytes)));
        salvaged.insert(name.to_owned());
    }
    if !seemingly_whole.is_empty() {
        // A lump that has lost nothing and still fails its checksum has a changed value.
        let left = slot::check(files);
        for name in causes(&left)
            .into_keys()
            .filter(|name| seemingly_whole.contains(name))
        {
            account.assume(
                name,
                "it reads whole once it is mended, but not as it was saved",
            );
        }
    }
    drop_scripts_without_objects(files, &mut salvaged, account);
    Ok(salvaged)
}

/// How many entries tell of a difference from what was saved. An empty party slot is rebuilt without
/// being gone.
fn differences_in(account: &Account) -> usize {
    account.gone.len() + account.rebuilt.len() + account.taken.len()
}

/// A lump that reads well and only fails its checksum may have been changed on purpose.
fn may_be_an_edit(lump: &Lump, bytes: &[u8], listed_size: Option<&usize>) -> bool {
    match lump.schema() {
        Some(_) => reload::check(bytes).first_error().is_none(),
        // It has no framing, so only its size can show a loss.
        None => listed_size.is_none_or(|&size| size == bytes.len()),
    }
}

/// Half of such a lump is of no use.
fn replace_whole(
    name: &str,
    lump: &Lump,
    theirs: Option<&Vec<u8>>,
    account: &mut Account,
) -> Option<Vec<u8>> {
    account.lose_part(name, lump.holds);
    if lump.name == slot::FIX_BITS {
        // With no bit set, every upgrade is tried again, which does no harm.
        account.supply(Source::Rebuilt, || name.to_owned(), None);
        return Some(vec![0]);
    }
    // Running scripts and their objects belong to the moment of one save.
    let taken = theirs.filter(|_| ![slot::INTERPRETER, slot::OBJECTS].contains(&lump.name))?;
    account.supply(Source::OtherSave, || name.to_owned(), None);
    Some(taken.clone())
}

fn drop_scripts_without_objects(
    files: &mut Files,
    salvaged: &mut BTreeSet<String>,
    account: &mut Account,
) {
    if !salvaged
        .iter()
        .any(|name| name.eq_ignore_ascii_case(slot::OBJECTS))
    {
        return;
    }
    let is_interpreter = |name: &String, _: &mut _| name.eq_ignore_ascii_case(slot::INTERPRETER);
    for (name, _) in files.extract_if(.., is_interpreter) {
        account.lose_part(&name, "The running scripts, which need their objects");
        salvaged.insert(name);
    }
}

fn version_in(files: &Files) -> Option<i64> {
    let lump = rsav::SCHEMA.place("ver")?.lump();
    let (_, bytes) = files
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(lump))?;
    reload::decode(bytes)
        .into_result()
        .ok()?
        .root()?
        .child_int("ver")
}

/// Whether a lump is a share with a section that a save of only globals lacks.
fn has_state(bytes: &[u8]) -> bool {
    let document = reload::decode(bytes).value;
    let root = document
        .root()
        .filter(|root| root.name() == Some(rsav::SCHEMA.root_name.as_bytes()));
    root.is_some_and(|root| {
        root.children()
            .any(|section| section.name() != Some(b"script"))
    })
}
