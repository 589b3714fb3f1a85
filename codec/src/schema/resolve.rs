//! The one resolver. It finds the node that a path means, as the engine does when a node repeats.

use std::collections::BTreeMap;

use super::row::{Kind, Presence};
use super::table::{Place, Schema, split_names};
use crate::error::Error;
use crate::id::Entity;
use crate::path::{Path, Step};
use crate::reload::{self, Guide, NodeView};
use crate::text::excerpt;
use crate::value::Value;
use crate::{bits, limits};

/// A node of a document or of a tree, with its place in a schema.
#[derive(Debug, Clone, Copy)]
pub struct Resolved<N> {
    /// The node.
    pub node: N,
    /// Its place; `None` if the schema does not know it.
    pub place: Option<Place>,
}

impl<'a, N: NodeView<'a>> Resolved<N> {
    /// The child with this name and key: the nth of them, or else the one that the engine uses.
    pub(super) fn pick(self, name: &[u8], key: Option<i64>, nth: Option<usize>) -> Option<Self> {
        let place = self.place.child(name);
        let node = match nth {
            Some(nth) => self.twins(name, key).nth(nth.checked_sub(1)?),
            None => used_one(self.twins(name, key), place),
        }?;
        Some(Self { node, place })
    }

    /// The children with this name and, if one is given, this key.
    pub(super) fn twins(self, name: &[u8], key: Option<i64>) -> impl Iterator<Item = N> {
        self.node.children().filter(move |child| {
            // Siblings' names of one length mostly differ at once, which spares a call.
            let other = child.name();
            let is_named =
                other.len() == name.len() && other.first() == name.first() && other == name;
            is_named && key.is_none_or(|key| child.value().exact_int() == Some(key))
        })
    }

    /// The child with this name and key that the engine uses.
    pub(crate) fn entry(self, name: &str, key: i64) -> Option<Self> {
        self.pick(name.as_bytes(), Some(key), None)
    }

    /// The node at a path of names with no keys, such as `state/gold`.
    pub fn at(self, names: &str) -> Option<Self> {
        split_names(names).try_fold(self, |parent, name| parent.pick(name, None, None))
    }

    /// The integer at a path of names, cut to 32 bits as in the engine; 0 if there is none.
    pub fn int_at(self, names: &str) -> i32 {
        self.at(names).map_or(0, Self::int)
    }

    /// The node's integer, cut to 32 bits as in the engine. A whole float or text of digits counts
    /// as one, and any other value as 0.
    pub fn int(self) -> i32 {
        self.node.value().exact_int().unwrap_or(0) as i32
    }

    /// The keyed nodes at a path of names, such as `party/slot`, in the order of their keys. As in
    /// the engine, one whose key is out of range or comes again later does not count.
    pub fn entries(self, names: &str) -> impl Iterator<Item = Self> + use<'a, N> {
        let (parent, name) = match names.rsplit_once('/') {
            Some((above, name)) => (self.at(above), name),
            None => (Some(self), names),
        };
        let place = parent.and_then(|parent| parent.place.child(name.as_bytes()));
        let entries = parent.zip(place);
        let entries = entries.map(|(parent, place)| parent.entries_at(place));
        let nodes = entries.unwrap_or_default().into_iter();
        nodes.map(move |node| Self { node, place })
    }

    /// The children at a keyed place that the engine uses, in the order of their keys.
    fn entries_at(self, place: Place) -> Vec<N> {
        let row = place.row();
        let with_keys = || {
            self.twins(row.name().as_bytes(), None).filter_map(|node| {
                let key = node.value().exact_int()?;
                row.range.contains(&key).then_some((key, node))
            })
        };
        // The engine writes them in order.
        let mut in_order = Vec::new();
        let mut last_key = None;
        for (key, node) in with_keys() {
            if last_key.replace(key) >= Some(key) {
                let mut by_key = BTreeMap::new();
                by_key.extend(with_keys());
                return by_key.into_values().collect();
            }
            in_order.push(node);
        }
        in_order
    }

    /// The children that the engine reads, in the schema's order. The items of a list are left
    /// out: none of them names anything in a game, and there can be millions.
    pub fn children(self) -> Vec<Self> {
        let mut children = Vec::new();
        for place in self.place.into_iter().flat_map(Place::children) {
            self.for_each_at(place, |child| children.push(child));
        }
        children
    }

    /// Visits those of [`children`](Self::children) that are at one place.
    fn for_each_at(self, place: Place, mut visit: impl FnMut(Self)) {
        let row = place.row();
        let mut visit = |node| {
            let place = Some(place);
            visit(Self { node, place });
        };
        if row.kind == Kind::Key {
            self.entries_at(place).into_iter().for_each(visit);
        } else if !row.list
            && row.presence != Presence::Obsolete
            && let Some(child) = used_one(self.twins(row.name().as_bytes(), None), Some(place))
        {
            visit(child);
        }
    }

    /// Visits this node and each descendant that the engine reads, if it names one of these kinds
    /// of thing. It is given the kind and the id.
    pub fn for_each_reference(self, kinds: &[Entity], visit: &mut dyn FnMut(Self, Entity, i64)) {
        let Some(place) = self.place else { return };
        if let Some(reference) = place.row().reference
            && kinds.contains(&reference.entity)
            && let Some(id) = reference.id(self.int().into())
        {
            visit(self, reference.entity, id);
        }
        // No row that can nest without end has a reference, so this goes a few levels deep.
        for child in place.children().filter(|child| child.leads_to(kinds)) {
            self.for_each_at(child, |child| child.for_each_reference(kinds, visit));
        }
    }

    /// The node at a path.
    ///
    /// # Errors
    /// [`Error::BadPath`] if a step lacks a key that it needs, or has one that it cannot have.
    pub fn find(self, path: &Path) -> Result<Option<Self>, Error> {
        let (found, missing) = self.follow(&path.steps)?;
        Ok(missing.is_empty().then_some(found))
    }

    /// Follows steps for as long as their nodes exist. Returns the last node and the steps left.
    pub(super) fn follow(self, steps: &[Step]) -> Result<(Self, &[Step]), Error> {
        let mut place = self.place;
        for step in steps {
            place = place.child(&step.name);
            check_key(step, place)?;
        }
        let mut found = self;
        for (index, step) in steps.iter().enumerate() {
            match found.pick(&step.name, step.key, step.nth) {
                Some(child) => found = child,
                None => return Ok((found, &steps[index..])),
            }
        }
        Ok((found, &[]))
    }

    /// The value at a path; `None` if it is absent. One bit of a bit set is the integer 1 or 0.
    ///
    /// # Errors
    /// As [`find`](Self::find), and [`Error::OutOfRange`] for a bit that no set has.
    pub fn get(self, path: &Path) -> Result<Option<Value<'a>>, Error> {
        let Some(BitPath { set, bit }) = BitPath::of(self.place, path)? else {
            return Ok(self.find(path)?.map(|found| found.node.value()));
        };
        let bytes = self.find(&set)?.and_then(|set| set.node.value().bytes());
        Ok(bytes.map(|bytes| Value::Int(bits::is_set(bytes, bit).into())))
    }
}

