//! What the references say of a file.

use std::collections::BTreeSet;

use savecheck_codec::Severity;
use savecheck_fuzz::oracles::reload::layout_warnings;
use savecheck_fuzz::reference::{reload, rsav, sav, tag};

use super::case::{Expect, Format, rule};

/// The references' verdict on a file.
#[derive(Debug)]
pub struct Verdict {
    /// What a reader must do with it.
    pub expect: Expect,
    /// The rules of warning or error severity that it breaks. It is empty for a file that a
    /// reference cannot read, since they do not say why.
    pub rules: Vec<String>,
}

impl Verdict {
    fn unreadable() -> Self {
        Self {
            expect: Expect::Reject,
            rules: Vec::new(),
        }
    }

    fn breaking(ids: impl IntoIterator<Item = &'static str>) -> Self {
        let ids = BTreeSet::from_iter(ids);
        let mut rules: Vec<_> = ids.into_iter().filter_map(rule).collect();
        rules.retain(|rule| rule.severity > Severity::Note);
        Self {
            expect: Expect::for_worst(rules.iter().map(|rule| rule.severity).max()),
            rules: rules.iter().map(|rule| rule.id.to_owned()).collect(),
        }
    }
}

/// The verdict on a file of any format. A file is never a slot.
pub fn of_file(format: Format, file: &[u8]) -> Verdict {
    match format {
        Format::Tag => of_tag(file),
        Format::Reload => of_reload(file),
        Format::Rsav => of_rsav(file),
        Format::Sav => of_sav(file),
        Format::Slot => Verdict::unreadable(),
    }
}

/// The verdict on a TAG save.
pub(super) fn of_tag(file: &[u8]) -> Verdict {
    let Some(save) = tag::decode(file) else {
        return Verdict::unreadable();
    };
    let keys: BTreeSet<_> = save.entries.iter().map(|entry| &entry.key).collect();
    let caseless: BTreeSet<_> = keys.iter().map(|key| key.to_ascii_lowercase()).collect();
    let is_wide = |entry: &tag::Entry| entry.integer.parse::<i32>().is_err();
    let warnings = [
        ("tag/empty", file.is_empty()),
        ("tag/duplicate-key", keys.len() < save.entries.len()),
        ("tag/key-case", caseless.len() < keys.len()),
        ("tag/wide-integer", save.entries.iter().any(is_wide)),
    ];
    let broken = warnings.into_iter().filter(|&(_, is_broken)| is_broken);
    Verdict::breaking(broken.map(|(id, _)| id))
}

/// The verdict on a RELOAD document, whatever its nodes are.
pub(super) fn of_reload(file: &[u8]) -> Verdict {
    match reload::read(file) {
        Some(document) => Verdict::breaking(container_warnings(file, &document)),
        None => Verdict::unreadable(),
    }
}

/// The verdict on an RSAV save.
pub(super) fn of_rsav(file: &[u8]) -> Verdict {
    let Some(document) = reload::read(file) else {
        return Verdict::unreadable();
    };
    let faults = rsav::faults(&document.root);
    let ids = faults.iter().map(|fault| fault.rule);
    Verdict::breaking(ids.chain(container_warnings(file, &document)))
}

/// The verdict on a legacy file.
pub(super) fn of_sav(file: &[u8]) -> Verdict {
    Verdict::breaking(sav::file_faults(file).iter().map(|fault| fault.rule))
}

fn container_warnings(file: &[u8], document: &reload::Document) -> Vec<&'static str> {
    let warnings = layout_warnings(file, document);
    warnings.iter().map(|warning| warning.rule).collect()
}
