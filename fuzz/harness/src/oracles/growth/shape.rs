//! Saves in which some part repeats any number of times.

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, reload as container, tag};

use crate::generate::{AnyTree, OddSave, SoundSave, edges, pick_route};
use crate::reference::paths::locate;
use crate::reference::table::RSAV;
use crate::reference::tag::Entry;
use crate::reference::{Node, Value, reload};

/// The most bytes that one repeat may have, which keeps a case quick.
const LARGEST_UNIT: usize = 60;

#[derive(Debug, Arbitrary)]
pub(super) enum Shape {
    Rsav(Pumped),
    Slot(Pumped),
    Reload(#[arbitrary(with = pumped_container)] Pumped),
    /// Nested nodes, each with a byte to spare after its child, so that damage lies upon damage.
    SpareBytes {
        is_save: bool,
    },
    /// A slot with many lumps that it does not know, or with many files that are none of its own.
    Lumps {
        are_listed: bool,
    },
    Tag {
        fault: TagFault,
        keys: Keys,
        /// Whether sound entries lie between the faulty ones, so that each fault is met anew.
        is_sparse: bool,
    },
    /// A short string of the tokens of TAG, again and again.
    TagTokens(#[arbitrary(with = tokens)] Value),
}

/// A tree, and how the node at a route repeats.
#[derive(Debug)]
pub(super) struct Pumped {
    root: Node,
    route: Vec<usize>,
    how: Pump,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Pump {
    Siblings(Keys),
    SiblingsWithOwnNames,
    /// Each copy is the last child of the one before. Depth is limited, so there are fewer.
    Nested,
    LongString,
}

/// How each repeat is numbered.
#[derive(Debug, Clone, Copy, Arbitrary)]
pub(super) enum Keys {
    Rising,
    Falling,
    Same,
    InPairs,
}

impl Keys {
    fn of(self, index: usize, repeats: usize) -> usize {
        match self {
            Self::Rising => index,
            Self::Falling => repeats - index,
            Self::Same => 0,
            Self::InPairs => index % (repeats / 2),
        }
    }
}

/// What is wrong with the entries.
#[derive(Debug, Clone, Copy, Arbitrary)]
pub(super) enum TagFault {
    None,
    StaleLength,
    BadInteger,
    LostZero,
}

fn tokens(u: &mut Unstructured<'_>) -> Result<Value> {
    const TOKENS: [&str; 10] = [
        "1",
        " ",
        "\0",
        "9",
        "0",
        "a",
        "-",
        "\r\n",
        "é",
        "3 a\0\x001",
    ];
    let mut unit = u.choose(&TOKENS)?.to_string();
    unit.extend(edges::list(u, 3, |u| u.choose(&TOKENS).copied())?);
    Ok(unit.as_str().into())
}

impl Arbitrary<'_> for Pumped {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let how = u.arbitrary()?;
        let pick: u16 = u.arbitrary()?;
        let root = if edges::one_in(u, 4)? {
            OddSave::arbitrary(u)?.0
        } else {
            SoundSave::arbitrary(u)?.0
        };
        // Three times in four it is a node that repeats in real saves too.
        let mut nodes = locate(&root, Some(&RSAV));
        nodes.retain(|one| pick % 4 == 3 || one.row.is_some_and(|row| row.repeats()));
        let node = nodes.get(usize::from(pick / 4) % nodes.len().max(1));
        let route = node.map_or(Vec::new(), |node| node.route.clone());
        Ok(Self { root, route, how })
    }
}

fn pumped_container(u: &mut Unstructured<'_>) -> Result<Pumped> {
    let how = u.arbitrary()?;
    let root = AnyTree::arbitrary(u)?.root;
    let route = pick_route(u, &root)?;
    Ok(Pumped { root, route, how })
}

impl Pumped {
    /// `variant` is added to the integers inside the repeats, to give a save that differs all over.
    fn bytes(&self, repeats: usize, variant: i64) -> Vec<u8> {
        let mut root = self.root.clone();
        let mut unit = root.descend_mut(&self.route).clone();
        while reload::encode(&unit).len() > 2 * LARGEST_UNIT && unit.children.pop().is_some() {}
        if let Value::Bytes(bytes) = &mut unit.value {
            bytes.truncate(LARGEST_UNIT);
        }
        unit.name.truncate(LARGEST_UNIT);
        for child in &mut unit.children {
            if let Value::Int(int) = &mut child.value {
                *int ^= variant;
            }
        }
        let above = &self.route[..self.route.len().saturating_sub(1)];
        let siblings = &mut root.descend_mut(above).children;
        match self.how {
            Pump::Siblings(keys) => siblings.extend((0..repeats).map(|index| {
                let mut copy = unit.clone();
                if let Value::Int(key) = &mut copy.value {
                    *key = keys.of(index, repeats) as i64;
                }
                copy
            })),
            Pump::SiblingsWithOwnNames => siblings.extend((0..repeats).map(|index| Node {
                name: format!("n{index:04}").into(),
                ..unit.clone()
            })),
            Pump::Nested => siblings.push(nest(&unit, repeats / 5)),
            Pump::LongString => {
                let bytes = vec![0x55 << variant; 8 * repeats];
                root.descend_mut(&self.route).value = Value::Bytes(bytes);
            }
        }
        reload::encode(&root)
    }
}

fn nest(unit: &Node, levels: usize) -> Node {
    let mut top = unit.clone();
    let mut deepest = &mut top;
    for _ in 0..levels {
        // A slice holds its children in a list.
        if unit.name.is_empty() {
            deepest = deepest.ensure("children");
        }
        deepest = deepest.children.push_mut(unit.clone());
    }
    top
}

/// A line of nested nodes, in which each size takes in one byte that is no node.
fn nest_with_spare_bytes(levels: usize, variant: u8) -> Vec<u8> {
    /// A node's size, name, type, value and count of children, and its spare byte.
    const LEVEL_LEN: usize = 9;
    let mut file = b"RELD\x01\x0d\0\0\0".to_vec();
    let table = file.len() + 4 + levels * LEVEL_LEN;
    file.extend((table as u32).to_le_bytes());
    for levels_left in (1..=levels).rev() {
        let size = levels_left * LEVEL_LEN - 4;
        file.extend((size as u32).to_le_bytes());
        file.extend([1, 1, variant, u8::from(levels_left > 1)]);
    }
    file.resize(table, 0x55);
    file.extend(b"\x01\x04rsav");
    file
}

impl Shape {
    /// The save with so many repeats. Its two variants, 0 and 1, differ in most of them.
    pub(super) fn build(&self, repeats: usize, variant: u8) -> Contents {
        match self {
            Self::Rsav(tree) => Contents::new(&rsav::FORMAT, tree.bytes(repeats, variant.into())),
            Self::Reload(tree) => {
                Contents::new(&container::FORMAT, tree.bytes(repeats, variant.into()))
            }
            Self::Slot(tree) => {
                let save = Save::decode_lenient(&tree.bytes(repeats, variant.into())).unwrap();
                Contents::new(&slot::FORMAT, Slot::new(save).encode().unwrap_or_default())
            }
            Self::SpareBytes { is_save } => {
                let format = if *is_save {
                    &rsav::FORMAT
                } else {
                    &container::FORMAT
                };
                Contents::new(format, nest_with_spare_bytes(repeats / 2, variant))
            }
            Self::Lumps { are_listed } => many_lumps(repeats, variant, *are_listed),
            Self::Tag {
                fault,
                keys,
                is_sparse,
            } => {
                let mut bytes = Vec::new();
                for index in 0..repeats {
                    let is_sound = *is_sparse && index % 3 != 0;
                    let fault = if is_sound { TagFault::None } else { *fault };
                    bytes.extend(tag_entry(keys.of(index, repeats), variant, fault));
                }
                Contents::new(&tag::FORMAT, bytes)
            }
            Self::TagTokens(unit) => {
                let bytes = unit.as_bytes().unwrap_or_default().repeat(repeats);
                Contents::new(&tag::FORMAT, bytes)
            }
        }
    }

