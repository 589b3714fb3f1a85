//! A legacy slot as an RSAV tree. What only the game knows is left out, for the engine to fill in.

use std::ops::Range;

use super::builder::{Builder, names_under};
use crate::limits::MAX_BITS;
use crate::reload::NodeId;
use crate::rsav::last_inventory_slot;
use crate::sav::layout::*;
use crate::schema::Kind;

/// One of the tree's two bit sets.
pub(super) struct BitSet {
    pub(super) name: &'static str,
    /// Its share of the slot's one set.
    pub(super) bytes: Range<usize>,
    /// How many bits the tree's set has.
    count: usize,
}

/// The slot's first 1,000 bits are the tags, and the rest are the one-time flags.
const TAG_COUNT: usize = 1000;

pub(super) const BIT_SETS: [BitSet; 2] = [
    BitSet {
        name: "tags",
        bytes: 0..TAG_COUNT / 8,
        count: TAG_COUNT,
    },
    BitSet {
        name: "onetime",
        bytes: TAG_COUNT / 8..WORD_BYTES * TAGS.stride(),
        count: MAX_BITS,
    },
];

impl Builder<'_> {
    pub(super) fn game(&mut self) {
        // These words say how to read the others, and have done their work.
        for block in [VERSION, INV_MODE, PICS_MAGIC, BITS_MAGIC] {
            self.carry(block.words());
        }
        let root = self.tree.root().id();
        self.state(root);
        self.script(root);
        self.npcs(root);
        for set in &BIT_SETS {
            self.bits(root, set);
        }
        self.carry(TAGS.words());
        self.party(root);
        self.inventory(root);
        self.shops(root);
        self.vehicle(root);
    }

    fn state(&mut self, root: NodeId) {
        let state = self.node(root, "state");
        self.copy(state, "current_map", MAP.word);
        let caterpillar = self.node(state, "caterpillar");
        for (rank, word) in WALKERS.into_iter().enumerate() {
            let hero = self.keyed(caterpillar, "hero", rank);
            self.copy_each(hero, &["x", "y"], word);
            self.copy_fitted(hero, "state/caterpillar/hero/d", word + DIRECTION.word);
        }
        self.copy(state, "random_battle_countdown", BATTLE_COUNTDOWN.word);
        let camera = self.node(state, "camera");
        self.copy_each(camera, &["x", "y"], CAMERA_X.word);
        self.copy_fitted(camera, "state/camera/mode", CAMERA_MODE.word);
        self.copy_each(camera, &["arg1", "arg2", "arg3", "arg4"], CAMERA_ARGS.word);
        self.number(state, "gold", GOLD.words());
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

    pub(super) fn globals(&mut self, script: NodeId) {
        let globals = self.node(script, "globals");
        for block in [GLOBALS_LOW, GLOBALS_HIGH, GLOBALS_EXT] {
            self.carry(block.words());
        }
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
            // The sign says whether tags hide the NPC.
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

    fn bits(&mut self, root: NodeId, set: &BitSet) {
        let mut data = self.slot.bytes_of(TAGS.words())[set.bytes.clone()].to_vec();
        // The engine rounds down to whole words, and so loses tags 992 to 999. This rounds up.
        data.resize(WORD_BYTES * set.count.div_ceil(WORD_BITS), 0);
        let node = self.node(root, set.name);
        self.tree.append(node, "count", set.count as i64);
        let first_word = TAGS.word + set.bytes.start / WORD_BYTES;
        self.derived(node, "data", first_word, &data[..]);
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
            if self.slot.is_zero(STOCK.element(id)) {
                continue;
            }
            let shop = self.keyed(shops, "shop", id);
            let entries = self.node(shop, "slots");
            for (index, word) in STOCK.element(id).enumerate() {
                if self.slot.word(word) != 0 {
                    let entry = self.keyed(entries, "slot", index);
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
        // The engine takes only -1 for true.
        self.derived(state, "active", word(RIDING), -1);
        self.copy(state, "npc", word(RIDE_NPC));
        self.copy(state, "old_speed", word(OLD_SPEED));
        self.flags(state, "vehicle/state", word(RIDE_STATE));
        let definition = self.node(vehicle, "def");
        self.copy(definition, "speed", word(SPEED));
        self.flags(definition, "vehicle/def", word(RIDE_BITS));
        // The first integer of the definition is the speed, and the rest follow one another.
        let settings: Vec<_> = names_under("vehicle/def", Kind::Int).skip(1).collect();
        self.copy_each(definition, &settings, word(RIDE_SETTINGS));
    }
}
