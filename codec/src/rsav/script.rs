//! What scripts keep in a save: tags, one-time flags, globals and strings.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::save::Save;
use super::table::{LAST_GLOBAL, SCHEMA};
use crate::error::Error;
use crate::id::{GlobalId, OnetimeId, StringId, TagId};
use crate::reload::TreeNode;
use crate::text::{self, Text};

/// In a string's `col`: the game's usual colour for text.
const DEFAULT_COLOUR: i32 = -1;

impl Save {
    /// The tags that are on, in rising order.
    pub fn tags(&self) -> impl Iterator<Item = TagId> {
        self.view().tags()
    }

    /// Whether a tag is on.
    pub fn tag(&self, id: TagId) -> bool {
        self.view().tag(id)
    }

    /// Turns a tag on or off.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for a tag that the engine would not load from this save.
    pub fn set_tag(&mut self, id: TagId, on: bool) -> Result<(), Error> {
        self.set(&format!("tags/data[{id}]"), on)
    }

    /// The one-time flags that are set, in rising order.
    pub fn onetime_flags(&self) -> impl Iterator<Item = OnetimeId> {
        self.view().onetime_flags()
    }

    /// Sets or clears a one-time flag.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for a flag that the engine would not load from this save.
    pub fn set_onetime_flag(&mut self, id: OnetimeId, on: bool) -> Result<(), Error> {
        self.set(&format!("onetime/data[{id}]"), on)
    }

    /// The globals that are not 0.
    pub fn globals(&self) -> BTreeMap<GlobalId, i32> {
        let entries = self.root().entries("script/globals/global");
        entries
            .map(|entry| (GlobalId(entry.int()), entry.int_at("int")))
            .filter(|&(_, value)| value != 0)
            .collect()
    }

    /// A global's value.
    pub fn global(&self, id: GlobalId) -> i32 {
        let value = self.get(&format!("script/globals/global[{id}]/int"));
        let int = value.ok().flatten().and_then(|value| value.exact_int());
        int.unwrap_or(0) as i32
    }

    /// Sets a global.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for an id past [`LAST_GLOBAL`].
    pub fn set_global(&mut self, id: GlobalId, value: i32) -> Result<(), Error> {
        self.export_globals(id..=id, [(id, value)])
    }

    /// Replaces the globals in `range` with those of `values`, as the engine's `export globals`
    /// does. An id in the range that has no value becomes 0.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if the range is empty or passes [`LAST_GLOBAL`].
    pub fn export_globals(
        &mut self,
        range: RangeInclusive<GlobalId>,
        values: impl IntoIterator<Item = (GlobalId, i32)>,
    ) -> Result<(), Error> {
        check_range(&range)?;
        let mut replacements: BTreeMap<_, _> = values.into_iter().collect();
        replacements.retain(|id, _| range.contains(id));
        self.replace_globals(|id| range.contains(&id), &replacements)
    }

    /// Sets several globals, and leaves all others as they are.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for an id past [`LAST_GLOBAL`].
    pub fn set_globals(&mut self, values: &BTreeMap<GlobalId, i32>) -> Result<(), Error> {
        for &id in values.keys() {
            check_range(&(id..=id))?;
        }
        self.replace_globals(|id| values.contains_key(&id), values)
    }

    /// As in the engine, the new entries go last, and a global of 0 gets none.
    fn replace_globals(
        &mut self,
        is_replaced: impl Fn(GlobalId) -> bool,
        values: &BTreeMap<GlobalId, i32>,
    ) -> Result<(), Error> {
        let globals = SCHEMA.reach(&mut self.tree, &"script/globals".parse()?)?;
        let is_stale = |entry: TreeNode<'_>| {
            let id = entry.value().exact_int().unwrap_or(0);
            let id = i32::try_from(id).map(GlobalId);
            entry.is("global") && id.is_ok_and(&is_replaced)
        };
        self.tree.retain_children(globals, |entry| !is_stale(entry));
        for (&id, &value) in values.iter().filter(|(_, value)| **value != 0) {
            let entry = self.tree.append(globals, "global", id.0);
            self.tree.append(entry, "int", value);
        }
        Ok(())
    }

    /// The globals in `range` that are not 0, as the engine's `import globals` reads them.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if the range is empty or passes [`LAST_GLOBAL`].
    pub fn import_globals(
        &self,
        range: RangeInclusive<GlobalId>,
    ) -> Result<BTreeMap<GlobalId, i32>, Error> {
        check_range(&range)?;
        let mut globals = self.globals();
        globals.retain(|id, _| range.contains(id));
        Ok(globals)
    }

    /// The strings that the save holds.
    pub fn strings(&self) -> BTreeMap<StringId, Text<'_>> {
        let mut strings = BTreeMap::new();
        for entry in self.root().entries("script/strings/string") {
            let text = entry.at("str").and_then(|text| text.node.value().bytes());
            strings.insert(StringId(entry.int()), Text(text.unwrap_or_default()));
        }
        strings
    }

    /// Sets a string's text. A new string is hidden, and has the usual colour.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for an id past 255, or [`Error::Text`].
    pub fn set_string(&mut self, id: StringId, text: &str) -> Result<(), Error> {
        let bytes = text::latin1(text)?;
        let entry = format!("script/strings/string[{id}]");
        if self.get(&entry)?.is_none() {
            self.add_entry(&entry)?;
            self.set(&format!("{entry}/col"), DEFAULT_COLOUR)?;
        }
        self.set(&format!("{entry}/str"), &bytes[..])
    }
}

fn check_range(range: &RangeInclusive<GlobalId>) -> Result<(), Error> {
    let first = i64::from(*range.start());
    let last = i64::from(*range.end());
    check_global_id(first, 0..=LAST_GLOBAL)?;
    check_global_id(last, first..=LAST_GLOBAL)
}

fn check_global_id(found: i64, allowed: RangeInclusive<i64>) -> Result<(), Error> {
    if allowed.contains(&found) {
        return Ok(());
    }
    Err(Error::OutOfRange {
        path: "script/globals/global".into(),
        range: allowed,
        found,
    })
}
