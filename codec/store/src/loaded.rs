//! Loading a save after the game has been updated.

use std::fmt;

use savecheck_codec::reload::Tree;
use savecheck_codec::slot::{Dependency, MapOwner, Slot, Subject};

use crate::profile::GameProfile;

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
        let saved = slot.game_version?;
        let current = game.version?;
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
            Subject::Map | Subject::MapLumps => "any saved state of it is withheld",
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
    let Some(fingerprints) = &game.fingerprints else {
        return Vec::new();
    };
    // The list is sorted.
    let changed = slot.changed_in(fingerprints);
    let is_changed = |subject, id| changed.binary_search(&Dependency { subject, id }).is_ok();

    remove_stock(&mut slot.save.tree, |id| is_changed(Subject::Shop, id));
    remove_npcs(&mut slot.save.tree, |id| is_changed(Subject::Map, id));
    slot.maps.retain(|key, _| {
        let MapOwner::Map(id) = key.owner else {
            return true;
        };
        !is_changed(Subject::Map, id.into())
    });
    if let Some(interpreter) = &mut slot.interpreter {
        interpreter.stop_scripts(|id| is_changed(Subject::Script, id));
    }
    changed
        .iter()
        .map(|&Dependency { subject, id }| Stale { subject, id })
        .collect()
}

fn remove_stock(tree: &mut Tree, is_changed_shop: impl Fn(i64) -> bool) {
    let lists = tree.root().children_named("shops");
    let lists: Vec<_> = lists.map(|list| list.id()).collect();
    for list in lists {
        tree.retain_children(list, |node| {
            !(node.is("shop") && is_changed_shop(node.int()))
        });
    }
}

fn remove_npcs(tree: &mut Tree, is_changed_map: impl Fn(i64) -> bool) {
    let lists: Vec<_> = tree
        .root()
        .children_named("maps")
        .flat_map(|maps| maps.children_named("map"))
        .filter(|map| is_changed_map(map.int()))
        .filter_map(|map| map.child("npcs"))
        .map(|list| list.id())
        .collect();
    for list in lists {
        tree.retain_children(list, |node| !node.is("npc"));
    }
}
