//! Changes to a tree that its schema allows. A refused change leaves the tree as it was.

use super::resolve::{BitPath, Resolved};
use super::row::{Kind, Presence};
use super::table::{Place, Schema};
use crate::error::Error;
use crate::path::{Path, Step};
use crate::reload::{Guide, NodeId, Tree, TreeNode};
use crate::value::{NewValue, Value};
use crate::{bits, text};

/// The engine saves bits 0 and 1 of a set, and never loads them.
pub(crate) const FIRST_LOADED_BIT: usize = 2;

impl Schema {
    /// Sets the value at a path. Nodes that are missing on the way are added, in the engine's order.
    ///
    /// # Errors
    /// [`Error::BadPath`], [`Error::UnknownPath`], [`Error::WrongType`], [`Error::OutOfRange`] or
    /// [`Error::Text`], for what the schema forbids.
    pub fn set(
        &'static self,
        tree: &mut Tree,
        path: &Path,
        value: NewValue<'_>,
    ) -> Result<(), Error> {
        if let Some(bit_path) = BitPath::of(Some(self.root()), path)? {
            let on = as_switch(value).ok_or_else(|| wrong_type(path, "1 or 0", value))?;
            return self.set_bit(tree, path, &bit_path, on);
        }
        let place = self.place_of(path);
        let kind = place.map_or(Kind::Any, |place| place.row().kind);
        if kind == Kind::Flag && as_switch(value) == Some(false) {
            return self.remove(tree, path).map(drop);
        }

        let latin1;
        let stored = match value {
            NewValue::Stored(stored) => stored,
            NewValue::Text(_) if matches!(kind, Kind::Blob | Kind::Bits) => {
                return Err(wrong_type(path, "bytes", value));
            }
            NewValue::Text(text) => {
                latin1 = text::latin1(text)?;
                Value::Bytes(&latin1)
            }
            NewValue::Switch(true) => Value::Null,
            NewValue::Switch(false) => return Err(wrong_type(path, expected(kind), value)),
        };
        let stored =
            fit(stored, kind, path).ok_or_else(|| wrong_type(path, expected(kind), value))?;
        if let (Some(place), Value::Int(int)) = (place, stored)
            && kind == Kind::Int
        {
            check_range(place, int, path)?;
        }
        let node = self.reach(tree, path)?;
        tree.set_value(node, stored);
        Ok(())
    }

    /// Removes the node at a path with all that is in it, or clears a bit. Says whether it was there.
    /// A bit always is, even one that was clear already.
    ///
    /// # Errors
    /// [`Error::BadPath`], or [`Error::OutOfRange`] for a bit that the engine does not load.
    pub fn remove(&'static self, tree: &mut Tree, path: &Path) -> Result<bool, Error> {
        if path.steps.is_empty() {
            return Err(Error::BadPath("the root cannot be removed".into()));
        }
        if let Some(bit_path) = BitPath::of(Some(self.root()), path)? {
            return self.set_bit(tree, path, &bit_path, false).map(|()| true);
        }
        let found = self.resolve(tree.root()).find(path)?;
        let Some(node) = found.map(|found| found.node.id()) else {
            return Ok(false);
        };
        tree.remove(node);
        Ok(true)
    }

    fn set_bit(
        &'static self,
        tree: &mut Tree,
        path: &Path,
        bit_path: &BitPath,
        on: bool,
    ) -> Result<(), Error> {
        let Some(set) = self.resolve(tree.root()).find(&bit_path.set)? else {
            let message = format!("the save has no `{}` to hold the bit", bit_path.set);
            return Err(Error::BadPath(message));
        };
        // The number of bits is in a sibling of the node that holds them.
        let section = set.node.parent();
        let count = section.and_then(|section| section.child("count"));
        let count = count.and_then(|count| count.value().exact_int());
        let loaded = FIRST_LOADED_BIT as i64..=count.unwrap_or(0).saturating_sub(1);
        if !loaded.contains(&(bit_path.bit as i64)) {
            return Err(Error::OutOfRange {
                path: path.to_string(),
                range: loaded,
                found: bit_path.bit as i64,
            });
        }
        let node = set.node.id();
        let mut bytes = set.node.value().bytes().unwrap_or_default().to_vec();
        bits::switch(&mut bytes, bit_path.bit, on);
        tree.set_value(node, &bytes[..]);
        Ok(())
    }

    /// The node at a path, which is added with whatever is missing on the way to it.
    pub(crate) fn reach(&'static self, tree: &mut Tree, path: &Path) -> Result<NodeId, Error> {
        let (found, missing) = self.resolve(tree.root()).follow(&path.steps)?;
        check_additions(found, missing, path)?;
        let mut node = found.node.id();
        let mut place = found.place;
        for step in missing {
            node = add(tree, node, place, &step.name, step.key);
            place = place.child(&step.name);
        }
        Ok(node)
    }
}

