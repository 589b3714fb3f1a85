//! `names.bin`: the names of globals, by which another game can read them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use hashbrown::{HashMap, HashSet};

use super::rules;
use crate::reload::{NameSet, Node, NodeId, Tree, TreeNode};
use crate::rsav::LAST_GLOBAL;
use crate::schema::build::{key, node, text};
use crate::schema::{Row, Schema};
use crate::{Findings, GlobalId, Value};

pub(super) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema::new("names", ROWS));

static ROWS: &[Row] = &[
    node("", "The names of globals"),
    key("global", LAST_GLOBAL, "Id"),
    text("global/name", "Its name in the game's scripts, in UTF-8"),
];

/// The names of a game's globals.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GlobalNames {
    /// The nodes, unknown ones included.
    pub tree: Tree,
}

impl GlobalNames {
    /// From ids, each given once, and their names.
    pub fn new<'a>(names: impl IntoIterator<Item = (GlobalId, &'a str)>) -> Self {
        let mut tree = Tree::new(SCHEMA.root_name);
        for (id, name) in names {
            let global = tree.append(tree.root().id(), "global", id.0);
            tree.append(global, "name", name.as_bytes());
        }
        Self { tree }
    }

    /// The name of each global that has one.
    pub fn by_id(&self) -> BTreeMap<GlobalId, Cow<'_, str>> {
        let mut names = BTreeMap::new();
        for (id, name) in self.entries() {
            names.insert(GlobalId(id as i32), String::from_utf8_lossy(name));
        }
        names
    }

    /// The id of the first global with this name.
    pub fn id_of(&self, name: &str) -> Option<GlobalId> {
        let wanted = comparable(name.as_bytes());
        let (id, _) = self.entries().find(|(_, own)| comparable(own) == wanted)?;
        Some(GlobalId(id as i32))
    }

    /// A name as scripts compare it: without letter case and white space.
    pub fn fold(name: &str) -> String {
        folded_chars(name).collect()
    }

    fn globals(&self) -> impl Iterator<Item = TreeNode<'_>> {
        self.tree.root().children_named("global")
    }

    /// Each id with its name, in the lump's order.
    fn entries(&self) -> impl Iterator<Item = (i64, &[u8])> {
        self.globals()
            .filter_map(|global| Some((global.int(), global.child_bytes("name")?)))
    }

    /// As [`Slot::add_global_names`](super::Slot::add_global_names).
    pub(super) fn add(&mut self, given: &Self) {
        let mut to_place = HashMap::new();
        let mut given_ids = HashSet::new();
        let mut given_names = NameSet::default();
        for (id, name) in given.entries() {
            to_place.insert(id, name);
            given_ids.insert(id);
            given_names.insert(&comparable(name));
        }

        let mut renamed = Vec::new();
        let mut unnamed = Vec::new();
        for global in self.globals() {
            let id = global.value().int();
            let is_taken = |name| given_names.contains(&comparable(name));
            if let Some(name) = id.and_then(|id| to_place.remove(&id)) {
                renamed.push((global.id(), name));
            } else if id.is_some_and(|id| given_ids.contains(&id))
                || global.child_bytes("name").is_some_and(is_taken)
            {
                // It repeats an id that has just got its name, or its name goes to another id.
                unnamed.push(global.id());
            }
        }

        for (global, name) in renamed {
            self.set_name(global, name);
        }
        self.remove_names(unnamed);
        let root = self.tree.root().id();
        for (id, _) in given.entries() {
            if let Some(name) = to_place.remove(&id) {
                let global = self.tree.append(root, "global", id);
                self.set_name(global, name);
            }
        }
    }

    fn set_name(&mut self, global: NodeId, name: &[u8]) {
        match self.tree.node(global).child("name") {
            Some(node) => self.tree.set_value(node.id(), name),
            None => {
                self.tree.append(global, "name", name);
            }
        }
    }

    /// Takes their names from globals, and removes those that have nothing else.
    fn remove_names(&mut self, mut globals: Vec<NodeId>) {
        for &global in &globals {
            self.tree.retain_children(global, |child| !child.is("name"));
        }
        globals.sort_unstable();
        let root = self.tree.root().id();
        self.tree.retain_children(root, |node| {
            let is_empty = node.children().next().is_none();
            let is_left_empty = is_empty && globals.binary_search(&node.id()).is_ok();
            !is_left_empty
        });
    }
}

fn folded_chars(name: &str) -> impl Iterator<Item = char> {
    let visible = name.chars().filter(|c| !c.is_whitespace());
    visible.flat_map(char::to_lowercase)
}

/// Bytes that are equal for two names when their folded forms are.
///
/// What is not UTF-8 reads as U+FFFD. That is one byte here, which no UTF-8 has, so that a name of
/// such bytes does not take three times its length.
fn comparable(name: &[u8]) -> Vec<u8> {
    const REPLACEMENT: u8 = 0xff;
    let mut bytes = Vec::with_capacity(name.len());
    for chunk in name.utf8_chunks() {
        for c in folded_chars(chunk.valid()) {
            if c == char::REPLACEMENT_CHARACTER {
                bytes.push(REPLACEMENT);
            } else {
                bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        if !chunk.invalid().is_empty() {
            bytes.push(REPLACEMENT);
        }
    }
    bytes
}

/// The rule that the schema cannot state.
pub(super) fn check(root: Node<'_>, findings: &mut Findings) {
    let mut seen = NameSet::default();
    let globals = root.children_named("global");
    for name in globals.filter_map(|global| global.child("name")) {
        if let Value::Bytes(text) = name.value()
            && !seen.insert(&comparable(text))
        {
            let span = name.value_span();
            let message = format_args!("expected a new name, found {} again", name.value());
            findings.add(&rules::DUPLICATE_GLOBAL_NAME, span, "", message);
        }
    }
}