    /// What it has in common with the shapes that differ from it only in detail.
    pub(super) fn family(&self) -> String {
        let way = |tree: &Pumped| std::mem::discriminant(&tree.how);
        match self {
            Self::Rsav(tree) => format!("RSAV {:?}", way(tree)),
            Self::Reload(tree) => format!("RELOAD {:?}", way(tree)),
            Self::Tag { fault, .. } => format!("TAG {fault:?}"),
            Self::Slot(_) => "slot".into(),
            Self::SpareBytes { .. } => "spare bytes".into(),
            Self::Lumps { .. } => "lumps".into(),
            Self::TagTokens(_) => "tokens".into(),
        }
    }

    /// A path that an edit can set to 1, and one under which `get` lists the part that repeats.
    pub(super) fn paths(&self) -> [String; 2] {
        let listed = match self {
            Self::Rsav(tree) | Self::Slot(tree) => tree.path_of_section(),
            Self::Reload(_) | Self::SpareBytes { .. } | Self::Lumps { .. } => String::new(),
            Self::Tag { .. } | Self::TagTokens(_) => "coin0000".into(),
        };
        ["script/globals/global[7]/int".into(), listed]
    }
}

impl Pumped {
    fn path_of_section(&self) -> String {
        let section = self.route.first().map(|&at| &self.root.children[at].name);
        String::from_utf8_lossy(section.map_or(b"", |name| name)).into_owned()
    }
}

fn many_lumps(repeats: usize, variant: u8, are_listed: bool) -> Contents {
    let lumps = (0..repeats).map(|index| (format!("lump{index:04}.bin"), vec![variant]));
    let mut slot = Slot::new(Save::globals_only());
    if are_listed {
        slot.unknown_lumps.extend(lumps.clone());
    }
    let mut files = slot.encode().unwrap();
    files.extend(lumps);
    Contents::new(&slot::FORMAT, files)
}

fn tag_entry(key: usize, variant: u8, fault: TagFault) -> Vec<u8> {
    let entry = Entry {
        key: format!("coin{key:04}").into(),
        string: format!("Coin{key:04}").into(),
        integer: variant.to_string(),
    };
    let mut bytes = entry.encode();
    let integer = bytes.len() - 1;
    match fault {
        TagFault::None => {}
        TagFault::StaleLength => bytes.insert(integer, b'7'),
        TagFault::BadInteger => bytes[integer] = b'x',
        TagFault::LostZero => _ = bytes.remove(integer - 1),
    }
    bytes
}
