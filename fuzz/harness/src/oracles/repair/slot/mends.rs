//! What must be mended in a slot, and what must be refused: `repair` in `docs/commands.md`.

use crate::oracles::repair::Look;
use crate::oracles::repair::attempt::attempt;
use crate::reference::state::State;
use crate::reference::table::RSAV;
use arbitrary::Arbitrary;
use savecheck_codec::rsav::Save;
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, Files};
use savecheck_ops::account::Loss;
use savecheck_ops::repair::Options;

use super::compare::{MANIFEST, README, SlotRepairs, files_of};
use crate::generate::EngineSave;
use crate::generate::damage::Harm;
use crate::oracles::promises::LISTED_PER_RULE;
use crate::oracles::repair::judge::{Check, enforce, same};
use crate::reference::{Node, reload};

/// A lump that only a later version knows.
const UNKNOWN_LUMP: &str = "future.bin";
/// A lump that a slot need not have.
const VERSION: &str = "version.bin";

/// A slot, and damage to it.
#[derive(Debug, Arbitrary)]
pub struct Damaged {
    fault: Fault,
    maps: Maps,
    has_unknown_lump: bool,
    save: EngineSave,
}

/// How many maps have a lump of settings, beside the findings that one rule lists.
#[derive(Debug, Clone, Copy, Arbitrary)]
enum Maps {
    None,
    One,
    AsManyAsAreListed,
    MoreThanAreListed,
}

/// A number picks one of the slot's files.
#[derive(Debug, Clone, Copy, Arbitrary)]
enum Fault {
    Harm(u8, Harm),
    HarmToTheManifest(Harm),
    Removed(u8),
    Swapped(u8, u8),
    Stray,
    Journal,
    GoldEdited(i32),
    MapsEdited,
    Unlisted,
}

/// What must come of some damage, beyond what holds for any.
enum Ruling {
    /// The original comes back with no new manifest, and without these files.
    Whole { strays: &'static [&'static str] },
    /// With a new manifest, each lump is taken as it is.
    Trusted,
    /// It is repaired with a new manifest, at least.
    Resealed,
    /// It is repaired with no new manifest.
    Rescued,
    /// That depends on what the lump has become.
    Open,
}

/// A missing README, a stray, a journal and a flipped bit are mended, and a lump that is missing or
/// unreadable costs no other. Any other damage needs a new manifest, which takes each sound lump as
/// it is.
pub fn is_mended_as_specified(case: &Damaged) {
    let original = case.files();
    let mut damaged = original.clone();
    let ruling = case.fault.apply(&mut damaged);
    let ruling = if damaged == original {
        Ruling::Whole { strays: &[] }
    } else {
        ruling
    };
    let fault = format!("{:?}", case.fault);
    if let Fault::Removed(_) = case.fault {
        enforce(&fault, check_with_a_backup(&original, &damaged));
    }
    enforce(&fault, check(&original, damaged, &ruling));
}

/// A lump that is missing is taken from a backup, and what is left of the slot can be looked at.
fn check_with_a_backup(original: &Files, damaged: &Files) -> Check {
    let mut names = original.keys();
    let lost = names.find(|name| !damaged.contains_key(*name));
    let lost = lost.expect("no lump is removed").as_str();
    if [README, MANIFEST, UNKNOWN_LUMP].contains(&lost) {
        return Ok(());
    }
    let backup = Contents::new(&slot::FORMAT, original.clone());
    let damaged = Contents::new(&slot::FORMAT, damaged.clone());
    let options = Options {
        new_manifest: false,
        from: Some(&backup),
    };
    let attempt = attempt(&damaged, options)?;
    let result = files_of(attempt.repaired()?);
    let is_a_share = RSAV.rows.iter().any(|row| row.lump == lost);
    if is_a_share {
        let progress = |files: &Files| {
            let state = State::of(&reload::decode(&files[lost]).expect("a damaged lump"));
            (state.gold, state.tags, state.globals, state.inventory)
        };
        same("the progress", [progress(original)], [progress(result)])?;
    } else if lost != slot::FIX_BITS {
        same(lost, original.get(lost), result.get(lost))?;
    }

    let Some(look) = Look::at(&backup, &damaged, None)? else {
        return Ok(());
    };
    let is_whole = |path: &str| RSAV.row(path).lump != lost;
    look.check_get("state/gold", is_whole("state/gold"))?;
    look.check_get("tags/data[5]", is_whole("tags/data"))?;
    look.check_global(7, false)
}

