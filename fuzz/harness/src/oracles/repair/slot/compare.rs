//! Compares a repaired slot with its original, file by file.

use std::collections::BTreeSet;

use savecheck_codec::{Contents, Data, Files, slot};
use savecheck_ops::Rewritten;
use savecheck_ops::account::Loss;
use savecheck_ops::repair::Options;

use crate::oracles::promises::LISTED_PER_RULE;
use crate::oracles::repair::attempt::{Attempt, attempt};
use crate::oracles::repair::judge::{Outcome, Verdict, same};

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
        Ok(Self {
            original,
            damaged,
            plain: attempt(&contents, Options::default())?,
            resealed: attempt(
                &contents,
                Options {
                    new_manifest: true,
                    from: None,
                },
            )?,
        })
    }

    /// The checksums see all damage but that to the README, which holds no value.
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
                let outcome = self.without_loss(repaired);
                outcome.ok_or_else(|| "the result is not the original".into())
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

    /// Each lump is taken as it is. It is assumed if no checksum vouches for it, and only then.
    pub fn judge_resealed(&self) -> Verdict {
        let repaired = match (&self.resealed, &self.plain) {
            (Attempt::Refused(advice), _) if advice.contains("--new-manifest") => {
                return Err(format!("the refusal advises what was refused: {advice}"));
            }
            (Attempt::Refused(_), Attempt::Refused(_)) => return Ok(Outcome::Refused),
            (_, Attempt::Repaired(plain)) => {
                let resealed = self.resealed.repaired()?;
                if resealed.contents != plain.contents {
                    return Err("a manifest that stands is replaced".into());
                }
                return self.judge_plain();
            }
            (Attempt::Repaired(repaired), _) => repaired,
        };
        let result = files_of(repaired);
        let touched = self.touched();
        let account = &repaired.account;
        let assumed: BTreeSet<_> = account
            .assumed
            .listed
            .iter()
            .map(|one| &*one.path)
            .collect();
        let mut gone = BTreeSet::new();
        for loss in &account.gone.listed {
            if let Loss::Part { name, .. } | Loss::Stray(name) = loss {
                gone.insert(name.as_str());
            }
        }

        let names = self
            .original
            .keys()
            .chain(self.damaged.keys())
            .chain(result.keys());
        let names: BTreeSet<_> = names.map(String::as_str).collect();
        for name in names
            .into_iter()
            .filter(|&name| name != MANIFEST && name != README)
        {
            // Only the manifest says that a file of an unknown kind is a lump.
            let is_unknown = slot::Lump::named(name).is_none();
            let is_disowned =
                is_unknown && touched.contains(MANIFEST) && !result.contains_key(name);
            if !is_disowned && result.get(name) != self.damaged.get(name) {
                return Err(format!("{name} is not taken as it is"));
            }
            let is_kept = result.contains_key(name);
            let is_in_doubt = touched.contains(name) || touched.contains(MANIFEST);
            same(
                &format!("whether {name} is gone"),
                [!is_kept],
                [gone.contains(name)],
            )?;
            // With more findings than are listed, any lump may be changed.
            if is_in_doubt || touched.len() <= LISTED_PER_RULE {
                let what = format!("whether {name} is assumed");
                same(&what, [is_kept && is_in_doubt], [assumed.contains(name)])?;
            }
        }
        if touched.contains(MANIFEST) && !gone.contains(MANIFEST) && !assumed.contains(MANIFEST) {
            return Err("the manifest is replaced in silence".into());
        }
        if assumed.contains(README) {
            return Err("the README, which holds no value, is assumed".into());
        }
        Ok(self.without_loss(repaired).unwrap_or(Outcome::Accounted))
    }
}

fn files_of(repaired: &Rewritten) -> &Files {
    match &repaired.contents.data {
        Data::Folder(files) => files,
        Data::File(_) => panic!("a slot became a file"),
    }
}
