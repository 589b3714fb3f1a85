//! A `Store`, held to a map from numbers to slots.

mod plan;
mod saved;
mod state;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use savecheck_codec::GlobalId;
use savecheck_codec::slot::{MapOwner, Slot, Subject};
use savecheck_fuzz_disk::{fs, path};
use savecheck_store::{Decision, Error, Stale, Store, Versions};

pub use self::plan::Session;
use self::plan::{BeforeSave, Call, GamePlan, Meddling};
use self::saved::Saved;
use self::state::{IDS, map_state};
use super::model::{Refusal, same_result};
use super::sandbox::{Medium, PLAYER, Sandbox, put_file};
use crate::expect::same_items;

const STRAY: &str = "notes.txt";

/// Each call gives what the model gives, and in the end the store lists the model's slots.
pub fn follows_session(session: &Session, medium: Medium) {
    let sandbox = Sandbox::new(medium, PLAYER);
    let saves = sandbox.path("wander/saves");
    let mut run = Run {
        store: open(saves.clone(), &session.game),
        saves,
        game: &session.game,
        slots: BTreeMap::new(),
        strays: BTreeSet::new(),
        engine_files: BTreeMap::new(),
    };
    for call in &session.calls {
        run.call(call);
    }
    run.list();
}

fn open(saves: PathBuf, game: &GamePlan) -> Store {
    let mut store = Store::at(saves).with_game(game.profile());
    if let Some(hook) = game.before_save {
        store = store.before_save(move |number, slot| before_save(hook, number, slot));
    }
    if game.has_on_load {
        store = store.on_load(on_load);
    }
    store
}

/// What it adds shows whether the game was recorded after it, as it must be.
fn before_save(hook: BeforeSave, number: u32, slot: &mut Slot) -> Decision {
    note(slot, "saved.bin", &[number]);
    slot.maps.extend([map_state(MapOwner::Map(IDS[0]))]);
    if number == hook.cancels {
        Decision::Cancel
    } else {
        Decision::Save
    }
}

/// What it notes shows whether the state was upgraded and withheld before it, as it must be.
fn on_load(versions: Versions, slot: &mut Slot) {
    const INVENTORY_FIX: usize = 2;
    let is_upgraded = slot.fix_bits.get(INVENTORY_FIX).into();
    let maps = slot.maps.len() as u32;
    note(
        slot,
        "loaded.bin",
        &[versions.saved, versions.current, is_upgraded, maps],
    );
}

/// Appends to a lump, so that a hook that runs twice shows.
fn note(slot: &mut Slot, lump: &str, numbers: &[u32]) {
    let lump = slot.unknown_lumps.entry(lump.into()).or_default();
    lump.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
}

fn require_valid(range: &RangeInclusive<GlobalId>) -> Result<(), Refusal> {
    const LAST_GLOBAL: i32 = 50_000;
    if range.is_empty() || range.start().0 < 0 || range.end().0 > LAST_GLOBAL {
        return Err(Refusal::Codec);
    }
    Ok(())
}

/// Both have failed alike, both have found nothing, or both have a value for the caller to compare.
fn both<A, B>(
    what: &str,
    expected: Result<Option<A>, Refusal>,
    found: Result<Option<B>, Error>,
) -> Option<(A, B)> {
    match (expected, found) {
        (Ok(Some(expected)), Ok(Some(found))) => Some((expected, found)),
        (expected, found) => {
            let is_there = expected.map(|value| value.is_some());
            same_result(what, is_there, found.map(|value| value.is_some()));
            None
        }
    }
}

struct Run<'a> {
    store: Store,
    saves: PathBuf,
    game: &'a GamePlan,
    /// A damaged slot is an error.
    slots: BTreeMap<u32, Result<Saved, Refusal>>,
    /// The slots whose folders have a stray.
    strays: BTreeSet<u32>,
    /// What each `N.rsav` holds.
    engine_files: BTreeMap<u32, Saved>,
}

impl<'a> Run<'a> {
    fn call(&mut self, call: &'a Call) {
        match call {
            Call::Save(number, plan) => {
                let state = Saved::of(plan);
                let slot = state.slot.clone();
                self.save(*number, state, &slot, plan.is_sound());
            }
            Call::Resave { from, to } => {
                if let Some((state, slot)) = self.load(*from) {
                    self.save(*to, state, &slot, true);
                }
            }
            Call::Load(number) => drop(self.load(*number)),
            Call::Delete(number) => {
                self.store.delete(*number).unwrap();
                self.slots.remove(number);
                self.expect_folder(*number);
            }
            Call::Export(number, range, values) => self.export(*number, range, values),
            Call::Import(number, range) => self.import(*number, range),
            Call::Share(number) => self.share(*number),
            Call::Update(game) => {
                self.game = game;
                self.store = open(self.saves.clone(), game);
            }
            Call::Meddle(number, meddling) => self.meddle(*number, *meddling),
        }
    }

    fn stored(&self, number: u32) -> Result<Option<Saved>, Refusal> {
        self.slots.get(&number).cloned().transpose()
    }

    fn folder(&self, number: u32) -> PathBuf {
        self.saves.join(number.to_string())
    }

    /// A slot's folder is there for as long as it has a save or a stray, and the stray stays.
    fn expect_folder(&self, number: u32) {
        let folder = self.folder(number);
        assert_eq!(self.store.slot_path(number), folder);
        let has_stray = self.strays.contains(&number);
        let is_needed = has_stray || self.slots.contains_key(&number);
        assert_eq!(
            path::exists(&folder),
            is_needed,
            "whether {folder:?} exists"
        );
        assert_eq!(path::exists(&folder.join(STRAY)), has_stray, "the stray");
    }

