//! The files that come with OHRRPGCE's saves. Those that belong together have one name.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use savecheck_codec::rsav::Save;
use savecheck_codec::slot::{self, MapKey, MapState, Slot};
use savecheck_codec::{Contents, Entity, Likeness, reload};
use savecheck_difference::{Compare, debug_difference};
use savecheck_game::{Comparison, Game, Names};
use savecheck_ops::{check, state};
use savecheck_store::{GameProfile, Store};

use super::{Options, compare_with_engine, round_trip};

/// What the editor lists in a `.hsi` file, and savecheck also reads from the game.
const EXPORTED: [Entity; 6] = [
    Entity::Hero,
    Entity::Item,
    Entity::Attack,
    Entity::Map,
    Entity::Shop,
    Entity::Tag,
];

/// Verifies a file that is no save; `None` if it is of no kind that savecheck reads.
pub(super) fn verify_file(path: &Path, options: &Options) -> Option<Result<()>> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    if name.ends_with(".rpg") {
        return Some(verify_game(path));
    }
    if name.ends_with(".hsi") {
        return Some(verify_names(path));
    }
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) => return Some(Err(error.into())),
    };
    if let Some(key) = MapKey::from_temporary_name(&name) {
        return Some(verify_map_state(key, &bytes));
    }
    let is_document = reload::FORMAT.by_content(&bytes) == Likeness::Strong;
    is_document.then(|| verify_document(bytes, options))
}

fn verify_game(path: &Path) -> Result<()> {
    let game = Game::open(path)?;
    ensure!(!game.fingerprints()?.is_empty(), "it has no fingerprint");
    Ok(())
}

/// A list of names has the first hero, and says what its game says.
fn verify_names(path: &Path) -> Result<()> {
    let exported = Names::open(path)?;
    ensure!(exported.get(Entity::Hero, 0).is_some(), "it names no hero");
    let Some(game) = game_beside(path)? else {
        return Ok(());
    };
    for entity in EXPORTED {
        let found: Vec<_> = game.names().all(entity).collect();
        let expected: Vec<_> = exported.all(entity).collect();
        if let Some(difference) = debug_difference(&found, &expected) {
            bail!("its game has other names of the kind {entity:?}, at {difference}");
        }
    }
    Ok(())
}

/// One of the engine's temporary files comes back from a slot.
fn verify_map_state(key: MapKey, bytes: &[u8]) -> Result<()> {
    let mut slot = Slot::new(Save::globals_only());
    let state = MapState::from_temporary(key.part, bytes)?;
    slot.maps.insert(key, state);
    let lumps = slot.encode()?;
    if let Some(finding) = slot::check(&lumps).iter().next() {
        bail!("in a slot it gives {finding}");
    }
    let maps = Slot::decode(&lumps)?.maps;
    let back = maps.get(&key).context("it is lost in a slot")?;
    if let Some(difference) = back.to_temporary()?.difference(bytes) {
        bail!("it comes back changed from a slot:\n{difference}");
    }
    Ok(())
}

fn verify_document(bytes: Vec<u8>, options: &Options) -> Result<()> {
    let contents = Contents::new(&reload::FORMAT, bytes);
    let findings = contents.check();
    round_trip(&contents, &findings)?;
    options.judge(&findings)
}

fn game_beside(path: &Path) -> Result<Option<Game>> {
    let path = path.with_extension("rpg");
    if !path.is_file() {
        return Ok(None);
    }
    Ok(Some(Game::open(&path).context("its game cannot be read")?))
}

/// Holds a save with no error to its game, `NAME.rpg`, and each slot of a legacy file to the
/// engine's conversion of it, `NAME.slotN.rsav`, where those exist.
pub(super) fn verify_save(path: &Path, contents: &Contents, options: &Options) -> Result<()> {
    if !state::is_held_by(contents.format) {
        return Ok(());
    }
    let game = game_beside(path)?;
    if let Some(game) = &game {
        options.judge(&check::check(contents, &against(game))?)?;
    }
    let Some(numbered) = state::Numbered::of(contents)? else {
        return match game {
            Some(game) => verify_as_slot(contents, &game),
            None => Ok(()),
        };
    };
    for number in numbered.saves.iter().map(|save| save.slot) {
        let converted = path.with_extension(format!("slot{number}.rsav"));
        if converted.is_file() {
            let ours = numbered.read(number)?.save;
            verify_conversion(ours, &converted, game.as_ref(), options)
                .with_context(|| format!("in slot {number}"))?;
        }
    }
    Ok(())
}

fn against(game: &Game) -> Comparison<'_> {
    Comparison {
        game: Some(game),
        ..Comparison::default()
    }
}

/// Saved as a slot of its game, a save loads with nothing stale and breaks the same of its rules.
fn verify_as_slot(contents: &Contents, game: &Game) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let store = Store::at(scratch.path()).with_game(GameProfile {
        fingerprints: Some(game.fingerprints()?.clone()),
        ..GameProfile::default()
    });
    store.save(0, &state::read(contents, None)?)?;
    let loaded = store.load(0)?.context("it is lost as a slot")?;
    if let Some(stale) = loaded.stale.first() {
        bail!("as a slot of its own game, it has {stale:?}");
    }
    let slot = savecheck_store::read(&store.slot_path(0), None)?;
    let expected = game_rules(contents, game)?;
    let found = game_rules(&slot, game)?;
    ensure!(
        found == expected,
        "as a slot: expected the rules {expected:?}, found {found:?}"
    );
    Ok(())
}

fn game_rules(contents: &Contents, game: &Game) -> Result<BTreeSet<&'static str>> {
    let findings = check::check(contents, &against(game))?;
    let broken = savecheck_game::rules().filter(|rule| findings.total(rule) > 0);
    Ok(broken.map(|rule| rule.id).collect())
}

fn verify_conversion(
    mut ours: Save,
    converted: &Path,
    game: Option<&Game>,
    options: &Options,
) -> Result<()> {
    let engine = Save::decode(&fs::read(converted)?)?;
    if let Some(game) = game {
        // A legacy save does not say which vehicle is ridden.
        if let Some(vehicle) = game.vehicle_of(&ours)? {
            ours.set("vehicle/id", vehicle.0)?;
        }
        if let Some(difference) = debug_difference(&ours.vehicle(), &engine.vehicle()) {
            bail!("its vehicle is not the engine's, at {difference}");
        }
    }
    // The engine loses the inventory of the earliest saves, but where it has one, it has all of it.
    let found: Vec<_> = ours.inventory().collect();
    let expected: Vec<_> = engine.inventory().collect();
    if !expected.is_empty()
        && let Some(difference) = debug_difference(&found, &expected)
    {
        bail!("its inventory is not the engine's, at {difference}");
    }
    let is_explained = |path: &str| options.may_differ.iter().any(|allowed| allowed == path);
    compare_with_engine(&ours, &engine, is_explained)?;
    Ok(())
}