impl Place {
    /// Gives a node of this place each child that the engine always writes and that it lacks.
    /// It recurses only as deep as the table nests such nodes.
    pub(crate) fn complete(self, tree: &mut Tree, node: NodeId) {
        for place in self.children() {
            let row = place.row();
            let is_needed = matches!(row.presence, Presence::Essential | Presence::Always);
            if !is_needed || tree.node(node).child(row.name()).is_some() {
                continue;
            }
            let child = add(tree, node, Some(self), row.name().as_bytes(), None);
            match row.kind {
                Kind::Int if !row.repeats_key => tree.set_value(child, 0),
                Kind::Float => tree.set_value(child, 0.0),
                Kind::Text | Kind::Blob | Kind::Bits => tree.set_value(child, b""),
                _ => {}
            }
            place.complete(tree, child);
        }
    }
}

/// Refuses, before anything is added, steps that the schema does not allow below `parent`.
fn check_additions(
    parent: Resolved<TreeNode<'_>>,
    steps: &[Step],
    path: &Path,
) -> Result<(), Error> {
    let mut above = parent.place;
    for (index, step) in steps.iter().enumerate() {
        let place = above.child(&step.name);
        let takes_any_child = above.is_none_or(|above| above.row().open);
        if place.is_none() && !takes_any_child {
            return Err(Error::UnknownPath(path.to_string()));
        }
        if let (Some(place), Some(key)) = (place, step.key) {
            check_range(place, key, path)?;
        }
        // `#n` can add only the next entry of a list, or a first node.
        let earlier_twins = match index {
            0 => parent.twins(&step.name, step.key).count(),
            _ => 0,
        };
        let is_list = place.is_some_and(|place| place.row().list);
        let is_next = step.nth.is_none_or(|nth| nth == earlier_twins + 1);
        let lacks_key = place.is_keyed() && step.key.is_none();
        if !is_next || lacks_key || (earlier_twins > 0 && !is_list) {
            let name = text::excerpt(&step.name);
            return Err(Error::BadPath(format!(
                "there is no such `{name}` to change"
            )));
        }
        above = place;
    }
    Ok(())
}

/// Adds a child where the engine would write it. `above` is the parent's place.
fn add(
    tree: &mut Tree,
    parent: NodeId,
    above: Option<Place>,
    name: &[u8],
    key: Option<i64>,
) -> NodeId {
    let place = above.child(name);
    let value = if place.is_some_and(|place| place.row().repeats_key) {
        tree.node(parent).value().exact_int()
    } else {
        key
    };
    let node = tree.append(parent, name, value.map_or(Value::Null, Value::Int));
    // The order of a list's entries is their meaning, so a new one stays last.
    if let Some(place) = place.filter(|place| !place.row().list) {
        tree.move_before(node, |sibling| {
            let sibling_rank = above.child(sibling.name()).map_or(0, Place::rank);
            let has_higher_key = key.is_some_and(|key| sibling.int() > key);
            sibling_rank > place.rank() || (sibling_rank == place.rank() && has_higher_key)
        });
    }
    node
}

/// The value as a node of this kind stores it; `None` if it cannot.
fn fit<'v>(value: Value<'v>, kind: Kind, path: &Path) -> Option<Value<'v>> {
    match (kind, value) {
        (Kind::Any, _)
        | (Kind::Container | Kind::Flag, Value::Null)
        | (Kind::Int, Value::Int(_))
        | (Kind::Float, Value::Float(_))
        | (Kind::Text | Kind::Blob | Kind::Bits, Value::Bytes(_)) => Some(value),
        (Kind::Flag, Value::Int(1)) => Some(Value::Null),
        (Kind::Float, Value::Int(int)) => Some(f64::from(i32::try_from(int).ok()?).into()),
        // A keyed node can be added, but its value is the key in its path.
        (Kind::Key, _) => {
            let key = Value::Int(path.steps.last()?.key?);
            (value == Value::Null || value == key).then_some(key)
        }
        _ => None,
    }
}

fn as_switch(value: NewValue<'_>) -> Option<bool> {
    match value {
        NewValue::Switch(on) => Some(on),
        NewValue::Stored(Value::Int(0)) => Some(false),
        NewValue::Stored(Value::Int(1)) => Some(true),
        _ => None,
    }
}

fn expected(kind: Kind) -> &'static str {
    match kind {
        Kind::Container | Kind::Key => "no value, since only its children hold any",
        Kind::Flag | Kind::Bit => "true or false",
        Kind::Int => "an integer",
        Kind::Float => "a number",
        Kind::Text => "text",
        Kind::Blob | Kind::Bits => "bytes",
        Kind::Any => "a value",
    }
}

fn wrong_type(path: &Path, expected: &'static str, found: NewValue<'_>) -> Error {
    Error::WrongType {
        path: path.to_string(),
        expected,
        found: found.to_string(),
    }
}

fn check_range(place: Place, found: i64, path: &Path) -> Result<(), Error> {
    let range = &place.row().range;
    if range.contains(&found) {
        return Ok(());
    }
    Err(Error::OutOfRange {
        path: path.to_string(),
        range: range.clone(),
        found,
    })
}
