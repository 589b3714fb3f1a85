//! A game's names for ids, which the views put beside them.

use std::fmt::Write;
use std::sync::LazyLock;

use savecheck_game::Names;

const KINDS: [&str; 6] = ["tag", "hero", "item", "map", "shop", "atk"];
const LAST_NAMED: i64 = 320;

/// Two ids in three have a name, and one of those has a character that must be escaped.
fn given(kind: &str, id: i64) -> Option<String> {
    match id % 3 {
        _ if !(0..=LAST_NAMED).contains(&id) => None,
        0 => Some(format!("{kind}{id}")),
        1 => Some(format!("{kind}\x7f{id}")),
        _ => None,
    }
}

/// The name of an id as a view shows it. `kind` is `global` or a prefix of a `.hsi` file.
pub(super) fn shown(kind: &str, id: i64) -> Option<String> {
    Some(given(kind, id)?.replace('\x7f', r"\x7f"))
}

/// What follows an id in text: its name in brackets, or nothing.
pub(super) fn suffix(kind: &str, id: i64) -> String {
    shown(kind, id).map_or(String::new(), |name| format!(" ({name})"))
}

/// All those names, as the product reads them from a script.
pub(super) static NAMES: LazyLock<Names> = LazyLock::new(|| {
    let mut script = String::new();
    for id in 0..=LAST_NAMED {
        if let Some(name) = given("global", id) {
            writeln!(script, "global variable ({id}, {name})").unwrap();
        }
    }
    script += "define constant, begin\n";
    for kind in KINDS {
        for id in 0..=LAST_NAMED {
            if let Some(name) = given(kind, id) {
                // Scripts number attacks from 1.
                let constant = id + i64::from(kind == "atk");
                writeln!(script, "{constant},{kind}:{name}").unwrap();
            }
        }
    }
    script += "end\n";
    Names::parse(script.as_bytes()).unwrap()
});
