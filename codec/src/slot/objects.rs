//! `scriptobjs.bin`: script values that are not integers.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use hashbrown::HashSet;

use super::rules;
use crate::id::GlobalId;
use crate::reload::{Node, NodeId, Tree, TreeNode};
use crate::rsav::{LAST_GLOBAL, LAST_NPC};
use crate::schema::build::{MAX, any, int, key, node, text};
use crate::schema::{Row, Schema};
use crate::{Findings, Value};

pub(super) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema::new("scriptobjs", ROWS));

#[rustfmt::skip]
static ROWS: &[Row] = &[
    node("", "Script objects"),
    key("object", MAX, "Object id. It has exactly one of the next three"),
    text("object/string", "A string").optional(),
    node("object/array", "An array").optional(),
    any("object/array/value", "The next element: an integer, a float, or nothing and a ref").list(),
    int("object/array/value/ref", "An object's id").optional(),
    node("object/record", "An object with named fields").optional(),
    text("object/record/field", "The field's name").list(),
    any("object/record/field/value", "As an array's element").essential(),
    int("object/record/field/value/ref", "An object's id").optional(),
    key("global", LAST_GLOBAL, "A global that is bound to an object"),
    int("global/ref", "The object's id").essential(),
    key("npc", LAST_NPC, "An NPC instance of the current map that has extra data"),
    int("npc/ref", "The id of the object that holds it").essential(),
];

/// What an array's element or a record's field holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ScriptValue {
    /// An integer.
    Int(i64),
    /// A float.
    Float(f64),
    /// The id of an [`Object`].
    Reference(i64),
}

impl ScriptValue {
    fn read(node: TreeNode<'_>) -> Self {
        match (node.child_int("ref"), node.value()) {
            (Some(id), _) => Self::Reference(id),
            (None, Value::Float(float)) => Self::Float(float),
            (None, _) => Self::Int(node.int()),
        }
    }
}

/// A script value that is not a number. Objects may refer to each other in cycles.
#[derive(Debug, Clone, PartialEq)]
pub enum Object {
    /// 8-bit text.
    String(Vec<u8>),
    /// Values in order.
    Array(Vec<ScriptValue>),
    /// Values by name.
    Record(Vec<RecordField>),
}

impl From<ObjectView<'_>> for Object {
    fn from(view: ObjectView<'_>) -> Self {
        let own = |(name, value): (&[u8], _)| RecordField {
            name: name.to_vec(),
            value,
        };
        match view {
            ObjectView::String(text) => Self::String(text.to_vec()),
            ObjectView::Array(values) => Self::Array(values.collect()),
            ObjectView::Record(fields) => Self::Record(fields.map(own).collect()),
        }
    }
}

/// One named value of an [`Object::Record`].
#[derive(Debug, Clone, PartialEq)]
pub struct RecordField {
    /// Its name, as 8-bit text.
    pub name: Vec<u8>,
    /// What it holds.
    pub value: ScriptValue,
}

/// An [`Object`] that is read from the tree as it is used, and takes no memory of its own.
pub enum ObjectView<'t> {
    /// 8-bit text.
    String(&'t [u8]),
    /// Values in order.
    Array(Box<dyn Iterator<Item = ScriptValue> + 't>),
    /// Names, as 8-bit text, and their values.
    Record(Box<dyn Iterator<Item = (&'t [u8], ScriptValue)> + 't>),
}

impl<'t> ObjectView<'t> {
    fn of(body: Option<TreeNode<'t>>) -> Self {
        let read_field = |field: TreeNode<'t>| {
            let name = field.value().bytes().unwrap_or_default();
            Some((name, ScriptValue::read(field.child("value")?)))
        };
        match body {
            Some(array) if array.is("array") => {
                let values = array.children_named("value");
                Self::Array(Box::new(values.map(ScriptValue::read)))
            }
            Some(record) if record.is("record") => {
                let fields = record.children_named("field");
                Self::Record(Box::new(fields.filter_map(read_field)))
            }
            Some(string) => Self::String(string.value().bytes().unwrap_or_default()),
            None => Self::String(&[]),
        }
    }
}

/// The names of the children that can hold an object's content. Of several, the first here counts.
const BODY_NAMES: [&str; 3] = ["array", "record", "string"];

/// The child that holds an object's content.
fn body_of(object: TreeNode<'_>) -> Option<TreeNode<'_>> {
    BODY_NAMES.into_iter().find_map(|name| object.child(name))
}

/// Finds objects by their ids, in a few bytes for each.
#[derive(Debug)]
pub struct ObjectIndex<'t> {
    tree: &'t Tree,
    /// Each id once, in order, with the body of its object.
    bodies: Vec<(i64, Option<NodeId>)>,
}

impl<'t> ObjectIndex<'t> {
    /// How many objects there are.
    pub fn count(&self) -> usize {
        self.bodies.len()
    }

    /// The object with this id. Of several, the last counts.
    pub fn get(&self, id: i64) -> Option<ObjectView<'t>> {
        let place = self.bodies.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        let (_, body) = self.bodies[place];
        Some(ObjectView::of(body.map(|body| self.tree.node(body))))
    }
}

