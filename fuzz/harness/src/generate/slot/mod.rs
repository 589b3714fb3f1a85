//! Slots with any of the optional lumps, and the harm that can come to their folders.

mod harm;
mod lumps;
mod names;

use arbitrary::{Arbitrary, Result, Unstructured};

pub use harm::{Harm, HarmedSlot};
pub use lumps::{Care, global_id, global_name, map_state};
pub use names::{file_name, in_any_case, map_name};

use super::edges::{self, I32, one_in};
use super::{OddSave, SoundSave, any_value, value_near};
use crate::reference::slot::fixes::{self, OLD_EXTRAS};
use crate::reference::slot::lumps::{INTERPRETER, NAMES, OBJECTS, VERSION, is_listable, kind};
use crate::reference::slot::{Slot, Subject, manifest};
use crate::reference::table::RSAV;
use crate::reference::{Node, Value, reload};

/// A slot with no error and no warning.
#[derive(Debug, Clone)]
pub struct SoundSlot(pub Slot);

impl Arbitrary<'_> for SoundSlot {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let save = if u.arbitrary()? {
            u.arbitrary::<SoundSave>()?.0
        } else {
            only_globals(u)?
        };
        around(u, save, Care::Full).map(Self)
    }
}

/// A slot whose checksums are right, and whose state and other lumps may break any rule.
#[derive(Debug, Clone)]
pub struct OddSlot(pub Slot);

impl Arbitrary<'_> for OddSlot {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        // What is odd is either the state or the rest, so that one error hides little.
        let mut slot = if u.arbitrary()? {
            let mut save = u.arbitrary::<OddSave>()?.0;
            edges::list(u, 2, |u| disturb_a_shared_node(u, &mut save))?;
            edges::list(u, 2, |u| age(u, &mut save))?;
            edges::list(u, 1, |u| stock_a_shop(u, &mut save))?;
            around(u, save, Care::Full)?
        } else {
            let save = only_globals(u)?;
            around(u, save, Care::Lapsing)?
        };
        edges::list(u, 1, |u| add_from_a_newer_writer(u, &mut slot.manifest))?;
        if one_in(u, 4)? {
            repeat_in_the_manifest(u, &mut slot.manifest)?;
        }
        Ok(Self(slot))
    }
}

/// A save that holds only exported globals. It is small, which leaves the time to the other lumps.
fn only_globals(u: &mut Unstructured<'_>) -> Result<Node> {
    let mut root = Node::new(RSAV.root_name, Value::Null);
    let globals = root.ensure("script/globals");
    edges::list(u, 1, |u| {
        let id = i64::from(global_id(u)?).into();
        globals.children.retain(|global| global.value != id);
        globals.add("global", id).add("int", edges::int(u, I32)?);
        Ok(())
    })?;
    Ok(root)
}

/// A slot that holds this save, and any of the optional lumps.
pub fn around(u: &mut Unstructured<'_>, save: Node, care: Care) -> Result<Slot> {
    let mut slot = Slot::new(save);
    let usual = if care == Care::Full { 3 } else { 6 };
    edges::list(u, usual, |u| add_lump(u, &mut slot, care))?;
    // The running scripts refer to the objects, so they come after them, and mostly with them.
    let odds = if slot.lumps.contains_key(OBJECTS) {
        2
    } else {
        4
    };
    if one_in(u, odds)? {
        let document = lumps::interpreter(u, slot.document(OBJECTS).as_ref(), care)?;
        let bytes = reload::encode(&document);
        slot.lumps.insert(INTERPRETER.into(), bytes);
    }
    edges::list(u, 1, |u| {
        let bit = edges::int(u, 0..=70)? as usize;
        fixes::set(&mut slot.fix_bits, bit, bit >= fixes::COUNT);
        Ok(())
    })?;
    let fingerprints = fingerprints(u, &slot)?.into_iter().collect();
    manifest::set_fingerprints(&mut slot.manifest, &fingerprints);
    if one_in(u, 4)? {
        slot.names = edges::list(u, 2, |u| {
            let name = u.choose(&RSAV.rows)?.name;
            Ok(if name.is_empty() { "unused" } else { name }.into())
        })?;
        // Or the names in their usual order, and those after them.
        if u.arbitrary()? {
            let usual = reload::read(&reload::encode(&slot.save)).map(|file| file.names);
            slot.names.splice(..0, usual.unwrap_or_default());
        }
    }
    Ok(slot)
}

fn add_lump(u: &mut Unstructured<'_>, slot: &mut Slot, care: Care) -> Result<()> {
    let (name, bytes) = match u.int_in_range(0..=10)? {
        0 => {
            let version = edges::int(u, 0..=u32::MAX.into())? as u32;
            let bytes = care.resize(u, version.to_le_bytes().into())?;
            (VERSION.into(), bytes)
        }
        1 | 2 => (OBJECTS.into(), reload::encode(&lumps::objects(u, care)?)),
        3 | 5 => (NAMES.into(), reload::encode(&lumps::names(u, care)?)),
        4 => {
            let mut name = file_name(u)?.to_ascii_lowercase();
            if !is_listable(&name) || kind(&name).is_some() {
                name = "weather.bin".into();
            }
            (name, edges::string(u)?)
        }
        _ => {
            let name = map_name(u)?;
            (name.lump(), map_state(u, name.part, care)?)
        }
    };
    slot.lumps.insert(name, bytes);
    Ok(())
}

