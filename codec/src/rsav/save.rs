//! Typed access to a save's tree.

use std::collections::BTreeMap;

use super::{Hero, check};
use crate::Error;
use crate::reload::{NodeId, Tree, TreeNode};

/// The state of an OHRRPGCE game: an RSAV tree, whichever format it was read from.
///
/// A value that the tree lacks reads as 0 or as empty. Where a node is repeated, accessors take the
/// one that the engine does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Save {
    /// The nodes, unknown ones included.
    pub tree: Tree,
}

/// A place on a map.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Position {
    /// Pixels from the left.
    pub x: i64,
    /// Pixels from the top.
    pub y: i64,
    /// 0 up, 1 right, 2 down, 3 left.
    pub direction: i64,
}

/// How long the game has been played.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct PlayTime {
    pub days: i64,
    pub hours: i64,
    pub minutes: i64,
    pub seconds: i64,
}

/// A used inventory slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Item {
    /// The slot.
    pub slot: i64,
    /// The item's id.
    pub id: i64,
    /// How many.
    pub count: i64,
}

/// What a shop has left of one entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stock {
    /// The shop's id.
    pub shop: i64,
    /// The entry's stock index.
    pub index: i64,
    /// 0 not set yet, -1 unlimited, else one more than is left.
    pub stock: i64,
    /// What was on sale when it was set, if the save says: its type (0 item, 1 hero) and id.
    pub original: Option<(i64, i64)>,
    /// The entry's node.
    pub node: NodeId,
}

/// A string that scripts use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlotString<'a> {
    /// Its id.
    pub id: i64,
    /// Its text.
    pub text: &'a [u8],
    /// Its place on the screen.
    pub position: (i64, i64),
    /// Its colour and that of its background.
    pub colours: (i64, i64),
    /// Whether it is shown.
    pub visible: bool,
}

/// An NPC of the current map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Npc {
    /// The instance, from 0 to 299.
    pub instance: i64,
    /// Its definition.
    pub id: i64,
    /// Where it is.
    pub position: Position,
}

/// The vehicle that the party is riding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Vehicle {
    /// Its definition. A legacy save does not say.
    pub id: Option<i64>,
    /// Its NPC instance.
    pub npc: i64,
    /// The hero's speed before mounting.
    pub old_speed: i64,
}

/// The node at a path of names. Of repeated nodes the engine mostly uses the last.
pub(super) fn last<'t>(from: TreeNode<'t>, path: &str) -> Option<TreeNode<'t>> {
    path.split('/').try_fold(from, |node, name| {
        node.children().filter(|c| c.is(name)).last()
    })
}

/// The keyed nodes at a path, in the order of their keys.
pub(super) fn keyed<'t>(
    from: TreeNode<'t>,
    path: &str,
) -> impl Iterator<Item = TreeNode<'t>> + use<'t> {
    let (above, name) = path.rsplit_once('/').unwrap_or_default();
    let all = last(from, above)
        .into_iter()
        .flat_map(TreeNode::children)
        .filter(|c| c.is(name));
    all.map(|node| (node.int(), node))
        .collect::<BTreeMap<_, _>>()
        .into_values()
}

pub(super) fn int(from: TreeNode<'_>, path: &str) -> i64 {
    last(from, path).map_or(0, TreeNode::int)
}

/// A leaf of a keyed entry, of which the engine uses the first.
pub(super) fn leaf(entry: TreeNode<'_>, name: &str) -> i64 {
    entry.child_int(name).unwrap_or(0)
}

fn position(node: TreeNode<'_>) -> Position {
    Position {
        x: int(node, "x"),
        y: int(node, "y"),
        direction: int(node, "d"),
    }
}

