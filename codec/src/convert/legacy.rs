//! A legacy slot as an RSAV tree. What only the game knows is left out, for the engine to fill in.

use super::builder::{Builder, names_under};
use crate::Error;
use crate::error::invalid;
use crate::reload::{NodeId, Tree};
use crate::rsav::{CURRENT_VERSION, SCHEMA, Save, last_inventory_slot};
use crate::sav::layout::*;
use crate::sav::{self, SlotKind};
use crate::schema::Kind;

/// The first one-time flag's place among the legacy tag bits, and so the number of tags.
const TAG_COUNT: usize = 1000;
const ONETIME_COUNT: usize = 16_000;

/// The result of converting a legacy slot.
#[derive(Debug, Clone)]
pub struct Converted {
    /// The state.
    pub save: Save,
    /// A phrase for each thing that the slot holds and the state does not.
    pub left_behind: Vec<String>,
    origins: Vec<(NodeId, usize)>,
}

impl Converted {
    /// The word of the legacy slot that a node's value came from.
    pub fn origin(&self, node: NodeId) -> Option<usize> {
        let index = self
            .origins
            .binary_search_by_key(&node, |&(node, _)| node)
            .ok()?;
        Some(self.origins[index].1)
    }
}

/// Converts a slot that holds a game, or only exported globals.
///
/// Unlike the engine, it keeps the inventory and the negative globals of a save from before July
/// 2006 and tags 992 to 999, and takes nothing from the old memory at the end of a version 2 slot.
///
/// # Errors
/// [`Error::Damaged`] if the slot has an error; [`Error::Invalid`] if it is empty, leftovers or not.
pub fn from_legacy(slot: sav::LegacySlot<'_>) -> Result<Converted, Error> {
    sav::check_slot(slot).require_sound()?;
    let mut builder = Builder {
        slot: slot.trusted(),
        tree: Tree::new(SCHEMA.root_name),
        origins: Vec::new(),
    };
    let root = builder.tree.root().id();
    match slot.kind() {
        SlotKind::Game => builder.game(root),
        SlotKind::Globals => {
            let script = builder.node(root, "script");
            builder.globals(script);
        }
        SlotKind::Leftovers => {
            return Err(invalid!(
                "slot {} is empty, and its leftovers are not taken for globals",
                slot.index()
            ));
        }
        SlotKind::Nothing | SlotKind::Unknown => {
            return Err(invalid!("slot {} is empty", slot.index()));
        }
    }
    Ok(Converted {
        save: Save { tree: builder.tree },
        left_behind: left_behind(slot),
        origins: builder.origins,
    })
}

fn left_behind(slot: sav::LegacySlot<'_>) -> Vec<String> {
    let things = [
        (
            slot.is_used(),
            "captions, scratch space and the gen() words that no engine restores",
        ),
        (
            slot.word(SUSPEND.word) >> 10 != 0,
            "suspend bits 10 and up, which RSAV has no nodes for",
        ),
        (
            slot.word(VERSION.word) == 2,
            "the old memory at the end of this version 2 slot",
        ),
    ];
    things
        .into_iter()
        .filter(|(present, _)| *present)
        .map(|(_, what)| what.into())
        .collect()
}

