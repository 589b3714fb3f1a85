//! RELOAD trees: any at all, and those that a schema allows.

use std::collections::BTreeSet;

use arbitrary::{Result, Unstructured};
use savecheck_codec::Value;
use savecheck_codec::reload::{NodeId, Tree};
use savecheck_codec::rsav::{SCHEMA, Save};
use savecheck_codec::schema::{Kind, Place, Presence, Schema};

use super::{bytes, int, text};

const SLICE_TYPE: &str = "Sprite";

/// Any tree.
pub fn tree(u: &mut Unstructured<'_>) -> Result<Tree> {
    let names = (0..=u.int_in_range(0..=80)?)
        .map(|_| text(u, 70))
        .collect::<Result<Vec<_>>>()?;
    let mut tree = Tree::with_names(names.iter().map(Vec::as_slice), u.choose(&names)?);
    let mut nodes = vec![tree.root().id()];
    while !u.is_empty() && nodes.len() < 300 {
        let parent = *u.choose(&[nodes[0], nodes[nodes.len() / 2], nodes[nodes.len() - 1]])?;
        let blob = bytes(u, 100)?;
        let values = [
            Value::Null,
            int(u, (i64::MIN, i64::MAX))?.into(),
            Value::Float(u.arbitrary()?),
            blob[..].into(),
        ];
        nodes.push(tree.append(parent, u.choose(&names)?, *u.choose(&values)?));
    }
    Ok(tree)
}

/// An RSAV save with no error and no warning.
pub fn save(u: &mut Unstructured<'_>) -> Result<Save> {
    Ok(Save {
        tree: conforming(u, &SCHEMA)?,
    })
}

/// A tree that obeys a schema, and the rules across nodes that [`pinned`] knows.
pub(super) fn conforming(u: &mut Unstructured<'_>, schema: &'static Schema) -> Result<Tree> {
    let mut grower = Grower {
        u,
        tree: Tree::new(schema.root_name),
        handles: 0,
    };
    let root = grower.tree.root().id();
    grower.children(root, schema.root(), 0)?;
    Ok(grower.tree)
}

/// Optional nodes that a save without warnings needs, and narrower ranges than the table's.
fn pinned(path: &str) -> (bool, Option<(i64, i64)>) {
    match path {
        "ver" => (true, Some((0, 7))),
        "party/slot" | "script/gameover_script/id" | "script/loadgame_script/id" => (true, None),
        "state/camera/arg1" => (true, Some((0, 3))),
        "slices/sprite_layer/type" => (true, None),
        "slices/sprite_layer/lookup" => (false, Some((-100_005, -100_005))),
        "slices/sprite_layer/w" | "slices/sprite_layer/h" => (false, Some((-9999, 9999))),
        "party/slot/id" | "vehicle/id" => (true, Some((0, 511))),
        "inventory/size" => (true, Some((0, 0))),
        "tags/count" | "onetime/count" => (true, Some((32, 32))),
        "w" | "h" => (true, Some((5000, 32_767))),
        "rows/y" => (false, Some((0, 4999))),
        _ if path.ends_with("/extra") || path.ends_with("/extravec") => {
            (false, Some((40, 5_000_000)))
        }
        _ if path.ends_with("/repeat") => (false, Some((0, 9))),
        _ => (false, None),
    }
}

struct Grower<'a, 'u> {
    u: &'a mut Unstructured<'u>,
    tree: Tree,
    handles: i64,
}

impl Grower<'_, '_> {
    fn children(&mut self, parent: NodeId, place: Place, depth: usize) -> Result<()> {
        for place in place.children() {
            let row = place.row();
            // Every slice is made a sprite.
            let is_of_another_type = !row.types.is_empty() && !row.types.contains(&SLICE_TYPE);
            if row.is_unwanted() || is_of_another_type {
                continue;
            }
            let (needed, range) = pinned(row.path);
            let least = usize::from(
                needed || matches!(row.presence, Presence::Essential | Presence::Always),
            );
            let most = if depth > 8 {
                least
            } else if row.repeats() {
                3
            } else {
                1
            };
            let mut keys = BTreeSet::new();
            for _ in 0..self.u.int_in_range(least..=most)? {
                let node = match row.kind {
                    Kind::Int | Kind::Key => {
                        let usual = (*row.usual.start(), *row.usual.end());
                        let value = self.int(parent, row.name(), range.unwrap_or(usual))?;
                        if row.kind == Kind::Key && !keys.insert(value) {
                            continue;
                        }
                        self.tree.append(parent, row.name(), value)
                    }
                    Kind::Float if row.name() == "opacity" => {
                        self.tree.append(parent, "opacity", 0.5)
                    }
                    Kind::Float => {
                        self.tree
                            .append(parent, row.name(), Value::Float(self.u.arbitrary()?))
                    }
                    Kind::Text if row.name() == "type" => {
                        self.tree.append(parent, "type", SLICE_TYPE.as_bytes())
                    }
                    Kind::Text if row.name() == "class" => self.tree.append(parent, "class", b""),
                    Kind::Text => self
                        .tree
                        .append(parent, row.name(), &bytes(self.u, 80)?[..]),
                    Kind::Blob | Kind::Bits => {
                        self.tree
                            .append(parent, row.name(), &self.u.arbitrary::<[u8; 4]>()?[..])
                    }
                    Kind::Container | Kind::Flag | Kind::Any => {
                        self.tree.append(parent, row.name(), Value::Null)
                    }
                    other => panic!("there is no generator for a node of the kind {other:?}"),
                };
                self.children(node, place, depth + 1)?;
            }
        }
        Ok(())
    }

    fn int(&mut self, parent: NodeId, name: &str, range: (i64, i64)) -> Result<i64> {
        match name {
            "tableslot_handle" => {
                self.handles += 1;
                Ok(self.handles)
            }
            "spells" => Ok(self.tree.node(parent).int()),
            _ => int(self.u, range),
        }
    }
}
