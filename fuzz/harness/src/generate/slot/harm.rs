//! What can happen to a slot's folder after it was written.

use arbitrary::{Arbitrary, Result, Unstructured};

use super::{OddSlot, SoundSlot, file_name, in_any_case, reach, shared_path};
use crate::generate::edges::{self, one_in};
use crate::generate::{any_value, disturb};
use crate::reference::slot::lumps::{self, EXTRA, FIX_BITS, GEN, LUMPS, MANIFEST, OBJECTS};
use crate::reference::slot::{Bytes, Files, Slot, find, manifest, shares};
use crate::reference::table::{self, RSAV};
use crate::reference::{Node, Value, reload};

/// One change to a folder.
#[derive(Debug, Clone)]
pub enum Harm {
    /// A file is written, and the manifest left as it is.
    Write(String, Bytes),
    /// A file is deleted.
    Delete(String),
    /// A file gets another name.
    Rename(String, String),
    /// The manifest is made to vouch for the lumps as they now are.
    Reseal,
}

impl Harm {
    fn apply(&self, files: &mut Files) {
        match self {
            Self::Write(name, bytes) => _ = files.insert(name.clone(), bytes.0.clone()),
            Self::Delete(name) => _ = files.remove(name),
            Self::Rename(old, new) => {
                let bytes = files.remove(old).unwrap_or_default();
                files.insert(new.clone(), bytes);
            }
            Self::Reseal => manifest::reseal(files),
        }
    }
}

/// A slot, and what has happened to its folder.
#[derive(Debug, Clone)]
pub struct HarmedSlot {
    /// What was written.
    pub slot: Slot,
    /// What came after, in order.
    pub harms: Vec<Harm>,
}

impl HarmedSlot {
    /// The folder in the end.
    pub fn files(&self) -> Files {
        let mut files = self.slot.write();
        self.harms.iter().for_each(|harm| harm.apply(&mut files));
        files
    }
}

impl Arbitrary<'_> for HarmedSlot {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let count = *u.choose(&[1, 1, 2, 3])?;
        let slot = if one_in(u, 4)? {
            u.arbitrary::<OddSlot>()?.0
        } else {
            u.arbitrary::<SoundSlot>()?.0
        };
        let mut files = slot.write();
        let mut harms = Vec::new();
        for _ in 0..count {
            for harm in next_harms(u, &files)? {
                harm.apply(&mut files);
                harms.push(harm);
            }
        }
        Ok(Self { slot, harms })
    }
}

fn next_harms(u: &mut Unstructured<'_>, files: &Files) -> Result<Vec<Harm>> {
    // The rules of other lumps depend on these, and one fault must not bring on others there.
    let consulted = files.get_key_value(*u.choose(&[EXTRA, GEN, OBJECTS, OBJECTS])?);
    let (name, bytes) = match consulted {
        Some(file) if one_in(u, 2)? => file,
        _ => u.choose_iter(files)?,
    };
    let write = |name: &str, bytes: Vec<u8>| Harm::Write(name.into(), Bytes(bytes));
    let harm = match u.int_in_range(0..=17)? {
        0 => Harm::Delete(name.clone()),
        1 => Harm::Rename(name.clone(), in_any_case(u, name)?),
        2 => write(&in_any_case(u, name)?, bytes.clone()),
        3 | 4 => write(&file_name(u)?, bytes.clone()),
        5 => write(name, u.choose_iter(files.values())?.clone()),
        6 => write(name, bytes[..edges::length(u, bytes.len())?].to_vec()),
        7 => write(name, [&bytes[..], b"!"].concat()),
        8 => write(FIX_BITS, edges::bytes(u, 3)?),
        9 | 10 => {
            let share =
                u.choose_iter(Vec::from_iter(LUMPS.iter().filter(|lump| lump.is_share())))?;
            let root = find(files, share.name).and_then(reload::decode);
            let mut root = root.unwrap_or(Node::new(RSAV.root_name, Value::Null));
            alter_share(u, &mut root)?;
            return Ok(vec![write(share.name, reload::encode(&root)), Harm::Reseal]);
        }
        _ => {
            let root = find(files, MANIFEST).and_then(reload::decode);
            let mut root = root.unwrap_or_else(manifest::blank);
            alter_manifest(u, &mut root, files)?;
            return Ok(vec![write(MANIFEST, manifest::encode(root))]);
        }
    };
    let is_resealed = one_in(u, 3)?.then_some(Harm::Reseal);
    Ok([harm].into_iter().chain(is_resealed).collect())
}

