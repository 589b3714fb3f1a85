//! What is left of a damaged RSAV file, to be looked at.

use std::collections::BTreeMap;

use savecheck_codec::{Contents, rsav};

use super::audit::is_within;
use crate::oracles::repair::Look;
use crate::reference::paths::{Located, locate};
use crate::reference::reload::decode;
use crate::reference::state::{State, View};
use crate::reference::table::{Kind, RSAV};

/// So many of a save's values are asked for, evenly spread.
const VALUES_ASKED: usize = 8;

/// What reads as off, or as 0, in a save that lacks it.
const SWITCHES: [&str; 3] = ["tags/data[5]", "onetime/data[2]", "script/suspend/player"];
const UNUSED_GLOBAL: i32 = 4321;

/// `get`, `globals import` and `show` give what is left, and nothing else. With `has_its_progress`,
/// that includes every tag, global and flag of scripts.
pub(super) fn check(
    original: &[u8],
    damaged: Vec<u8>,
    has_its_progress: bool,
) -> Result<(), String> {
    let old = decode(original).expect("the original is damaged");
    let sound = Contents::new(&rsav::FORMAT, original.to_vec());
    let Some(look) = Look::at(&sound, &Contents::new(&rsav::FORMAT, damaged), None)? else {
        return Ok(());
    };
    let left = look.partial.contents.bytes(None);
    if let Some(entry) = look.partial.account.rebuilt.listed.first() {
        return Err(format!("{entry} is made up"));
    }

    let new = decode(left).expect("what is left cannot be read");
    let kept = locate(&new, Some(&RSAV));
    let mut values = locate(&old, Some(&RSAV));
    let saved: BTreeMap<_, _> = values
        .iter()
        .map(|one| (one.path.clone(), one.node))
        .collect();
    // A loss renumbers the entries of a list.
    let has_its_own_path =
        |one: &&Located<'_>| !one.path.contains('#') && !one.row.is_some_and(|row| row.is_list);
    for one in kept.iter().filter(has_its_own_path) {
        if saved
            .get(&one.path)
            .is_some_and(|old| old.value != one.node.value)
        {
            return Err(format!("`{}` has another value", one.path));
        }
    }
    values.retain(|one| {
        let kind = one.row.map(|row| row.kind);
        let is_a_value = matches!(kind, Some(Kind::Int | Kind::Text | Kind::Flag));
        // A loss renumbers siblings that have one name.
        is_a_value && !one.path.contains('#') && !is_within(&one.path, "slices")
    });
    for one in values.iter().step_by(values.len() / VALUES_ASKED + 1) {
        let is_kept = kept.iter().any(|other| other.path == one.path);
        look.check_get(&one.path, is_kept)?;
    }
    for path in SWITCHES {
        look.check_get(path, has_its_progress)?;
    }
    let kept_globals = State::of(&new).globals;
    let globals = State::of(&old).globals.into_keys().next_back();
    for id in globals.into_iter().chain([UNUSED_GLOBAL]) {
        look.check_global(id, has_its_progress || kept_globals.contains_key(&id))?;
    }

    let save = View::of(&new);
    let leader = save.entries("state/caterpillar/hero").remove(&0);
    let has = |path: &str| save.at(&format!("state/{path}")).is_some();
    look.check_show(|key| match key {
        "play_time" => ["days", "hours", "minutes", "seconds"]
            .iter()
            .all(|part| has(&format!("playtime/{part}"))),
        "map" => has("current_map"),
        "gold" => has("gold"),
        "facing" => leader.and_then(|hero| hero.at("d")).is_some(),
        axis => leader.and_then(|hero| hero.at(axis)).is_some(),
    })
}
