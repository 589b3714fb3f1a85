//! The lumps of a slot that are not shares.

use std::collections::BTreeSet;

use arbitrary::{Result, Unstructured};

use crate::generate::edges::{self, I64, one_in};
use crate::generate::{any_value, disturb, document, make_extras_fit};
use crate::reference::slot::maps::HEADER_LEN;
use crate::reference::slot::rules::{BODIES, tiles_in};
use crate::reference::slot::{key, names};
use crate::reference::table::{INTERPRETER, NAMES, NPCS, OBJECTS, Table, ZONES};
use crate::reference::{Node, Value, reload};

/// How closely a generator keeps to the rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Care {
    /// It breaks none.
    Full,
    /// It breaks each now and then.
    Lapsing,
}

impl Care {
    fn lapses(self, u: &mut Unstructured<'_>) -> Result<bool> {
        Ok(self == Self::Lapsing && one_in(u, 6)?)
    }

    /// The bytes of a binary lump, which a lapse makes a little longer or shorter, or empty.
    pub fn resize(self, u: &mut Unstructured<'_>, mut bytes: Vec<u8>) -> Result<Vec<u8>> {
        if self.lapses(u)? {
            let len = bytes.len();
            let shorter = len.saturating_sub(1);
            let lengths = [len + 1, len + 2, shorter, 0, HEADER_LEN - 1, HEADER_LEN - 2];
            bytes.resize(*u.choose(&lengths)?, 0);
        }
        Ok(bytes)
    }

    fn finish(self, u: &mut Unstructured<'_>, mut root: Node, table: &Table) -> Result<Node> {
        if self == Self::Lapsing {
            edges::list(u, 1, |u| disturb(u, &mut root, table))?;
        }
        Ok(root)
    }
}

/// The id of a global. Ids are few, so that lumps and calls often mean the same one.
pub fn global_id(u: &mut Unstructured<'_>) -> Result<i32> {
    u.choose(&[0, 1, 2, 3, 7, 300, 49_999, 50_000]).copied()
}

