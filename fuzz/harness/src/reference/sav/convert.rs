//! A legacy slot as an RSAV tree, by the section "Converting to RSAV".

use std::collections::BTreeMap;
use std::ops::Range;

use super::at;
use super::layout::BLOCKS;
use super::slot::{Slot, is_zero};
use super::source::Sourced;
use crate::reference::Value;
use crate::reference::rsav::last_inventory_slot;
use crate::reference::table::RSAV;

#[rustfmt::skip]
const SUSPENDED: [&str; 10] = [
    "npcs", "player", "obstruction", "herowalls", "npcwalls", "caterpillar", "randomenemies",
    "boxadvance", "overlay", "ambientmusic",
];
#[rustfmt::skip]
const VEHICLE_STATES: [&str; 6] = [
    "mounting", "rising", "falling", "init_dismount", "trigger_cleanup", "ahead",
];
#[rustfmt::skip]
const VEHICLE_SWITCHES: [&str; 9] = [
    "pass_walls", "pass_npcs", "enable_npc_activation", "enable_door_use", "do_not_hide_leader",
    "do_not_hide_party", "dismount_ahead", "pass_walls_while_dismounting", "disable_flying_shadow",
];
#[rustfmt::skip]
const VEHICLE_SETTINGS: [&str; 11] = [
    "random_battles", "use_button", "menu_button", "riding_tag", "on_mount", "on_dismount",
    "override_walls", "blocked_by", "mount_from", "dismount_to", "elevation",
];

/// What becomes of a value that would be an error only in RSAV.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Misfits {
    /// It becomes the nearest value that RSAV allows.
    Replaced,
    /// It stays as it is.
    Kept,
}

/// What a slot converts to.
#[derive(Debug)]
pub struct Conversion {
    /// The state.
    pub tree: Sourced,
    /// The blocks that hold something which the state does not.
    pub left_behind: Vec<&'static str>,
}

/// The node `script/globals`, for these values.
pub fn globals_node(globals: &BTreeMap<usize, i64>) -> Sourced {
    let global = |(&id, &value)| Sourced::keyed("global", id, [Sourced::new("int", value)]);
    Sourced::holder("globals", globals.iter().map(global))
}

/// Converts a whole slot that holds a game.
pub fn convert(slot: Slot<'_>, misfits: Misfits) -> Conversion {
    let mut converter = Converter::new(slot, misfits);
    for word in [at::VERSION, at::PICS_MAGIC, at::BITS_MAGIC] {
        converter.take(word..word + 1);
    }
    converter.take(at::MARKER);
    let [tags, onetime] = converter.bit_sets();
    let sections = [
        Sourced::new("ver", 7),
        Sourced::new("game_client", "savecheck"),
        converter.state(),
        converter.script(),
        converter.maps(),
        tags,
        onetime,
        converter.party(),
        converter.inventory(),
        converter.shops(),
        converter.vehicle(),
    ];
    converter.finish(sections)
}

/// Converts only the globals of any slot.
pub fn convert_globals(slot: Slot<'_>) -> Conversion {
    let mut converter = Converter::new(slot, Misfits::Kept);
    let script = Sourced::holder("script", [converter.globals()]);
    converter.finish([script])
}

pub(super) struct Converter<'a> {
    pub(super) slot: Slot<'a>,
    misfits: Misfits,
    /// The slot's bytes, with zeros in place of those that have gone into the tree.
    rest: Vec<u8>,
}

impl<'a> Converter<'a> {
    fn new(slot: Slot<'a>, misfits: Misfits) -> Self {
        let mut rest = slot.bytes.to_vec();
        rest.resize(at::SLOT_BYTES, 0);
        Self {
            slot: slot.trusted(),
            misfits,
            rest,
        }
    }

    fn finish(self, sections: impl IntoIterator<Item = Sourced>) -> Conversion {
        let is_left = |words: Range<usize>| !is_zero(&self.rest[2 * words.start..2 * words.end]);
        let left = BLOCKS.iter().filter(|block| is_left(block.words()));
        Conversion {
            tree: Sourced::holder("rsav", sections),
            left_behind: left.map(|block| block.name).collect(),
        }
    }

    /// Notes that these words have gone into the tree. Old memory never does.
    pub(super) fn take(&mut self, words: Range<usize>) {
        let len = self.slot.bytes_of(words.clone()).len();
        self.rest[2 * words.start..][..len].fill(0);
    }