/// Fingerprints of some of what a slot depends on, and of other things. Hashes often agree.
pub fn fingerprints(u: &mut Unstructured<'_>, slot: &Slot) -> Result<Vec<(Subject, u64)>> {
    if !u.arbitrary()? {
        return Ok(Vec::new());
    }
    let mut subjects = Vec::from_iter(slot.dependencies());
    subjects.retain(|&(_, id)| id >= 0);
    subjects.extend(edges::list(u, 1, |u| {
        Ok((*u.choose(&manifest::SUBJECTS)?, edges::int(u, 0..=40_000)?))
    })?);
    let hashes = [Some(0x0123_4567_89ab_cdef), Some(0), Some(1 << 63), None];
    let mut fingerprints = Vec::new();
    for subject in subjects {
        fingerprints.extend(u.choose(&hashes)?.map(|hash| (subject, hash)));
    }
    Ok(fingerprints)
}

/// The path of a shared node. The root's is empty.
pub fn shared_path(u: &mut Unstructured<'_>) -> Result<&'static str> {
    let shared = RSAV.rows.iter().filter(|row| row.is_shared);
    Ok(u.choose(&shared.collect::<Vec<_>>())?.path)
}

/// The node at a path, which is added if it is not there.
fn reach<'n>(root: &'n mut Node, path: &str) -> &'n mut Node {
    if path.is_empty() {
        root
    } else {
        root.ensure(path)
    }
}

/// Makes one change to a shared node, since those are what splitting and merging work on.
fn disturb_a_shared_node(u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
    let node = reach(root, shared_path(u)?);
    let count = node.children.len();
    let at = u.int_in_range(0..=count.saturating_sub(1))?;
    let to = u.int_in_range(0..=count)?;
    match u.int_in_range(0..=7)? {
        0 => node.value = any_value(u)?,
        1 => node.children.insert(to, Node::new("mystery", to as i64)),
        2 => node
            .children
            .insert(to, Node::new("achievements", to as i64)),
        3 => node.children.truncate(to),
        _ if count == 0 => {}
        4 => node.children.insert(to, node.children[at].clone()),
        5 => _ = node.children.remove(at),
        6 => node.children.rotate_left(at),
        _ => node.children.swap(at, to % count),
    }
    Ok(())
}

/// Gives a part of a save the form that an upgrade is for, or one that comes near it.
fn age(u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
    match u.int_in_range(0..=3)? {
        0 => root.ensure("inventory/size").value = (*u.choose(&[0, 0, 1, -1])?).into(),
        1 => {
            let path = u.choose(&["script/gameover_script", "script/loadgame_script"])?;
            let trigger = root.ensure(path);
            trigger.value = edges::int(u, edges::I64)?.into();
            if !one_in(u, 4)? {
                trigger.remove("id");
            }
        }
        _ => {
            let mut slice = root.ensure("slices/sprite_layer");
            for _ in 0..u.int_in_range(0..=3)? {
                let list = slice.ensure("children");
                let at = u.int_in_range(0..=list.children.len())?;
                if at == list.children.len() {
                    let name = u.choose(&["", "", "named"])?;
                    list.add(name, Value::Null).add("type", "Container");
                }
                slice = &mut list.children[at];
            }
            for name in OLD_EXTRAS {
                match u.int_in_range(0..=7)? {
                    0 | 1 => {}
                    2 | 3 => _ = slice.add(name, 0),
                    4 => {
                        _ = slice.add(name, value_near(u, RSAV.row("slices/sprite_layer/extra0"))?)
                    }
                    _ => _ = slice.add(name, edges::int(u, I32)?),
                }
            }
            if one_in(u, 4)? {
                slice.add("extra", 1).add("int", 7);
            }
        }
    }
    Ok(())
}

/// Gives a shop one entry, which may or may not have its stock set.
fn stock_a_shop(u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
    let shop = root.ensure("shops").add("shop", edges::int(u, 0..=32_767)?);
    let entry = shop.ensure("slots").add("slot", edges::int(u, 0..=49)?);
    entry.add("stock", *u.choose(&[0, -1, 1])?);
    Ok(())
}

/// Adds a second copy of a fingerprint or of a section, which says something else than the first.
fn repeat_in_the_manifest(u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
    let name = *u.choose(&["fingerprints", "layout"])?;
    let first = manifest::section(root, name);
    if let Some(mut twin) = first.children.first().cloned() {
        twin.ensure("hash").value = (*u.choose(&["8 bytes!", "9 bytes!!", ""])?).into();
        first.children.push(twin);
    }
    let second = root.add(name, Value::Null);
    if name == "layout" {
        second.add("names", "unused\0");
    } else {
        second.add("map", 0).add("hash", "8 bytes!");
    }
    Ok(())
}

/// Adds a node that this version does not know, in a part of the manifest that a writer makes anew.
fn add_from_a_newer_writer(u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
    let parent = match *u.choose(&["", "lumps", "lump", "fingerprints", "layout", "checksum"])? {
        "" => root,
        "lump" => manifest::section(root, "lumps").add("lump", "state.bin"),
        section => manifest::section(root, section),
    };
    parent.add("mystery", any_value(u)?);
    Ok(())
}
