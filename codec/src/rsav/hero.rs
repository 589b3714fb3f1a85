//! One hero of the party.

use std::marker::PhantomData;

use super::save::Save;
use crate::error::Error;
use crate::id::{AttackId, HeroId, ItemId};
use crate::reload::{NodeView, TreeNode};
use crate::schema::Resolved;
use crate::text::Text;
use crate::value::NewValue;

/// In place of an item or an attack: there is none. To leave the node out would not do, since the
/// engine would then fill the place from the hero's definition.
const NONE: i32 = -1;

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

/// An occupied party slot that can be changed. Each setter returns it again, so that calls chain.
///
/// A setter fails with [`Error::OutOfRange`] for a slot, a place or an id that the schema does not
/// allow, and with [`Error::Text`] for a name that a save cannot hold.
#[derive(Debug)]
pub struct HeroMut<'a> {
    save: &'a mut Save,
    slot: i32,
}

impl<'a> HeroMut<'a> {
    pub(super) fn new(save: &'a mut Save, slot: i32) -> Self {
        Self { save, slot }
    }

    /// Sets the value at a path below the party slot, such as `auto_battle`.
    pub fn set<'v>(
        &mut self,
        path: &str,
        value: impl Into<NewValue<'v>>,
    ) -> Result<&mut Self, Error> {
        let path = format!("party/slot[{}]/{path}", self.slot);
        self.save.set(&path, value)?;
        Ok(self)
    }

    /// Sets the name.
    pub fn set_name(&mut self, name: &str) -> Result<&mut Self, Error> {
        self.set("name", name)
    }

    /// Sets the level. Stats do not follow it.
    pub fn set_level(&mut self, level: i32) -> Result<&mut Self, Error> {
        self.set("lev", level)
    }

    /// Sets the way to the next level.
    pub fn set_experience(&mut self, experience: Experience) -> Result<&mut Self, Error> {
        self.set("exp", experience.earned)?;
        self.set("exp_next", experience.needed)?;
        self.set("exp_mult", experience.curve)
    }

    /// Sets a stat.
    pub fn set_stat(&mut self, stat: Stat, values: StatValues) -> Result<&mut Self, Error> {
        let entry = format!("stats/stat[{}]", stat as i32);
        self.set(&format!("{entry}/cur"), values.current)?;
        self.set(&format!("{entry}/max"), values.maximum)?;
        self.set(&format!("{entry}/base"), values.base)
    }

    /// Puts a spell into a place of a list, or with `None` empties the place.
    pub fn set_spell(
        &mut self,
        list: i32,
        place: i32,
        attack: Option<AttackId>,
    ) -> Result<&mut Self, Error> {
        let path = format!("spell_lists/list[{list}]/spells/spell[{place}]/attack");
        self.set(&path, attack.map_or(NONE, |attack| attack.0))
    }

    /// Fills an equipment slot, where 0 is the weapon, or with `None` empties it. Stats do not
    /// follow, since only the game knows what an item adds to them.
    pub fn set_equipment(&mut self, slot: i32, item: Option<ItemId>) -> Result<&mut Self, Error> {
        let path = format!("equipment/equip[{slot}]/item");
        self.set(&path, item.map_or(NONE, |item| item.0))
    }

    /// Sets the weapon that the hero wields when no other is equipped.
    pub fn set_default_weapon(&mut self, item: ItemId) -> Result<&mut Self, Error> {
        // Unlike equipment, this is stored as the id + 1.
        self.set("def_wep", i64::from(item) + 1)
    }

    /// Sets how the hero is drawn in battle and on the map.
    pub fn set_sprites(&mut self, in_battle: Sprite, on_map: Sprite) -> Result<&mut Self, Error> {
        for (name, sprite) in [("in_battle", in_battle), ("walkabout", on_map)] {
            self.set(&format!("{name}/pic"), sprite.picture)?;
            self.set(&format!("{name}/pal"), sprite.palette)?;
        }
        Ok(self)
    }
}
