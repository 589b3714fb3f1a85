//! What a save says of its party and its place, whether it is a tree or a decoded file.

use std::marker::PhantomData;

use super::hero::Hero;
use super::save::Save;
use super::state::{Direction, Location, Vehicle};
use super::table::SCHEMA;
use crate::bits::set_bits;
use crate::id::{MapId, OnetimeId, TagId, VehicleId};
use crate::limits::MAX_BITS;
use crate::reload::{NodeView, TreeNode};
use crate::schema::{FIRST_LOADED_BIT, Resolved};

/// A save that is only read. Over a [decoded](super::decode) file it copies nothing, where a
/// [`Save`] holds a copy of every node. Its getters are those of `Save`.
///
/// ```
/// use savecheck_codec::HeroId;
/// use savecheck_codec::rsav::{self, Save, SaveView};
///
/// let bytes = Save::new(HeroId(3))?.encode()?;
/// let document = rsav::decode(&bytes).into_result()?;
/// let save = SaveView::new(document.root().unwrap());
/// assert_eq!(save.party().next().unwrap().id(), HeroId(3));
/// # Ok::<(), savecheck_codec::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct SaveView<'a, N> {
    root: Resolved<N>,
    nodes: PhantomData<&'a ()>,
}

impl Save {
    /// The getters that a decoded file has too.
    pub fn view(&self) -> SaveView<'_, TreeNode<'_>> {
        SaveView::new(self.tree.root())
    }
}

impl<'a, N: NodeView<'a>> SaveView<'a, N> {
    /// The save that has this root.
    pub fn new(root: N) -> Self {
        Self {
            root: SCHEMA.resolve(root),
            nodes: PhantomData,
        }
    }

    /// As [`Save::root`].
    pub fn root(self) -> Resolved<N> {
        self.root
    }

    /// As [`Save::version`].
    pub fn version(self) -> Option<i32> {
        self.root.at("ver").map(Resolved::int)
    }

    /// As [`Save::party`].
    pub fn party(self) -> impl Iterator<Item = Hero<'a, N>> {
        self.root.entries("party/slot").filter_map(Hero::in_slot)
    }

    /// As [`Save::location`].
    pub fn location(self) -> Location {
        let mut walkers = self.root.entries("state/caterpillar/hero");
        let leader = walkers.find(|walker| walker.int() == 0);
        let of_leader = |name| leader.map_or(0, |leader| leader.int_at(name));
        Location {
            map: MapId(self.root.int_at("state/current_map")),
            x: of_leader("x"),
            y: of_leader("y"),
            facing: Direction::from_stored(of_leader("d")),
        }
    }

    /// As [`Save::vehicle`].
    pub fn vehicle(self) -> Option<Vehicle> {
        let vehicle = self.root.at("vehicle")?;
        if vehicle.int_at("state/active") == 0 {
            return None;
        }
        Some(Vehicle {
            id: vehicle.at("id").map(Resolved::int).map(VehicleId),
            npc: vehicle.int_at("state/npc"),
        })
    }

    /// As [`Save::tags`].
    pub fn tags(self) -> impl Iterator<Item = TagId> {
        self.loaded_bits("tags").map(TagId)
    }

    /// As [`Save::tag`].
    pub fn tag(self, id: TagId) -> bool {
        self.tags().any(|tag| tag == id)
    }

    /// As [`Save::onetime_flags`].
    pub fn onetime_flags(self) -> impl Iterator<Item = OnetimeId> {
        self.loaded_bits("onetime").map(OnetimeId)
    }

    /// The bits of a set that are on, and that the engine loads.
    fn loaded_bits(self, name: &'static str) -> impl Iterator<Item = i32> {
        let set = self.root.at(name);
        let count = set.map_or(0, |set| set.int_at("count"));
        let end = usize::try_from(count).unwrap_or(0).min(MAX_BITS);
        let data = set.and_then(|set| set.at("data")?.node.value().bytes());
        set_bits(data.unwrap_or_default())
            .skip_while(|&bit| bit < FIRST_LOADED_BIT)
            .take_while(move |&bit| bit < end)
            .map(|bit| bit as i32)
    }
}
