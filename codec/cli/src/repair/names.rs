//! Works out the names that a cut took from an RSAV file's table.
//!
//! The engine writes siblings in the schema's order, with every node that is always written. A
//! search gives each lost name every value that fits, and succeeds only if one whole answer does.

use anyhow::{Result, bail};
use savecheck_codec::Value;
use savecheck_codec::reload::Document;
use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::schema::{Kind, Place, Presence};

struct Node<'d> {
    name: usize,
    value: Value<'d>,
    children: usize,
}

/// A node whose children are being placed.
#[derive(Clone, Copy)]
struct Open {
    /// `None` below a property of a slice that the schema does not name.
    place: Option<Place>,
    awaited: usize,
    last_child: Option<Place>,
}

struct Search<'d> {
    nodes: Vec<Node<'d>>,
    names: Vec<Option<&'d [u8]>>,
    /// `None` in a save of only globals.
    version: Option<i64>,
    answers: Vec<Vec<Option<&'d [u8]>>>,
    /// Steps left. Damage that the search cannot settle in linear time is refused.
    budget: usize,
}

/// The whole table.
pub(super) fn infer<'d>(document: &'d Document<'d>) -> Result<Vec<&'d [u8]>> {
    let node = |node: savecheck_codec::reload::Node<'d>| Node {
        name: node.name_index(),
        value: node.value(),
        children: node.children().count(),
    };
    let nodes: Vec<_> = document.nodes().map(node).collect();
    let mut names: Vec<_> = document.names().iter().copied().map(Some).collect();
    names.resize(
        names
            .len()
            .max(nodes.iter().map(|node| node.name + 1).max().unwrap_or(0)),
        None,
    );
    names[nodes[0].name].get_or_insert(SCHEMA.root_name.as_bytes());
    let root = Open {
        place: Some(SCHEMA.root()),
        awaited: nodes[0].children,
        last_child: None,
    };
    let version = nodes.get(1).and_then(|first| first.value.int());
    let mut search = Search {
        budget: 100_000 + 50 * nodes.len(),
        nodes,
        names,
        version,
        answers: Vec::new(),
    };
    search.go_on(1, vec![root]);
    match &search.answers[..] {
        [answer] if search.budget > 0 && answer.iter().all(Option::is_some) => {
            Ok(answer.iter().flatten().copied().collect())
        }
        [first, second] => {
            let differing = first.iter().zip(second).find(|(a, b)| a != b);
            let [a, b] = differing
                .map(|(a, b)| [a, b].map(|name| String::from_utf8_lossy(name.unwrap_or_default())))
                .unwrap_or_default();
            bail!("a lost name could be `{a}` or `{b}`; restore a backup")
        }
        _ => bail!("the schema does not tell every lost name; restore a backup"),
    }
}

impl Search<'_> {
    /// Places nodes from `index` on. It recurses once for each lost name, and no two get the same.
    fn go_on(&mut self, mut index: usize, mut open: Vec<Open>) {
        while self.budget > 0 && self.answers.len() < 2 {
            self.budget -= 1;
            while let Some(closed) = open.pop_if(|open| open.awaited == 0) {
                if self.skips_a_needed_node(closed, usize::MAX) {
                    return;
                }
            }
            let (Some(node), Some(parent)) = (self.nodes.get(index), open.last_mut()) else {
                return self.answers.push(self.names.clone());
            };
            let Some(name) = self.names[node.name] else {
                return self.try_each_name(index, open);
            };
            let is_free = parent.place.is_none_or(|place| place.row().open);
            let place = parent.place.and_then(|place| place.child(name));
            if !is_free && !place.is_some_and(|place| self.fits(node, place, *parent)) {
                return;
            }
            (parent.awaited, parent.last_child) = (parent.awaited - 1, place);
            open.push(Open {
                place,
                awaited: node.children,
                last_child: None,
            });
            index += 1;
        }
    }

    fn try_each_name(&mut self, index: usize, open: Vec<Open>) {
        // A slice's property can have any name.
        let Some(parent) = open
            .last()
            .and_then(|parent| parent.place)
            .filter(|place| !place.row().open)
        else {
            self.budget = 0;
            return;
        };
        let lost = self.nodes[index].name;
        let version = self.version.unwrap_or(0);
        let rows = parent
            .children()
            .map(Place::row)
            .filter(|row| version <= row.until);
        for name in rows.map(|row| Some(row.name().as_bytes())) {
            if !self.names.contains(&name) {
                self.budget = self.budget.saturating_sub(open.len());
                self.names[lost] = name;
                self.go_on(index, open.clone());
                self.names[lost] = None;
            }
        }
    }

    fn fits(&self, node: &Node<'_>, place: Place, parent: Open) -> bool {
        let row = place.row();
        let has_its_type = match (row.kind, node.value) {
            (Kind::Int | Kind::Key, Value::Int(int)) => (row.range.0..=row.range.1).contains(&int),
            (Kind::Container | Kind::Flag, Value::Null)
            | (Kind::Float, Value::Float(_))
            | (Kind::Any, _) => true,
            (Kind::Text | Kind::Blob, value) => value.bytes().is_some(),
            _ => false,
        };
        let is_in_order = parent.last_child.is_none_or(|last| {
            last.rank() < place.rank()
                || last.rank() == place.rank() && row.repeats()
                || last.row().list && row.list
        });
        let is_in_this_kind_of_save = self.version.is_some()
            || row.path == "script"
            || row.path.starts_with("script/globals");
        has_its_type
            && is_in_order
            && is_in_this_kind_of_save
            && !self.skips_a_needed_node(parent, place.rank())
    }

    /// Whether a node that is always written belongs after the parent's last child and before `rank`.
    fn skips_a_needed_node(&self, parent: Open, rank: usize) -> bool {
        let (Some(place), Some(version)) = (parent.place, self.version) else {
            return false;
        };
        let between = parent.last_child.map_or(0, Place::rank) + 1..rank;
        place.children().any(|child| {
            between.contains(&child.rank())
                && child.row().since <= version
                && matches!(
                    child.row().presence,
                    Presence::Essential | Presence::Always | Presence::Defaulted
                )
        })
    }
}