fn check(original: &Files, damaged: Files, ruling: &Ruling) -> Check {
    let repairs = SlotRepairs::new(original, damaged)?;
    repairs.judge_plain()?;
    repairs.judge_resealed()?;
    match *ruling {
        Ruling::Whole { strays } => {
            let account = &repairs.plain.repaired()?.account;
            let gone = account.gone.listed.iter().map(|loss| match loss {
                Loss::Stray(name) => Ok(name.as_str()),
                other => Err(other.to_string()),
            });
            same("what is gone", strays.iter().copied().map(Ok), gone)?;
            same(
                "what is assumed",
                [],
                account.assumed.listed.iter().map(|one| &one.path),
            )
        }
        Ruling::Trusted => {
            let is_trusted = repairs.keeps_the_damage(repairs.resealed.repaired()?);
            same(
                "whether the lumps are taken as they are",
                [true],
                [is_trusted],
            )
        }
        Ruling::Resealed => repairs.resealed.repaired().map(drop),
        Ruling::Rescued => repairs.plain.repaired().map(drop),
        Ruling::Open => Ok(()),
    }
}

impl Damaged {
    fn files(&self) -> Files {
        let save = Save::decode(&self.save.bytes()).expect("a sound save is refused");
        let mut files = Slot::new(save).encode().expect("a sound save is refused");
        let maps = match self.maps {
            Maps::None => 0,
            Maps::One => 1,
            Maps::AsManyAsAreListed => LISTED_PER_RULE,
            Maps::MoreThanAreListed => LISTED_PER_RULE + 1,
        };
        for map in 0..maps {
            files.insert(format!("map{map}_m.bin"), vec![0, 0]);
        }
        if self.has_unknown_lump {
            files.insert(UNKNOWN_LUMP.into(), b"?".to_vec());
            change_tree(&mut files, MANIFEST, |manifest| {
                let entry = manifest.ensure("lumps").add("lump", UNKNOWN_LUMP);
                entry.add("size", 1);
                entry.add("crc32", &crc32fast::hash(b"?").to_le_bytes()[..]);
            });
        }
        slot::reseal(&mut files).expect("a lump's name is refused");
        files
    }
}

fn change_tree(files: &mut Files, name: &str, change: impl FnOnce(&mut Node)) {
    let mut root = reload::decode(&files[name]).expect("an unsound lump was written");
    change(&mut root);
    files.insert(name.into(), reload::encode(&root));
}

impl Fault {
    fn apply(self, files: &mut Files) -> Ruling {
        let names: Vec<_> = files.keys().cloned().collect();
        let pick = |choice: u8| names[usize::from(choice) % names.len()].as_str();
        match self {
            Self::Harm(file, harm) => harm_file(files, pick(file), harm),
            Self::HarmToTheManifest(harm) => harm_file(files, MANIFEST, harm),
            Self::Removed(file) => {
                files.remove(pick(file));
                match pick(file) {
                    README => Ruling::Whole { strays: &[] },
                    MANIFEST => Ruling::Resealed,
                    _ => Ruling::Rescued,
                }
            }
            Self::Swapped(one, other) => {
                let pair = [pick(one), pick(other)];
                if !pair.contains(&README) && !pair.contains(&MANIFEST) {
                    let [first, second] = pair.map(|name| files[name].clone());
                    files.insert(pair[0].into(), second);
                    files.insert(pair[1].into(), first);
                }
                Ruling::Open
            }
            Self::Stray => {
                files.insert("notes.txt".into(), b"mine".to_vec());
                files.insert("Thumbs.db".into(), Vec::new());
                Ruling::Whole {
                    strays: &["notes.txt"],
                }
            }
            Self::Journal => {
                files.insert(".staging".into(), Vec::new());
                Ruling::Whole { strays: &[] }
            }
            Self::GoldEdited(gold) => {
                change_tree(files, "state.bin", |root| {
                    root.ensure("state/gold").value = i64::from(gold).into()
                });
                Ruling::Trusted
            }
            Self::MapsEdited => {
                let maps = files.iter_mut().filter(|(name, _)| name.starts_with("map"));
                maps.for_each(|(_, settings)| settings[0] = 1);
                Ruling::Trusted
            }
            Self::Unlisted => {
                files.insert(VERSION.into(), 2_u32.to_le_bytes().into());
                Ruling::Trusted
            }
        }
    }
}

fn harm_file(files: &mut Files, name: &str, harm: Harm) -> Ruling {
    let damaged = harm.damage(&files[name]).apply(&files[name]);
    let was_a_document = reload::read(&files[name]).is_some();
    let is_unreadable = reload::read(&damaged).is_none();
    files.insert(name.into(), damaged);
    match name {
        README => Ruling::Whole { strays: &[] },
        MANIFEST if is_unreadable => Ruling::Resealed,
        MANIFEST => Ruling::Open,
        _ if matches!(harm, Harm::Flip { .. }) => Ruling::Whole { strays: &[] },
        _ if was_a_document && matches!(harm, Harm::Cut { .. }) => Ruling::Rescued,
        _ => Ruling::Open,
    }
}
