//! What savecheck has read of a damaged TAG save, and whether the account of its repair agrees.

use savecheck_codec::field::Role;
use savecheck_codec::text::escape;
use savecheck_codec::{Part, tag};
use savecheck_ops::Account;
use savecheck_ops::account::Loss;

use crate::oracles::repair::judge::same;
use crate::reference::tag::{Entry, decode};

/// An entry that is read.
#[derive(Debug, Clone, PartialEq)]
pub(in crate::oracles::repair) enum Reading {
    Kept(Entry),
    Assumed(Entry),
}

impl Reading {
    pub(super) fn entry(&self) -> &Entry {
        match self {
            Self::Kept(entry) | Self::Assumed(entry) => entry,
        }
    }
}

/// The account lists just the entries that the damaged save's fields doubt, and just the bytes that
/// they leave unparsed. Returns the entries of the result.
pub(in crate::oracles::repair) fn check_account(
    damaged: &[u8],
    result: &[u8],
    account: &Account,
) -> Result<Vec<Reading>, String> {
    let entries = decode(result).ok_or("the result cannot be read")?.entries;
    // Repair reads the file as it was before it was taken for text.
    let undone = tag::undo(damaged);
    let damaged = undone.as_ref().map_or(damaged, |undone| &undone.bytes);
    let mut are_assumed = Vec::new();
    let mut unparsed = Vec::new();
    Part::new(&tag::FORMAT, damaged).fields(&mut |field| match field.role {
        Role::Data => are_assumed.push(field.doubt.is_some()),
        Role::Unparsed => unparsed.push(field.span.range()),
        _ => {}
    });
    let in_doubt = undone.as_ref().map_or(0, |undone| undone.entries_in_doubt);
    let beyond_doubt = are_assumed.len().saturating_sub(in_doubt);
    are_assumed[beyond_doubt..].fill(true);
    same("the entries read", [are_assumed.len()], [entries.len()])?;
    same("the entries kept", [entries.len()], [account.kept])?;
    same(
        "the changes",
        [],
        account.changed.listed.iter().map(|one| &one.path),
    )?;

    let mut readings = Vec::new();
    let mut assumed_keys = Vec::new();
    for (entry, is_assumed) in entries.into_iter().zip(are_assumed) {
        if is_assumed {
            assumed_keys.push(escape(&entry.key).to_string());
            readings.push(Reading::Assumed(entry));
        } else {
            readings.push(Reading::Kept(entry));
        }
    }
    let assumed = account.assumed.listed.iter().map(|one| &one.path);
    same("the keys assumed", &assumed_keys, assumed)?;

    let mut gone = Vec::new();
    for loss in &account.gone.listed {
        match loss {
            Loss::Bytes { span, .. } => gone.push(span.range()),
            Loss::Rest(offset) if gone.last() == Some(&(*offset..damaged.len())) => {}
            other => return Err(format!("the account has a loss that is none: {other}")),
        }
    }
    same("the bytes that are gone", unparsed, gone)?;
    Ok(readings)
}
