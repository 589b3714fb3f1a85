//! Nodes as fields with paths, and back.

use std::fmt::Write;

use hashbrown::HashMap;

use super::head::kind;
use super::{Document, HEADER_LEN, Node, NodeId, Tree, names, read, vli};
use crate::error::invalid;
use crate::field::{Assembler, Field, Role, Step, Visitor, visit_unparsed};
use crate::schema::{Kind, Place, Schema};
use crate::{Error, Findings, Value};

/// The node's key, if its place in the schema is a keyed one.
fn key(node: Node<'_>, place: Option<Place>) -> Option<i64> {
    place
        .filter(|place| place.row().kind == Kind::Key)
        .and(node.value().int())
}

/// Appends a node's step to a path. `nth` counts it among the siblings with its name and key.
fn push_step(path: &mut String, node: Node<'_>, key: Option<i64>, nth: usize, longest: usize) {
    let _ = match node.name() {
        Some(name) => write!(
            path,
            "{}",
            Step::show(&name[..name.len().min(longest)], key, nth)
        ),
        None => write!(path, "?{}", node.name_index()),
    };
}

/// Gives each finding the path of the node that its bytes are in, and sorts them.
pub(crate) fn name_fields(
    document: &Document<'_>,
    schema: Option<&'static Schema>,
    findings: &mut Findings,
) {
    for finding in findings.iter_mut() {
        if (HEADER_LEN..document.nodes_end).contains(&finding.span.offset) {
            let below = std::mem::replace(
                &mut finding.field,
                path_at(document, schema, finding.span.offset),
            );
            if !finding.field.is_empty() && !below.is_empty() {
                finding.field.push('/');
            }
            finding.field.push_str(&below);
        }
    }
    findings.sort();
}

/// The path of the last node that starts at or before `offset`, cut to fit in a message.
fn path_at(document: &Document<'_>, schema: Option<&'static Schema>, offset: usize) -> String {
    const LONGEST_NAME: usize = 60;
    const STEPS_AT_EACH_END: usize = 6;
    let mut steps = Vec::new();
    let (mut parent, mut place) = (document.root(), schema.map(Schema::root));
    while let Some(above) = parent {
        let earlier = || {
            above
                .children()
                .take_while(|child| child.cell().start as usize <= offset)
        };
        parent = earlier().last();
        if let Some(node) = parent {
            place = place.and_then(|place| place.child(node.name()?));
            let twin = |other: &Node<'_>| {
                other.name() == node.name() && key(*other, place) == key(node, place)
            };
            let mut step = String::new();
            push_step(
                &mut step,
                node,
                key(node, place),
                earlier().filter(twin).count(),
                LONGEST_NAME,
            );
            steps.push(step);
        }
    }
    if steps.len() > 2 * STEPS_AT_EACH_END + 1 {
        steps.splice(
            STEPS_AT_EACH_END..steps.len() - STEPS_AT_EACH_END,
            ["…".to_owned()],
        );
    }
    steps.join("/")
}

/// A node whose descendants are being visited.
struct Level {
    after: u32,
    path_len: usize,
    place: Option<Place>,
    /// How often each name and key has come up among its children.
    seen: HashMap<(usize, Option<i64>), usize>,
}

