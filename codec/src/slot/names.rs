//! `names.bin`: the names of globals, by which another game can read them.

use std::borrow::Cow;
use std::sync::LazyLock;

use hashbrown::HashSet;

use super::rules;
use crate::reload::{Node, Tree};
use crate::rsav::LAST_GLOBAL;
use crate::schema::build::{key, node, text};
use crate::schema::{Row, Schema};
use crate::{Findings, Value};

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
    pub fn new<'a>(names: impl IntoIterator<Item = (i64, &'a str)>) -> Self {
        let mut tree = Tree::new(SCHEMA.root_name);
        for (id, name) in names {
            let global = tree.append(tree.root().id(), "global", id);
            tree.append(global, "name", name.as_bytes());
        }
        Self { tree }
    }

    /// Each id with its name.
    pub fn iter(&self) -> impl Iterator<Item = (i64, Cow<'_, str>)> {
        let globals = self.tree.root().children_named("global");
        globals.filter_map(|node| {
            Some((
                node.int(),
                String::from_utf8_lossy(node.child_bytes("name")?),
            ))
        })
    }

    /// The id of the global with this name.
    pub fn id_of(&self, name: &str) -> Option<i64> {
        let wanted = Self::fold(name);
        self.iter()
            .find(|(_, name)| Self::fold(name) == wanted)
            .map(|(id, _)| id)
    }

    /// A name as scripts compare it: without letter case and white space.
    pub fn fold(name: &str) -> String {
        name.chars()
            .filter(|c| !c.is_whitespace())
            .flat_map(char::to_lowercase)
            .collect()
    }
}

/// The rule that the schema cannot state.
pub(super) fn check(root: Node<'_>, findings: &mut Findings) {
    let mut seen = HashSet::new();
    for name in root
        .children_named("global")
        .filter_map(|global| global.child("name"))
    {
        if let Value::Bytes(text) = name.value()
            && !seen.insert(GlobalNames::fold(&String::from_utf8_lossy(text)))
        {
            let message = format_args!("expected a new name, found {} again", name.value());
            findings.add(
                &rules::DUPLICATE_GLOBAL_NAME,
                name.value_span(),
                "",
                message,
            );
        }
    }
}
