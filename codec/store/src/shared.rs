//! Reading another game's globals.

use std::collections::{BTreeMap, BTreeSet};

use savecheck_codec::GlobalId;
use savecheck_codec::slot::{GlobalNames, Object, Slot};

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
    ints: BTreeMap<GlobalId, i32>,
    objects: BTreeMap<i64, Object>,
    /// The object that each global holds in place of an integer.
    bindings: BTreeMap<GlobalId, i64>,
    names: Option<GlobalNames>,
}

impl SharedGlobals {
    /// The globals of a slot.
    pub fn of(slot: &Slot) -> Self {
        let mut shared = Self {
            ints: slot.save.globals(),
            names: slot.global_names.clone(),
            ..Self::default()
        };
        if let Some(objects) = &slot.objects {
            shared.objects = objects.objects();
            shared.bindings = objects.globals();
        }
        shared
    }

    /// The global with this id.
    pub fn by_id(&self, id: GlobalId) -> Shared<'_> {
        let binding = self.bindings.get(&id);
        match binding.and_then(|&object| self.object(object)) {
            Some(object) => Shared::Object(object),
            None => Shared::Int(self.ints.get(&id).copied().unwrap_or(0)),
        }
    }

    /// The global with this name, in any letter case and spacing; `None` if the save names none so.
    pub fn by_name(&self, name: &str) -> Option<Shared<'_>> {
        let id = self.names.as_ref()?.id_of(name)?;
        Some(self.by_id(id))
    }

    /// The ids of the globals that are not 0, in order.
    pub fn ids(&self) -> impl Iterator<Item = GlobalId> + use<> {
        let mut ids = BTreeSet::new();
        ids.extend(self.ints.keys().copied());
        ids.extend(self.bindings.keys().copied());
        ids.into_iter()
    }

    /// The object that a reference leads to.
    pub fn object(&self, id: i64) -> Option<&Object> {
        self.objects.get(&id)
    }
}
