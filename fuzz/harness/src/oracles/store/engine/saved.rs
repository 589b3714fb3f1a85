//! What a slot holds, and what the specification says that saving and loading do to it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use savecheck_codec::GlobalId;
use savecheck_codec::rsav::Save;
use savecheck_codec::slot::{Fingerprints, MapOwner, Slot, Subject};
use savecheck_store::{Shared, SharedGlobals, Stale, Versions};

use super::plan::GamePlan;
use super::state::{GLOBAL_IDS, Names, OBJECT_IDS, StatePlan, object};
use crate::expect::{same_items, same_tree};
use crate::plain;
use crate::reference::Node;
use crate::reference::state::{State, View};

/// A slot, with plain copies of what the product would otherwise have to read out of it.
#[derive(Clone)]
pub(super) struct Saved {
    /// Its manifest does not count.
    pub(super) slot: Slot,
    fingerprints: Fingerprints,
    bindings: BTreeMap<GlobalId, i64>,
    has_objects: bool,
    names: Option<Names>,
}

fn scripts_of(thread: &Node) -> impl Iterator<Item = i64> {
    let frames = thread.named("frame");
    frames.filter_map(|frame| frame.first("script")?.value.as_int())
}

fn key(node: &Node) -> i64 {
    node.value.as_int().unwrap_or(0)
}

impl Saved {
    pub(super) fn of(plan: &StatePlan) -> Self {
        Self {
            slot: plan.slot(),
            fingerprints: Fingerprints::new(),
            bindings: plan.bindings.clone(),
            has_objects: !plan.bindings.is_empty(),
            names: plan.names,
        }
    }

    /// What exporting globals to an empty slot starts from.
    pub(super) fn globals_only() -> Self {
        Self {
            slot: Slot::new(Save::globals_only()),
            fingerprints: Fingerprints::new(),
            bindings: BTreeMap::new(),
            has_objects: false,
            names: None,
        }
    }

    fn root(&self) -> Node {
        plain::tree(&self.slot.save.tree)
    }

    fn threads(&self) -> Option<Node> {
        Some(plain::tree(&self.slot.interpreter.as_ref()?.tree))
    }

    /// The integer globals that are not 0.
    pub(super) fn globals(&self) -> BTreeMap<GlobalId, i32> {
        let globals = State::of(&self.root()).globals.into_iter();
        globals.map(|(id, value)| (GlobalId(id), value)).collect()
    }

    fn dependencies(&self) -> BTreeSet<(Subject, i64)> {
        let root = self.root();
        let state = State::of(&root);
        let mut all = BTreeSet::new();
        for (id, shop) in View::of(&root).entries("shops/shop") {
            let wares = shop.entries("slots/slot");
            if wares.values().any(|ware| ware.int("stock") != 0) {
                all.insert((Subject::Shop, id.into()));
            }
        }
        for hero in state.heroes.values() {
            all.insert((Subject::Hero, hero.id.into()));
        }
        if state.version.is_some() {
            all.insert((Subject::Map, state.map.into()));
        }
        for key in self.slot.maps.keys() {
            if let MapOwner::Map(id) = key.owner {
                all.insert((Subject::Map, id.into()));
            }
        }
        for thread in self.threads().iter().flat_map(|root| &root.children) {
            all.extend(scripts_of(thread).map(|id| (Subject::Script, id)));
        }
        all
    }

    /// Records what is known of the game. What is not known stays as it is.
    pub(super) fn stamp(&mut self, game: &GamePlan) {
        if game.version.is_some() {
            self.slot.game_version = game.version;
        }
        if let Some(mut fingerprints) = game.fingerprints() {
            let dependencies = self.dependencies();
            fingerprints.retain(|key, _| dependencies.contains(key));
            self.fingerprints = fingerprints;
        }
        self.set_names(game.names.or(self.names));
    }

    /// The slot keeps its own names, since its other globals go by them.
    pub(super) fn export(
        &mut self,
        game: &GamePlan,
        range: &RangeInclusive<GlobalId>,
        values: &[(GlobalId, i32)],
    ) {
        let mut expected = self.globals();
        expected.retain(|id, _| !range.contains(id));
        expected.extend(values.iter().copied().filter(|(id, _)| range.contains(id)));
        expected.retain(|_, value| *value != 0);
        // The codec says where in the tree they go.
        self.slot
            .export_globals(range.clone(), values.iter().copied())
            .unwrap();
        same_items("the exported globals", expected, self.globals());
        self.bindings.retain(|id, _| !range.contains(id));
        self.set_names(self.names.or(game.names));
    }

    fn set_names(&mut self, names: Option<Names>) {
        self.names = names;
        self.slot.global_names = names.map(Names::lump);
    }

