//! Fills each gap in a salvaged tree: from another save if there is one, and then with what a save
//! cannot do without.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use savecheck_codec::Value;
use savecheck_codec::reload::{NodeId, Tree, TreeNode};
use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::schema::{Kind, Place, Presence};

use super::assemble::GAP;
use super::prune::PARTY_SLOT;
use super::share::Share;
use crate::account::{Account, Source};

/// What is true only for the moment of a save, and so is never taken from another.
const FLEETING: [&str; 4] = ["vehicle", "script/suspend", "state/textbox", "maps"];

/// Where the party stands. One of these from each of two saves could put it inside a wall.
const WHEREABOUTS: [&str; 2] = ["current_map", "caterpillar"];

const GLOBALS: &str = "script/globals";

/// Where a child comes among its siblings: by the rank of its row, and then by its key.
type Position = (usize, i64);

pub(super) struct Filler<'a> {
    pub(super) tree: &'a mut Tree,
    pub(super) account: &'a mut Account,
    /// Whether the size of the party shows that the slots which it has lost were empty.
    pub(super) lost_no_hero: bool,
    /// Whether it is a saved game, and not only exported globals.
    pub(super) is_a_game: bool,
    pub(super) share: Option<Share>,
}

/// The nodes at one path of the trees that a gap can be filled from.
#[derive(Clone, Copy)]
struct Donors<'d> {
    other: Option<TreeNode<'d>>,
    blank: Option<TreeNode<'d>>,
}

