//! One hero of the party.

use std::marker::PhantomData;

use crate::id::{AttackId, HeroId, ItemId};
use crate::reload::{NodeView, TreeNode};
use crate::schema::Resolved;
use crate::text::Text;

/// In place of an item or an attack: there is none. To leave the node out would not do, since the
/// engine would then fill the place from the hero's definition.
pub(super) const NONE: i32 = -1;

/// One of a hero's twelve stats.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are the engine's")]
pub enum Stat {
    Hp,
    Mp,
    Attack,
    Aim,
    Defence,
    Dodge,
    Magic,
    Will,
    Speed,
    Counter,
    Focus,
    ExtraHits,
}

impl Stat {
    /// Every stat, in the order of their ids.
    pub const ALL: [Self; 12] = [
        Self::Hp,
        Self::Mp,
        Self::Attack,
        Self::Aim,
        Self::Defence,
        Self::Dodge,
        Self::Magic,
        Self::Will,
        Self::Speed,
        Self::Counter,
        Self::Focus,
        Self::ExtraHits,
    ];

    /// What the engine calls it in a game that gives it no other name.
    pub fn default_name(self) -> &'static str {
        match self {
            Self::Hp => "HP",
            Self::Mp => "MP",
            Self::Attack => "Atk",
            Self::Aim => "Aim",
            Self::Defence => "Def",
            Self::Dodge => "Dodge",
            Self::Magic => "Magic",
            Self::Will => "Will",
            Self::Speed => "Speed",
            Self::Counter => "Ctr",
            Self::Focus => "MP~",
            Self::ExtraHits => "Hits",
        }
    }
}

/// The three numbers of a [`Stat`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct StatValues {
    /// The value now.
    pub current: i32,
    /// The maximum, with equipment.
    pub maximum: i32,
    /// The maximum without equipment, from which the engine works `maximum` out at the next level.
    /// A save from before 2013 has none, and it then reads as `maximum`.
    pub base: i32,
}

/// A hero's way to the next level.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Experience {
    /// What has been earned within this level.
    pub earned: i32,
    /// What the next level needs.
    pub needed: i32,
    /// How steeply that rises from level to level. It is usually 0.2.
    pub curve: f64,
}

/// A spell in one of a hero's four lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spell {
    /// The list, from 0 to 3.
    pub list: i32,
    /// The place in the list, from 0 to 23.
    pub place: i32,
    /// What it casts.
    pub attack: AttackId,
}

/// An item that a hero wears or wields.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Equipped {
    /// 0 for the weapon, and 1 to 4 for armour.
    pub slot: i32,
    /// The item.
    pub item: ItemId,
}

/// How a hero is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sprite {
    /// The number of the picture.
    pub picture: i32,
    /// The number of the palette, or -1 for the picture's own.
    pub palette: i32,
}

/// An occupied party slot.
#[derive(Debug, Clone, Copy)]
pub struct Hero<'a, N = TreeNode<'a>> {
    slot: Resolved<N>,
    nodes: PhantomData<&'a ()>,
}

impl<'a, N: NodeView<'a>> Hero<'a, N> {
    /// `None` for an empty party slot, which has no `id` or one of -1.
    pub(super) fn in_slot(slot: Resolved<N>) -> Option<Self> {
        let nodes = PhantomData;
        (slot.at("id")?.int() >= 0).then_some(Self { slot, nodes })
    }

    /// The party slot's node, for whatever has no getter here.
    pub fn node(self) -> Resolved<N> {
        self.slot
    }

    /// The party slot: 0 to 3 are active, and the rest are the reserve.
    pub fn slot(self) -> i32 {
        self.slot.int()
    }

    /// The hero's definition.
    pub fn id(self) -> HeroId {
        HeroId(self.slot.int_at("id"))
    }

    /// The name.
    pub fn name(self) -> Text<'a> {
        let name = self.slot.at("name");
        let bytes = name.and_then(|name| name.node.value().bytes());
        Text(bytes.unwrap_or_default())
    }

    /// The level.
    pub fn level(self) -> i32 {
        self.slot.int_at("lev")
    }

    /// The way to the next level.
    pub fn experience(self) -> Experience {
        let curve = self.slot.at("exp_mult");
        Experience {
            earned: self.slot.int_at("exp"),
            needed: self.slot.int_at("exp_next"),
            curve: curve
                .and_then(|curve| curve.node.value().exact_float())
                .unwrap_or(0.0),
        }
    }

    /// Whether the player cannot swap the hero out.
    pub fn is_locked(self) -> bool {
        self.slot.at("locked").is_some()
    }

    /// A stat; `None` if the save leaves it to the hero's definition.
    pub fn stat(self, stat: Stat) -> Option<StatValues> {
        let mut entries = self.slot.entries("stats/stat");
        let entry = entries.find(|entry| entry.int() == stat as i32)?;
        let maximum = entry.int_at("max");
        Some(StatValues {
            current: entry.int_at("cur"),
            maximum,
            base: entry.at("base").map_or(maximum, Resolved::int),
        })
    }

    /// What the hero wears and wields.
    pub fn equipment(self) -> impl Iterator<Item = Equipped> {
        self.slot.entries("equipment/equip").filter_map(|entry| {
            let item = entry.at("item").map_or(NONE, Resolved::int);
            (item >= 0).then_some(Equipped {
                slot: entry.int(),
                item: ItemId(item),
            })
        })
    }

    /// The spells that the hero knows.
    pub fn spells(self) -> impl Iterator<Item = Spell> {
        let lists = self.slot.entries("spell_lists/list");
        let places = lists.flat_map(|list| {
            list.entries("spells/spell").map(move |entry| Spell {
                list: list.int(),
                place: entry.int(),
                attack: AttackId(entry.int_at("attack")),
            })
        });
        places.filter(|spell| spell.attack.0 >= 0)
    }
}
