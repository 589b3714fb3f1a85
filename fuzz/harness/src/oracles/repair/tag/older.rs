//! A TAG save that is cut short, and an older one to take from.

use std::collections::BTreeSet;

use arbitrary::Arbitrary;
use savecheck_codec::{Contents, tag};
use savecheck_ops::repair::Options;

use crate::generate::GameTag;
use crate::oracles::repair::Look;
use crate::oracles::repair::attempt::{Attempt, attempt};
use crate::oracles::repair::judge::{Check, enforce, same};
use crate::reference::paths::escape;
use crate::reference::tag::{Entry, decode};

/// A save, where it is cut, and what an older save has beside the same keys with other integers.
#[derive(Debug, Arbitrary)]
pub struct WithOlder {
    cut: u16,
    save: GameTag,
    more: GameTag,
}

/// The repair keeps its own entries, and gets each other key once, with the value that counts.
pub fn takes_what_is_lost(case: &WithOlder) {
    let bytes = case.save.0.encode();
    let len = usize::from(case.cut) % bytes.len();
    enforce(format_args!("a cut at {len}"), check(case, &bytes[..len]));
}

fn check(case: &WithOlder, cut: &[u8]) -> Check {
    let damaged = Contents::new(&tag::FORMAT, cut.to_vec());
    let Attempt::Repaired(alone) = attempt(&damaged, Options::default())? else {
        return Ok(());
    };
    let mut older = case.save.0.clone();
    for entry in &mut older.entries {
        entry.integer = "77".into();
    }
    older.entries.extend(case.more.0.entries.iter().cloned());

    let entries_of = |save: &Contents| decode(save.bytes(None)).expect("it is damaged").entries;
    let kept = entries_of(&alone.contents);
    let mut taken: Vec<Entry> = Vec::new();
    if !alone.account.gone.is_empty() {
        for entry in &older.entries {
            taken.retain(|earlier| earlier.key != entry.key);
            taken.push(entry.clone());
        }
        taken.retain(|entry| kept.iter().all(|own| own.key != entry.key));
    }

    let older = Contents::new(&tag::FORMAT, older.encode());
    let options = Options {
        new_manifest: false,
        from: Some(&older),
    };
    let filled = attempt(&damaged, options)?;
    let filled = filled.repaired()?;
    let expected = kept.iter().chain(&taken);
    same("the entries", expected, &entries_of(&filled.contents))?;
    let listed = filled.account.taken.listed.iter();
    same(
        "what is taken",
        taken.iter().map(|entry| escape(&entry.key, b"")),
        listed.map(|one| one.path.clone()),
    )?;
    let [gone_alone, gone] = [&*alone, filled].map(|one| {
        let losses = one.account.gone.listed.iter();
        BTreeSet::from_iter(losses.map(ToString::to_string))
    });
    same("what is gone", gone_alone, gone)?;

    let original = Contents::new(&tag::FORMAT, case.save.0.encode());
    let look = Look::at(&original, &damaged, None)?;
    let Some(look) = look.filter(|_| !alone.account.gone.is_empty()) else {
        return Ok(());
    };
    for entry in case
        .save
        .0
        .entries
        .iter()
        .take(kept.len() + 1)
        .rev()
        .take(2)
    {
        look.check_get(&escape(&entry.key, b""), kept.contains(entry))?;
    }
    Ok(())
}