impl Filler<'_> {
    /// `blank` is a game at its start.
    pub(super) fn fill(&mut self, other: Option<&Tree>, blank: Option<&Tree>) {
        let donors = Donors {
            other: other.map(Tree::root),
            blank: blank.map(Tree::root),
        };
        let root = self.tree.root().id();
        self.fill_below(root, SCHEMA.root(), donors);
    }

    /// It recurses only as deep as the schema goes.
    fn fill_below(&mut self, node: NodeId, place: Place, donors: Donors<'_>) {
        if donors.other.is_some() && place.row().path == "state" {
            self.keep_whereabouts_together(node);
        }
        let children: Vec<_> = self.tree.node(node).children().map(TreeNode::id).collect();
        let counterparts = by_position(donors.other, place);
        for &child in &children {
            let own = self.tree.node(child);
            if let Some(row) = place.child(own.name())
                && own.descendants().any(|node| node.is(GAP))
            {
                let donors = donors.below(own, row, &counterparts);
                self.fill_below(child, row, donors);
            }
        }
        if self.tree.node(node).child(GAP).is_some() {
            self.fill_gaps(node, place, donors);
        }
    }

    fn keep_whereabouts_together(&mut self, state: NodeId) {
        let own = self.tree.node(state);
        let is_lost = |name| match own.child(name) {
            Some(part) => part.children().next().is_some_and(|leader| leader.is(GAP)),
            None => own.child(GAP).is_some(),
        };
        if !WHEREABOUTS.into_iter().any(is_lost) {
            return;
        }
        let rest = own
            .children()
            .filter(|child| !WHEREABOUTS.iter().any(|name| child.is(name)));
        let rest: Vec<_> = rest.map(TreeNode::id).collect();
        // They come first, so a mark in their place has both taken from the other save.
        let mark = self.tree.append(state, GAP, Value::Null);
        self.tree
            .set_children(state, [mark].into_iter().chain(rest));
    }

    fn fill_gaps(&mut self, node: NodeId, place: Place, donors: Donors<'_>) {
        let mut gaps = Gaps::of(self.tree.node(node), place);
        // Only exports write a file of globals, so the order of those that are left proves nothing.
        if !self.is_a_game && place.row().path == GLOBALS {
            gaps.is_order_sure = false;
        }
        self.tree.retain_children(node, |child| !child.is(GAP));
        let share = self.share;
        for row in place.children().filter(|row| Share::holds(share, *row)) {
            let name = row.row().name();
            let lost = gaps.keys_lost_of(row);
            if lost.is_empty() || row.row().presence == Presence::Obsolete {
                continue;
            }
            self.enter_loss(node, row, &lost);
            // No key tells which entries of another save's list are the lost ones.
            if row.row().list {
                continue;
            }
            let is_lasting = row.row().kind != Kind::Flag && !FLEETING.contains(&row.row().path);
            let theirs = donors
                .other
                .into_iter()
                .flat_map(|other| other.children_named(name));
            let mut present = gaps.present.clone();
            let is_wanted = is_lasting && !self.is_surely_empty(row);
            for node_of_other in theirs.filter(|_| is_wanted) {
                let (rank, key) = position(node_of_other, row);
                if is_among(key, &lost) && present.insert((rank, key)) {
                    self.supply(node, node_of_other, Source::OtherSave);
                }
            }
            self.rebuild(node, row, &lost, &present, donors);
        }
        self.sort(node, place);
    }

    fn is_surely_empty(&self, row: Place) -> bool {
        row.row().path == PARTY_SLOT && self.lost_no_hero
    }

    fn enter_loss(&mut self, parent: NodeId, place: Place, lost: &[RangeInclusive<i64>]) {
        let row = place.row();
        if self.is_surely_empty(place) {
            return;
        }
        let path = || match SCHEMA.path_of(self.tree.node(parent)) {
            above if above.is_empty() => row.name().to_owned(),
            above => format!("{above}/{}", row.name()),
        };
        match row.presence {
            _ if row.kind == Kind::Key => {
                for keys in lost {
                    self.account.lose_possibly(path, Some(keys.clone()));
                }
            }
            Presence::Optional => self.account.lose_possibly(path, None),
            _ if self.is_a_game => self.account.lose_part_at(path, row.meaning),
            _ => self.account.lose_possibly(path, None),
        }
    }

    /// Adds a node that the engine always writes, as a new game has it.
    fn rebuild(
        &mut self,
        parent: NodeId,
        place: Place,
        lost: &[RangeInclusive<i64>],
        present: &BTreeSet<Position>,
        donors: Donors<'_>,
    ) {
        let row = place.row();
        let Some(blank) = donors.blank.and_then(|blank| blank.child(row.name())) else {
            return;
        };
        if row.path == PARTY_SLOT {
            let keys = lost.iter().cloned().flatten();
            for key in keys.filter(|&key| !present.contains(&(place.rank(), key))) {
                let slot = self.tree.append_copy(parent, blank);
                self.tree.set_value(slot, key);
                self.tree.retain_children(slot, |child| !child.is("id"));
                self.enter(slot, Source::Rebuilt);
            }
            return;
        }
        let is_needed = row.presence != Presence::Optional || ["ver", "id"].contains(&row.name());
        let is_wanted = self.is_a_game || self.share.is_some() || row.path == GLOBALS;
        if is_needed && is_wanted && !present.contains(&(place.rank(), 0)) {
            let added = self.tree.append_copy(parent, blank);
            // The blank game's hero is nobody's.
            self.tree.retain_children(added, |child| !child.is("slot"));
            self.enter(added, Source::Rebuilt);
        }
    }

    fn supply(&mut self, parent: NodeId, node: TreeNode<'_>, source: Source) {
        let added = self.tree.append_copy(parent, node);
        self.enter(added, source);
    }

    fn enter(&mut self, added: NodeId, source: Source) {
        let node = self.tree.node(added);
        let is_one_value = node.children().next().is_none() && node.value() != Value::Null;
        let value = is_one_value.then(|| node.value());
        self.account.supply(source, || SCHEMA.path_of(node), value);
    }

    /// Puts the children in the engine's order. A mark or an unknown node stays after its neighbour.
    fn sort(&mut self, node: NodeId, place: Place) {
        let mut last = (0, 0);
        let mut children = Vec::new();
        for child in self.tree.node(node).children() {
            if let Some(row) = place.child(child.name()).filter(|row| !row.row().list) {
                last = position(child, row);
            }
            children.push((last, child.id()));
        }
        children.sort_by_key(|&(position, _)| position);
        self.tree
            .set_children(node, children.into_iter().map(|(_, id)| id));
    }
}

