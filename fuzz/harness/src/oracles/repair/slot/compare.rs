//! Compares a repaired slot with its original, file by file.

use std::collections::BTreeSet;

use savecheck_codec::{Contents, Data, Files, slot};
use savecheck_ops::account::Loss;
use savecheck_ops::repair::Options;
use savecheck_ops::{Account, Rewritten};

use crate::oracles::promises::LISTED_PER_RULE;
use crate::oracles::repair::attempt::{Attempt, attempt};
use crate::oracles::repair::judge::{Check, Outcome, Verdict, same};
use crate::oracles::repair::telling::check_advice;
use crate::oracles::salvage::audit;
use crate::reference::slot::lumps::{is_clutter, is_journal};

/// The lump that lists the others.
pub const MANIFEST: &str = "manifest.bin";
/// The one lump that has no checksum.
pub const README: &str = "README.TXT";

/// The two repairs of a damaged slot: without a new manifest, and with one.
pub struct SlotRepairs<'a> {
    original: &'a Files,
    damaged: Files,
    pub(super) plain: Attempt,
    pub(super) resealed: Attempt,
}

impl<'a> SlotRepairs<'a> {
    /// Makes both.
    ///
    /// # Errors
    /// If one breaks a promise that needs no original.
    pub fn new(original: &'a Files, damaged: Files) -> Result<Self, String> {
        let contents = Contents::new(&slot::FORMAT, damaged.clone());
        let with_new_manifest = Options {
            new_manifest: true,
            from: None,
        };
        let plain = attempt(&contents, Options::default())?;
        let resealed = attempt(&contents, with_new_manifest)?;
        check_advice(&contents, &plain, Some(&resealed))?;
        Ok(Self {
            original,
            damaged,
            plain,
            resealed,
        })
    }

    /// Nothing is taken on trust, and a refusal advises a new manifest just if that would work.
    pub fn judge_plain(&self) -> Verdict {
        match &self.plain {
            Attempt::Refused(advice) => {
                let would_work = matches!(self.resealed, Attempt::Repaired(_));
                if advice.contains("--new-manifest") != would_work {
                    return Err(format!("wrong advice on a new manifest: {advice}"));
                }
                Ok(Outcome::Refused)
            }
            Attempt::Repaired(repaired) => {
                let assumed = repaired.account.assumed.listed.iter();
                same("what is assumed", [], assumed.map(|one| &one.path))?;
                self.judge(repaired)
            }
        }
    }

    fn without_loss(&self, repaired: &Rewritten) -> Option<Outcome> {
        let result = files_of(repaired);
        if result == self.original {
            return Some(Outcome::Whole);
        }
        let is_only_readme = self.touched().into_iter().eq([README]);
        (is_only_readme && *result == self.damaged).then_some(Outcome::Undetectable)
    }

    /// The files that the damage has changed, removed or added.
    fn touched(&self) -> BTreeSet<&str> {
        let names = self.original.keys().chain(self.damaged.keys());
        let differs = |name: &&String| self.original.get(*name) != self.damaged.get(*name);
        names.filter(differs).map(String::as_str).collect()
    }

    /// It does all that a plain repair does, and differs from one only in what it assumes.
    pub fn judge_resealed(&self) -> Verdict {
        match (&self.resealed, &self.plain) {
            (Attempt::Refused(advice), _) if advice.contains("--new-manifest") => {
                Err(format!("the refusal advises what was refused: {advice}"))
            }
            (Attempt::Refused(_), Attempt::Refused(_)) => Ok(Outcome::Refused),
            // An edit of one bit is trusted, and may have left a wrong value.
            (Attempt::Refused(_), _) if self.has_kept_every_size() => Ok(Outcome::Refused),
            (_, plain) => {
                let resealed = self.resealed.repaired()?;
                let differs = plain
                    .repaired()
                    .is_ok_and(|plain| plain.contents != resealed.contents);
                if differs && resealed.account.assumed.is_empty() {
                    return Err("a manifest that stands is replaced".into());
                }
                self.judge(resealed)
            }
        }
    }

    fn has_kept_every_size(&self) -> bool {
        let [old, new] = [self.original, &self.damaged].map(|files| files.values().map(Vec::len));
        old.eq(new)
    }