    pub(super) fn versions(&self, game: &GamePlan) -> Option<Versions> {
        match (self.slot.game_version, game.version) {
            (Some(saved), Some(current)) if saved != current => Some(Versions { saved, current }),
            _ => None,
        }
    }

    /// Leaves out what depends on something that the game has changed, and lists those things.
    pub(super) fn withhold(&mut self, game: &GamePlan) -> Vec<Stale> {
        let Some(current) = game.fingerprints() else {
            return Vec::new();
        };
        let mut changed = self.dependencies();
        changed.retain(|key| {
            let recorded = self.fingerprints.get(key);
            recorded.is_some() && recorded != current.get(key)
        });
        let is_changed = |subject, id| changed.contains(&(subject, id));

        let mut root = self.root();
        for section in &mut root.children {
            if section.is("shops") {
                let is_stale =
                    |node: &Node| node.is("shop") && is_changed(Subject::Shop, key(node));
                section.children.retain(|node| !is_stale(node));
            } else if section.is("maps") {
                for map in section.children.iter_mut().filter(|node| node.is("map")) {
                    if is_changed(Subject::Map, key(map))
                        && let Some(npcs) = map.first_mut("npcs")
                    {
                        npcs.remove("npc");
                    }
                }
            }
        }
        self.slot.save.tree = plain::to_tree(&root);
        self.slot.maps.retain(|key, _| match key.owner {
            MapOwner::Map(id) => !is_changed(Subject::Map, id.into()),
            MapOwner::Custom(_) => true,
        });
        if let (Some(mut root), Some(interpreter)) = (self.threads(), &mut self.slot.interpreter) {
            let is_stale =
                |thread: &Node| scripts_of(thread).any(|id| is_changed(Subject::Script, id));
            root.children.retain(|thread| !is_stale(thread));
            interpreter.tree = plain::to_tree(&root);
        }
        let stale = changed.iter().map(|&(subject, id)| Stale { subject, id });
        stale.collect()
    }

    /// Fails unless a slot is this one.
    pub(super) fn expect_same(&self, what: &str, found: &Slot) {
        let own = &self.slot;
        if own.save != found.save {
            same_tree(what, &self.root(), &plain::tree(&found.save.tree));
        }
        assert_eq!(found.game_version, own.game_version, "{what}: the version");
        assert_eq!(found.fix_bits, own.fix_bits, "{what}: the fix bits");
        same_items(&format!("{what}: the maps"), &own.maps, &found.maps);
        let fingerprints = found.manifest.fingerprints();
        same_items(
            &format!("{what}: the fingerprints"),
            &self.fingerprints,
            &fingerprints,
        );
        let other_lumps = |slot: &Slot| {
            let trees = [
                slot.interpreter.as_ref().map(|lump| &lump.tree),
                slot.objects.as_ref().map(|lump| &lump.tree),
                slot.global_names.as_ref().map(|lump| &lump.tree),
            ];
            trees.map(|tree| tree.map(plain::tree))
        };
        same_items(what, other_lumps(own), other_lumps(found));
        same_items(what, &own.unknown_lumps, &found.unknown_lumps);
    }

    /// Fails unless another game sees this slot's globals.
    pub(super) fn expect_shared(&self, found: &SharedGlobals) {
        let ints = self.globals();
        let ids: BTreeSet<_> = ints.keys().chain(self.bindings.keys()).copied().collect();
        same_items(
            "the ids of shared globals",
            ids.iter().copied(),
            found.ids(),
        );

        let expect_value = |id, found: Option<Shared<'_>>| {
            let bound = self.bindings.get(&id).copied().map(object);
            let int = Shared::Int(ints.get(&id).copied().unwrap_or(0));
            let expected = bound.as_ref().map_or(int, Shared::Object);
            assert_eq!(found, Some(expected), "shared global {id:?}");
        };
        for id in GLOBAL_IDS.map(GlobalId).into_iter().chain(ids) {
            expect_value(id, Some(found.by_id(id)));
        }
        let own_names = self.names.map(Names::pairs);
        for (_, name) in [Names::Early.pairs(), Names::Late.pairs()].concat() {
            let found = found.by_name(&name.to_uppercase().replace(' ', ""));
            match own_names.iter().flatten().find(|(_, own)| *own == name) {
                Some(&(id, _)) => expect_value(id, found),
                None => assert_eq!(found, None, "the shared global `{name}`"),
            }
        }
        for id in OBJECT_IDS.into_iter().chain([0]) {
            let expected = (self.has_objects && OBJECT_IDS.contains(&id)).then(|| object(id));
            assert_eq!(found.object(id), expected.as_ref(), "shared object {id}");
        }
    }
}
