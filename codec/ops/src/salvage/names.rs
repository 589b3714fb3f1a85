//! Works out the names that the table has lost, from the schema, the types and the order of writing.
//!
//! Each lost name starts with every name of the schema as a candidate. Those that no cheapest
//! [alignment](super::align) gives it are struck off, over and over, until nothing changes. A name
//! with one candidate left is known. One with more stays unknown, since a guess could be wrong.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::schema::Place;

use super::align::{Aligner, Cost, IMPOSSIBLE, ODD};
use super::scan::{PieceId, Remains};
use super::shapes::{self, Shape, ShapeId, Step};
use super::share::Share;
use super::table::Table;

/// A real save takes three or four rounds.
const MOST_ROUNDS: usize = 8;

/// Rows that are another's under a name that the engine only reads. Nothing else tells them apart.
const ALIASES: [&str; 2] = [
    "party/slot/def_expcurve",
    "achievements/achievement/rewarded_date",
];

/// The deepest row of a save of only globals, which has no others than those above this.
const GLOBAL_VALUE: &str = "script/globals/global/int";

type Candidates = BTreeSet<&'static [u8]>;

/// The name for each index, as far as it is known.
pub(super) struct Names<'a> {
    known: Vec<Option<&'a [u8]>>,
    /// The same names, of which no other index can have one.
    in_use: BTreeSet<&'a [u8]>,
    /// For an unknown name, what it could be. One that is not here could be anything.
    candidates: BTreeMap<usize, Candidates>,
    /// `None` for a save of only globals, or if that is lost.
    version: Option<i64>,
    share: Option<Share>,
    has_only_globals: bool,
    /// The indices whose names were worked out, and those whose names are another save's.
    pub(super) inferred: BTreeSet<usize>,
    pub(super) borrowed: BTreeSet<usize>,
}

impl<'a> Names<'a> {
    pub(super) fn work_out(
        remains: &Remains<'a>,
        table: &Table<'a>,
        highest: usize,
        share: Option<Share>,
    ) -> Self {
        let first = remains.children(Remains::ROOT).next();
        // A saved game starts with `ver`, and a save of only globals with a container.
        let version = first.and_then(|first| remains.node(first)?.value.int());
        let mut names = Self {
            share,
            has_only_globals: share.is_none() && remains.has_one_section(),
            known: table.names.clone(),
            in_use: table.names.iter().skip(1).flatten().copied().collect(),
            candidates: BTreeMap::new(),
            version: share.and_then(|share| share.version).or(version),
            inferred: BTreeSet::new(),
            borrowed: BTreeSet::new(),
        };
        names.known.resize(names.known.len().max(highest + 1), None);
        // An index past a whole table is damaged itself, and stood for a name that is in the table.
        if table.is_whole {
            return names;
        }
        if let Some(stub) = table.stub {
            let all = SCHEMA.places().map(|place| place.row().name().as_bytes());
            let fitting = all.filter(|name| stub.fits(name));
            names.candidates.insert(stub.index, fitting.collect());
        }
        if let Some(root) = remains.node(Remains::ROOT) {
            names.learn(root.name, SCHEMA.root_name.as_bytes());
        }
        let shapes = shapes::of(remains, Remains::ROOT);
        for _ in 0..MOST_ROUNDS {
            if names.are_all_known() || !names.narrow(&shapes) {
                break;
            }
        }
        names
    }

