//! The part of the RSAV table that a merge needs: the five shared nodes and their children.

use super::lump_table::{
    EXTRA, GEN, GLOBALS, HEROES, INVENTORY, NPC, ONETIME, PLOT_STRINGS, SLICES, STATE, STOCK, TAGS,
    VEHICLE,
};

pub(super) const ROOT_NAME: &str = "rsav";

/// A node whose children go to several lumps.
pub(super) struct SharedNode {
    /// The path by which a manifest's `layout/order` knows it.
    pub(super) path: &'static str,
    /// The lump that holds its value.
    pub(super) home: &'static str,
    /// Its children, in the order of the RSAV table.
    pub(super) rows: &'static [Row],
}

/// A child of a shared node.
pub(super) struct Row {
    pub(super) name: &'static str,
    /// The lump that holds it; for a shared node, its home.
    pub(super) lump: &'static str,
    /// Present if the child is shared too.
    pub(super) shared: Option<&'static SharedNode>,
}

impl SharedNode {
    pub(super) fn is_root(&self) -> bool {
        self.path.is_empty()
    }

    /// Finds the row of the child that has this name.
    pub(super) fn row(&self, name: &str) -> Option<&'static Row> {
        self.rows.iter().find(|row| row.name == name)
    }

    /// Gives the place of a child's row among those of its siblings.
    pub(super) fn row_number(&self, name: &str) -> Option<usize> {
        self.rows.iter().position(|row| row.name == name)
    }

    /// Tells whether a lump may hold a copy of this node.
    pub(super) fn may_be_copied_to(&self, lump: &str) -> bool {
        if lump == self.home || lump == EXTRA {
            return true;
        }
        self.rows.iter().any(|row| match row.shared {
            Some(child) => child.may_be_copied_to(lump),
            None => row.lump == lump,
        })
    }
}

const fn whole(name: &'static str, lump: &'static str) -> Row {
    Row {
        name,
        lump,
        shared: None,
    }
}

const fn shared(name: &'static str, node: &'static SharedNode) -> Row {
    Row {
        name,
        lump: node.home,
        shared: Some(node),
    }
}

pub(super) const ROOT: SharedNode = SharedNode {
    path: "",
    home: EXTRA,
    rows: &[
        whole("ver", EXTRA),
        whole("game_client", EXTRA),
        shared("state", &STATE_NODE),
        shared("script", &SCRIPT_NODE),
        whole("slices", SLICES),
        whole("maps", NPC),
        whole("tags", TAGS),
        whole("onetime", ONETIME),
        whole("party", HEROES),
        shared("inventory", &INVENTORY_NODE),
        whole("shops", STOCK),
        whole("vehicle", VEHICLE),
        whole("achievements", EXTRA),
    ],
};

const STATE_NODE: SharedNode = SharedNode {
    path: "state",
    home: STATE,
    rows: &[
        whole("current_map", STATE),
        whole("caterpillar", STATE),
        whole("random_battle_countdown", STATE),
        shared("camera", &CAMERA_NODE),
        whole("gold", STATE),
        whole("playtime", GEN),
        whole("textbox", GEN),
        whole("status_char", GEN),
        whole("damage_cap", GEN),
        whole("level_cap", GEN),
        whole("stats", GEN),
    ],
};

const CAMERA_NODE: SharedNode = SharedNode {
    path: "state/camera",
    home: STATE,
    rows: &[
        whole("x", STATE),
        whole("y", STATE),
        whole("mode", GEN),
        whole("arg1", GEN),
        whole("arg2", GEN),
        whole("arg3", GEN),
        whole("arg4", GEN),
    ],
};

const SCRIPT_NODE: SharedNode = SharedNode {
    path: "script",
    home: GLOBALS,
    rows: &[
        whole("globals", GLOBALS),
        whole("strings", PLOT_STRINGS),
        whole("gameover_script", GEN),
        whole("loadgame_script", GEN),
        whole("suspend", GEN),
        whole("backdrop", GEN),
    ],
};

const INVENTORY_NODE: SharedNode = SharedNode {
    path: "inventory",
    home: INVENTORY,
    rows: &[whole("size", GEN), whole("slots", INVENTORY)],
};