    /// A node that holds all that these words do.
    pub(super) fn node(
        &mut self,
        name: &'static str,
        words: Range<usize>,
        value: impl Into<Value>,
    ) -> Sourced {
        self.take(words.clone());
        Sourced {
            word: Some(words.start),
            ..Sourced::new(name, value)
        }
    }

    pub(super) fn copy(&mut self, name: &'static str, word: usize) -> Sourced {
        self.node(name, word..word + 1, self.slot.word(word))
    }

    /// Copies words that follow one another.
    pub(super) fn copies(&mut self, names: &[&'static str], first: usize) -> Vec<Sourced> {
        let pairs = names.iter().zip(first..);
        pairs.map(|(name, word)| self.copy(name, word)).collect()
    }

    /// A node at a path of the RSAV table, for a value that may be outside its range there.
    pub(super) fn fitted(&mut self, path: &str, word: usize, value: i64) -> Sourced {
        let names = path.split('/');
        let row = names.fold(RSAV.root(), |above, name| {
            RSAV.child(above, name.as_bytes()).expect(path)
        });
        if self.misfits == Misfits::Kept || row.range.contains(&value) {
            return self.node(row.name, word..word + 1, value);
        }
        let nearest = value.clamp(*row.range.start(), *row.range.end());
        // The word is not taken, since its value is lost.
        self.node(row.name, word..word, nearest)
    }

    /// Text that is no number counts as 0.
    pub(super) fn number(&mut self, name: &'static str, words: Range<usize>) -> Sourced {
        let number = self.slot.number(words.clone());
        self.node(name, words, number.unwrap_or(0))
    }

    /// A flag for each bit of a word that is set and has a name.
    fn flags(&mut self, names: &[&'static str], word: usize) -> Vec<Sourced> {
        if self.slot.word(word) >> names.len() == 0 {
            self.take(word..word + 1);
        }
        let bits = names.iter().enumerate();
        let set = bits.filter(|&(bit, _)| self.slot.bit(word, bit));
        set.map(|(_, name)| Sourced::holder(name, [])).collect()
    }

    fn state(&mut self) -> Sourced {
        let mut walkers = Vec::new();
        for (rank, x) in at::WALKERS.into_iter().enumerate() {
            let mut place = self.copies(&["x", "y"], x);
            let word = at::DIRECTIONS[rank];
            place.push(self.fitted("state/caterpillar/hero/d", word, self.slot.word(word)));
            walkers.push(Sourced::keyed("hero", rank, place));
        }
        let mut camera = self.copies(&["x", "y"], at::CAMERA_X);
        camera.extend(self.copies(&["mode", "arg1", "arg2", "arg3", "arg4"], at::CAMERA_MODE));
        let playtime = self.copies(&["days", "hours", "minutes", "seconds"], at::PLAYTIME);
        let mut icons = self.copies(&["poison", "stun"], at::POISON_CHAR);
        icons.push(self.copy("mute", at::MUTE_CHAR));
        let cap = |(stat, word)| Sourced::keyed("stat", stat, [self.copy("cap", word)]);
        let caps = Sourced::holder("stats", at::STAT_CAPS.enumerate().map(cap));
        let children = [
            self.copy("current_map", at::MAP),
            Sourced::holder("caterpillar", walkers),
            self.copy("random_battle_countdown", at::BATTLE_COUNTDOWN),
            Sourced::holder("camera", camera),
            self.number("gold", at::GOLD),
            Sourced::holder("playtime", playtime),
            Sourced::holder("textbox", [self.copy("backdrop", at::TEXTBOX_BACKDROP)]),
            Sourced::holder("status_char", icons),
            self.copy("damage_cap", at::DAMAGE_CAP),
            caps,
        ];
        Sourced::holder("state", children)
    }

    fn script(&mut self) -> Sourced {
        let children = [
            self.globals(),
            Sourced::holder("gameover_script", [self.copy("id", at::GAMEOVER_SCRIPT)]),
            Sourced::holder("loadgame_script", [self.copy("id", at::LOADGAME_SCRIPT)]),
            Sourced::holder("suspend", self.flags(&SUSPENDED, at::SUSPEND)),
            self.copy("backdrop", at::SCRIPT_BACKDROP),
        ];
        Sourced::holder("script", children)
    }

    fn globals(&mut self) -> Sourced {
        for words in [at::GLOBALS_LOW, at::GLOBALS_HIGH, at::GLOBALS_EXT] {
            self.take(words);
        }
        globals_node(&self.slot.globals())
    }

    fn maps(&mut self) -> Sourced {
        let ids = self.slot.used_words(at::run(at::NPC_ID, at::NPCS));
        let npcs = ids.into_iter().map(|word| self.npc(word - at::NPC_ID));
        let map = Sourced {
            children: vec![Sourced::holder("npcs", npcs)],
            ..self.copy("map", at::MAP)
        };
        Sourced::holder("maps", [map])
    }

    fn npc(&mut self, instance: usize) -> Sourced {
        let word = at::NPC_ID + instance;
        let stored = self.slot.word(word);
        let mut children = vec![self.node("id", word..word + 1, stored.abs() - 1)];
        if stored < 0 {
            children.push(Sourced::holder("hidden", []));
        }
        children.push(self.copy("x", at::NPC_X + instance));
        children.push(self.copy("y", at::NPC_Y + instance));
        children.push(self.copy("d", at::NPC_DIR + instance));
        children.push(self.copy("fr", at::NPC_FRAME + instance));
        let moves = [
            self.copy("xgo", at::NPC_XGO + instance),
            self.copy("ygo", at::NPC_YGO + instance),
        ];
        children.extend(moves.into_iter().filter(|node| node.value != Value::Int(0)));
        Sourced::keyed("npc", instance, children)
    }

    fn bit_sets(&mut self) -> [Sourced; 2] {
        let bytes = self.slot.bytes_of(at::TAGS);
        let (tags, flags) = bytes.split_at(at::FIRST_ONETIME_BIT / 8);
        let mut set = |name, count: i64, bytes: &[u8], len| {
            let mut data = bytes.to_vec();
            data.resize(len, 0);
            let data = self.node("data", at::TAGS, Value::Bytes(data));
            Sourced::holder(name, [Sourced::new("count", count), data])
        };
        [
            set("tags", 1000, tags, 126),
            set("onetime", 16_000, flags, 2000),
        ]
    }

    fn inventory(&mut self) -> Sourced {
        let last = last_inventory_slot(self.slot.word(at::INVENTORY_SIZE));
        let size = self.node("size", at::run(at::INVENTORY_SIZE, 1), last);
        let slots = self.slot.items().into_iter().map(|item| {
            let id = self.node("item", at::run(item.id_word, 1), item.id);
            let count = self.node("num", at::run(item.count_word, 1), item.count);
            Sourced::keyed("slot", item.slot, [id, count])
        });
        Sourced::holder("inventory", [size, Sourced::holder("slots", slots)])
    }

    fn shops(&mut self) -> Sourced {
        let mut shops = Vec::new();
        for shop in 0..at::SHOPS {
            let first = at::stock(shop).start;
            let used = self.slot.used_words(at::stock(shop));
            if !used.is_empty() {
                let entry = |word| Sourced::keyed("slot", word - first, [self.copy("stock", word)]);
                let entries = Sourced::holder("slots", used.into_iter().map(entry));
                shops.push(Sourced::keyed("shop", shop, [entries]));
            }
        }
        Sourced::holder("shops", shops)
    }

    fn vehicle(&mut self) -> Sourced {
        if self.slot.word(at::RIDING) == 0 {
            return Sourced::holder("vehicle", []);
        }
        let mut state = vec![
            self.node("active", at::run(at::RIDING, 1), -1),
            self.copy("npc", at::VEHICLE_NPC),
            self.copy("old_speed", at::OLD_SPEED),
        ];
        state.extend(self.flags(&VEHICLE_STATES, at::VEHICLE_STATE));
        let mut definition = vec![self.copy("speed", at::VEHICLE_SPEED)];
        definition.extend(self.flags(&VEHICLE_SWITCHES, at::VEHICLE_BITS));
        definition.extend(self.copies(&VEHICLE_SETTINGS, at::VEHICLE_SETTINGS));
        let children = [
            Sourced::holder("state", state),
            Sourced::holder("def", definition),
        ];
        Sourced::holder("vehicle", children)
    }
}
