//! `scriptobjs.bin`: script values that are not integers.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use hashbrown::HashSet;

use super::rules;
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

/// What an array, a field, a local or the value stack holds.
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
    pub(super) fn read(node: TreeNode<'_>) -> Self {
        match (node.child_int("ref"), node.value()) {
            (Some(id), _) => Self::Reference(id),
            (None, Value::Float(float)) => Self::Float(float),
            (None, _) => Self::Int(node.int()),
        }
    }

    pub(super) fn read_all(parent: Option<TreeNode<'_>>) -> Vec<Self> {
        parent
            .into_iter()
            .flat_map(|parent| parent.children_named("value"))
            .map(Self::read)
            .collect()
    }

    pub(super) fn write(self, tree: &mut Tree, parent: NodeId) {
        let node = tree.append(parent, "value", Value::Null);
        match self {
            Self::Int(int) => tree.set_value(node, int),
            Self::Float(float) => tree.set_value(node, Value::Float(float)),
            Self::Reference(id) => _ = tree.append(node, "ref", id),
        }
    }

    pub(super) fn write_all(values: &[Self], tree: &mut Tree, parent: NodeId, name: &str) {
        let list = tree.append(parent, name, Value::Null);
        for value in values {
            value.write(tree, list);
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
    Record(Vec<(Vec<u8>, ScriptValue)>),
}

/// The objects of a save, and what is bound to them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScriptObjects {
    /// The nodes, unknown ones included.
    pub tree: Tree,
}

impl Default for ScriptObjects {
    fn default() -> Self {
        Self {
            tree: Tree::new(SCHEMA.root_name),
        }
    }
}

impl ScriptObjects {
    /// Every object, by id.
    pub fn objects(&self) -> BTreeMap<i64, Object> {
        let field = |field: TreeNode<'_>| {
            let name = field.value().bytes().unwrap_or_default().to_vec();
            Some((name, ScriptValue::read(field.child("value")?)))
        };
        let read = |node: TreeNode<'_>| match (node.child("array"), node.child("record")) {
            (Some(array), _) => Object::Array(ScriptValue::read_all(Some(array))),
            (_, Some(record)) => {
                Object::Record(record.children_named("field").filter_map(field).collect())
            }
            _ => Object::String(node.child_bytes("string").unwrap_or_default().to_vec()),
        };
        self.tree
            .root()
            .children_named("object")
            .map(|node| (node.int(), read(node)))
            .collect()
    }

    /// The id of the object that each bound global holds.
    pub fn globals(&self) -> BTreeMap<i64, i64> {
        self.bindings("global")
    }

    /// The id of the object that holds each NPC instance's extra data.
    pub fn npc_extras(&self) -> BTreeMap<i64, i64> {
        self.bindings("npc")
    }

    /// Adds an object, or replaces the one with this id.
    pub fn insert(&mut self, id: i64, object: &Object) {
        let node = self.tree.replace_keyed("object", id);
        match object {
            Object::String(text) => _ = self.tree.append(node, "string", &text[..]),
            Object::Array(values) => ScriptValue::write_all(values, &mut self.tree, node, "array"),
            Object::Record(fields) => {
                let record = self.tree.append(node, "record", Value::Null);
                for (name, value) in fields {
                    let field = self.tree.append(record, "field", &name[..]);
                    value.write(&mut self.tree, field);
                }
            }
        }
    }

    /// Makes a global hold an object.
    pub fn bind_global(&mut self, global: i64, object: i64) {
        self.bind("global", global, object);
    }

    /// Makes an object an NPC instance's extra data.
    pub fn bind_npc(&mut self, instance: i64, object: i64) {
        self.bind("npc", instance, object);
    }

    /// Frees the globals that `unbind` picks from their objects, which stay.
    pub fn unbind_globals(&mut self, unbind: impl Fn(i64) -> bool) {
        let root = self.tree.root().id();
        self.tree
            .retain_children(root, |node| !(node.is("global") && unbind(node.int())));
    }

    fn bind(&mut self, name: &str, key: i64, object: i64) {
        let node = self.tree.replace_keyed(name, key);
        self.tree.append(node, "ref", object);
    }

    fn bindings(&self, name: &str) -> BTreeMap<i64, i64> {
        let all = self.tree.root().children_named(name);
        all.filter_map(|node| Some((node.int(), node.child_int("ref")?)))
            .collect()
    }
}

/// The ids that references may have; `None` if the lump is too damaged to tell.
pub(super) type ObjectIds = Option<HashSet<i64>>;

pub(super) fn ids(root: Node<'_>) -> HashSet<i64> {
    root.children_named("object")
        .filter_map(|object| object.value().int())
        .collect()
}

/// The rules that the schema cannot state.
pub(super) fn check(root: Node<'_>, ids: &ObjectIds, findings: &mut Findings) {
    for object in root.children_named("object") {
        let bodies = object.children().filter(|body| {
            ["string", "array", "record"]
                .iter()
                .any(|name| body.is(name))
        });
        let count = bodies.count();
        if count != 1 {
            let message = format_args!("expected one string, array or record, found {count}");
            findings.add(&rules::BAD_SCRIPT_VALUE, object.span(), "", message);
        }
        let fields = object
            .child("record")
            .into_iter()
            .flat_map(|record| record.children_named("field"));
        for holder in object.child("array").into_iter().chain(fields) {
            check_values(holder, ids, findings);
        }
    }
    for binding in root
        .children()
        .filter(|node| node.is("global") || node.is("npc"))
    {
        check_reference(binding, ids, findings);
    }
}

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
    if let (Some(reference), Some(ids)) = (holder.child("ref"), ids)
        && let Value::Int(id) = reference.value()
        && !ids.contains(&id)
    {
        let message = format_args!("expected the id of an object, found {id}");
        findings.add(
            &rules::DANGLING_REFERENCE,
            reference.value_span(),
            "",
            message,
        );
    }
}