/// The name of a global. Many differ only in letter case or white space.
pub fn global_name(u: &mut Unstructured<'_>) -> Result<&'static str> {
    #[rustfmt::skip]
    const NAMES: [&str; 13] = [
        "boss count", "BossCount", "boss\tcount ", "boss", "boss_count", "Zoë", "ZOË", "zo\u{a0}ë",
        "Zoe", "", " ", "\u{fffd}", "\u{fffd}\u{fffd}",
    ];
    u.choose(&NAMES).copied()
}

/// `names.bin`.
pub(super) fn names(u: &mut Unstructured<'_>, care: Care) -> Result<Node> {
    const NOT_UTF8: [&[u8]; 4] = [b"\xff", b"\xfe", b"\xff\xfe", b"Zo\xeb"];
    let mut root = Node::new(NAMES.root_name, Value::Null);
    let mut ids = BTreeSet::new();
    let mut folded = BTreeSet::new();
    edges::list(u, 4, |u| {
        let id = global_id(u)?;
        let name = if one_in(u, 6)? {
            *u.choose(&NOT_UTF8)?
        } else {
            global_name(u)?.as_bytes()
        };
        let is_new = ids.insert(id) && folded.insert(names::fold(name));
        if is_new || care == Care::Lapsing {
            root.add("global", i64::from(id)).add("name", name);
        }
        Ok(())
    })?;
    care.finish(u, root, &NAMES)
}

/// `scriptobjs.bin`.
pub(super) fn objects(u: &mut Unstructured<'_>, care: Care) -> Result<Node> {
    let mut root = document(u, &OBJECTS, 6)?;
    if root.first("object").is_none() {
        root.children.insert(0, Node::new("object", 0));
    }
    edges::list(u, 2, |u| {
        let id = i64::from(global_id(u)?);
        let is_twin = |node: &Node| node.is("global") && key(node) == id;
        if !care.lapses(u)? {
            root.children.retain(|node| !is_twin(node));
        }
        root.add("global", id).add("ref", 0);
        Ok(())
    })?;
    if care.lapses(u)? {
        let id = key(root.ensure("object"));
        root.add("object", id).add("string", "repeated");
    }
    for object in root.children.iter_mut().filter(|node| node.is("object")) {
        if care.lapses(u)? {
            continue;
        }
        if object.children.is_empty() {
            object.add(u.choose(&BODIES)?, Value::Null);
        }
        let body = u.choose(&object.children)?.clone();
        object.children = vec![body];
        if let Some(string) = object.first_mut("string") {
            string.value = string.value.as_bytes().unwrap_or_default().into();
        }
    }
    let ids = object_ids(Some(&root));
    give_values(u, &mut root, &ids, care)?;
    care.finish(u, root, &OBJECTS)
}

/// `scrinterpret.bin`, beside these script objects.
pub(super) fn interpreter(
    u: &mut Unstructured<'_>,
    objects: Option<&Node>,
    care: Care,
) -> Result<Node> {
    let mut root = document(u, &INTERPRETER, 6)?;
    let nodes = root.children.iter_mut().flat_map(|node| &mut node.children);
    for frame in nodes.filter(|node| node.is("frame")) {
        if frame.first("script").is_none() && !care.lapses(u)? {
            let script = Node::new("script", edges::int(u, 1..=32_767)?);
            frame.children.insert(0, script);
        }
    }
    give_values(u, &mut root, &object_ids(objects), care)?;
    care.finish(u, root, &INTERPRETER)
}

fn object_ids(root: Option<&Node>) -> Vec<i64> {
    let objects = root.into_iter().flat_map(|root| root.named("object"));
    objects.map(key).collect()
}

/// Makes each `value` a number or a reference, and each `ref` the id of an object.
fn give_values(u: &mut Unstructured<'_>, node: &mut Node, ids: &[i64], care: Care) -> Result<()> {
    if node.is("value") {
        if one_in(u, 3)? {
            node.ensure("ref").value = 0.into();
        }
        if care.lapses(u)? {
            node.value = any_value(u)?;
        } else if node.first("ref").is_none() || ids.is_empty() && !care.lapses(u)? {
            node.remove("ref");
            node.value = if one_in(u, 3)? {
                edges::float(u)?.into()
            } else {
                edges::int(u, I64)?.into()
            };
        }
    } else if node.is("ref") && !ids.is_empty() && !care.lapses(u)? {
        node.value = (*u.choose(ids)?).into();
    }
    let mut children = node.children.iter_mut();
    children.try_for_each(|child| give_values(u, child, ids, care))
}

/// A lump of map state, for the part with this letter.
pub fn map_state(u: &mut Unstructured<'_>, part: char, care: Care) -> Result<Vec<u8>> {
    let bytes = match part {
        'l' => return Ok(reload::encode(&npcs(u, care)?)),
        'z' => return Ok(reload::encode(&zones(u, care)?)),
        'm' => [word(u)?.into(), words(u)?].concat(),
        'n' => [filled(u, HEADER_LEN)?, words(u)?].concat(),
        _ => grid(u, part, care)?,
    };
    care.resize(u, bytes)
}

fn word(u: &mut Unstructured<'_>) -> Result<[u8; 2]> {
    let word = edges::int(u, i16::MIN.into()..=i16::MAX.into())?;
    Ok((word as i16).to_le_bytes())
}

fn words(u: &mut Unstructured<'_>) -> Result<Vec<u8>> {
    Ok(edges::list(u, 2, word)?.concat())
}

/// So many bytes, for one choice.
fn filled(u: &mut Unstructured<'_>, len: usize) -> Result<Vec<u8>> {
    let first: u8 = u.arbitrary()?;
    Ok((0..len).map(|at| first.wrapping_add(at as u8)).collect())
}

fn grid(u: &mut Unstructured<'_>, part: char, care: Care) -> Result<Vec<u8>> {
    let mut sides: [u16; 2] = [u.int_in_range(1..=5)?, u.int_in_range(1..=5)?];
    match u.int_in_range(0..=31)? {
        0..=26 => {}
        27..=30 => sides[0] = u.int_in_range(255..=257)?,
        _ => sides = [1 << 15, 1],
    }
    if care.lapses(u)? {
        sides[0] = 0;
    }
    sides.rotate_left(u.choose_index(2)?);
    let layers = if care.lapses(u)? {
        u.int_in_range(0..=2)?
    } else if part == 't' {
        u.int_in_range(1..=3)?
    } else {
        1
    };
    let [width, height] = sides.map(usize::from);
    let size = sides.map(u16::to_le_bytes).concat();
    let header = filled(u, HEADER_LEN)?;
    Ok([header, size, filled(u, layers * width * height)?].concat())
}

fn npcs(u: &mut Unstructured<'_>, care: Care) -> Result<Node> {
    let mut root = document(u, &NPCS, 4)?;
    if !care.lapses(u)? {
        make_extras_fit(&mut root);
    }
    care.finish(u, root, &NPCS)
}

/// The map is mostly just large enough for its rows, and after a lapse just too small.
fn zones(u: &mut Unstructured<'_>, care: Care) -> Result<Node> {
    /// So many runs of 255 tiles still fit in the widest map.
    const MOST_RUNS: usize = 128;
    let mut root = document(u, &ZONES, 5)?;
    if !care.lapses(u)? {
        make_extras_fit(&mut root);
    }
    if root.ensure("rows").children.is_empty() && !one_in(u, 4)? {
        let row = root.ensure("rows").add("y", edges::int(u, 0..=32_766)?);
        let runs = Value::Bytes(edges::bytes(u, MOST_RUNS)?);
        row.add("zone", 1).add("spans", runs);
    }
    let mut width = 0;
    let mut height = 0;
    for row in &mut root.ensure("rows").children {
        height = height.max(key(row) + 1);
        for spans in row.children.iter_mut().flat_map(|zone| &mut zone.children) {
            if let Value::Bytes(runs) = &mut spans.value {
                runs.truncate(MOST_RUNS);
            }
            width = width.max(tiles_in(spans).unwrap_or(0));
        }
    }
    for (name, least) in [("w", width), ("h", height)] {
        let side = root.ensure(name);
        side.value = if care.lapses(u)? {
            least - 1
        } else if one_in(u, 3)? {
            least.max(key(side))
        } else {
            least
        }
        .into();
    }
    care.finish(u, root, &ZONES)
}