/// Which of the twins at a place the engine uses.
fn used_one<N>(twins: impl Iterator<Item = N>, place: Option<Place>) -> Option<N> {
    let last_counts = place.last_counts();
    let mut used = None;
    for twin in twins {
        used = Some(twin);
        if !last_counts {
            break;
        }
    }
    used
}

fn check_key(step: &Step, place: Option<Place>) -> Result<(), Error> {
    let name = excerpt(&step.name);
    // `#n` alone reaches a keyed node whose key is no integer.
    if place.is_keyed() && step.key.is_none() && step.nth.is_none() {
        let message = format!("`{name}` needs a key, as in `{name}[0]`");
        return Err(Error::BadPath(message));
    }
    if !place.is_keyed() && step.key.is_some() {
        return Err(Error::BadPath(format!("`{name}` takes no key")));
    }
    Ok(())
}

/// A path to one bit, such as `tags/data[42]`.
pub(super) struct BitPath {
    pub(super) set: Path,
    pub(super) bit: usize,
}

impl BitPath {
    /// `None` if the path, which starts at `root`, leads to anything but a bit.
    pub(super) fn of(root: Option<Place>, path: &Path) -> Result<Option<Self>, Error> {
        if kind_at(root, path) != Some(Kind::Bit) {
            return Ok(None);
        }
        let mut set = path.clone();
        let bit = set.steps.last_mut().and_then(|step| step.key.take());
        let bit = bit.unwrap_or_default();
        let range = 0..=limits::MAX_BITS as i64 - 1;
        if !range.contains(&bit) {
            return Err(Error::OutOfRange {
                path: path.to_string(),
                range,
                found: bit,
            });
        }
        let bit = bit as usize;
        Ok(Some(Self { set, bit }))
    }
}

fn place_at(root: Option<Place>, path: &Path) -> Option<Place> {
    let mut names = path.steps.iter().map(|step| &step.name);
    names.try_fold(root?, |place, name| place.child(name))
}

fn kind_at(root: Option<Place>, path: &Path) -> Option<Kind> {
    let has_key = path.steps.last().is_some_and(|step| step.key.is_some());
    match place_at(root, path)?.row().kind {
        Kind::Bits if has_key => Some(Kind::Bit),
        kind => Some(kind),
    }
}

impl Schema {
    /// Starts resolving at a document's root.
    pub fn resolve<N>(&'static self, root: N) -> Resolved<N> {
        Resolved {
            node: root,
            place: Some(self.root()),
        }
    }

    /// The place of a path; `None` if the schema does not know it.
    pub fn place_of(&'static self, path: &Path) -> Option<Place> {
        place_at(Some(self.root()), path)
    }

    /// What a path holds; `None` if the schema does not know it.
    pub fn kind_of(&'static self, path: &Path) -> Option<Kind> {
        kind_at(Some(self.root()), path)
    }

    /// The path of a node, as a finding spells it.
    pub fn path_of<'a>(&'static self, node: impl NodeView<'a>) -> String {
        let mut place = Some(self.root());
        let mut steps = Vec::new();
        for &[parent, child] in node.lineage().array_windows() {
            place = place.child(child.name());
            steps.push(reload::step_to(parent, child, place));
        }
        steps.join("/")
    }
}