    /// Whether a repair has each lump but the manifest as the damage has left it.
    pub(super) fn keeps_the_damage(&self, repaired: &Rewritten) -> bool {
        let result = files_of(repaired);
        let mut touched = self.touched().into_iter().filter(|&name| name != MANIFEST);
        touched.all(|name| result.get(name) == self.damaged.get(name))
    }

    /// The checksums see all damage but that to the README, which holds no value.
    fn judge(&self, repaired: &Rewritten) -> Verdict {
        let result = files_of(repaired);
        let account = &repaired.account;
        let touched = self.touched();
        let is_doubted = is_gone(MANIFEST, account) || is_assumed(MANIFEST, account);
        // With more findings than are listed, any lump may be changed.
        if is_doubted && !touched.contains(MANIFEST) && touched.len() <= LISTED_PER_RULE {
            return Err("a manifest that is untouched is doubted".into());
        }
        if touched.contains(MANIFEST) && !is_doubted && result != self.original {
            return Err("the manifest is replaced in silence".into());
        }
        if is_assumed(README, account) {
            return Err("the README, which holds no value, is assumed".into());
        }
        let names = self.original.keys().chain(self.damaged.keys());
        let mut names: BTreeSet<_> = names.chain(result.keys()).map(String::as_str).collect();
        names.retain(|&name| name != MANIFEST && name != README);
        names.retain(|name| !is_clutter(name) && !is_journal(name));
        for name in names {
            let verdict = self.judge_lump(name, is_doubted, repaired);
            verdict.map_err(|complaint| format!("{name}: {complaint}"))?;
        }
        Ok(self.without_loss(repaired).unwrap_or(Outcome::Accounted))
    }

    /// A lump is the original, is taken as it is and assumed, is salvaged, or is listed as gone.
    fn judge_lump(&self, name: &str, doubts_all: bool, repaired: &Rewritten) -> Check {
        let account = &repaired.account;
        let [old, damaged, new] =
            [self.original, &self.damaged, files_of(repaired)].map(|files| named(files, name));
        let is_touched = old != damaged;
        let kind = slot::Lump::named(name);
        let Some(bytes) = new else {
            // Only the manifest says that a file of an unknown kind is a lump.
            let is_disowned = kind.is_none() && doubts_all;
            let has_lost_its_objects = name == slot::INTERPRETER && is_gone(slot::OBJECTS, account);
            if !is_touched && !is_disowned && !has_lost_its_objects {
                return Err("it is dropped, though untouched".into());
            }
            return same(
                "whether it is listed as gone",
                [true],
                [is_gone(name, account)],
            );
        };
        if !is_touched && new != old {
            return Err("it is changed, though untouched".into());
        }
        if is_assumed(name, account) {
            let is_in_doubt = is_touched || doubts_all;
            return same("whether it is in doubt", [true], [is_in_doubt]);
        }
        if doubts_all {
            return Err("no checksum vouches for it, and it is not assumed".into());
        }
        let is_rebuilt = account.rebuilt.listed.iter().any(|one| one.path == name);
        let is_a_share = kind.is_some_and(|lump| matches!(lump.content, slot::Content::Share));
        match old {
            Some(old) if is_a_share => audit(old, bytes, account),
            _ if is_rebuilt => same(
                "whether it is listed as gone",
                [true],
                [is_gone(name, account)],
            ),
            _ => same(
                "whether it is the original",
                [true],
                [new == old && !is_gone(name, account)],
            ),
        }
    }
}

/// The case of a lump's name does not matter.
fn named<'f>(files: &'f Files, name: &str) -> Option<&'f Vec<u8>> {
    let found = files
        .iter()
        .find(|(other, _)| other.eq_ignore_ascii_case(name));
    found.map(|(_, bytes)| bytes)
}

fn is_assumed(name: &str, account: &Account) -> bool {
    account
        .assumed
        .listed
        .iter()
        .any(|one| one.path.eq_ignore_ascii_case(name))
}

fn is_gone(file: &str, account: &Account) -> bool {
    let mut losses = account.gone.listed.iter();
    losses.any(|loss| matches!(loss, Loss::Part { name, .. } | Loss::Stray(name) if name == file))
}

pub(super) fn files_of(repaired: &Rewritten) -> &Files {
    match &repaired.contents.data {
        Data::Folder(files) => files,
        Data::File(_) => panic!("a slot became a file"),
    }
}
