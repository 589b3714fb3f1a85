//! Sequences of an engine's calls, across updates of its game.

use std::ops::RangeInclusive;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::GlobalId;
use savecheck_codec::slot::{Fingerprints, Subject};
use savecheck_store::GameProfile;

use super::state::{IDS, Names, StatePlan, global, version};
use crate::generate::edges::{self, one_in};

/// In the order of their names, some of these come before smaller ones.
const NUMBERS: [u32; 10] = [0, 2, 10, 1, 9, 100, 999, 256, 65_536, u32::MAX];

const SUBJECTS: [Subject; 4] = [Subject::Shop, Subject::Hero, Subject::Map, Subject::Script];

/// What an engine does with a game's saves.
#[derive(Debug)]
pub struct Session {
    pub(super) game: GamePlan,
    pub(super) calls: Vec<Call>,
}

#[derive(Debug)]
pub(super) enum Call {
    Save(u32, StatePlan),
    /// Loads one slot, and saves what it gets to another.
    Resave {
        from: u32,
        to: u32,
    },
    Load(u32),
    Delete(u32),
    Export(u32, RangeInclusive<GlobalId>, Vec<(GlobalId, i32)>),
    Import(u32, RangeInclusive<GlobalId>),
    Share(u32),
    /// The game is updated, and opens the store anew.
    Update(GamePlan),
    /// Someone other than the store changes the `saves` folder.
    Meddle(u32, Meddling),
}

#[derive(Debug, Clone, Copy, Arbitrary)]
pub(super) enum Meddling {
    /// Overwrites a lump.
    Damage,
    AddStray,
    /// Adds a file and folders whose names are nearly the slot's.
    AddDecoys,
    /// Adds today's engine's `N.rsav`, with this in global 0.
    AddEngineFile {
        value: i32,
        in_capitals: bool,
    },
}

#[derive(Debug)]
pub(super) struct GamePlan {
    pub(super) version: Option<u32>,
    /// How it differs from the first release; `None` if it gives no fingerprints.
    revisions: Option<Vec<Revision>>,
    pub(super) names: Option<Names>,
    pub(super) before_save: Option<BeforeSave>,
    pub(super) has_on_load: bool,
}

#[derive(Debug)]
struct Revision {
    subject: Subject,
    id: u16,
    is_removed: bool,
}

/// A hook that marks each state, and cancels the saves to one slot.
#[derive(Debug, Clone, Copy)]
pub(super) struct BeforeSave {
    pub(super) cancels: u32,
}

impl GamePlan {
    pub(super) fn profile(&self) -> GameProfile {
        GameProfile {
            version: self.version,
            fingerprints: self.fingerprints(),
            global_names: self.names.map(Names::lump),
        }
    }

    pub(super) fn fingerprints(&self) -> Option<Fingerprints> {
        let revisions = self.revisions.as_ref()?;
        let mut all = Fingerprints::new();
        for subject in SUBJECTS {
            for id in IDS {
                all.insert((subject, id.into()), all.len() as u64);
            }
        }
        for revision in revisions {
            let key = (revision.subject, revision.id.into());
            if revision.is_removed {
                all.remove(&key);
            } else {
                // A comparison of less than all the bits would miss this one.
                all.entry(key).and_modify(|hash| *hash ^= 1 << 63);
            }
        }
        Some(all)
    }

    fn generate(u: &mut Unstructured<'_>, usual_revisions: u8) -> Result<Self> {
        let revision = |u: &mut Unstructured<'_>| {
            Ok(Revision {
                subject: *u.choose(&SUBJECTS)?,
                id: *u.choose(&IDS)?,
                is_removed: one_in(u, 4)?,
            })
        };
        let revisions = edges::list(u, usual_revisions, revision)?;
        let cancels = *u.choose(&NUMBERS)?;
        Ok(Self {
            version: version(u)?,
            revisions: (!one_in(u, 6)?).then_some(revisions),
            names: u.arbitrary()?,
            before_save: one_in(u, 3)?.then_some(BeforeSave { cancels }),
            has_on_load: u.arbitrary()?,
        })
    }
}

impl Arbitrary<'_> for Session {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let game = GamePlan::generate(u, 1)?;
        let usual = *u.choose(&NUMBERS)?;
        let mut calls = Vec::new();
        if !one_in(u, 4)? {
            calls.push(Call::Save(usual, u.arbitrary()?));
        }
        if one_in(u, 2)? {
            calls.push(Call::Update(GamePlan::generate(u, 8)?));
            calls.push(Call::Load(usual));
        }
        for _ in 0..u.int_in_range(0..=4)? {
            calls.push(call(u, usual)?);
        }
        Ok(Self { game, calls })
    }
}

/// `usual` is the slot that most calls are about.
fn call(u: &mut Unstructured<'_>, usual: u32) -> Result<Call> {
    let any = *u.choose(&NUMBERS)?;
    let number = if one_in(u, 3)? { any } else { usual };
    Ok(match u.int_in_range(0..=12)? {
        0 => Call::Load(number),
        1 | 2 => Call::Share(number),
        3 => Call::Import(number, range(u)?),
        4 => Call::Export(number, range(u)?, edges::list(u, 2, global)?),
        5 => Call::Export(any, range(u)?, edges::list(u, 2, global)?),
        6 => Call::Save(number, u.arbitrary()?),
        7 => Call::Resave {
            from: usual,
            to: number,
        },
        8 => Call::Delete(number),
        9 => Call::Update(GamePlan::generate(u, 8)?),
        _ => Call::Meddle(number, u.arbitrary()?),
    })
}

/// It may be empty, or pass either end.
fn range(u: &mut Unstructured<'_>) -> Result<RangeInclusive<GlobalId>> {
    let first = *u.choose(&[0, 0, 0, 1, 2, 3, 50_000, -1])?;
    let last = *u.choose(&[50_000, 50_000, 49_999, 3, 2, 1, 0, 50_001])?;
    Ok(GlobalId(first)..=GlobalId(last))
}
