//! Trees that a table allows, and changes that make them break it.
//!
//! A tree starts with only the nodes that it must have, and grows by steps that each add or change
//! one node. A step has choices of its own, so a failing tree shrinks step by step.

use arbitrary::{Result, Unstructured};

use super::edges::{self, I64, one_in};
use super::tree::any_value;
use crate::reference::table::{Kind, Presence, Row, Table};
use crate::reference::{Node, Value};

/// A tree that obeys a table, after about so many steps. Rules across nodes are the caller's.
pub fn document(u: &mut Unstructured<'_>, table: &Table, steps: u8) -> Result<Node> {
    let mut filler = Filler::new(u.arbitrary()?);
    let mut root = filler.node(table, table.root());
    root.name = table.root_name.into();
    edges::list(u, steps, |u| grow(u, &mut root, table, usual_value))?;
    Ok(root)
}

/// The node of a row with each child that it must have, and the least values that the table allows.
pub fn least_node(table: &Table, row: &Row) -> Node {
    Filler::new(0).node(table, row)
}

/// Makes a value for a row.
type ValueMaker = fn(&mut Unstructured<'_>, &Row) -> Result<Value>;

/// Adds a node of any row with what is missing above it, or gives it a new value if it is there.
pub fn grow(
    u: &mut Unstructured<'_>,
    root: &mut Node,
    table: &Table,
    make_value: ValueMaker,
) -> Result<()> {
    let wanted = pick_row(u, table)?;
    let mut filler = Filler::new(u.arbitrary()?);
    let mut node = root;
    let mut row = table.root();
    for name in wanted.path.split('/') {
        if row.is_slice() {
            node = descend_slices(u, node)?;
            if !wanted.slice_types.is_empty() {
                node.ensure("type").value = (*u.choose(&wanted.slice_types)?).into();
            }
        }
        let above = row;
        row = table.child(above, name.as_bytes()).unwrap();
        let places = 0..node.children.len();
        let existing: Vec<_> = places.filter(|&at| node.children[at].is(name)).collect();
        let wants_another = row.repeats() && (row.rank == wanted.rank || one_in(u, 4)?);
        let at = if existing.is_empty() || wants_another {
            let new = new_entry(u, node, &mut filler, table, row)?;
            insert(u, node, new, table, above)?
        } else {
            *u.choose(&existing)?
        };
        node = &mut node.children[at];
    }
    let value = make_value(u, row)?;
    // A new entry has a key that is free already.
    if row.kind != Kind::Key || value.as_int().is_none_or(|key| !row.usual.contains(&key)) {
        node.value = value;
    }
    Ok(())
}

/// Half of the time it is a row that repeats, since those give a save its shape.
fn pick_row<'t>(u: &mut Unstructured<'_>, table: &'t Table) -> Result<&'t Row> {
    let must_repeat: bool = u.arbitrary()?;
    let rows = table.rows[1..].iter();
    let rows = rows.filter(|row| row.presence != Presence::Unwanted);
    let rows: Vec<_> = rows.filter(|row| row.repeats() || !must_repeat).collect();
    Ok(u.choose(&rows)?)
}

fn descend_slices<'n>(u: &mut Unstructured<'_>, mut slice: &'n mut Node) -> Result<&'n mut Node> {
    loop {
        let count = slice.first("children").map_or(0, |all| all.children.len());
        let Some(at) = u.int_in_range(0..=count)?.checked_sub(1) else {
            return Ok(slice);
        };
        slice = &mut slice.ensure("children").children[at];
    }
}

fn new_entry(
    u: &mut Unstructured<'_>,
    parent: &Node,
    filler: &mut Filler,
    table: &Table,
    row: &Row,
) -> Result<Node> {
    let mut node = filler.node(table, row);
    if row.kind != Kind::Key {
        return Ok(node);
    }
    // Neighbours that are alike, as empty party slots are, take a fast path in the checker.
    if let Some(twin) = parent.named(row.name).next_back()
        && one_in(u, 3)?
    {
        node = twin.clone();
    }
    let mut key = edges::int(u, row.usual.clone())?;
    let is_taken = |key: i64| parent.named(row.name).any(|twin| twin.value == key.into());
    while is_taken(key) && key < *row.usual.end() {
        key += 1;
    }
    node.value = key.into();
    Ok(node)
}

/// Puts a node where the engine would write it, in place of any with its key, and says where.
fn insert(
    u: &mut Unstructured<'_>,
    parent: &mut Node,
    node: Node,
    table: &Table,
    above: &Row,
) -> Result<usize> {
    let row = table.child(above, &node.name).unwrap();
    if row.kind == Kind::Key {
        let is_twin = |other: &Node| other.name == node.name && other.value == node.value;
        parent.children.retain(|other| !is_twin(other));
    }
    // Exported globals are appended, so keys need not rise.
    let keys_rise = row.kind == Kind::Key && !one_in(u, 8)?;
    let is_later = |other: &Node| {
        let rank = table.child(above, &other.name).map_or(0, |row| row.rank);
        rank > row.rank || rank == row.rank && keys_rise && other.value > node.value
    };
    let later = parent.children.iter().position(is_later);
    let at = match later {
        Some(at) if !row.is_list => at,
        _ => parent.children.len(),
    };
    parent.children.insert(at, node);
    Ok(at)
}

/// Gives the nodes that no step asks for their values. Unless they differ, two that are swapped go
/// unseen. With the seed 0 they are all the least that their rows allow.
struct Filler(Option<fastrand::Rng>);

impl Filler {
    fn new(seed: u8) -> Self {
        Self((seed != 0).then(|| fastrand::Rng::with_seed(seed.into())))
    }

    /// A node with each child that it must have.
    fn node(&mut self, table: &Table, row: &Row) -> Node {
        let mut node = Node::new(row.name, self.value(row));
        for child in table.children(row) {
            let is_wanted = match child.presence {
                Presence::Essential | Presence::Always => true,
                Presence::Defaulted => self.0.as_mut().is_some_and(|random| random.u8(..8) > 0),
                _ => false,
            };
            if is_wanted {
                node.children.push(self.node(table, child));
            }
        }
        node
    }

    fn value(&mut self, row: &Row) -> Value {
        let lowest = *row.usual.start();
        let highest = *row.usual.end();
        let number = match &mut self.0 {
            Some(random) => random.i64(lowest.max(-9)..=highest.min(300)),
            None => 0.clamp(lowest, highest),
        };
        match row.kind {
            Kind::Int | Kind::Key => number.into(),
            Kind::Float => (number as f64 / 8.0).into(),
            Kind::Text | Kind::Blob | Kind::Bits if number == 0 => "".into(),
            Kind::Text | Kind::Blob | Kind::Bits => format!("t{number}").as_str().into(),
            Kind::Container | Kind::Flag | Kind::Any => Value::Null,
        }
    }
}

/// A value that gets no finding from its row.
pub fn usual_value(u: &mut Unstructured<'_>, row: &Row) -> Result<Value> {
    Ok(match row.kind {
        Kind::Int | Kind::Key => edges::int(u, row.usual.clone())?.into(),
        Kind::Float => edges::float(u)?.into(),
        Kind::Text | Kind::Blob | Kind::Bits => Value::Bytes(edges::string(u)?),
        Kind::Container | Kind::Flag | Kind::Any => Value::Null,
    })
}

/// A value that may or may not suit its row: a number at or just past an end, in any of the ways in
/// which a number can be stored, or any value at all.
pub fn value_near(u: &mut Unstructured<'_>, row: &Row) -> Result<Value> {
    let ends = [&row.usual, &row.range].map(|range| [*range.start(), *range.end()]);
    let number = if u.arbitrary()? {
        u.choose(ends.as_flattened())? + u.choose(&[-1, 1, 0])?
    } else {
        edges::int(u, I64)?
    };
    Ok(match u.int_in_range(0..=11)? {
        0..=5 => number.into(),
        6 => (number as f64).into(),
        7 => number.to_string().as_str().into(),
        8 => (*u.choose(&["+1", "0.5", "1e3", " 1", "inf", "Sprite", "Scroll"])?).into(),
        9 => usual_value(u, row)?,
        _ => any_value(u)?,
    })
}

/// The way to any node but the root; empty if the root is alone.
pub fn pick_route(u: &mut Unstructured<'_>, root: &Node) -> Result<Vec<usize>> {
    let below = root.descendants().count() - 1;
    let mut route = Vec::new();
    let mut to_pass = u.int_in_range(below.min(1)..=below)?;
    let mut node = root;
    while to_pass > 0 {
        to_pass -= 1;
        for (at, child) in node.children.iter().enumerate() {
            let size = child.descendants().count();
            if to_pass < size {
                route.push(at);
                node = child;
                break;
            }
            to_pass -= size;
        }
    }
    Ok(route)
}

/// Makes one change that no engine would: it sets, adds, removes, repeats, renames or moves a node.
pub fn disturb(u: &mut Unstructured<'_>, root: &mut Node, table: &Table) -> Result<()> {
    if u.int_in_range(0..=2)? == 0 {
        return grow(u, root, table, value_near);
    }
    let mut route = pick_route(u, root)?;
    let Some(at) = route.pop() else { return Ok(()) };
    let mut row = Some(table.root());
    let mut parent = root;
    for &step in &route {
        parent = &mut parent.children[step];
        row = row.and_then(|row| table.child(row, &parent.name));
    }
    let siblings = &mut parent.children;
    let row = row.and_then(|row| table.child(row, &siblings[at].name));
    let row = row.unwrap_or(table.root());
    let elsewhere = u.choose_index(siblings.len())?;
    match u.int_in_range(0..=7)? {
        0 => siblings[at].value = value_near(u, row)?,
        1 => _ = siblings.remove(at),
        2 => siblings.insert(at, siblings[at].clone()),
        3 => {
            let mut copy = siblings[at].clone();
            let route = pick_route(u, &copy)?;
            copy.descend_mut(&route).value = edges::int(u, 0..=300)?.into();
            siblings.insert(elsewhere, copy);
        }
        4 => siblings.swap(at, elsewhere),
        5 => siblings[at].children.clear(),
        6 => _ = siblings[at].add(any_name(u, table)?, any_value(u)?),
        _ => siblings[at].name = any_name(u, table)?,
    }
    Ok(())
}

/// A name from anywhere in the table, or one that it does not know.
fn any_name(u: &mut Unstructured<'_>, table: &Table) -> Result<Vec<u8>> {
    match u.int_in_range(0..=3)? {
        0 => Ok(b"mystery".to_vec()),
        1 => Ok(b"name".to_vec()),
        2 => Ok(u.choose(&table.rows)?.name.into()),
        _ => edges::text(u, 255),
    }
}
