//! The order in which the text of `diff` gives changes, and the paths that narrow it.

/// The topics of a state in the manual's order, each with its paths. The rest is bookkeeping.
const TOPICS: [&str; 15] = [
    "state/current_map state/caterpillar/hero[0] vehicle",
    "state/gold",
    "party/slot/id party/slot/name party/slot/locked",
    "party/slot/lev party/slot/exp party/slot/exp_next",
    "party/slot/stats",
    "party/slot/equipment party/slot/def_wep",
    "inventory",
    "party/slot/spell_lists party/slot/level_mp",
    "tags/data",
    "onetime/data",
    "script/globals script/strings",
    "shops/shop/slots/slot/stock",
    "achievements",
    "script/gameover_script script/loadgame_script script/suspend",
    "state/level_cap state/damage_cap state/stats",
];

/// The place of a path's topic in that order.
pub fn rank(path: &str) -> usize {
    let has_it = |topic: &&str| topic.split(' ').any(|start| is_under(path, start));
    TOPICS.iter().position(has_it).unwrap_or(TOPICS.len())
}

/// Whether a path is `start` or below it. `start` has no `#n`, and may leave out any key.
pub fn is_under(path: &str, start: &str) -> bool {
    let mut steps = path.split('/');
    start.split('/').all(|wanted| {
        let rest = steps.next().and_then(|step| step.strip_prefix(wanted));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '#']))
    })
}
