//! Saves of every format for the operations to work on.

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::{Contents, Data};

use super::model::{Lumps, Maps, Model, decode_slot};
use super::names;
use crate::generate::edges::{self, I32, I64, one_in};
use crate::generate::{AnyTag, AnyTree, GameTag, OddSave, SoundSave, pick_route};
use crate::plain;
use crate::reference::tools::globals::LAST_GLOBAL;
use crate::reference::{Node, Value, tag};

/// The file in a slot's folder that is no lump.
pub(super) const STRAY: &str = "notes.txt";

/// A save that can be read, though it may have wrong values.
#[derive(Debug, Clone)]
pub struct Sample {
    pub(super) model: Model,
    /// Whether a document has bytes after its end, or a slot a stray file.
    pub(super) has_junk: bool,
}

impl Sample {
    pub(super) fn contents(&self) -> Contents {
        let mut contents = self.model.contents();
        match (&self.model, &mut contents.data) {
            _ if !self.has_junk => {}
            (Model::Tag(_), _) => {}
            (_, Data::File(bytes)) => bytes.extend(b"\x1b[junk"),
            (_, Data::Folder(files)) => _ = files.insert(STRAY.into(), Vec::new()),
        }
        contents
    }

    fn of(u: &mut Unstructured<'_>, model: Model) -> Result<Self> {
        let has_junk = one_in(u, 8)?;
        Ok(Self { model, has_junk })
    }

    /// Mostly an RSAV file or a slot with globals, and with no error.
    pub(super) fn with_globals(u: &mut Unstructured<'_>) -> Result<Self> {
        let kind = u.int_in_range(0..=15)?;
        let mut root = match kind {
            0..=7 => Node::new("rsav", Value::Null),
            8..=14 => state(u)?,
            _ => return u.arbitrary(),
        };
        let globals = root.ensure("script/globals");
        edges::list(u, 3, |u| {
            let value = edges::int(u, I32)?;
            globals.add("global", global_id(u)?).add("int", value);
            Ok(())
        })?;
        Self::with_state(u, root)
    }

    /// An RSAV file, or a slot with other lumps too.
    pub(super) fn with_state(u: &mut Unstructured<'_>, root: Node) -> Result<Self> {
        let model = if one_in(u, 3)? {
            Model::Rsav(root)
        } else {
            slot(root, lumps(u)?)
        };
        Self::of(u, model)
    }
}

impl Arbitrary<'_> for Sample {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let model = match u.int_in_range(0..=9)? {
            0 => Model::Tag(AnyTag::arbitrary(u)?.0),
            1 => Model::Tag(game_tag(u)?),
            2 | 3 => Model::Reload(document(u)?),
            4..=7 => Model::Rsav(state(u)?),
            _ => slot(state(u)?, Lumps::default()),
        };
        Self::of(u, model)
    }
}

/// A save with a key of several words, which a user may type without quotes.
fn game_tag(u: &mut Unstructured<'_>) -> Result<tag::Save> {
    let mut save = GameTag::arbitrary(u)?.0;
    save.entries.push(tag::Entry {
        key: b"save point frame".to_vec(),
        string: Vec::new(),
        integer: "12".into(),
    });
    Ok(save)
}

/// An RSAV tree, which may have repeated nodes and wrong values.
pub(super) fn state(u: &mut Unstructured<'_>) -> Result<Node> {
    let mut root = if one_in(u, 3)? {
        OddSave::arbitrary(u)?.0
    } else {
        SoundSave::arbitrary(u)?.0
    };
    if one_in(u, 4)? {
        repeat_a_node(u, &mut root)?;
    }
    // Bit sets that are too short have to grow when a bit is set.
    if one_in(u, 4)? {
        for path in ["tags/data", "onetime/data"] {
            if let Some(data) = root.first_mut(path) {
                data.value = "".into();
            }
        }
    }
    Ok(root)
}

/// The node is mostly a high one, so that many paths lead through it.
fn repeat_a_node(u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
    let mut route = pick_route(u, root)?;
    route.truncate(u.int_in_range(1..=4)?);
    if let Some(place) = route.pop() {
        let siblings = &mut root.descend_mut(&route).children;
        siblings.insert(place, siblings[place].clone());
    }
    Ok(())
}

/// A slot that holds a tree, or an RSAV file if no slot could be read that does.
pub(super) fn slot(root: Node, lumps: Lumps) -> Model {
    // A slot mends the root's name and the order of the sections.
    let is_mended = !root.is("rsav") || root.first("achievements").is_some();
    if !is_mended {
        return Model::Slot(root, lumps);
    }
    match decode_slot(&Model::Slot(root.clone(), Lumps::default()).contents()) {
        Some(slot) => Model::Slot(plain::tree(&slot.save.tree), lumps),
        None => Model::Rsav(root),
    }
}

