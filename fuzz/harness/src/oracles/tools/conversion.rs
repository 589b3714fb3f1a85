//! Conversions between RSAV files and slots, against a plain model.

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::{Contents, Format, Severity, VehicleId, rsav, slot};
use savecheck_game::Game;
use savecheck_ops::account::Purpose;
use savecheck_ops::{convert, state};

use super::account::Expected;
use super::edits::agree;
use super::globals::sound_state;
use super::model::{Lumps, Maps, Model, decode_slot, map_key, map_states};
use super::names;
use super::samples::{self, Sample};
use crate::expect::{same_bytes, same_items, same_tree};
use crate::generate::GamePlan;
use crate::generate::edges::one_in;
use crate::oracles::promises::is_sound;
use crate::plain;
use crate::reference::Node;
use crate::reference::state::State;
use crate::reference::tools::globals::{GlobalNames, add_names};
use crate::reference::tools::{Outcome, Refusal, require, tree};

thread_local! {
    static GAME: Game = Game::from_bytes(GamePlan::default().build()).unwrap();
}

/// A `convert` with its options.
#[derive(Debug)]
pub struct Conversion {
    target: &'static str,
    names: GlobalNames,
    game_version: Option<u32>,
    vehicle: Option<i32>,
    map_state: Maps,
    takes_map_state: bool,
    tries_the_game: bool,
    sample: Sample,
}

impl Arbitrary<'_> for Conversion {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let target = match u.int_in_range(0..=15)? {
            0..=7 => "slot",
            8..=14 => "rsav",
            _ => *u.choose(&["tag", "reload", "sav"])?,
        };
        Ok(Self {
            target,
            names: names::some_globals(u)?,
            game_version: samples::version(u)?,
            vehicle: *u.choose(&[None, Some(0), Some(1)])?,
            map_state: samples::maps(u)?,
            takes_map_state: target == "rsav" && u.arbitrary()?,
            tries_the_game: one_in(u, 3)?,
            sample: source(u)?,
        })
    }
}

fn source(u: &mut Unstructured<'_>) -> Result<Sample> {
    if !one_in(u, 3)? {
        return Sample::with_globals(u);
    }
    // The party rides, and the save may not say what.
    let id = *u.choose(&[None, Some(0), Some(1)])?;
    let mut root = samples::state(u)?;
    let vehicle = tree::reach(&mut root, "vehicle").unwrap();
    vehicle.children = id.map(|id| Node::new("id", id)).into_iter().collect();
    vehicle.ensure("state/active").value = (-1).into();
    if u.arbitrary()? {
        let (npc, ..) = GamePlan::default().vehicle;
        vehicle.ensure("state/npc").value = (npc as i64).into();
        tree::reach(&mut root, "state/current_map").unwrap().value = 0.into();
    }
    Sample::with_state(u, root)
}

/// A conversion keeps every field that its target can hold, and its account names the rest.
pub fn keeps_every_field(case: &Conversion) {
    let source = &case.sample.model;
    let contents = case.sample.contents();
    let target = Format::named(case.target).unwrap();
    assert_eq!(convert::records_game(target), case.target == "slot");
    assert_state_is_read(source, &contents);
    if case.tries_the_game {
        GAME.with(|game| assert_game_is_recorded(&contents, game));
    }

    let options = convert::Options {
        game: None,
        names: Some(&names::of_globals(&case.names)),
        game_version: case.game_version,
        vehicle: case.vehicle.map(VehicleId),
        map_state: Some(&map_states(&case.map_state)),
        take_map_state: case.takes_map_state,
    };
    let found = convert::convert(&contents, None, target, options);
    let expected = sound_state(source, &contents).and_then(|state| converted(case, state));
    let Some((model, found)) = agree(&case.target, expected, found) else {
        return;
    };
    model.assert_held_by(&found.contents);
    let (root, mut lumps) = source.state().unwrap();
    assert_eq!(found.is_riding, State::of(&root).vehicle.is_some());
    lumps.maps.retain(|_, _| case.takes_map_state);
    same_items("the map state", &map_states(&lumps.maps), &found.map_state);

    let mut old = source.sections();
    for &map in lumps.maps.keys() {
        old.remove(&map_key(map).lump_name());
    }
    let mut account = Expected::of_values(old, &model.sections());
    let after = model.contents().check();
    account.mend(&contents, &contents.check(), |rule| after.total(rule) > 0);
    account.lose_stray(&contents);
    account.warnings = after.iter().cloned().collect();
    account
        .warnings
        .retain(|one| one.rule.severity == Severity::Warning);
    account.assert_matches(&found.account, Purpose::Conversion);

    if let Model::Rsav(root) = source
        && root.is("rsav")
        && !found.is_riding
        && target == &slot::FORMAT
    {
        let back = convert::convert(&found.contents, None, &rsav::FORMAT, Default::default());
        let file = source.contents();
        same_bytes(
            "the way back",
            file.bytes(None),
            back.unwrap().contents.bytes(None),
        );
    }
}

fn converted(case: &Conversion, (mut root, mut lumps): (Node, Lumps)) -> Outcome<Model> {
    if let Some(vehicle) = State::of(&root).vehicle {
        match (vehicle.id, case.vehicle) {
            (Some(saved), Some(given)) => require(saved == given)?,
            (None, Some(given)) => {
                tree::reach(&mut root, "vehicle/id")?.value = i64::from(given).into()
            }
            // Only a slot can leave that open.
            (None, None) => require(case.target == "slot")?,
            (Some(_), None) => {}
        }
    }
    let model = if case.target == "slot" {
        add_names(&mut lumps.names, &case.names);
        lumps.version = case.game_version.or(lumps.version);
        lumps.maps.extend(&case.map_state);
        root.name = b"rsav".to_vec();
        Model::Slot(root, lumps)
    } else {
        require(case.target == "rsav")?;
        Model::Rsav(root)
    };
    if !is_sound(&model.contents().check()) {
        return Err(Refusal::WouldBreak);
    }
    Ok(model)
}

fn assert_state_is_read(model: &Model, contents: &Contents) {
    assert_eq!(state::is_held_by(contents.format), model.table().is_some());
    let found = state::read(contents, None);
    if let Some(((root, lumps), slot)) = agree(&"read", sound_state(model, contents), found) {
        same_tree("the state", &root, &plain::tree(&slot.save.tree));
        lumps.assert_held_by(&slot);
    }
}

/// With a game, a slot gets its fingerprints, and the vehicle that the save does not name. What the
/// game answers is the business of the game's own oracles.
fn assert_game_is_recorded(contents: &Contents, game: &Game) {
    let Ok(mut expected) = state::read(contents, None) else {
        return;
    };
    let options = convert::Options {
        game: Some(game),
        ..Default::default()
    };
    let converted = convert::convert(contents, None, &slot::FORMAT, options).unwrap();
    let found = decode_slot(&converted.contents).unwrap();

    expected.record_fingerprints(game.fingerprints().unwrap());
    let fingerprints = [&expected, &found].map(|slot| slot.manifest.fingerprints());
    same_items("the fingerprints", &fingerprints[0], &fingerprints[1]);
    let vehicle = expected.save.vehicle();
    let id = vehicle.map(|vehicle| vehicle.id.or(game.vehicle_of(&expected.save).unwrap()));
    assert_eq!(found.save.vehicle().map(|vehicle| vehicle.id), id);
}