fn position(node: TreeNode<'_>, place: Place) -> Position {
    let is_keyed = place.row().kind == Kind::Key;
    (place.rank(), if is_keyed { node.int() } else { 0 })
}

/// The children of a node of the other save. Of two at one position, it has the first.
fn by_position(parent: Option<TreeNode<'_>>, place: Place) -> BTreeMap<Position, TreeNode<'_>> {
    let mut found = BTreeMap::new();
    for child in parent.into_iter().flat_map(TreeNode::children) {
        if let Some(row) = place.child(child.name()) {
            found.entry(position(child, row)).or_insert(child);
        }
    }
    found
}

/// Whether a key is in one of some ranges that rise.
fn is_among(key: i64, ranges: &[RangeInclusive<i64>]) -> bool {
    let first = ranges.partition_point(|keys| *keys.end() < key);
    ranges.get(first).is_some_and(|keys| keys.contains(&key))
}

impl<'d> Donors<'d> {
    /// The donors for a child. `counterparts` are the children of the other save's node.
    fn below(
        self,
        own: TreeNode<'_>,
        place: Place,
        counterparts: &BTreeMap<Position, TreeNode<'d>>,
    ) -> Self {
        let row = place.row();
        // Another hero's spells and stats are of no use to this one.
        let is_another_hero = |other: &TreeNode<'_>| {
            row.path == PARTY_SLOT && other.child_int("id") != own.child_int("id")
        };
        let other = counterparts.get(&position(own, place)).copied();
        Self {
            other: other.filter(|other| !FLEETING.contains(&row.path) && !is_another_hero(other)),
            blank: self.blank.and_then(|blank| blank.child(row.name())),
        }
    }
}

/// Where the marks among a node's children are.
struct Gaps {
    /// The neighbours of each mark. Whatever is lost there came between them.
    between: Vec<[Position; 2]>,
    present: BTreeSet<Position>,
    /// Whether the neighbours of a mark bound the keys that were lost there.
    is_order_sure: bool,
}

impl Gaps {
    fn of(parent: TreeNode<'_>, place: Place) -> Self {
        let mut gaps = Self {
            between: Vec::new(),
            present: BTreeSet::new(),
            is_order_sure: true,
        };
        let mut before = (0, 0);
        let mut is_in_gap = false;
        for child in parent.children() {
            is_in_gap |= child.is(GAP);
            let Some(row) = place.child(child.name()) else {
                continue;
            };
            let own = position(child, row);
            if std::mem::take(&mut is_in_gap) {
                gaps.between.push([before, own]);
            }
            gaps.is_order_sure &= before < own;
            gaps.present.insert(own);
            before = own;
        }
        if is_in_gap {
            gaps.between.push([before, (usize::MAX, 0)]);
        }
        gaps
    }

    /// The keys that nodes of a row may have had in the gaps. A node with no key counts as key 0.
    fn keys_lost_of(&self, place: Place) -> Vec<RangeInclusive<i64>> {
        let row = place.row();
        let rank = place.rank();
        let all = if row.kind == Kind::Key {
            row.range.clone()
        } else {
            0..=0
        };
        // Any gap may have had more entries of a list.
        if row.list {
            return vec![all];
        }
        if row.kind != Kind::Key && self.present.contains(&(rank, 0)) {
            return Vec::new();
        }
        // Exported globals are added out of order, and the gap may then have had any key.
        if !self.is_order_sure {
            return vec![all];
        }
        let keys = |&[before, after]: &[Position; 2]| {
            let first = if before.0 == rank {
                before.1.saturating_add(1)
            } else {
                *all.start()
            };
            let last = if after.0 == rank {
                after.1.saturating_sub(1)
            } else {
                *all.end()
            };
            let keys = first.max(*all.start())..=last.min(*all.end());
            ((before.0..=after.0).contains(&rank) && !keys.is_empty()).then_some(keys)
        };
        self.between.iter().filter_map(keys).collect()
    }
}