/// The objects of a save, and what is bound to them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScriptObjects {
    /// The nodes, unknown ones included.
    pub tree: Tree,
}

impl ScriptObjects {
    /// A way to read the objects without copying them.
    pub fn index(&self) -> ObjectIndex<'_> {
        let objects = || self.tree.root().children_named("object");
        let mut bodies = Vec::with_capacity(objects().count());
        for object in objects() {
            bodies.push((object.int(), body_of(object).map(TreeNode::id)));
        }
        // The sort is stable, so this puts the last object with an id ahead of the others.
        bodies.reverse();
        bodies.sort_by_key(|&(id, _)| id);
        bodies.dedup_by_key(|&mut (id, _)| id);
        ObjectIndex {
            tree: &self.tree,
            bodies,
        }
    }

    /// A copy of every object, by id. It can take ten times the memory of the lump.
    pub fn objects(&self) -> BTreeMap<i64, Object> {
        let mut objects = BTreeMap::new();
        for node in self.tree.root().children_named("object") {
            objects.insert(node.int(), ObjectView::of(body_of(node)).into());
        }
        objects
    }

    /// The id of the object that each bound global holds.
    pub fn globals(&self) -> BTreeMap<GlobalId, i64> {
        let mut globals = BTreeMap::new();
        for node in self.tree.root().children_named("global") {
            if let Some(object) = node.child_int("ref") {
                globals.insert(bound_global(node), object);
            }
        }
        globals
    }

    /// Frees the globals that `unbind` picks from their objects, which stay.
    pub(super) fn unbind_globals(&mut self, unbind: impl Fn(GlobalId) -> bool) {
        let root = self.tree.root().id();
        self.tree.retain_children(root, |node| {
            !(node.is("global") && unbind(bound_global(node)))
        });
    }
}

fn bound_global(binding: TreeNode<'_>) -> GlobalId {
    GlobalId(binding.int() as i32)
}

/// The ids that references may have; `None` if the lump is too damaged to tell.
pub(super) type ObjectIds = Option<HashSet<i64>>;

/// The ids of the lump's objects.
pub(super) fn ids(root: Node<'_>) -> HashSet<i64> {
    root.children_named("object")
        .filter_map(|object| object.value().int())
        .collect()
}

/// The rules that the schema cannot state.
pub(super) fn check(root: Node<'_>, ids: &ObjectIds, findings: &mut Findings) {
    for object in root.children_named("object") {
        check_object(object, ids, findings);
    }
    for binding in root.children() {
        if binding.is("global") || binding.is("npc") {
            check_reference(binding, ids, findings);
        }
    }
}

fn check_object(object: Node<'_>, ids: &ObjectIds, findings: &mut Findings) {
    let is_body = |node: &Node<'_>| BODY_NAMES.iter().any(|name| node.is(name));
    let bodies = object.children().filter(is_body).count();
    if bodies != 1 {
        let message = format_args!("expected one string, array or record, found {bodies}");
        findings.add(&rules::BAD_SCRIPT_VALUE, object.span(), "", message);
    }
    if let Some(array) = object.child("array") {
        check_values(array, ids, findings);
    }
    if let Some(record) = object.child("record") {
        for field in record.children_named("field") {
            check_values(field, ids, findings);
        }
    }
}

/// Checks that each `value` of `holder` is either a number or a reference to an object.
pub(super) fn check_values(holder: Node<'_>, ids: &ObjectIds, findings: &mut Findings) {
    for value in holder.children_named("value") {
        match (value.value(), value.child("ref")) {
            (Value::Int(_) | Value::Float(_), None) => {}
            (Value::Null, Some(_)) => check_reference(value, ids, findings),
            (found, _) => {
                let message = format_args!("expected either a number or a `ref`, found {found}");
                findings.add(&rules::BAD_SCRIPT_VALUE, value.span(), "", message);
            }
        }
    }
}

fn check_reference(holder: Node<'_>, ids: &ObjectIds, findings: &mut Findings) {
    if let Some(ids) = ids
        && let Some(reference) = holder.child("ref")
        && let Value::Int(id) = reference.value()
        && !ids.contains(&id)
    {
        let message = format_args!("expected the id of an object, found {id}");
        let span = reference.value_span();
        findings.add(&rules::DANGLING_REFERENCE, span, "", message);
    }
}
