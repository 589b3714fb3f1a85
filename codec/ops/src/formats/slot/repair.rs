//! Copies a slot's lumps without what lies around them, rescues the damaged ones, and on request
//! vouches anew for those that have changed.

use std::collections::BTreeSet;

use savecheck_codec::slot::{self, Lump};
use savecheck_codec::{Class, Contents, Files, Finding, Findings, Part, Rule, reload};

use super::lumps::{self, LumpRole};
use super::rescue;
use crate::account::Account;
use crate::compare::count_values;
use crate::error::Error;
use crate::handler::{Means, Mend};

pub(super) fn repair(
    contents: &Contents,
    findings: &Findings,
    means: Means<'_>,
    account: &mut Account,
) -> Result<Mend, Error> {
    let cause = match findings.first_error() {
        Some(cause) if !findings.is_complete() => cause,
        // Every lump could be read, so the manifest stands.
        _ => return Ok(Contents::new(contents.format, lumps_of(contents)).into()),
    };
    let mut files = lumps_of(contents);
    // A lump of an unknown kind passes for a stray until its manifest is given back.
    for name in contents.strays() {
        files.insert(name.into(), contents.bytes(Some(name)).to_vec());
    }
    let mut settled = rescue::undo(&mut files, findings, means, account);
    let mut files = lumps_of(&Contents::new(contents.format, files));
    let left = slot::check(&files);
    if left.is_complete() {
        return Ok(Mend::exact(Contents::new(contents.format, files)));
    }

    let salvaged = rescue::salvage_lumps(&mut files, &left, means, account)?;
    settled.extend(salvaged.iter().cloned());
    let current = Contents::new(contents.format, files);
    // This is tried even if it was not asked for, so that a refusal advises it only where it works.
    let mend = reseal(&current, &left, &settled, means, cause, account)?;
    if !means.new_manifest && !account.assumed.is_empty() {
        let reason = "no checksum vouches for the values; restore a backup, or take the lumps as \
                      they are with `savecheck repair --new-manifest`";
        return Err(Error::cannot_repair(cause, reason));
    }
    if salvaged.is_empty() {
        return Ok(mend);
    }
    // Salvage has counted what it kept.
    let parts = mend.contents.parts().into_iter();
    let untouched = parts.filter(|part| !salvaged.contains(name_of(*part)));
    let sections = untouched.filter_map(lumps::section);
    account.kept += sections
        .map(|section| count_values(&section))
        .sum::<usize>();
    Ok(Mend::accounted(mend.contents))
}

/// The slot's own files, with a README if it has none.
fn lumps_of(contents: &Contents) -> Files {
    let parts = contents.parts();
    let mut files = Files::new();
    for part in &parts {
        files.insert(name_of(*part).into(), part.bytes.to_vec());
    }
    if !parts.iter().any(is_readme) {
        files.insert(slot::README.into(), slot::README_TEXT.into());
    }
    files
}

fn is_readme(part: &Part<'_>) -> bool {
    LumpRole::of(*part) == LumpRole::Readme
}

fn name_of(part: Part<'_>) -> &str {
    part.name.unwrap_or_default()
}

/// `findings` are from before the lumps in `settled` were put right.
fn reseal(
    contents: &Contents,
    findings: &Findings,
    settled: &BTreeSet<String>,
    means: Means<'_>,
    cause: &Finding,
    account: &mut Account,
) -> Result<Mend, Error> {
    let mut files = lumps_of(contents);
    let mut as_read = contents.clone();
    // A manifest that cannot be read has no values to keep, or to list one by one as lost.
    if let Some(manifest) = unreadable_manifest(contents) {
        // Only the manifest made a file of an unknown kind a lump.
        files.retain(|name, _| name != manifest && Lump::named(name).is_some());
        as_read = Contents::new(contents.format, files.clone());
        for name in contents.parts().into_iter().map(name_of) {
            if !files.contains_key(name) {
                lose_lump(name, account);
            }
        }
    }
    enter_unvouched_lumps(contents, &files, findings, settled, account);

    slot::reseal(&mut files)?;
    let resealed = Contents::new(contents.format, files);
    if let Some(error) = resealed.check().first_error().filter(|_| means.rebuilds) {
        return Err(refuse_despite_new_manifest(cause, error));
    }
    Ok(Mend::compared_with(Some(as_read), resealed))
}

fn unreadable_manifest(contents: &Contents) -> Option<&str> {
    let mut parts = contents.parts().into_iter();
    let manifest = parts.find(|part| LumpRole::of(*part) == LumpRole::Manifest)?;
    let is_unreadable = reload::check(manifest.bytes).first_error().is_some();
    manifest.name.filter(|_| is_unreadable)
}

fn refuse_despite_new_manifest(cause: &Finding, remaining: &Finding) -> Error {
    if remaining.rule == cause.rule {
        // The manifest was not the trouble, so the rule's own advice stands.
        return Error::beyond_repair(cause);
    }
    let reason = format_args!("a new manifest would still leave {remaining}");
    Error::needs_backup(cause, reason)
}

fn lose_lump(name: &str, account: &mut Account) {
    account.lose_part(name, Lump::named(name).map_or("", |lump| lump.holds));
}

/// Enters each lump that the old manifest did not vouch for: as assumed if it is among the `kept`
/// ones, and as gone if it was missing.
fn enter_unvouched_lumps(
    contents: &Contents,
    kept: &Files,
    findings: &Findings,
    settled: &BTreeSet<String>,
    account: &mut Account,
) {
    let is_unreadable = |rule: &Rule| rule.class == Class::Unreadable;
    let damaged: BTreeSet<_> = findings
        .iter()
        .filter(|finding| is_unreadable(finding.rule))
        .filter_map(|finding| finding.lump.as_deref())
        .filter(|name| !settled.contains(*name))
        .collect();
    let is_manifest = |name: &&str| name.eq_ignore_ascii_case(slot::MANIFEST);
    let is_list_whole = !findings.omitted().any(|(rule, _)| is_unreadable(rule));
    // Without a sound manifest, or with more findings than are listed, any lump may be changed.
    let doubts_all = damaged.iter().any(is_manifest) || !is_list_whole;

    let parts = contents.parts();
    for part in parts.iter().filter(|part| !is_readme(part)) {
        let name = name_of(*part);
        if kept.contains_key(name) && (doubts_all || damaged.contains(name)) {
            let reason = "no checksum vouches for it, and its values are taken as they are";
            account.assume(name, reason);
        }
    }
    for &name in &damaged {
        if !parts.iter().any(|part| part.name == Some(name)) {
            lose_lump(name, account);
        }
    }
}
