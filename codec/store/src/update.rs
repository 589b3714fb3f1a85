//! Loading a save after the game has been updated.

use std::fmt;

use savecheck_codec::slot::{MapOwner, Slot, Subject};

use crate::GameProfile;

/// A slot that is ready to play, and what the player should be told.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded {
    /// The state.
    pub slot: Slot,
    /// Set if it was saved by another version of the game.
    pub versions: Option<Versions>,
    /// What has changed in the game under it.
    pub stale: Vec<Stale>,
}

/// Two different version numbers of a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Versions {
    /// That of the game when the slot was saved.
    pub saved: u32,
    /// That of the game now.
    pub current: u32,
}

impl Versions {
    pub(crate) fn if_different(slot: &Slot, game: &GameProfile) -> Option<Self> {
        let (saved, current) = slot.game_version.zip(game.version)?;
        (saved != current).then_some(Self { saved, current })
    }
}

/// Something that the save depends on, and that the game has changed or removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stale {
    /// What kind of thing.
    pub subject: Subject,
    /// Its id.
    pub id: i64,
}

impl fmt::Display for Stale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let consequence = match self.subject {
            Subject::Shop => "its saved stock is withheld",
            Subject::Hero => "the saved spells are kept",
            Subject::Map => "any saved state of it is withheld",
            Subject::Script => "it is not resumed",
        };
        write!(
            f,
            "{} {} has changed: {consequence}",
            self.subject.name(),
            self.id
        )
    }
}

/// Takes out of the state what changes in the game have made unsafe, and lists the changes.
pub(crate) fn withhold(slot: &mut Slot, game: &GameProfile) -> Vec<Stale> {
    let changed = game
        .fingerprints
        .as_ref()
        .map(|now| slot.changed_in(now))
        .unwrap_or_default();
    let is_changed = |subject, id| changed.binary_search(&(subject, id)).is_ok();

    let tree = &mut slot.save.tree;
    let shop_lists: Vec<_> = tree
        .root()
        .children_named("shops")
        .map(|list| list.id())
        .collect();
    for list in shop_lists {
        tree.retain_children(list, |shop| {
            !(shop.is("shop") && is_changed(Subject::Shop, shop.int()))
        });
    }
    let maps = tree
        .root()
        .children_named("maps")
        .flat_map(|maps| maps.children_named("map"));
    let changed_maps = maps.filter(|map| is_changed(Subject::Map, map.int()));
    let npc_lists: Vec<_> = changed_maps
        .filter_map(|map| Some(map.child("npcs")?.id()))
        .collect();
    for list in npc_lists {
        tree.retain_children(list, |npc| !npc.is("npc"));
    }
    slot.maps.retain(
        |key, _| !matches!(key.owner, MapOwner::Map(id) if is_changed(Subject::Map, id.into())),
    );
    if let Some(interpreter) = &mut slot.interpreter {
        interpreter.stop_scripts(|id| is_changed(Subject::Script, id));
    }
    changed
        .iter()
        .map(|&(subject, id)| Stale { subject, id })
        .collect()
}