impl Save {
    /// Reads an RSAV file and applies every rule.
    ///
    /// # Errors
    /// [`Error::Damaged`] if it has an error.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        check::decode_checked(bytes)
            .into_result()
            .map(|document| Self {
                tree: (&document).into(),
            })
    }

    /// Builds the RSAV file.
    ///
    /// # Errors
    /// As [`Tree::encode`].
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        self.tree.encode()
    }

    /// The format version; `None` if the save holds only exported globals.
    pub fn version(&self) -> Option<i64> {
        self.tree.root().child("ver").map(TreeNode::int)
    }

    /// The current map's id.
    pub fn map(&self) -> i64 {
        last(self.tree.root(), "state").map_or(0, |state| leaf(state, "current_map"))
    }

    /// The party's money.
    pub fn gold(&self) -> i64 {
        int(self.tree.root(), "state/gold")
    }

    /// Where the leader stands.
    pub fn position(&self) -> Position {
        let leader = keyed(self.tree.root(), "state/caterpillar/hero").find(|hero| hero.int() == 0);
        leader.map(position).unwrap_or_default()
    }

    /// How long the game has been played.
    pub fn play_time(&self) -> PlayTime {
        let time = last(self.tree.root(), "state/playtime");
        let part = |name| time.map_or(0, |time| int(time, name));
        let [days, hours, minutes, seconds] = ["days", "hours", "minutes", "seconds"].map(part);
        PlayTime {
            days,
            hours,
            minutes,
            seconds,
        }
    }

    /// The heroes, in the order of their party slots. The first leads.
    pub fn party(&self) -> impl Iterator<Item = Hero<'_>> {
        keyed(self.tree.root(), "party/slot").filter_map(Hero::in_slot)
    }

    /// The used inventory slots.
    pub fn inventory(&self) -> impl Iterator<Item = Item> {
        keyed(self.tree.root(), "inventory/slots/slot").map(|slot| Item {
            slot: slot.int(),
            id: leaf(slot, "item"),
            count: leaf(slot, "num"),
        })
    }

    /// The stock of every shop entry that has been set.
    pub fn stock(&self) -> impl Iterator<Item = Stock> {
        keyed(self.tree.root(), "shops/shop").flat_map(|shop| {
            keyed(shop, "slots/slot").map(move |entry| Stock {
                shop: shop.int(),
                index: entry.int(),
                stock: leaf(entry, "stock"),
                original: (entry.child_int("orig_type").filter(|&kind| kind >= 0))
                    .map(|kind| (kind, leaf(entry, "orig_id"))),
                node: entry.id(),
            })
        })
    }

    /// The tags that are on.
    pub fn tags(&self) -> impl Iterator<Item = usize> {
        self.bits("tags")
    }

    /// The one-time flags that are set.
    pub fn onetime_flags(&self) -> impl Iterator<Item = usize> {
        self.bits("onetime")
    }

    /// The engine saves bits 0 and 1, but never loads them.
    fn bits(&self, name: &str) -> impl Iterator<Item = usize> + use<'_> {
        let set = last(self.tree.root(), name);
        let count = set
            .and_then(|set| usize::try_from(leaf(set, "count")).ok())
            .unwrap_or(0);
        let data = set
            .and_then(|set| set.child_bytes("data"))
            .unwrap_or_default();
        crate::field::set_bits(data).filter(move |bit| (2..count).contains(bit))
    }

    /// The globals that are not 0, by id.
    pub fn globals(&self) -> BTreeMap<i64, i64> {
        let all = last(self.tree.root(), "script").and_then(|script| script.child("globals"));
        let all = all
            .into_iter()
            .flat_map(|globals| globals.children_named("global"));
        let mut globals: BTreeMap<_, _> = all.map(|node| (node.int(), leaf(node, "int"))).collect();
        globals.retain(|_, value| *value != 0);
        globals
    }

    /// The strings that are not blank.
    pub fn strings(&self) -> impl Iterator<Item = PlotString<'_>> {
        keyed(self.tree.root(), "script/strings/string").map(|node| PlotString {
            id: node.int(),
            text: last(node, "str")
                .and_then(|text| text.value().bytes())
                .unwrap_or_default(),
            position: (int(node, "x"), int(node, "y")),
            colours: (
                last(node, "col").map_or(-1, TreeNode::int),
                int(node, "bgcol"),
            ),
            visible: int(node, "visible") != 0,
        })
    }

    /// The current map's NPCs. Only converted legacy saves, and saves of mid-2010, have any.
    pub fn npcs(&self) -> impl Iterator<Item = Npc> {
        let current = self.map();
        let map = keyed(self.tree.root(), "maps/map").find(|map| map.int() == current);
        map.into_iter()
            .flat_map(|map| keyed(map, "npcs/npc"))
            .map(|npc| Npc {
                instance: npc.int(),
                id: leaf(npc, "id"),
                position: position(npc),
            })
    }

    /// The vehicle, if the party is riding one.
    pub fn vehicle(&self) -> Option<Vehicle> {
        let vehicle = last(self.tree.root(), "vehicle")?;
        let state = last(vehicle, "state").filter(|&state| int(state, "active") != 0)?;
        let id = vehicle.child_int("id");
        Some(Vehicle {
            id,
            npc: int(state, "npc"),
            old_speed: int(state, "old_speed"),
        })
    }

    /// The saved slice tree's top slice.
    pub fn sprite_layer(&self) -> Option<TreeNode<'_>> {
        last(self.tree.root(), "slices/sprite_layer")
    }
}

impl std::fmt::Display for PlayTime {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            days,
            hours,
            minutes,
            seconds,
        } = self;
        if *days != 0 {
            write!(f, "{days}d ")?;
        }
        write!(f, "{hours}:{minutes:02}:{seconds:02}")
    }
}
