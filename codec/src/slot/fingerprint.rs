//! What a save depends on in its game.

use std::collections::{BTreeMap, BTreeSet};

use super::{MapOwner, Slot};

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
}

impl Subject {
    pub(super) const ALL: [Self; 4] = [Self::Shop, Self::Hero, Self::Map, Self::Script];

    /// `shop`, `hero`, `map` or `script`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shop => "shop",
            Self::Hero => "hero",
            Self::Map => "map",
            Self::Script => "script",
        }
    }
}

/// A hash for each shop, hero, map and script, by id. `savecheck-game` computes them.
pub type Fingerprints = BTreeMap<(Subject, i64), u64>;

impl Slot {
    /// The shops, heroes, maps and scripts that the saved state depends on.
    pub fn dependencies(&self) -> BTreeSet<(Subject, i64)> {
        let save = &self.save;
        let shops = save
            .stock()
            .filter(|entry| entry.stock != 0)
            .map(|entry| (Subject::Shop, entry.shop));
        let heroes = save.party().map(|hero| (Subject::Hero, hero.id()));
        let saved_maps = self.maps.keys().filter_map(|key| match key.owner {
            MapOwner::Map(id) => Some(id.into()),
            MapOwner::Custom(_) => None,
        });
        let maps = saved_maps
            .chain(save.version().map(|_| save.map()))
            .map(|id| (Subject::Map, id));
        let threads = self
            .interpreter
            .iter()
            .flat_map(|interpreter| interpreter.threads());
        let scripts = threads
            .flat_map(|thread| thread.frames)
            .map(|frame| (Subject::Script, frame.script));
        shops.chain(heroes).chain(maps).chain(scripts).collect()
    }

    /// Records the fingerprints, out of a game's, of what the saved state depends on.
    pub fn record_fingerprints(&mut self, game: &Fingerprints) {
        let needed = self.dependencies().into_iter();
        let recorded = needed
            .filter_map(|subject| Some((subject, *game.get(&subject)?)))
            .collect();
        self.manifest.set_fingerprints(&recorded);
    }

    /// What the saved state depends on that has changed or gone since its fingerprint was recorded.
    pub fn changed_in(&self, game: &Fingerprints) -> Vec<(Subject, i64)> {
        let recorded = self.manifest.fingerprints();
        let changed = |subject: &_| {
            recorded
                .get(subject)
                .is_some_and(|old| game.get(subject) != Some(old))
        };
        self.dependencies().into_iter().filter(changed).collect()
    }
}