impl Builder<'_> {
    fn game(&mut self, root: NodeId) {
        self.tree.append(root, "ver", CURRENT_VERSION);
        self.tree.append(root, "game_client", &b"savecheck"[..]);
        self.state(root);
        self.script(root);
        self.npcs(root);
        // One word more than the engine writes, so that tags 992 to 999 are kept.
        self.bits(root, "tags", 0..TAG_COUNT, TAG_COUNT);
        self.bits(
            root,
            "onetime",
            TAG_COUNT..16 * TAGS.stride(),
            ONETIME_COUNT,
        );
        self.party(root);
        self.inventory(root);
        self.shops(root);
        self.vehicle(root);
    }

    fn state(&mut self, root: NodeId) {
        let state = self.node(root, "state");
        self.copy(state, "current_map", MAP.word);
        let caterpillar = self.node(state, "caterpillar");
        for (rank, word) in [
            LEADER.word,
            FOLLOWERS.at(0),
            FOLLOWERS.at(1),
            FOLLOWERS.at(2),
        ]
        .into_iter()
        .enumerate()
        {
            let hero = self.keyed(caterpillar, "hero", rank);
            self.copy_each(hero, &["x", "y", "d"], word);
        }
        self.copy(state, "random_battle_countdown", BATTLE_COUNTDOWN.word);
        let camera = self.node(state, "camera");
        self.copy_each(camera, &["x", "y"], CAMERA_X.word);
        self.copy_each(
            camera,
            &["mode", "arg1", "arg2", "arg3", "arg4"],
            CAMERA_MODE.word,
        );
        self.number(state, "gold", GOLD.word..GOLD.end());
        let playtime = self.node(state, "playtime");
        self.copy_each(
            playtime,
            &["days", "hours", "minutes", "seconds"],
            PLAYTIME.word,
        );
        let textbox = self.node(state, "textbox");
        self.copy(textbox, "backdrop", TEXTBOX_BACKDROP.word);
        let icons = self.node(state, "status_char");
        self.copy_each(icons, &["poison", "stun"], POISON_CHAR.word);
        self.copy(icons, "mute", MUTE_CHAR.word);
        self.copy(state, "damage_cap", DAMAGE_CAP.word);
        let stats = self.node(state, "stats");
        for index in 0..STAT_CAPS.count {
            let stat = self.keyed(stats, "stat", index);
            self.copy(stat, "cap", STAT_CAPS.at(index));
        }
    }

    fn script(&mut self, root: NodeId) {
        let script = self.node(root, "script");
        self.globals(script);
        for block in [GAMEOVER_SCRIPT, LOADGAME_SCRIPT] {
            let trigger = self.node(script, block.name);
            self.copy(trigger, "id", block.word);
        }
        let suspend = self.node(script, "suspend");
        self.flags(suspend, "script/suspend", SUSPEND.word);
        self.copy(script, "backdrop", SCRIPT_BACKDROP.word);
    }

    fn globals(&mut self, script: NodeId) {
        let globals = self.node(script, "globals");
        for (id, value) in self.slot.globals() {
            let global = self.keyed(globals, "global", id);
            self.tree.append(global, "int", value);
        }
    }

    fn npcs(&mut self, root: NodeId) {
        let maps = self.node(root, "maps");
        let map = self.copy(maps, "map", MAP.word);
        let npcs = self.node(map, "npcs");
        for instance in 0..NPC_ID.count {
            let id = i64::from(self.slot.word(NPC_ID.at(instance)));
            if id == 0 {
                continue;
            }
            let npc = self.keyed(npcs, "npc", instance);
            self.derived(npc, "id", NPC_ID.at(instance), id.abs() - 1);
            if id < 0 {
                self.node(npc, "hidden");
            }
            for (name, block) in [
                ("x", NPC_X),
                ("y", NPC_Y),
                ("d", NPC_DIR),
                ("fr", NPC_FRAME),
            ] {
                self.copy(npc, name, block.at(instance));
            }
            for (name, block) in [("xgo", NPC_XGO), ("ygo", NPC_YGO)] {
                if self.slot.word(block.at(instance)) != 0 {
                    self.copy(npc, name, block.at(instance));
                }
            }
        }
    }

    fn bits(&mut self, root: NodeId, name: &str, bits: std::ops::Range<usize>, count: usize) {
        // Both sets start on a byte.
        let mut data =
            self.slot.bytes(TAGS.word..TAGS.end())[bits.start / 8..bits.end / 8].to_vec();
        data.resize(2 * count.div_ceil(16), 0);
        let set = self.node(root, name);
        self.keyed(set, "count", count);
        self.derived(set, "data", TAGS.word + bits.start / 16, &data[..]);
    }

    fn inventory(&mut self, root: NodeId) {
        let inventory = self.node(root, "inventory");
        let size = last_inventory_slot(self.slot.word(INVENTORY_SIZE.word).into());
        self.derived(inventory, "size", INVENTORY_SIZE.word, size);
        let slots = self.node(inventory, "slots");
        for item in self.slot.inventory() {
            let slot = self.keyed(slots, "slot", item.slot);
            self.derived(slot, "item", item.word, i64::from(item.id));
            self.derived(slot, "num", item.count_word(), i64::from(item.count));
        }
    }

    fn shops(&mut self, root: NodeId) {
        let shops = self.node(root, "shops");
        for id in 0..STOCK.count {
            let slot = self.slot;
            let mut stocked = (STOCK.at(id)..STOCK.at(id + 1))
                .filter(|&word| slot.word(word) != 0)
                .peekable();
            if stocked.peek().is_some() {
                let shop = self.keyed(shops, "shop", id);
                let entries = self.node(shop, "slots");
                for word in stocked {
                    let entry = self.keyed(entries, "slot", word - STOCK.at(id));
                    self.copy(entry, "stock", word);
                }
            }
        }
    }

    fn vehicle(&mut self, root: NodeId) {
        let vehicle = self.node(root, "vehicle");
        let word = |part: Block| VEHICLE.word + part.word;
        if self.slot.word(word(RIDING)) == 0 {
            return;
        }
        let state = self.node(vehicle, "state");
        self.derived(state, "active", word(RIDING), -1);
        self.copy(state, "npc", word(RIDE_NPC));
        self.copy(state, "old_speed", word(OLD_SPEED));
        self.flags(state, "vehicle/state", word(RIDE_STATE));
        let definition = self.node(vehicle, "def");
        self.copy(definition, "speed", word(SPEED));
        self.flags(definition, "vehicle/def", word(RIDE_BITS));
        let settings: Vec<_> = names_under("vehicle/def", Kind::Int).skip(1).collect();
        self.copy_each(definition, &settings, word(RIDE_SETTINGS));
    }
}
