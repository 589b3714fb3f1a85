//! Reading another game's globals.

use std::collections::BTreeMap;

use savecheck_codec::rsav::Save;
use savecheck_codec::slot::{GlobalNames, Object, Slot};

use crate::location::child;
use crate::{Error, Store, file};

/// What a global holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shared<'a> {
    /// An integer; 0 if the global was never set.
    Int(i32),
    /// A string, an array or a record. [`SharedGlobals::object`] follows its references.
    Object(&'a Object),
}

/// A copy of the globals of one save. It offers no way to write them.
#[derive(Debug, Clone, Default)]
pub struct SharedGlobals {
    ints: BTreeMap<i64, i64>,
    objects: BTreeMap<i64, Object>,
    bindings: BTreeMap<i64, i64>,
    names: Option<GlobalNames>,
}

impl SharedGlobals {
    /// The globals of a slot.
    pub fn of(slot: &Slot) -> Self {
        let objects = slot.objects.as_ref();
        Self {
            ints: slot.save.globals(),
            objects: objects.map(|objects| objects.objects()).unwrap_or_default(),
            bindings: objects.map(|objects| objects.globals()).unwrap_or_default(),
            names: slot.global_names.clone(),
        }
    }

    /// The global with this id.
    pub fn by_id(&self, id: i64) -> Shared<'_> {
        match self
            .bindings
            .get(&id)
            .and_then(|&object| self.object(object))
        {
            Some(object) => Shared::Object(object),
            None => Shared::Int(self.ints.get(&id).map_or(0, |&int| int as i32)),
        }
    }

    /// The global with this name, in any letter case and spacing; `None` if the save names none so.
    pub fn by_name(&self, name: &str) -> Option<Shared<'_>> {
        Some(self.by_id(self.names.as_ref()?.id_of(name)?))
    }

    /// The ids of the globals that are not 0, in order.
    pub fn ids(&self) -> impl Iterator<Item = i64> + use<> {
        self.ints
            .keys()
            .chain(self.bindings.keys())
            .copied()
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
    }

    /// The object that a reference leads to.
    pub fn object(&self, id: i64) -> Option<&Object> {
        self.objects.get(&id)
    }
}

impl Store {
    /// The globals of a slot, for another game to read; `None` if the slot is empty.
    ///
    /// Where there is no slot folder, the engine's `N.rsav` in the same place is read.
    ///
    /// # Errors
    /// [`Error::Codec`] if the save is damaged, [`Error::TooLarge`], or [`Error::Io`].
    pub fn shared_globals(&self, number: u32) -> Result<Option<SharedGlobals>, Error> {
        let rsav = child(self.path(), &format!("{number}.rsav"));
        let slot = match self.read(number)? {
            None if rsav.exists() => Some(Slot::new(Save::decode(&file::read(&rsav)?)?)),
            slot => slot,
        };
        Ok(slot.as_ref().map(SharedGlobals::of))
    }
}