/// Any document, or one whose listing is as long as a cap, in lines or in bytes of long paths.
fn document(u: &mut Unstructured<'_>) -> Result<Node> {
    if !one_in(u, 2)? {
        return Ok(AnyTree::arbitrary(u)?.root);
    }
    let mut root = Node::new("", Value::Null);
    let mut parent = root.add("a", Value::Null);
    // Escaped, each of these names takes 1,020 bytes of a path.
    let (name, levels, leaves) = match u.int_in_range(0..=11)? {
        0..=2 => (Vec::new(), 0, 19),
        3..=8 => (vec![b'n'; u.int_in_range(194..=199)?], 1, 1),
        9 => (Vec::new(), 0, 999),
        10 => (Vec::new(), 0, 1022),
        _ => (vec![b'\t'; 255], 24, 42),
    };
    for _ in 0..levels {
        parent = parent.add(&name, Value::Null);
    }
    // The values pass the largest integer that JSON holds as a number.
    let sign = *u.choose(&[1, -1])?;
    for leaf in 0..leaves + u.int_in_range(0..=3)? {
        parent.add(format!("v{leaf}"), sign * ((1_i64 << 53) - 1 + leaf));
    }
    Ok(root)
}

/// Mostly one of a few ids, so that globals, names and bindings meet.
pub(super) fn global_id(u: &mut Unstructured<'_>) -> Result<i64> {
    if one_in(u, 4)? {
        edges::int(u, 0..=LAST_GLOBAL)
    } else {
        u.int_in_range(0..=7)
    }
}

pub(super) fn maps(u: &mut Unstructured<'_>) -> Result<Maps> {
    let map = |u: &mut Unstructured<'_>| Ok((*u.choose(&[0, 1, 10])?, u.int_in_range(-1..=1)?));
    Ok(edges::list(u, 1, map)?.into_iter().collect())
}

pub(super) fn version(u: &mut Unstructured<'_>) -> Result<Option<u32>> {
    Ok(*u.choose(&[None, None, Some(0), Some(2), Some(u32::MAX)])?)
}

pub(super) fn lumps(u: &mut Unstructured<'_>) -> Result<Lumps> {
    let has_objects = !one_in(u, 3)?;
    Ok(Lumps {
        names: names::some_globals(u)?,
        version: version(u)?,
        maps: maps(u)?,
        objects: if has_objects { Some(objects(u)?) } else { None },
    })
}

/// Strings, arrays and records that refer to each other, and globals that are bound to them.
fn objects(u: &mut Unstructured<'_>) -> Result<Node> {
    let mut root = Node::new("scriptobjs", Value::Null);
    // A chain of arrays leads to the first of the others, about as deep as objects are spelt out.
    let links = if one_in(u, 2)? {
        u.int_in_range(31..=34)?
    } else {
        0
    };
    for id in 0..links {
        let array = root.add("object", id).add("array", Value::Null);
        array.add("value", Value::Null).add("ref", id + 1);
    }
    let last = links + u.int_in_range(0..=4)?;
    for id in links..=last {
        let body = object_body(u, last)?;
        root.add("object", id).children.push(body);
    }
    edges::list(u, 3, |u| {
        let object = if u.arbitrary()? {
            u.int_in_range(0..=last)?
        } else {
            0
        };
        root.add("global", global_id(u)?).add("ref", object);
        Ok(())
    })?;
    Ok(root)
}

fn object_body(u: &mut Unstructured<'_>, last_id: i64) -> Result<Node> {
    let value = |u: &mut Unstructured<'_>| {
        let mut node = Node::new("value", Value::Null);
        match u.int_in_range(0..=3)? {
            0 => node.value = edges::int(u, I64)?.into(),
            1 => node.value = edges::float(u)?.into(),
            _ => _ = node.add("ref", u.int_in_range(0..=last_id)?),
        }
        Ok(node)
    };
    let field = |u: &mut Unstructured<'_>| {
        let mut node = Node::new("field", Value::Bytes(edges::bytes(u, 12)?));
        node.children.push(value(u)?);
        Ok(node)
    };
    let (name, children) = match u.int_in_range(0..=3)? {
        0 => return Ok(Node::new("string", Value::Bytes(edges::bytes(u, 130)?))),
        1 => {
            return Ok(Node::new(
                "string",
                &vec![b's'; u.int_in_range(63..=65)?][..],
            ));
        }
        2 => ("array", edges::list(u, 2, value)?),
        _ => ("record", edges::list(u, 2, field)?),
    };
    let body = Node::new(name, Value::Null);
    Ok(Node { children, ..body })
}
