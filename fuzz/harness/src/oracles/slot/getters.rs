//! What a decoded slot says that it holds, against the reference's reading.

use std::collections::BTreeMap;

use savecheck_codec::GlobalId;
use savecheck_codec::reload::Tree;
use savecheck_codec::slot::{self, GlobalNames, Object, ScriptObjects, ScriptValue};

use crate::expect::{same_bytes, same_items, same_tree};
use crate::plain;
use crate::reference::slot::lumps::{self, INTERPRETER, NAMES, OBJECTS, VERSION};
use crate::reference::slot::maps::{self, MapName};
use crate::reference::slot::rules::BODIES;
use crate::reference::slot::{Slot, fixes, int, key, manifest, names};
use crate::reference::{Node, Value};

/// The lumps that a slot keeps as trees.
fn trees(slot: &slot::Slot) -> [(&'static str, Option<&Tree>); 3] {
    [
        (OBJECTS, slot.objects.as_ref().map(|it| &it.tree)),
        (INTERPRETER, slot.interpreter.as_ref().map(|it| &it.tree)),
        (NAMES, slot.global_names.as_ref().map(|it| &it.tree)),
    ]
}

/// Every field and getter of a slot gives what the reference has.
pub(super) fn has_the_values(expected: &Slot, found: &slot::Slot) {
    same_tree("the state", &expected.save, &plain::tree(&found.save.tree));
    has_the_fix_bits(&expected.fix_bits, found);
    let version = found
        .game_version
        .map(|version| version.to_le_bytes().to_vec());
    assert_eq!(expected.lumps.get(VERSION), version.as_ref(), "the version");
    let unknown = expected.lumps.iter();
    let unknown = unknown.filter(|(name, _)| lumps::kind(name).is_none());
    same_items("the unknown lumps", unknown, &found.unknown_lumps);
    has_the_maps(expected, found);

    let fingerprints = found.manifest.fingerprints().into_iter();
    let fingerprints = fingerprints.map(|((subject, id), hash)| ((subject.name(), id), hash));
    let recorded = manifest::fingerprints(&expected.manifest);
    same_items(
        "the fingerprints",
        recorded,
        BTreeMap::from_iter(fingerprints),
    );
    let dependencies = found.dependencies().into_iter();
    let mut dependencies = Vec::from_iter(dependencies.map(|one| (one.subject.name(), one.id)));
    dependencies.sort_unstable();
    same_items("the dependencies", expected.dependencies(), dependencies);

    for (name, tree) in trees(found) {
        let root = expected.document(name);
        assert_eq!(root.is_some(), tree.is_some(), "whether there is {name}");
        if let (Some(root), Some(tree)) = (root, tree) {
            same_tree(name, &root, &plain::tree(tree));
        }
    }
    if let (Some(root), Some(objects)) = (expected.document(OBJECTS), &found.objects) {
        has_the_objects(&root, objects);
    }
    if let (Some(root), Some(names)) = (expected.document(NAMES), &found.global_names) {
        has_the_names(&root, names);
    }
    if let (Some(root), Some(scripts)) = (expected.document(INTERPRETER), &found.interpreter) {
        assert_eq!(
            root.named("thread").count(),
            scripts.thread_count(),
            "threads"
        );
    }
}

/// Each fix bit is as in these bytes, and those past their end are clear.
pub(super) fn has_the_fix_bits(expected: &[u8], found: &slot::Slot) {
    for bit in 0..=8 * expected.len() {
        let is_set = fixes::is_set(expected, bit);
        assert_eq!(is_set, found.fix_bits.get(bit), "fix bit {bit}");
    }
}

fn has_the_maps(expected: &Slot, found: &slot::Slot) {
    let states = found.maps.iter();
    let states: BTreeMap<_, _> = states
        .map(|(key, state)| (key.lump_name(), state))
        .collect();
    let names = expected.lumps.keys();
    let names: Vec<_> = names.filter_map(|name| MapName::of_lump(name)).collect();
    let lumps = names.iter().map(|name| name.lump());
    same_items("the map state", lumps, states.keys().cloned());
    for (name, state) in names.iter().zip(states.values()) {
        let file = maps::to_temporary(name.part, &expected.lumps[&name.lump()]);
        same_bytes(&name.temporary(), &file, &state.to_temporary().unwrap());
    }
}

fn has_the_names(root: &Node, found: &GlobalNames) {
    let entries = names::entries(root);
    let by_id = entries.map(|(id, name)| (GlobalId(id), String::from_utf8_lossy(name)));
    same_items("the names", BTreeMap::from_iter(by_id), found.by_id());

    let own = names::entries(root).map(|(_, name)| String::from_utf8_lossy(name));
    let respelt = own.map(|name| format!(" {}\n", name.to_ascii_uppercase()));
    for name in respelt.chain(["boss".into(), "\u{fffd}".into()]) {
        let folded = names::fold(name.as_bytes());
        assert_eq!(folded, GlobalNames::fold(&name), "{name:?} folded");
        let first = names::entries(root).find(|(_, other)| names::fold(other) == folded);
        let id = first.map(|(id, _)| GlobalId(id));
        assert_eq!(id, found.id_of(&name), "the id of {name:?}");
    }
}

fn has_the_objects(root: &Node, found: &ScriptObjects) {
    let objects = root.named("object").map(|node| (key(node), body(node)));
    let objects: BTreeMap<_, _> = objects.collect();
    let copies = found
        .objects()
        .into_iter()
        .map(|(id, object)| (id, as_body(object)));
    same_items("the objects", objects.clone(), copies);

    let index = found.index();
    assert_eq!(objects.len(), index.count(), "the number of objects");
    let beside = |&id: &i64| [id.saturating_sub(1), id, id.saturating_add(1)];
    for id in objects.keys().flat_map(beside) {
        let viewed = index.get(id).map(|view| as_body(view.into()));
        same_items(&format!("object {id}"), objects.get(&id), viewed.as_ref());
    }

    let binding = |node: &Node| Some((GlobalId(key(node) as i32), int(node.first("ref")?)?));
    let bound = BTreeMap::from_iter(root.named("global").filter_map(binding));
    same_items("the bound globals", bound, found.globals());
}

/// An object's content, in the form of [`as_body`]. What is not as it should be reads as nothing.
fn body(object: &Node) -> Node {
    let text = |node: &Node| node.value.as_bytes().unwrap_or_default().to_vec();
    let value = |name: &[u8], node: &Node| {
        let mut value = Node::new(name, key(node));
        match (node.first("ref").and_then(int), &node.value) {
            (Some(id), _) => value = reference(name, id),
            (None, Value::Float(_)) => value.value = node.value.clone(),
            _ => {}
        }
        value
    };
    let Some(node) = BODIES.iter().find_map(|name| object.first(name)) else {
        return Node::new("string", "");
    };
    let mut body = Node::new(&node.name, Value::Null);
    match &node.name[..] {
        b"string" => body.value = Value::Bytes(text(node)),
        b"array" => body.children = node.named("value").map(|one| value(b"", one)).collect(),
        _ => {
            let field = |field: &Node| Some(value(&text(field), field.first("value")?));
            body.children = node.named("field").filter_map(field).collect();
        }
    }
    body
}

/// An object as a tree with a node for each value, so that floats are compared by their bits.
fn as_body(object: Object) -> Node {
    let value = |name: &[u8], value| match value {
        ScriptValue::Int(int) => Node::new(name, int),
        ScriptValue::Float(float) => Node::new(name, float),
        ScriptValue::Reference(id) => reference(name, id),
    };
    let (name, children) = match object {
        Object::String(text) => return Node::new("string", Value::Bytes(text)),
        Object::Array(values) => ("array", values.iter().map(|&one| value(b"", one)).collect()),
        Object::Record(fields) => {
            let fields = fields.iter().map(|field| value(&field.name, field.value));
            ("record", fields.collect())
        }
    };
    Node {
        children,
        ..Node::new(name, Value::Null)
    }
}

fn reference(name: &[u8], id: i64) -> Node {
    let mut node = Node::new(name, Value::Null);
    node.add("ref", id);
    node
}
