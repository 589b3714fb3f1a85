//! States that load as they were saved, and in which the player may not be able to go on.
//!
//! A legacy save can be in the same states, so its checks share the tests of values that are here.

use super::table::{ACTIVE_SLOTS, SCHEMA};
use super::{Stat, rules};
use crate::finding::Findings;
use crate::reload::Node;
use crate::schema::Resolved;

/// The width and the height of a map's tile, in pixels.
pub(crate) const TILE_PIXELS: i32 = 20;

/// A save's positions are less the map's save offset, which is in whole tiles and so has no effect.
pub(crate) fn is_on_grid(pixels: i32) -> bool {
    pixels % TILE_PIXELS == 0
}

/// On the map, a hero whose maximum is not above 0 counts as alive. Games without battles have those.
pub(crate) fn is_dead(current_hp: i32, maximum_hp: i32) -> bool {
    current_hp <= 0 && maximum_hp > 0
}

pub(super) fn check_leader(state: Node<'_>, findings: &mut Findings) {
    let line = resolved(state, "state").at("caterpillar");
    let Some(leader) = line.and_then(|line| line.entry("hero", 0)) else {
        return;
    };
    let mut coordinates = ["x", "y"].into_iter().filter_map(|axis| leader.at(axis));
    if let Some(astray) = coordinates.find(|coordinate| !is_on_grid(coordinate.int())) {
        let found = astray.int();
        let message = format_args!("expected a multiple of {TILE_PIXELS}, found {found}");
        findings.add(&rules::OFF_GRID, astray.node.value_span(), "", message);
    }
}

pub(super) fn check_control(script: Node<'_>, findings: &mut Findings) {
    if let Some(flag) = resolved(script, "script").at("suspend/player") {
        let message = "expected the player in control, found the control suspended";
        findings.add(&rules::CONTROL_SUSPENDED, flag.node.span(), "", message);
    }
}

/// `active` has, for each active party slot, the last node with that key and an `id`.
pub(super) fn check_active_heroes(
    party: Node<'_>,
    active: [Option<Node<'_>>; ACTIVE_SLOTS],
    findings: &mut Findings,
) {
    let mut heroes = active.into_iter().flatten();
    let Some(leader) = heroes.next() else {
        let message = "expected a hero in party slots 0 to 3, found heroes only in the reserve";
        return findings.add(&rules::NO_ACTIVE_HERO, party.span(), "", message);
    };
    if is_dead_hero(leader) && heroes.all(is_dead_hero) {
        let message = "expected an active hero with HP above 0, found none";
        findings.add(&rules::PARTY_DEAD, party.span(), "", message);
    }
}

/// A hero whose HP the save lacks gets it from the game's definition.
fn is_dead_hero(slot: Node<'_>) -> bool {
    let stats = resolved(slot, "party/slot").at("stats");
    let hp = stats.and_then(|stats| stats.entry("stat", Stat::Hp as i64));
    hp.is_some_and(|hp| is_dead(hp.int_at("cur"), hp.int_at("max")))
}

fn resolved<'d>(node: Node<'d>, row: &str) -> Resolved<Node<'d>> {
    let place = SCHEMA.place(row);
    Resolved { node, place }
}
