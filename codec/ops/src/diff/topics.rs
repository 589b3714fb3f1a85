//! What a player would notice of a save, in the order in which a listing gives it.

use super::sides::Paths;
use crate::compare::Pattern;

/// Some fields that belong together in a player's eyes.
pub(super) struct Topic {
    pub(super) heading: &'static str,
    /// Their paths in the RSAV tree.
    in_state: &'static [&'static str],
    /// Their paths in a legacy file, below `slot`.
    in_words: &'static [&'static str],
}

const fn topic(
    heading: &'static str,
    in_state: &'static [&'static str],
    in_words: &'static [&'static str],
) -> Topic {
    Topic {
        heading,
        in_state,
        in_words,
    }
}

/// Whatever is in none of these is bookkeeping.
#[rustfmt::skip]
pub(super) static TOPICS: [Topic; 15] = [
    topic("Place", &["state/current_map", "state/caterpillar/hero[0]", "vehicle"], &["map", "leader", "vehicle"]),
    topic("Gold", &["state/gold"], &["gold"]),
    topic("Party", &["party/slot/id", "party/slot/name", "party/slot/locked"], &["hero_id", "hero_name", "hero_locks"]),
    topic("Levels", &["party/slot/lev", "party/slot/exp", "party/slot/exp_next"], &["hero_stats/lev", "experience"]),
    topic("Stats", &["party/slot/stats"], &["hero_stats/cur", "hero_stats/max"]),
    topic("Equipment", &["party/slot/equipment", "party/slot/def_wep"], &["equipment"]),
    topic("Items", &["inventory"], &["inv8", "inv16_a", "inv16_b", "inventory_size"]),
    topic("Spells", &["party/slot/spell_lists", "party/slot/level_mp"], &["spells", "level_mp"]),
    topic("Tags", &["tags/data"], &["tags"]),
    topic("One-time flags", &["onetime/data"], &[]),
    topic("Globals", &["script/globals", "script/strings"], &["globals_low", "globals_high", "globals_ext"]),
    topic("Shops", &["shops/shop/slots/slot/stock"], &["stock"]),
    topic("Achievements", &["achievements"], &[]),
    topic("Scripts", &["script/gameover_script", "script/loadgame_script", "script/suspend"], &["gameover_script", "loadgame_script", "suspend"]),
    topic("Caps", &["state/level_cap", "state/damage_cap", "state/stats"], &["damage_cap", "stat_caps"]),
];

/// The place in [`TOPICS`] of the one that a path belongs to; `None` for bookkeeping.
pub(super) fn topic_of(path: &str, paths: Paths) -> Option<usize> {
    let is_among = |patterns: &[&str], path| {
        let mut patterns = patterns.iter();
        patterns.any(|pattern| Pattern::Steps(pattern).covers(None, path))
    };
    let mut topics = TOPICS.iter();
    match paths {
        Paths::State { .. } => topics.position(|topic| is_among(topic.in_state, path)),
        Paths::Words => {
            let (_slot, inside) = path.split_once('/')?;
            topics.position(|topic| is_among(topic.in_words, inside))
        }
        Paths::Keys | Paths::AnyTree => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::narrow::is_defined;

    #[test]
    fn every_path_of_a_topic_is_one_of_its_format() {
        for topic in &TOPICS {
            for path in topic.in_state {
                let paths = Paths::State { has_lumps: false };
                assert!(is_defined(&path.parse().unwrap(), paths), "{path}");
            }
            for path in topic.in_words {
                let path = format!("slot/{path}");
                assert!(is_defined(&path.parse().unwrap(), Paths::Words), "{path}");
            }
        }
    }
}