/// Gives a share what no writer would put there, in its copy of a shared node.
fn alter_share(u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
    let path = shared_path(u)?;
    match u.int_in_range(0..=7)? {
        0 => root.name = b"RSAV".to_vec(),
        1 => disturb(u, root, &RSAV)?,
        2 => reach(root, path).value = any_value(u)?,
        3 | 4 => _ = reach(root, path).add("mystery", any_value(u)?),
        _ => {
            let rows = Vec::from_iter(RSAV.children(RSAV.row(path)));
            reach(root, path).add(u.choose(&rows)?.name, Value::Null);
        }
    }
    Ok(())
}

fn alter_manifest(u: &mut Unstructured<'_>, root: &mut Node, files: &Files) -> Result<()> {
    let list = root.ensure("lumps");
    if list.children.is_empty() {
        list.add("lump", "state.bin");
    }
    let at = u.choose_index(list.children.len())?;
    let entry = &mut list.children[at];
    match u.int_in_range(0..=11)? {
        0 => _ = list.children.remove(at),
        1 => entry.value = file_name(u)?.as_str().into(),
        2 => entry.ensure("crc32").value = Value::Bytes(edges::bytes(u, 5)?),
        3 => {
            // The same entry, perhaps twice, and perhaps in another letter case.
            let mut copy = entry.clone();
            let name = String::from_utf8_lossy(entry.value.as_bytes().unwrap_or_default());
            copy.value = in_any_case(u, &name)?.as_str().into();
            if u.arbitrary()? {
                list.children.remove(at);
            }
            list.children.push(copy);
        }
        4 => root.ensure("version").value = (*u.choose(&[2, 0, 256, 1 << 32])?).into(),
        5 => {
            // The names in a table may come in any order, and more than once.
            let names = edges::list(u, 3, |u| Ok(u.choose(&RSAV.rows)?.name))?;
            let layout = manifest::section(root, "layout");
            layout.add("names", names.join("\0").as_str());
        }
        6 | 7 | 9 => {
            let path = shared_path(u)?;
            for _ in 0..u.int_in_range(1..=2)? {
                let order = order(u, path, files)?;
                manifest::section(root, "layout").children.push(order);
            }
        }
        8 => {
            let section = u.choose(&root.children)?.name.clone();
            let at = u.int_in_range(0..=root.children.len())?;
            root.children.insert(at, Node::new(section, Value::Null));
        }
        _ => disturb(u, root, &table::MANIFEST)?,
    }
    Ok(())
}

/// An order that no writer has recorded: it may have ties and gaps, or the wrong length.
fn order(u: &mut Unstructured<'_>, path: &str, files: &Files) -> Result<Node> {
    let shares = files.iter().filter_map(|(name, bytes)| {
        let lump = lumps::kind(name).filter(|lump| lump.is_share())?;
        Some((lump.name, reload::decode(bytes)?))
    });
    let mut merged = shares::merge(&shares.collect::<Vec<_>>(), None);
    let children = reach(&mut merged, path).children.len();
    let count = children.saturating_add_signed(*u.choose(&[0, 0, 0, 1, -1])?);
    let mut order = Node::new("order", path);
    for _ in 0..count {
        order.add("from", *u.choose(&[0, 1, 2, 3, 256, 70_000])?);
    }
    Ok(order)
}
