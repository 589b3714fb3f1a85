//! Names for a game's things, as the model has them and as the product is given them.

use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};
use savecheck_game::Names;

use crate::generate::edges;
use crate::reference::tools::fields::Thing;
use crate::reference::tools::globals::{GlobalNames, fold};

/// The kinds of thing that a script can name, each with its prefix there. Globals have none.
const KINDS: [(&str, &str); 7] = [
    ("global", ""),
    ("tag", "tag"),
    ("hero", "hero"),
    ("item", "item"),
    ("map", "map"),
    ("shop", "shop"),
    ("attack", "atk"),
];

const LAST_NAMED: i64 = 99;

/// A thing's name in a game that names most of its first things. No name may reach a terminal raw.
pub(super) fn in_game(Thing { kind, id }: Thing) -> Option<String> {
    let is_named = KINDS.iter().any(|(named, _)| *named == kind);
    let is_named = is_named && (0..=LAST_NAMED).contains(&id) && id % 5 != 4;
    is_named.then(|| format!("{kind}\u{1b}{id}"))
}

/// A thing's name when none are given.
pub(super) fn none(_: Thing) -> Option<String> {
    None
}

/// The names of [`in_game`].
pub(super) static GAME: LazyLock<Names> = LazyLock::new(|| {
    let mut script = String::new();
    for (kind, prefix) in KINDS {
        for id in 0..=LAST_NAMED {
            let Some(name) = in_game(Thing { kind, id }) else {
                continue;
            };
            script += &match kind {
                "global" => declare_global(id, &name),
                "attack" => format!("define constant ({}, {prefix}:{name})\n", id + 1),
                _ => format!("define constant ({id}, {prefix}:{name})\n"),
            };
        }
    }
    Names::parse(script.as_bytes()).unwrap()
});

fn declare_global(id: i64, name: &str) -> String {
    format!("global variable ({id}, {name})\n")
}

/// Some of these are one name to a script.
pub(super) const GLOBAL_NAMES: [&str; 7] = [
    "boss count",
    "Boss Count",
    "pet",
    "Zoë",
    "ZOË",
    "hp=max",
    "a\u{1b}\u{9b}<b",
];

/// Names for a few of the first globals.
pub(super) fn some_globals(u: &mut Unstructured<'_>) -> Result<GlobalNames> {
    let mut names = GlobalNames::new();
    edges::list(u, 2, |u| {
        let id = u.int_in_range(0..=7)?;
        let name = *u.choose(&GLOBAL_NAMES)?;
        names.retain(|(other_id, other)| *other_id != id && fold(other) != fold(name));
        names.push((id, name.to_owned()));
        Ok(())
    })?;
    Ok(names)
}

/// Names of globals, as a script gives them.
pub(super) fn of_globals(names: &GlobalNames) -> Names {
    let lines = names.iter().map(|(id, name)| declare_global(*id, name));
    Names::parse(lines.collect::<String>().as_bytes()).unwrap()
}
