//! Small states of a game that depend on its shops, heroes, maps and scripts.

use std::collections::BTreeMap;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::GlobalId;
use savecheck_codec::rsav::Save;
use savecheck_codec::slot::{
    GlobalNames, Interpreter, MapKey, MapOwner, MapPart, MapState, Object, ScriptObjects, Slot,
};

use crate::generate::SoundSave;
use crate::generate::edges;
use crate::plain;
use crate::reference::{Node, Value};

/// The ids that the game has of each kind of thing.
pub(super) const IDS: [u16; 4] = [1, 2, 0, 300];

pub(super) const GLOBAL_IDS: [i32; 6] = [0, 1, 2, 3, 49_999, 50_000];

/// The ids of a state's script objects. They are not the ids of the globals that hold them.
pub(super) const OBJECT_IDS: [i64; 2] = [1, 7];

pub(super) fn global(u: &mut Unstructured<'_>) -> Result<(GlobalId, i32)> {
    let id = GlobalId(*u.choose(&GLOBAL_IDS)?);
    Ok((id, edges::int(u, edges::I32)? as i32))
}

pub(super) fn version(u: &mut Unstructured<'_>) -> Result<Option<u32>> {
    let versions = [
        None,
        Some(1),
        Some(2),
        Some(0),
        Some(65_537),
        Some(u32::MAX),
    ];
    u.choose(&versions).copied()
}

/// One of two ways in which a game names its globals.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Arbitrary)]
pub(super) enum Names {
    Early,
    Late,
}

impl Names {
    pub(super) fn pairs(self) -> [(GlobalId, &'static str); 2] {
        match self {
            Self::Early => [(GlobalId(0), "boss count"), (GlobalId(2), "pet")],
            Self::Late => [(GlobalId(1), "pet"), (GlobalId(50_000), "ending")],
        }
    }

    pub(super) fn lump(self) -> GlobalNames {
        GlobalNames::new(self.pairs())
    }
}

/// The object that has an id.
pub(super) fn object(id: i64) -> Object {
    Object::String(format!("object {id}").into())
}

/// The state of a map that has only settings.
pub(super) fn map_state(owner: MapOwner) -> (MapKey, MapState) {
    let part = MapPart::Settings;
    let state = MapState::from_temporary(part, &1_i32.to_le_bytes()).unwrap();
    (MapKey { owner, part }, state)
}

#[derive(Debug)]
pub(super) struct StatePlan {
    save: SavePlan,
    version: Option<u32>,
    saved_maps: Vec<MapOwner>,
    /// For each thread, the scripts that it is inside.
    threads: Vec<Vec<u16>>,
    /// The object that each of some globals holds.
    pub(super) bindings: BTreeMap<GlobalId, i64>,
    pub(super) names: Option<Names>,
}

#[derive(Debug)]
enum SavePlan {
    Small(SmallSave),
    Any(SoundSave),
    /// It has an error, so it must not be saved.
    Unsound,
}

#[derive(Debug)]
struct SmallSave {
    map: u16,
    heroes: Vec<u16>,
    /// Each shop's id, with its stock of one item.
    shops: BTreeMap<u16, i64>,
    /// The maps that have NPC instances.
    peopled_maps: Vec<u16>,
    globals: BTreeMap<GlobalId, i32>,
    needs_upgrade: bool,
}

fn id(u: &mut Unstructured<'_>) -> Result<u16> {
    u.choose(&IDS).copied()
}

impl Arbitrary<'_> for StatePlan {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let owner = |u: &mut Unstructured<'_>| {
            let kind = u.choose(&[MapOwner::Map, MapOwner::Map, MapOwner::Custom])?;
            Ok(kind(id(u)?))
        };
        // No script has the id 0.
        let thread = |u: &mut Unstructured<'_>| edges::list(u, 1, |u| Ok(id(u)?.max(1)));
        let binding = |u: &mut Unstructured<'_>| Ok((global(u)?.0, *u.choose(&OBJECT_IDS)?));
        Ok(Self {
            version: version(u)?,
            saved_maps: edges::list(u, 1, owner)?,
            threads: edges::list(u, 1, thread)?,
            bindings: edges::list(u, 1, binding)?.into_iter().collect(),
            names: u.arbitrary()?,
            save: match u.int_in_range(0..=31)? {
                0..=29 => SavePlan::Small(u.arbitrary()?),
                30 => SavePlan::Unsound,
                _ => SavePlan::Any(u.arbitrary()?),
            },
        })
    }
}

