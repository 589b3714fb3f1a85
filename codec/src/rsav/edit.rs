//! Changes to a save.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::save::last;
use super::{LAST_GLOBAL, SCHEMA, Save};
use crate::error::invalid;
use crate::field::Step;
use crate::reload::Tree;
use crate::{Error, Value};

impl Save {
    /// What the engine makes when globals are exported to an empty slot.
    pub fn globals_only() -> Self {
        let mut tree = Tree::new(SCHEMA.root_name);
        let script = tree.append(tree.root().id(), "script", Value::Null);
        tree.append(script, "globals", Value::Null);
        Self { tree }
    }

    /// Sets the node at a path such as `party/slot[3]/lev`, adding it if need be.
    ///
    /// The value is not judged here: [`check`](super::check) the encoded save for that.
    ///
    /// # Errors
    /// As [`Schema::reach`](crate::schema::Schema::reach).
    pub fn set<'v>(&mut self, path: &str, value: impl Into<Value<'v>>) -> Result<(), Error> {
        let node = SCHEMA.reach(&mut self.tree, &Step::parse_path(path)?)?;
        self.tree.set_value(node, value);
        Ok(())
    }

    /// Replaces the globals whose ids are in `range` with those of `values`, as the engine's
    /// `export globals` does. An id in the range that has no value becomes 0.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the range is empty or passes the last global.
    pub fn export_globals(
        &mut self,
        range: RangeInclusive<i64>,
        values: impl IntoIterator<Item = (i64, i32)>,
    ) -> Result<(), Error> {
        check_range(&range)?;
        let existing = last(self.tree.root(), "script").and_then(|script| script.child("globals"));
        let globals = match existing {
            Some(globals) => globals.id(),
            None => SCHEMA.reach(&mut self.tree, &Step::parse_path("script/globals")?)?,
        };
        self.tree.retain_children(globals, |node| {
            !(node.is("global") && range.contains(&node.int()))
        });
        for (id, value) in values.into_iter().collect::<BTreeMap<_, _>>() {
            if value != 0 && range.contains(&id) {
                let global = self.tree.append(globals, "global", id);
                self.tree.append(global, "int", value);
            }
        }
        Ok(())
    }

    /// The globals in `range` that are not 0, as the engine's `import globals` reads them.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the range is empty or passes the last global.
    pub fn import_globals(&self, range: RangeInclusive<i64>) -> Result<BTreeMap<i64, i32>, Error> {
        check_range(&range)?;
        Ok(self
            .globals()
            .range(range)
            .map(|(&id, &value)| (id, value as i32))
            .collect())
    }
}

fn check_range(range: &RangeInclusive<i64>) -> Result<(), Error> {
    let (first, last) = (*range.start(), *range.end());
    match 0 <= first && first <= last && last <= LAST_GLOBAL {
        true => Ok(()),
        false => Err(invalid!(
            "expected globals within 0 to {LAST_GLOBAL}, found {first} to {last}"
        )),
    }
}
