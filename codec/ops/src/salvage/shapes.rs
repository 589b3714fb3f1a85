//! The nodes of a save, folded by where they are, so that the work on names does not grow with it.

use std::collections::{BTreeMap, BTreeSet};

use savecheck_codec::Value;
use savecheck_codec::schema::{Kind, Row};

use super::scan::{PieceId, Remains, Standing};

/// The deepest row of the schema outside the slices, whose depth tells nothing about names.
const DEEPEST: usize = 7;

/// A real save has a few hundred shapes, and its orders of children a few thousand steps. Past these
/// the rest is left out, which can only leave more names unknown.
const MOST_SHAPES: usize = 2000;
const MOST_STEPS: usize = 20_000;

/// A shape's place in [`Shapes`]. The root's is 0.
pub(super) type ShapeId = usize;

/// All the nodes that the same names lead to, such as every hero's level.
#[derive(Default)]
pub(super) struct Shape {
    /// Their name's index.
    pub(super) name: usize,
    /// The shapes of their children, by name.
    pub(super) children: BTreeMap<usize, ShapeId>,
    /// Each order in which one of them has its children.
    pub(super) orders: BTreeSet<Vec<Step>>,
    types: Types,
}

/// In an order of children: one child, or several in a row with one name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step {
    One(ShapeId),
    Several(ShapeId),
    /// Any children may have been here.
    Gap,
}

/// What the nodes of a shape hold.
#[derive(Default)]
struct Types {
    has_null: bool,
    has_float: bool,
    has_bytes: bool,
    /// The lowest and the highest integer.
    ints: Option<[i64; 2]>,
}

impl Shape {
    /// Whether an engine could have written each of its values in this row.
    pub(super) fn has_values_of(&self, row: &Row) -> bool {
        let types = &self.types;
        let takes = |kinds: &[Kind]| row.kind == Kind::Any || kinds.contains(&row.kind);
        let is_in_range = |ends: [i64; 2]| ends.iter().all(|end| row.range.contains(end));
        (!types.has_null || takes(&[Kind::Container, Kind::Flag]))
            && (!types.has_float || takes(&[Kind::Float]))
            && (!types.has_bytes || takes(&[Kind::Text, Kind::Blob, Kind::Bits]))
            && types
                .ints
                .is_none_or(|ends| takes(&[Kind::Int, Kind::Key]) && is_in_range(ends))
    }

    fn note(&mut self, value: Value<'_>) {
        match value {
            Value::Null => self.types.has_null = true,
            Value::Float(_) => self.types.has_float = true,
            Value::Bytes(_) => self.types.has_bytes = true,
            Value::Int(int) => {
                let [lowest, highest] = self.types.ints.unwrap_or([int; 2]);
                self.types.ints = Some([lowest.min(int), highest.max(int)]);
            }
        }
    }
}

/// The shapes of a node and of all that is in it. Each comes after its parent.
pub(super) fn of(remains: &Remains<'_>, top: PieceId) -> Vec<Shape> {
    let mut folder = Folder {
        remains,
        shapes: vec![Shape::default()],
        steps: 0,
    };
    if let Some(node) = remains.node(top) {
        folder.shapes[0].name = node.name;
        folder.shapes[0].note(node.value);
    }
    folder.fold_children(top, 0, 0);
    folder.shapes
}

struct Folder<'r> {
    remains: &'r Remains<'r>,
    shapes: Vec<Shape>,
    steps: usize,
}

impl Folder<'_> {
    fn fold_children(&mut self, piece: PieceId, shape: ShapeId, depth: usize) {
        let mut order = Vec::new();
        for child in self.remains.children(piece) {
            let step = match self.fold(child, shape, depth + 1) {
                Some(child_shape) => Step::One(child_shape),
                None => Step::Gap,
            };
            match (order.last_mut(), step) {
                (Some(Step::Gap), Step::Gap) => {}
                (Some(last @ (Step::One(_) | Step::Several(_))), Step::One(shape))
                    if [Step::One(shape), Step::Several(shape)].contains(last) =>
                {
                    *last = Step::Several(shape);
                }
                _ => order.push(step),
            }
        }
        let steps = self.steps + order.len();
        if steps <= MOST_STEPS && self.shapes[shape].orders.insert(order) {
            self.steps = steps;
        }
    }

    /// The shape of a child; `None` if it has no certain parent, or is past a limit.
    fn fold(&mut self, piece: PieceId, parent: ShapeId, depth: usize) -> Option<ShapeId> {
        let node = self.remains.node(piece)?;
        if self.remains.standing(piece) != Standing::Child || depth > DEEPEST {
            return None;
        }
        let next = self.shapes.len();
        let shape = match self.shapes[parent].children.get(&node.name) {
            Some(&shape) => shape,
            None if next == MOST_SHAPES => return None,
            None => {
                self.shapes[parent].children.insert(node.name, next);
                self.shapes.push(Shape {
                    name: node.name,
                    ..Shape::default()
                });
                next
            }
        };
        self.shapes[shape].note(node.value);
        self.fold_children(piece, shape, depth);
        Some(shape)
    }
}
