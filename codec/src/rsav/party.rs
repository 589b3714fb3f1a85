//! The party's 41 slots. The first four are active, and the rest are the reserve.

use super::hero::Hero;
use super::hero_mut::HeroMut;
use super::save::Save;
use super::table::LAST_PARTY_SLOT;
use crate::error::Error;
use crate::id::HeroId;

impl Save {
    /// The heroes, in the order of their party slots. The first leads.
    pub fn party(&self) -> impl Iterator<Item = Hero<'_>> {
        self.view().party()
    }

    /// The hero in a party slot.
    pub fn hero(&self, slot: i32) -> Option<Hero<'_>> {
        self.party().find(|hero| hero.slot() == slot)
    }

    /// The hero in a party slot, to be changed.
    ///
    /// # Errors
    /// [`Error::NoHero`] if the slot is empty.
    pub fn hero_mut(&mut self, slot: i32) -> Result<HeroMut<'_>, Error> {
        self.hero(slot).ok_or(Error::NoHero(slot))?;
        Ok(HeroMut::new(self, slot))
    }

    /// Puts a hero into the first empty party slot, at level 0. What is not set afterwards, the
    /// engine takes from the hero's definition.
    ///
    /// # Errors
    /// [`Error::Full`], or [`Error::OutOfRange`] for a negative id.
    pub fn add_hero(&mut self, id: HeroId) -> Result<HeroMut<'_>, Error> {
        let mut slots = 0..=LAST_PARTY_SLOT as i32;
        let slot = slots.find(|&slot| self.hero(slot).is_none());
        let slot = slot.ok_or(Error::Full("party"))?;
        self.put_hero(slot, id)?;
        self.hero_mut(slot)
    }
}