    pub(super) fn get(&self, index: usize) -> Option<&'a [u8]> {
        self.known.get(index).copied().flatten()
    }

    /// The stored names in the table's order, without those that are unknown.
    pub(super) fn all(&self) -> impl Iterator<Item = &'a [u8]> {
        self.known.iter().skip(1).flatten().copied()
    }

    pub(super) fn are_all_known(&self) -> bool {
        self.known.iter().all(Option::is_some)
    }

    /// What an unknown name could be; nothing if it could be anything.
    pub(super) fn candidates(&self, index: usize) -> impl Iterator<Item = &'static [u8]> {
        self.candidates.get(&index).into_iter().flatten().copied()
    }

    /// Whether a node, with all that is in it, is as an engine writes one at this place.
    pub(super) fn fits(&self, shapes: &[Shape], place: Place) -> bool {
        Solver::new(self, shapes).cost(0, place) < ODD
    }

    /// Takes unknown names from another save's table. That lists its names in the order of their
    /// first use too, so a run between two known names is the same run if it is as long.
    pub(super) fn borrow(&mut self, other: &[&'a [u8]]) {
        let places: BTreeMap<_, _> = other.iter().copied().zip(0..).collect();

        let known = (0..self.known.len()).filter(|&index| self.known[index].is_some());
        let anchors: Vec<usize> = known.chain([self.known.len()]).collect();
        for &[before, after] in anchors.array_windows() {
            let place_of = |index| places.get(self.get(index)?).copied();
            let end = place_of(after).or((after == self.known.len()).then_some(other.len()));
            let (Some(start), Some(end)) = (place_of(before), end) else {
                continue;
            };
            let run = other.get(start + 1..end).unwrap_or_default();
            let could_be = |(index, name): (usize, &&[u8])| {
                let candidates = self.candidates.get(&index);
                !self.in_use.contains(name) && candidates.is_none_or(|all| all.contains(name))
            };
            if run.len() == after - before - 1 && (before + 1..).zip(run).all(could_be) {
                self.known
                    .splice(before + 1..after, run.iter().copied().map(Some));
                self.in_use.extend(run);
                self.borrowed.extend(before + 1..after);
            }
        }
    }

    fn learn(&mut self, index: usize, name: &'static [u8]) {
        if self.known[index].is_none() {
            self.known[index] = Some(name);
            self.in_use.insert(name);
            self.inferred.insert(index);
        }
    }

    /// Strikes candidates off, and says whether there were any to strike.
    fn narrow(&mut self, shapes: &[Shape]) -> bool {
        let roles = Solver::new(self, shapes).roles();
        let before = self.candidates.clone();
        for (shape, role) in shapes.iter().zip(roles).skip(1) {
            if self.get(shape.name).is_some() || role.may_be_unknown || role.places.is_empty() {
                continue;
            }
            let names = role
                .places
                .values()
                .map(|place| place.row().name().as_bytes());
            let names: Candidates = names.collect();
            let candidates = self.candidates.entry(shape.name).or_insert(names.clone());
            candidates.retain(|name| names.contains(name));
        }
        let has_narrowed = self.candidates != before;

        let settled = self.candidates.iter().filter(|(_, all)| all.len() == 1);
        let settled: Vec<_> = settled
            .filter_map(|(&index, all)| Some((index, *all.first()?)))
            .collect();
        let inferred = self.inferred.len();
        for &(index, name) in &settled {
            // Two indices never have one name, so if they seem to, neither is believed.
            let claims = settled.iter().filter(|(_, other)| *other == name).count();
            if claims == 1 && index < self.known.len() {
                self.learn(index, name);
            }
        }
        has_narrowed || self.inferred.len() > inferred
    }
}

/// The highest index of a name that any node has.
pub(super) fn highest_index(remains: &Remains<'_>) -> usize {
    let all = remains.with_descendants(Remains::ROOT);
    let index_of = |piece: PieceId| Some(remains.node(piece)?.name);
    all.filter_map(index_of).max().unwrap_or(0)
}

/// What a shape is in the cheapest alignments.
#[derive(Clone, Default)]
struct Role {
    /// By rank.
    places: BTreeMap<usize, Place>,
    may_be_unknown: bool,
}

/// Prices shapes against rows, for the names as they are now.
struct Solver<'s> {
    names: &'s Names<'s>,
    shapes: &'s [Shape],

    /// By shape and rank.
    costs: RefCell<BTreeMap<(ShapeId, usize), Cost>>,
    /// What it costs to take each shape for an unknown node. All that is in it is then unknown too.
    unknown: Vec<Cost>,
}

