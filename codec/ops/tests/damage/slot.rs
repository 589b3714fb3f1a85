//! Damages a slot's files one at a time, and compares the repaired files with the originals.

use std::fs;

use savecheck_codec::{Contents, Data, Files, slot};
use savecheck_ops::Rewritten;
use savecheck_ops::account::Loss;
use savecheck_ops::repair::Options;

use crate::cases::{self, Damage, Kind, Place, Sampler};
use crate::judge::{Attempt, attempt};
use crate::tally::{Outcome, Tally, Verdict};

const MANIFEST: &str = "manifest.bin";
const README: &str = "README.TXT";

/// Runs the cases of one sample, without a new manifest and with one.
pub(crate) fn damage_slot(path: &str, plain: &mut Tally, resealed: &mut Tally) {
    let mut original = Files::new();
    for entry in fs::read_dir(crate::corpus(path)).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        // Repair leaves strays behind, and so could never give this slot back whole.
        if name != "notes.txt" {
            original.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    for (name, bytes) in &original {
        let sample = format!("{path}/{name}");
        let place = match name.as_str() {
            MANIFEST => Place::Manifest,
            README => Place::Readme,
            _ => Place::Other,
        };
        let mut run = |mut damage: Damage| {
            damage.place = place;
            let mut files = original.clone();
            if damage.kind == Kind::Removal {
                files.remove(name);
            } else {
                files.insert(name.clone(), damage.apply(bytes));
            }
            if files != original {
                let case = Case::new(&original, name, files);
                plain.record(&sample, &damage, case.judge_plain());
                resealed.record(&sample, &damage, case.judge_resealed());
            }
        };
        let sample_size = if place == Place::Manifest { 8 } else { 1 };
        let mut sampler = Sampler::new(sample_size, bytes.len());
        cases::damage_bytes(bytes, |_| place, &mut sampler, &mut run);
        let rewrites = sampler.pick(cases::damage_whole(bytes));
        rewrites.into_iter().for_each(&mut run);
        run(Damage::new(Kind::Removal, Vec::new()));
    }
}

struct Case<'a> {
    original: &'a Files,
    /// The name of the file that is damaged.
    touched: &'a str,
    damaged: Contents,
    with_new_manifest: Result<Attempt, String>,
}

impl<'a> Case<'a> {
    fn new(original: &'a Files, touched: &'a str, files: Files) -> Self {
        let damaged = Contents::new(&slot::FORMAT, files);
        Self {
            original,
            touched,
            with_new_manifest: attempt(&damaged, Options { new_manifest: true }),
            damaged,
        }
    }

    /// The checksums see all damage but that to the README, which holds no value.
    fn judge_plain(&self) -> Verdict {
        match attempt(&self.damaged, Options::default())? {
            Attempt::Refused(advice) => {
                let would_work = matches!(self.with_new_manifest, Ok(Attempt::Repaired(_)));
                if advice.contains("--new-manifest") != would_work {
                    return Err(format!("wrong advice on a new manifest: {advice}"));
                }
                Ok(Outcome::Refused)
            }
            Attempt::Repaired(repaired) => {
                let outcome = self.without_loss(&repaired);
                outcome.ok_or_else(|| "the result is not the original".into())
            }
        }
    }

    fn without_loss(&self, repaired: &Rewritten) -> Option<Outcome> {
        if files_of(repaired) == self.original {
            return Some(Outcome::Whole);
        }
        let is_copy = repaired.contents == self.damaged;
        (is_copy && self.touched == README).then_some(Outcome::Undetectable)
    }

    fn judge_resealed(&self) -> Verdict {
        let repaired = match self.with_new_manifest.as_ref()? {
            Attempt::Repaired(repaired) => repaired,
            Attempt::Refused(advice) if advice.contains("--new-manifest") => {
                return Err(format!("the refusal advises what was refused: {advice}"));
            }
            Attempt::Refused(_) => return Ok(Outcome::Refused),
        };
        if let Some(outcome) = self.without_loss(repaired) {
            return Ok(outcome);
        }
        let result = files_of(repaired);
        for name in self.original.keys().chain(result.keys()) {
            // The manifest follows the lumps, so it changes with any of them.
            let follows_a_lump = name == MANIFEST && self.touched != MANIFEST;
            if follows_a_lump || result.get(name) == self.original.get(name) {
                continue;
            }
            // Only the manifest says that a file of an unknown kind is a lump.
            let is_unknown = slot::Lump::named(name).is_none();
            let is_disowned = is_unknown && self.touched == MANIFEST && !result.contains_key(name);
            if name != self.touched && !is_disowned {
                return Err(format!("{name} differs, though untouched"));
            }
            if !is_in_account(name, repaired) {
                return Err(format!("{name} differs in silence"));
            }
        }
        Ok(Outcome::Accounted)
    }
}

fn files_of(repaired: &Rewritten) -> &Files {
    match &repaired.contents.data {
        Data::Folder(files) => files,
        Data::File(_) => panic!("a slot became a file"),
    }
}

fn is_in_account(file: &str, repaired: &Rewritten) -> bool {
    let account = &repaired.account;
    let is_assumed = account.assumed.listed.iter().any(|one| one.path == file);
    let is_gone = account.gone.listed.iter().any(|loss| match loss {
        Loss::Part { name, .. } | Loss::Stray(name) => name.eq_ignore_ascii_case(file),
        _ => false,
    });
    is_gone || (is_assumed && files_of(repaired).contains_key(file))
}
