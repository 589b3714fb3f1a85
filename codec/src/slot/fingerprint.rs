//! What a save depends on in its game.

use std::collections::BTreeMap;

/// A kind of game data that an update can change under a save.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    /// What a shop sells.
    Shop,
    /// A hero's spell lists.
    Hero,
    /// A map's tiles, walls, zones and NPCs.
    Map,
    /// A script's compiled code.
    Script,
    /// A map, as release 0.1.0 hashed it. A game has this fingerprint too, so that the slots of that
    /// release still match it. No slot depends on it, and none records it.
    MapLumps,
}

impl Subject {
    /// Those that a slot records.
    pub(super) const ALL: [Self; 4] = [Self::Shop, Self::Hero, Self::Map, Self::Script];

    /// `shop`, `hero`, `map` or `script`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shop => "shop",
            Self::Hero => "hero",
            Self::Map | Self::MapLumps => "map",
            Self::Script => "script",
        }
    }
}

/// A hash for each shop, hero, map and script, by id. `savecheck-game` computes them.
pub type Fingerprints = BTreeMap<(Subject, i64), u64>;

/// One shop, hero, map or script that a save depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dependency {
    /// What kind of thing it is.
    pub subject: Subject,
    /// Its id.
    pub id: i64,
}

impl Dependency {
    /// Whether `old` has a fingerprint for it, and `new` has another or none.
    pub fn has_changed(self, old: &Fingerprints, new: &Fingerprints) -> bool {
        let Some(before) = old.get(&(self.subject, self.id)) else {
            return false;
        };
        let matches = |subject| new.get(&(subject, self.id)) == Some(before);
        let matches_as_in_old_slots = self.subject == Subject::Map && matches(Subject::MapLumps);
        !matches(self.subject) && !matches_as_in_old_slots
    }
}
