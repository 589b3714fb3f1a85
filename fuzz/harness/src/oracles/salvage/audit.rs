//! Holds a salvaged tree, and the account of it, to the original.

use std::collections::BTreeMap;
use std::ops::Range;

use savecheck_ops::Account;
use savecheck_ops::account::Loss;

use crate::reference::paths::{Located, locate};
use crate::reference::reload::{Document, decode, read};
use crate::reference::table::{Presence, RSAV};
use crate::reference::{Node, Value};

/// Half of a bit set or of a vehicle would mislead.
const INSEPARABLE: [[&str; 2]; 3] = [
    ["tags/count", "tags/data"],
    ["onetime/count", "onetime/data"],
    ["vehicle/id", "vehicle/state"],
];

/// The bytes of each node with all that is in it, parents first.
pub(super) fn extents(document: &Document, bytes: &[u8]) -> Vec<Range<usize>> {
    let extent = |start: usize| {
        let size = bytes[start..].first_chunk().expect("a size past the end");
        start..start + size.len() + u32::from_le_bytes(*size) as usize
    };
    document.offsets.iter().map(|at| extent(at.size)).collect()
}

/// Each node of `result` is the original's, or is listed as assumed, rebuilt or taken. Each node of
/// the original is in it, or is listed as gone. Both are RSAV files, or one lump's share of them.
///
/// # Errors
/// The first node of which that is not so.
pub(in crate::oracles) fn audit(
    original: &[u8],
    result: &[u8],
    account: &Account,
) -> Result<(), String> {
    let document = read(original).expect("the original is damaged");
    let root = decode(result).ok_or("the result cannot be read")?;
    let old = locate(&document.root, Some(&RSAV));
    let new = locate(&root, Some(&RSAV));
    // Past its cap, an account only counts.
    let omitted = [
        account.assumed.omitted,
        account.rebuilt.omitted,
        account.taken.omitted,
        account.gone.omitted,
    ];
    if omitted != [0; 4] {
        return Ok(());
    }

    let supplied = account.rebuilt.listed.iter().chain(&account.taken.listed);
    let supplied = supplied.map(|entry| entry.path.as_str());
    let assumed = account
        .assumed
        .listed
        .iter()
        .map(|entry| entry.path.as_str());
    let excused: Vec<_> = supplied.chain(assumed).collect();
    let is_excused = |one: &Located<'_>| excused.iter().any(|top| is_within(&one.path, top));

    for halves in INSEPARABLE {
        let count = |root: &Node| halves.iter().filter_map(|path| root.first(path)).count();
        if count(&document.root) == 2 && count(&root) == 1 {
            return Err(format!("one of {halves:?} is kept without the other"));
        }
    }
    let old_values = Values::of(&old);
    // A container whose own bytes are gone is made anew, without any value that it had.
    let is_made_anew = |one: &Located<'_>| {
        let mut originals = old.iter().zip(&document.offsets);
        let is_gone = |own: Range<usize>| {
            let mut losses = account.gone.listed.iter();
            losses.any(|loss| matches!(loss, Loss::Bytes { .. }) && covers(loss, "", &own))
        };
        one.node.value == Value::Null
            && !one.node.children.is_empty()
            && originals.any(|(old, at)| old.path == one.path && is_gone(at.size..at.children))
    };
    if let Some(one) = new
        .iter()
        .find(|one| !old_values.has(one) && !is_excused(one) && !is_made_anew(one))
    {
        return Err(format!(
            "`{}` = {:?} is not the original's, and is not listed",
            one.path, one.node.value
        ));
    }
    // In extra data, a value's place is its index.
    let mut extra_data = new.iter().filter(|one| one.path.ends_with("/extravec"));
    let is_whole = |one: &Located<'_>| old.iter().any(|old| old.node == one.node);
    let is_in_doubt = |one: &Located<'_>| {
        is_excused(one) || excused.iter().any(|path| is_within(path, &one.path))
    };
    if let Some(one) = extra_data.find(|one| !is_whole(one) && !is_in_doubt(one)) {
        return Err(format!("a part of `{}` is kept", one.path));
    }
    let new_values = Values::of(&new);
    let is_under_an_assumed_name = |lost: &Located<'_>| {
        let is_assumed = |one: &&Located<'_>| {
            account
                .assumed
                .listed
                .iter()
                .any(|top| is_within(&one.path, &top.path))
        };
        let mut assumed = new.iter().filter(is_assumed);
        assumed.any(|one| one.node.value == lost.node.value && !old_values.has(one))
    };
    // Where no node is lost, one whose key is assumed has the same place as before.
    let is_under_an_assumed_key = |index: usize| {
        let mut assumed = account.assumed.listed.iter();
        old.len() == new.len()
            && assumed.any(|top| top.path.ends_with(']') && is_within(&new[index].path, &top.path))
    };
    // What today's engine no longer reads is no loss.
    let mut obsolete_end = 0;
    for (index, (one, extent)) in old.iter().zip(extents(&document, original)).enumerate() {
        if one
            .row
            .is_some_and(|row| row.presence == Presence::Obsolete)
        {
            obsolete_end = obsolete_end.max(extent.end);
        }
        let mut losses = account.gone.listed.iter();
        let is_accounted_for = new_values.has(one)
            || is_excused(one)
            || is_under_an_assumed_name(one)
            || is_under_an_assumed_key(index)
            || extent.start < obsolete_end && !account.gone.is_empty()
            || losses.any(|loss| covers(loss, &one.path, &extent));
        if !is_accounted_for {
            return Err(format!("`{}` is lost, and is not listed", one.path));
        }
    }
    Ok(())
}

/// The values of a tree by path. Siblings of one name have one path, since a loss renumbers them.
struct Values<'a>(BTreeMap<&'a str, Vec<&'a Value>>);

impl<'a> Values<'a> {
    fn of(nodes: &'a [Located<'a>]) -> Self {
        let mut values = BTreeMap::<_, Vec<_>>::new();
        for one in nodes {
            values
                .entry(without_its_number(&one.path))
                .or_default()
                .push(&one.node.value);
        }
        Self(values)
    }

    fn has(&self, one: &Located<'_>) -> bool {
        let values = self.0.get(without_its_number(&one.path));
        values.is_some_and(|values| values.contains(&&one.node.value))
    }
}

/// The path that a node shares with its siblings of the same name.
fn without_its_number(path: &str) -> &str {
    match path.rsplit_once('#') {
        Some((twins, nth)) if !nth.contains('/') => twins,
        _ => path,
    }
}

/// Whether a loss may be that of the node which had this path and these bytes.
fn covers(loss: &Loss, path: &str, extent: &Range<usize>) -> bool {
    match loss {
        Loss::Part { name, .. }
        | Loss::Possible {
            path: name,
            keys: None,
        } => is_within(path, name) || without_its_number(path) == name,
        Loss::Possible {
            path: name,
            keys: Some(keys),
        } => {
            let rest = path
                .strip_prefix(name.as_str())
                .and_then(|rest| rest.strip_prefix('['));
            let key = rest.and_then(|rest| rest.split(']').next()?.parse().ok());
            key.is_some_and(|key| keys.contains(&key))
        }
        // A byte inserted or lost has moved what follows it.
        Loss::Bytes { span, .. } | Loss::Node { span, .. } => {
            span.offset <= extent.end && extent.start <= span.range().end
        }
        Loss::Rest(offset) => *offset < extent.end,
        _ => false,
    }
}

pub(super) fn is_within(path: &str, top: &str) -> bool {
    let rest = path.strip_prefix(top);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
