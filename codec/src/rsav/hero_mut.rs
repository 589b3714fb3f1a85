//! The setters of one hero of the party.

use super::hero::{Experience, NONE, Sprite, Stat, StatValues};
use super::save::Save;
use crate::error::Error;
use crate::id::{AttackId, ItemId};
use crate::value::NewValue;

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