    /// `state` is the model of `slot`.
    fn save(&mut self, number: u32, mut state: Saved, slot: &Slot, is_sound: bool) {
        let expected = match self.game.before_save {
            Some(hook) => before_save(hook, number, &mut state.slot),
            None => Decision::Save,
        };
        let found = self.store.save(number, slot);
        if expected == Decision::Cancel || is_sound {
            same_result("save", Ok(expected), found);
        } else {
            let is_refused = matches!(found, Err(Error::Unsound { .. }));
            assert!(is_refused, "save: expected Unsound, found {found:?}");
        }
        if expected == Decision::Save && is_sound {
            state.stamp(self.game);
            self.slots.insert(number, Ok(state));
        }
        self.expect_folder(number);
    }

    /// Gives what was loaded, after its model.
    fn load(&self, number: u32) -> Option<(Saved, Slot)> {
        let what = format!("loaded slot {number}");
        let (mut state, loaded) = both(&what, self.stored(number), self.store.load(number))?;
        state.slot.upgrade();
        let stale = state.withhold(self.game);
        let versions = state.versions(self.game);
        if let Some(versions) = versions.filter(|_| self.game.has_on_load) {
            on_load(versions, &mut state.slot);
        }
        assert_eq!(loaded.versions, versions, "{what}");
        same_items(&what, &stale, &loaded.stale);
        stale.iter().for_each(says_what_becomes_of_it);
        state.expect_same(&what, &loaded.slot);
        Some((state, loaded.slot))
    }

    fn export(
        &mut self,
        number: u32,
        range: &RangeInclusive<GlobalId>,
        values: &[(GlobalId, i32)],
    ) {
        let expected = require_valid(range).and(self.stored(number)).map(|state| {
            let mut state = state.unwrap_or_else(Saved::globals_only);
            state.export(self.game, range, values);
            self.slots.insert(number, Ok(state));
        });
        let values = values.iter().copied();
        let found = self.store.export_globals(number, range.clone(), values);
        same_result("export_globals", expected, found);
        self.expect_folder(number);
    }

    fn import(&self, number: u32, range: &RangeInclusive<GlobalId>) {
        let expected = require_valid(range).and(self.stored(number)).map(|state| {
            let mut globals = state.map(|state| state.globals()).unwrap_or_default();
            globals.retain(|id, _| range.contains(id));
            globals
        });
        let found = self.store.import_globals(number, range.clone());
        same_result("import_globals", expected, found);
    }

    fn share(&self, number: u32) {
        let engine_file = self.engine_files.get(&number).cloned();
        let expected = self.stored(number).map(|slot| slot.or(engine_file));
        let found = self.store.shared_globals(number);
        if let Some((state, shared)) = both("shared_globals", expected, found) {
            state.expect_shared(&shared);
        }
    }

    /// A listed slot is as it is stored, with nothing upgraded or withheld.
    fn list(&self) {
        let listings = self.store.list().unwrap();
        let numbers = listings.iter().map(|listing| &listing.number);
        same_items("the listed slots", self.slots.keys(), numbers);
        for listing in listings {
            let what = format!("listed slot {}", listing.number);
            let mut versions = None;
            let expected = self.stored(listing.number);
            if let Some((state, slot)) = both(&what, expected, listing.slot.map(Some)) {
                state.expect_same(&what, &slot);
                versions = state.versions(self.game);
            }
            assert_eq!(listing.versions, versions, "{what}");
        }
    }

    fn meddle(&mut self, number: u32, meddling: Meddling) {
        let put = |path: String, bytes: &[u8]| put_file(&self.saves.join(path), bytes).unwrap();
        match meddling {
            Meddling::Damage => {
                put(format!("{number}/state.bin"), b"damaged");
                self.slots.insert(number, Err(Refusal::Codec));
            }
            Meddling::AddStray => {
                put(format!("{number}/{STRAY}"), b"mine");
                self.strays.insert(number);
            }
            Meddling::AddDecoys => {
                const UNUSED_NUMBER: u32 = 77;
                put(UNUSED_NUMBER.to_string(), b"a file");
                for name in [
                    format!("0{number}"),
                    format!("+{number}"),
                    format!("{number}.bak"),
                ] {
                    put(format!("{name}/state.bin"), b"no slot's");
                }
            }
            Meddling::AddEngineFile { value, in_capitals } => {
                let mut state = Saved::globals_only();
                state.slot.save.set_global(GlobalId(0), value).unwrap();
                let _ = fs::remove_file(self.saves.join(format!("{number}.rsav")));
                let extension = if in_capitals { "RSAV" } else { "rsav" };
                put(
                    format!("{number}.{extension}"),
                    &state.slot.save.encode().unwrap(),
                );
                self.engine_files.insert(number, state);
                self.share(number);
            }
        }
    }
}

fn says_what_becomes_of_it(stale: &Stale) {
    let (subject, consequence) = match stale.subject {
        Subject::Shop => ("shop", "stock is withheld"),
        Subject::Hero => ("hero", "spells are kept"),
        Subject::Map | Subject::MapLumps => ("map", "state of it is withheld"),
        Subject::Script => ("script", "not resumed"),
    };
    let message = stale.to_string();
    let start = format!("{subject} {} has changed", stale.id);
    let is_right = message.starts_with(&start) && message.ends_with(consequence);
    assert!(is_right, "{stale:?} says `{message}`");
}
