//! A slot as values, and the changes that it takes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::fingerprint::{Dependency, Fingerprints, Subject};
use super::fix::FixBits;
use super::interpreter::Interpreter;
use super::manifest::Manifest;
use super::map_key::{MapKey, MapOwner};
use super::map_state::MapState;
use super::names::GlobalNames;
use super::objects::ScriptObjects;
use crate::error::Error;
use crate::format::Files;
use crate::id::GlobalId;
use crate::reload::NodeView;
use crate::rsav::{Save, SaveView};

/// Everything that a slot holds.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// The state of the game, which most lumps hold a share of.
    pub save: Save,
    /// `version.bin`: the author's version number of the game.
    pub game_version: Option<u32>,
    /// `fixbits.bin`: which format upgrades have been applied.
    pub fix_bits: FixBits,
    /// `map#_?.bin`: saved map state.
    pub maps: BTreeMap<MapKey, MapState>,
    /// `scriptobjs.bin`: script values that are not integers.
    pub objects: Option<ScriptObjects>,
    /// `scrinterpret.bin`: the running scripts.
    pub interpreter: Option<Interpreter>,
    /// `names.bin`: the names of globals.
    pub global_names: Option<GlobalNames>,
    /// `manifest.bin`: the fingerprints. Its list of lumps is made anew when the slot is encoded.
    pub manifest: Manifest,
    /// Lumps that the manifest lists and this version does not know.
    pub unknown_lumps: Files,
}

impl<'a, N: NodeView<'a>> SaveView<'a, N> {
    /// The shops, the heroes and the map that the save depends on.
    pub fn dependencies(self) -> BTreeSet<Dependency> {
        let mut all = BTreeSet::new();
        let mut add = |subject, id| all.insert(Dependency { subject, id });
        for shop in self.root().entries("shops/shop") {
            let mut entries = shop.entries("slots/slot");
            if entries.any(|entry| entry.int_at("stock") != 0) {
                add(Subject::Shop, shop.int().into());
            }
        }
        for hero in self.party() {
            add(Subject::Hero, hero.id().into());
        }
        // A save with no version holds only globals, and is on no map.
        if self.version().is_some() {
            add(Subject::Map, self.location().map.into());
        }
        all
    }
}

impl Slot {
    /// A slot that holds a save as it is, with fix bits clear for the upgrades it still needs.
    pub fn new(save: Save) -> Self {
        Self {
            fix_bits: FixBits::of(&save.tree),
            save,
            game_version: None,
            maps: BTreeMap::new(),
            objects: None,
            interpreter: None,
            global_names: None,
            manifest: Manifest::default(),
            unknown_lumps: Files::new(),
        }
    }

    /// As [`Save::export_globals`]. A global in the range that held an object now holds an integer.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if the range is empty or passes the last global.
    pub fn export_globals(
        &mut self,
        range: RangeInclusive<GlobalId>,
        values: impl IntoIterator<Item = (GlobalId, i32)>,
    ) -> Result<(), Error> {
        self.save.export_globals(range.clone(), values)?;
        if let Some(objects) = &mut self.objects {
            objects.unbind_globals(|id| range.contains(&id));
        }
        Ok(())
    }

    /// As [`Save::set_globals`]. One of them that held an object now holds an integer.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for an id past the last global.
    pub fn set_globals(&mut self, values: &BTreeMap<GlobalId, i32>) -> Result<(), Error> {
        self.save.set_globals(values)?;
        if let Some(objects) = &mut self.objects {
            objects.unbind_globals(|id| values.contains_key(&id));
        }
        Ok(())
    }

    /// Adds names of globals to the slot's own.
    ///
    /// A given name replaces the one of the same id, and takes over from any other id that has the
    /// same [folded](GlobalNames::fold) name. All other names, and unknown nodes, stay.
    pub fn add_global_names(&mut self, names: &GlobalNames) {
        match &mut self.global_names {
            Some(own) => own.add(names),
            None => self.global_names = Some(names.clone()),
        }
    }

    /// Applies each upgrade whose bit is clear, in order, and sets the bit.
    pub fn upgrade(&mut self) {
        self.fix_bits.upgrade(&mut self.save.tree);
    }

    /// The shops, heroes, maps and scripts that the saved state depends on.
    pub fn dependencies(&self) -> BTreeSet<Dependency> {
        let mut all = self.save.view().dependencies();
        let mut add = |subject, id| all.insert(Dependency { subject, id });
        for key in self.maps.keys() {
            if let MapOwner::Map(id) = key.owner {
                add(Subject::Map, id.into());
            }
        }
        for script in self.interpreter.iter().flat_map(Interpreter::scripts) {
            add(Subject::Script, script);
        }
        all
    }

    /// Records the fingerprints, out of a game's, of what the saved state depends on.
    pub fn record_fingerprints(&mut self, game: &Fingerprints) {
        let mut recorded = Fingerprints::new();
        for Dependency { subject, id } in self.dependencies() {
            if let Some(&hash) = game.get(&(subject, id)) {
                recorded.insert((subject, id), hash);
            }
        }
        self.manifest.set_fingerprints(&recorded);
    }

    /// What the saved state depends on that has changed or gone since its fingerprint was recorded,
    /// in order.
    pub fn changed_in(&self, game: &Fingerprints) -> Vec<Dependency> {
        let recorded = self.manifest.fingerprints();
        let dependencies = self.dependencies().into_iter();
        dependencies
            .filter(|dependency| dependency.has_changed(&recorded, game))
            .collect()
    }
}
