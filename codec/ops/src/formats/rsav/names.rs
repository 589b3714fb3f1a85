//! Works out the names that a cut took from an RSAV file's table.
//!
//! The engine writes siblings in the schema's order, with every node that is always written. A
//! search gives each lost name every value that fits, and succeeds only if one whole answer does.

use savecheck_codec::Value;
use savecheck_codec::reload::{Document, Node};
use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::schema::{Kind, Place, Presence, Row};
use savecheck_codec::text::escape;

/// A second answer shows that there is no single one, so the search ends there.
const ENOUGH_ANSWERS: usize = 2;

/// Looking through so many names of the table costs one step of the budget.
const NAMES_PER_STEP: usize = 64;

/// A rank after that of every child.
const PAST_LAST_RANK: usize = usize::MAX;

/// A name table in which some names are still unknown.
type PartialTable<'d> = Vec<Option<&'d [u8]>>;

/// A node whose children are being placed.
#[derive(Clone, Copy)]
struct Parent {
    /// `None` below a property of a slice that the schema does not name.
    place: Option<Place>,
    /// How many of its children are still to come.
    awaited: usize,
    last_child: Option<Place>,
}

struct Search<'d> {
    nodes: Vec<Node<'d>>,
    names: PartialTable<'d>,
    /// `None` in a save of only globals.
    version: Option<i64>,
    answers: Vec<PartialTable<'d>>,
    /// Steps left. Damage that the search cannot settle in linear time is refused.
    budget: usize,
}

/// The whole table, or else why there is no single answer.
pub(super) fn infer<'d>(document: &'d Document<'d>) -> Result<Vec<&'d [u8]>, String> {
    const STEPS_FOR_EACH_NODE: usize = 50;
    const FIXED_STEPS: usize = 100_000;
    let no_answer = || "the schema does not tell every lost name".to_owned();
    let nodes: Vec<_> = document.nodes().collect();
    let root = *nodes.first().ok_or_else(no_answer)?;

    let mut names: PartialTable<'d> = document.names().iter().copied().map(Some).collect();
    let highest_index = nodes.iter().map(|node| node.name_index()).max();
    let names_in_use = highest_index.unwrap_or(0) + 1;
    names.resize(names.len().max(names_in_use), None);
    names[root.name_index()].get_or_insert(SCHEMA.root_name.as_bytes());
    let mut search = Search {
        budget: FIXED_STEPS + STEPS_FOR_EACH_NODE * nodes.len(),
        // A saved game starts with `ver`, and a save of only globals with a container.
        version: nodes.get(1).and_then(|first| first.value().int()),
        nodes,
        names,
        answers: Vec::new(),
    };
    search.place_from(1, vec![Parent::new(root, Some(SCHEMA.root()))]);

    match &search.answers[..] {
        // A search that has run out of steps may have missed a second answer.
        [answer] if search.budget > 0 => {
            let whole: Option<Vec<_>> = answer.iter().copied().collect();
            whole.ok_or_else(no_answer)
        }
        [first, second] => {
            let mut pairs = first.iter().zip(second);
            let (one, other) = pairs
                .find(|(one, other)| one != other)
                .ok_or_else(no_answer)?;
            let [one, other] = [one, other].map(|name| escape(name.unwrap_or_default()));
            Err(format!("a lost name could be `{one}` or `{other}`"))
        }
        _ => Err(no_answer()),
    }
}

impl Parent {
    fn new(node: Node<'_>, place: Option<Place>) -> Self {
        Self {
            place,
            awaited: node.children().count(),
            last_child: None,
        }
    }

    /// Its place, unless its children can have any names, as a slice's properties can.
    fn closed_place(self) -> Option<Place> {
        self.place.filter(|place| !place.row().open)
    }
}

impl Search<'_> {
    /// Places nodes from `index` on. It recurses once for each lost name, and no two get the same.
    fn place_from(&mut self, mut index: usize, mut parents: Vec<Parent>) {
        while self.budget > 0 && self.answers.len() < ENOUGH_ANSWERS {
            self.budget -= 1;
            while let Some(finished) = parents.pop_if(|parent| parent.awaited == 0) {
                if self.skips_a_needed_node(finished, PAST_LAST_RANK) {
                    return;
                }
            }
            let (Some(&node), Some(parent)) = (self.nodes.get(index), parents.last_mut()) else {
                // Every node has found its place.
                self.answers.push(self.names.clone());
                return;
            };
            let Some(name) = self.names[node.name_index()] else {
                return self.try_each_name(index, parents);
            };
            let place = parent.place.and_then(|place| place.child(name));
            let fits = place.is_some_and(|place| self.fits(node, place, *parent));
            if parent.closed_place().is_some() && !fits {
                return;
            }
            parent.awaited -= 1;
            parent.last_child = place;
            let as_parent = Parent::new(node, place);
            self.budget = self.budget.saturating_sub(as_parent.awaited);
            parents.push(as_parent);
            index += 1;
        }
    }

    fn try_each_name(&mut self, index: usize, parents: Vec<Parent>) {
        let Some(place) = parents.last().and_then(|parent| parent.closed_place()) else {
            // The name could be anything, so there is no single answer.
            self.budget = 0;
            return;
        };
        let lost = self.nodes[index].name_index();
        let version = self.version.unwrap_or(0);
        let rows = place.children().map(Place::row);
        for row in rows.filter(|row| version <= row.until) {
            let name = Some(row.name().as_bytes());
            if self.names.contains(&name) {
                continue;
            }
            let cost = parents.len() + self.names.len() / NAMES_PER_STEP;
            self.budget = self.budget.saturating_sub(cost);
            self.names[lost] = name;
            self.place_from(index, parents.clone());
            self.names[lost] = None;
        }
    }

    fn fits(&self, node: Node<'_>, place: Place, parent: Parent) -> bool {
        let row = place.row();
        let is_in_order = parent.last_child.is_none_or(|last| {
            let is_repeat = last.rank() == place.rank() && row.repeats();
            // The entries of several lists can take turns.
            let are_lists = last.row().list && row.list;
            last.rank() < place.rank() || is_repeat || are_lists
        });
        let is_globals_only = self.version.is_none();
        has_its_type(node.value(), row)
            && is_in_order
            && (!is_globals_only || is_written_with_globals(row))
            && !self.skips_a_needed_node(parent, place.rank())
    }

    /// Whether a node that is always written belongs after the parent's last child and before `rank`.
    fn skips_a_needed_node(&self, parent: Parent, rank: usize) -> bool {
        let (Some(place), Some(version)) = (parent.place, self.version) else {
            return false;
        };
        let last_rank = parent.last_child.map_or(0, Place::rank);
        let skipped_ranks = (last_rank + 1)..rank;
        place.children().any(|child| {
            let row = child.row();
            let is_always_written =
                !matches!(row.presence, Presence::Optional | Presence::Obsolete);
            skipped_ranks.contains(&child.rank()) && row.since <= version && is_always_written
        })
    }
}

/// Whether a save of only globals can have this row: the globals, or the node above them.
fn is_written_with_globals(row: &Row) -> bool {
    row.path == "script" || row.path.starts_with("script/globals")
}

fn has_its_type(value: Value<'_>, row: &Row) -> bool {
    match (row.kind, value) {
        (Kind::Int | Kind::Key, Value::Int(int)) => row.range.contains(&int),
        (Kind::Container | Kind::Flag, Value::Null)
        | (Kind::Float, Value::Float(_))
        | (Kind::Text | Kind::Blob | Kind::Bits, Value::Bytes(_))
        | (Kind::Any, _) => true,
        _ => false,
    }
}