impl<'s> Solver<'s> {
    fn new(names: &'s Names<'s>, shapes: &'s [Shape]) -> Self {
        let mut unknown = vec![ODD; shapes.len()];
        for (id, shape) in shapes.iter().enumerate().rev() {
            unknown[id] += shape
                .children
                .values()
                .map(|&child| unknown[child])
                .sum::<Cost>();
        }
        Self {
            names,
            shapes,

            costs: RefCell::default(),
            unknown,
        }
    }

    fn may_be_named(&self, index: usize, place: Place) -> bool {
        let row = place.row();
        let name = row.name().as_bytes();
        if let Some(known) = self.names.get(index) {
            return known == name;
        }
        let is_of_its_time = |version| (row.added..=row.until).contains(&version);
        let candidates = self.names.candidates.get(&index);
        !self.names.in_use.contains(name)
            && !ALIASES.contains(&row.path)
            && (!self.names.has_only_globals || GLOBAL_VALUE.starts_with(row.path))
            && self.names.version.is_none_or(is_of_its_time)
            && candidates.is_none_or(|all| all.contains(name))
    }

    /// It recurses only as deep as shapes go, which is no deeper than the schema.
    fn cost(&self, id: ShapeId, place: Place) -> Cost {
        let shape = &self.shapes[id];
        if !self.may_be_named(shape.name, place) || !shape.has_values_of(place.row()) {
            return IMPOSSIBLE;
        }
        // A slice has any properties, in any order.
        if place.row().open {
            return 0;
        }
        if let Some(&cost) = self.costs.borrow().get(&(id, place.rank())) {
            return cost;
        }
        let cost = self.with_aligner(place, |aligner| {
            let costs = shape.orders.iter().map(|order| aligner.cheapest(order));
            costs.max().unwrap_or(0)
        });
        self.costs.borrow_mut().insert((id, place.rank()), cost);
        cost
    }

    fn with_aligner<T>(&self, place: Place, work: impl FnOnce(&Aligner<'_>) -> T) -> T {
        let is_held = |row: &Place| Share::holds(self.names.share, *row);
        let rows: Vec<_> = place.children().filter(is_held).collect();
        let cost_of = |shape, row: Option<usize>| match row {
            Some(index) => self.cost(shape, rows[index]),
            None => self.unknown[shape],
        };
        // Without a version, a save may lack the sections and the parts that are spread over lumps.
        let version = self.names.version.or((!place.is_shared()).then_some(0));
        work(&Aligner {
            rows: &rows,
            version,
            cost_of: &cost_of,
        })
    }

    fn roles(&self) -> Vec<Role> {
        let mut roles = vec![Role::default(); self.shapes.len()];
        roles[0].places.insert(0, SCHEMA.root());
        for (id, shape) in self.shapes.iter().enumerate() {
            let role = roles[id].clone();
            let has_any_children = |place: &Place| place.row().open;
            let is_free = role.may_be_unknown || role.places.values().any(has_any_children);
            for &child in shape.children.values() {
                roles[child].may_be_unknown = is_free;
            }
            for &place in role.places.values().filter(|place| !place.row().open) {
                self.add_roles_of_children(shape, place, &mut roles);
            }
        }
        roles
    }

    fn add_roles_of_children(&self, shape: &Shape, place: Place, roles: &mut [Role]) {
        // A child has the same row under each node of the shape.
        let mut common = BTreeMap::<ShapeId, BTreeSet<Option<usize>>>::new();
        self.with_aligner(place, |aligner| {
            for order in &shape.orders {
                for (step, rows) in order.iter().zip(aligner.rows_of(order)) {
                    if let Step::One(child) | Step::Several(child) = *step {
                        let all = common
                            .entry(child)
                            .or_insert(rows.iter().copied().collect());
                        all.retain(|row| rows.contains(row));
                    }
                }
            }
            for (&child, rows) in &common {
                roles[child].may_be_unknown |= rows.contains(&None) || rows.is_empty();
                for &index in rows.iter().flatten() {
                    let row = aligner.rows[index];
                    roles[child].places.insert(row.rank(), row);
                }
            }
        });
    }
}