impl Arbitrary<'_> for SmallSave {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let shop = |u: &mut Unstructured<'_>| Ok((id(u)?, *u.choose(&[5, -1, 0])?));
        let map = id(u)?;
        let mut peopled_maps = vec![map, id(u)?];
        peopled_maps.dedup();
        peopled_maps.rotate_left(u.int_in_range(0..=1)?);
        Ok(Self {
            map,
            heroes: vec![id(u)?, id(u)?],
            shops: edges::list(u, 2, shop)?.into_iter().collect(),
            peopled_maps,
            globals: edges::list(u, 2, global)?.into_iter().collect(),
            needs_upgrade: u.arbitrary()?,
        })
    }
}

impl SmallSave {
    /// It has little more than the nodes that are essential.
    fn tree(&self) -> Node {
        let mut root = Node::new("rsav", Value::Null);
        root.add("ver", 7);
        root.ensure("state/current_map").value = i64::from(self.map).into();
        let globals = root.ensure("script/globals");
        for (id, &value) in &self.globals {
            globals
                .add("global", i64::from(id.0))
                .add("int", i64::from(value));
        }
        for name in ["tags", "onetime"] {
            let set = root.ensure(name);
            set.add("count", 8);
            set.add("data", "\0");
        }
        for &map in &self.peopled_maps {
            let npcs = root
                .ensure("maps")
                .add("map", i64::from(map))
                .ensure("npcs");
            npcs.add("npc", 0).add("id", 3);
            npcs.add("unknown", 1);
        }
        for (slot, &hero) in (0..).zip(&self.heroes) {
            root.ensure("party")
                .add("slot", slot)
                .add("id", i64::from(hero));
        }
        root.ensure("inventory/size").value = i64::from(!self.needs_upgrade).into();
        root.ensure("inventory/slots");
        for (&shop, &stock) in &self.shops {
            let slots = root
                .ensure("shops")
                .add("shop", i64::from(shop))
                .ensure("slots");
            slots.add("slot", 0).add("stock", stock);
        }
        // An unknown node with the value of a shop's id.
        root.ensure("shops").add("unknown", 1);
        root
    }
}

impl StatePlan {
    pub(super) fn is_sound(&self) -> bool {
        !matches!(self.save, SavePlan::Unsound)
    }

    pub(super) fn slot(&self) -> Slot {
        let root = match &self.save {
            SavePlan::Small(save) => save.tree(),
            SavePlan::Any(save) => save.0.clone(),
            SavePlan::Unsound => {
                // With a version, it would need every essential node.
                let mut root = Node::new("rsav", Value::Null);
                root.add("ver", 7);
                root
            }
        };
        let tree = plain::to_tree(&root);
        let mut slot = Slot::new(Save { tree });
        slot.game_version = self.version;
        slot.maps = self.saved_maps.iter().copied().map(map_state).collect();
        slot.interpreter = (!self.threads.is_empty()).then(|| self.interpreter());
        slot.objects = (!self.bindings.is_empty()).then(|| self.objects());
        slot.global_names = self.names.map(Names::lump);
        slot
    }

    fn interpreter(&self) -> Interpreter {
        let mut root = Node::new("scrinterpret", Value::Null);
        for (key, scripts) in (0..).zip(&self.threads) {
            let thread = root.add("thread", key);
            for &script in scripts {
                thread.add("frame", 0).add("script", i64::from(script));
            }
        }
        Interpreter {
            tree: plain::to_tree(&root),
        }
    }

    fn objects(&self) -> ScriptObjects {
        let mut root = Node::new("scriptobjs", Value::Null);
        for id in OBJECT_IDS {
            if let Object::String(text) = object(id) {
                root.add("object", id).add("string", &text[..]);
            }
        }
        for (global, &object) in &self.bindings {
            root.add("global", i64::from(global.0)).add("ref", object);
        }
        ScriptObjects {
            tree: plain::to_tree(&root),
        }
    }
}
