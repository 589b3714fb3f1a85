//! Lines the children of a node up with the rows that the schema has for them.
//!
//! The engine writes children in the schema's order, with every one that is always written. An
//! *alignment* gives each child a row, or takes it for an unknown node. Each way in which it departs
//! from what an engine writes has a cost, and only the cheapest alignments are believed. For a save
//! from any engine so far, those cost nothing.

use savecheck_codec::schema::{Place, Presence};

use super::shapes::{ShapeId, Step};

pub(super) type Cost = u32;
pub(super) const IMPOSSIBLE: Cost = Cost::MAX / 4;

/// A node that is always written is missing, or a node is unknown.
pub(super) const ODD: Cost = 32;
/// A node is left to the game, as it is in a converted save.
const DEFAULTED: Cost = 2;
/// A node is missing that the engines of the save's version wrote, though they need not have.
const UNUSUAL: Cost = 1;

/// What is needed to price the children of one row.
pub(super) struct Aligner<'a> {
    /// The rows of the children, in the order of writing.
    pub(super) rows: &'a [Place],
    /// The save's version, if a node that is always written must be there.
    pub(super) version: Option<i64>,
    /// What it costs for a shape to have the row at an index, or with `None` to be unknown.
    pub(super) cost_of: &'a dyn Fn(ShapeId, Option<usize>) -> Cost,
}

/// A way from one state to the next. A state is how many rows have been used or passed.
struct Move {
    from: usize,
    to: usize,
    /// The index of the row that the child gets.
    row: Option<usize>,
    cost: Cost,
}

impl Aligner<'_> {
    /// The cost of the cheapest alignment.
    pub(super) fn cheapest(&self, order: &[Step]) -> Cost {
        let forward = self.forward(order);
        forward[order.len()][self.rows.len()]
    }

    /// For each child, the rows that it has in some cheapest alignment.
    pub(super) fn rows_of(&self, order: &[Step]) -> Vec<Vec<Option<usize>>> {
        let forward = self.forward(order);
        let cheapest = forward[order.len()][self.rows.len()];
        let mut to_go = vec![IMPOSSIBLE; self.rows.len() + 1];
        to_go[self.rows.len()] = 0;
        let mut found = vec![Vec::new(); order.len()];
        for (index, &step) in order.iter().enumerate().rev() {
            for state in (0..self.rows.len()).rev() {
                to_go[state] = to_go[state].min(to_go[state + 1] + self.cost_to_pass(state));
            }
            let mut before = vec![IMPOSSIBLE; to_go.len()];
            for way in self.moves(step) {
                let rest = (way.cost + to_go[way.to]).min(IMPOSSIBLE);
                before[way.from] = before[way.from].min(rest);
                if forward[index][way.from] + rest == cheapest {
                    found[index].push(way.row);
                }
            }
            to_go = before;
        }
        found
    }

    /// For each number of steps and each state, the least that it costs to get there.
    fn forward(&self, order: &[Step]) -> Vec<Vec<Cost>> {
        let mut costs = vec![IMPOSSIBLE; self.rows.len() + 1];
        costs[0] = 0;
        let mut all = Vec::with_capacity(order.len() + 1);
        for step in order.iter().map(Some).chain([None]) {
            for state in 0..self.rows.len() {
                costs[state + 1] = costs[state + 1].min(costs[state] + self.cost_to_pass(state));
            }
            let mut after = vec![IMPOSSIBLE; costs.len()];
            for way in step.into_iter().flat_map(|&step| self.moves(step)) {
                after[way.to] = after[way.to].min(costs[way.from] + way.cost);
            }
            all.push(std::mem::replace(&mut costs, after));
        }
        all
    }

    fn cost_to_pass(&self, index: usize) -> Cost {
        let row = self.rows[index].row();
        match row.presence {
            _ if self.version.is_none_or(|version| version < row.since) => 0,
            Presence::Essential | Presence::Always => ODD,
            Presence::Defaulted => DEFAULTED,
            _ if self.version <= Some(row.always_until) => UNUSUAL,
            Presence::Optional | Presence::Obsolete => 0,
        }
    }

    fn moves(&self, step: Step) -> Vec<Move> {
        let states = 0..=self.rows.len();
        let stay = |cost| {
            move |state| Move {
                from: state,
                to: state,
                row: None,
                cost,
            }
        };
        let (Step::One(shape) | Step::Several(shape)) = step else {
            // The lost children had any rows. The one before them may have had more entries.
            let onward = |from: usize| {
                (from.saturating_sub(1)..=self.rows.len()).map(move |to| Move {
                    to,
                    ..stay(0)(from)
                })
            };
            return states.flat_map(onward).collect();
        };
        let mut moves: Vec<_> = states.map(stay((self.cost_of)(shape, None))).collect();
        for (index, place) in self.rows.iter().enumerate() {
            let row = place.row();
            let cost = (self.cost_of)(shape, Some(index));
            if cost >= IMPOSSIBLE || step == Step::Several(shape) && !row.repeats() {
                continue;
            }
            // The entries of neighbouring lists can take turns, so a list is never passed for good.
            let earlier = self.rows[..=index].iter().rev();
            let lists = earlier.take_while(|place| place.row().list).count();
            moves.push(Move {
                from: index,
                to: index + 1 - lists,
                row: Some(index),
                cost,
            });
        }
        moves
    }
}