pub(crate) fn fields_by_schema(bytes: &[u8], schema: Option<&'static Schema>, visit: Visitor<'_>) {
    let document = read::decode_unnamed(bytes).value;
    let mut at = 0;
    if let Some(root) = document.root() {
        let meaning = "magic, version, header length, offset of the name table";
        visit(&Field {
            meaning,
            ..Field::new(Role::Derived, "header", Value::Null, 0..HEADER_LEN)
        });
        at = HEADER_LEN;
        let name = root.name().unwrap_or_default();
        visit(&Field::new(Role::Encoding, "root", name.into(), at..at));
    }
    // Copies of a name in the table count as one name.
    let mut first_copies = HashMap::new();
    let copies = document.names().iter().enumerate();
    let copies: Vec<_> = copies
        .map(|(at, name)| *first_copies.entry(name).or_insert(at))
        .collect();

    let mut path = String::new();
    let mut levels: Vec<Level> = Vec::new();
    for node in document
        .nodes()
        .filter(|node| node.cell().kind != kind::DAMAGED)
    {
        while levels.pop_if(|level| level.after <= node.index).is_some() {}
        let (mut place, mut name_start) = (schema.map(Schema::root), 0);
        if let Some(parent) = levels.last_mut() {
            place = parent.place.and_then(|place| place.child(node.name()?));
            path.truncate(parent.path_len);
            path.extend((parent.path_len > 0).then_some('/'));
            name_start = path.len();
            let name = copies
                .get(node.name_index())
                .copied()
                .unwrap_or(node.name_index());
            let nth = parent.seen.entry((name, key(node, place))).or_insert(0);
            *nth += 1;
            push_step(&mut path, node, key(node, place), *nth, usize::MAX);
        }
        let (row, span) = (place.map(Place::row), node.span());
        visit_unparsed(at..span.offset, visit);
        visit(&Field {
            name: &path[name_start..],
            depth: levels.len(),
            binary: row.is_some_and(|row| row.kind == Kind::Blob),
            refers_to: row.and_then(|row| row.referent(node.value().int()?)),
            meaning: row.map_or("", |row| row.meaning),
            ..Field::new(Role::Data, &path, node.value(), span.range())
        });
        at = span.range().end;
        let (after, path_len) = (node.cell().after, path.len());
        levels.push(Level {
            after,
            path_len,
            place,
            seen: HashMap::new(),
        });
    }
    if let Some((count, end)) = vli::read(&bytes[..document.table.end], document.table.start)
        && at <= document.table.start
    {
        visit_unparsed(at..document.table.start, visit);
        visit(&Field::new(
            Role::Derived,
            "name count",
            count.into(),
            document.table.start..end,
        ));
        at = end;
        while let Some((name, end)) = names::name_at(&bytes[..document.table.end], at) {
            visit(&Field::new(Role::Encoding, "name", name.into(), at..end));
            at = end;
        }
    }
    visit_unparsed(at..bytes.len(), visit);
}

/// Builds a document from fields. It needs no schema, since a path holds each key.
#[derive(Default)]
pub(crate) struct TreeAssembler {
    tree: Option<Tree>,
    /// The last node at each depth below the root, with its step.
    open: Vec<(NodeId, String)>,
    names: Vec<Vec<u8>>,
}

impl TreeAssembler {
    fn push_node(&mut self, field: &Field<'_>) -> Result<(), Error> {
        let tree = self.tree.as_mut().ok_or_else(no_root)?;
        if field.path.is_empty() {
            tree.set_value(tree.root().id(), field.value);
            return Ok(());
        }
        let mut steps: Vec<_> = field.path.split('/').collect();
        let name = steps.pop().unwrap_or_default();
        let above = field.depth.checked_sub(1).unwrap_or(steps.len());
        let follows_parent = self.open.len() >= above
            && steps
                .iter()
                .zip(&self.open)
                .all(|(step, (_, open))| step == open);
        if !follows_parent {
            return Err(invalid!(
                "a field must follow its parent, or a sibling and its children"
            ));
        }
        self.open.truncate(above);
        let step = Step::parse(name)?;
        let value = match (step.key, field.value) {
            (None, value) => value,
            (Some(key), value) if value == Value::Null || value == Value::Int(key) => key.into(),
            (Some(key), value) => return Err(invalid!("expected the key {key}, found {value}")),
        };
        let parent = self.open.last().map_or(tree.root().id(), |(id, _)| *id);
        self.open
            .push((tree.append(parent, step.name, value), name.to_owned()));
        Ok(())
    }
}

fn no_root() -> Error {
    invalid!("the first field must be the encoding `root`, with the root's name")
}

impl Assembler for TreeAssembler {
    fn push(&mut self, field: &Field<'_>) -> Result<(), Error> {
        match (field.role, field.path, field.value) {
            (Role::Data, ..) => self.push_node(field)?,
            (_, "root", Value::Bytes(name)) if self.tree.is_none() => {
                self.tree = Some(Tree::new(name))
            }
            (_, "name", Value::Bytes(name)) => self.names.push(name.to_vec()),
            _ => {
                return Err(invalid!(
                    "expected the encoding `name`, or one `root`, with text"
                ));
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Vec<u8>, Error> {
        self.tree
            .ok_or_else(no_root)?
            .renamed(self.names.iter().map(Vec::as_slice))
            .encode()
    }
}
