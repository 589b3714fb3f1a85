//! What a path means in a table, and which node it leads to.

use crate::reference::Node;
use crate::reference::table::{Kind, Row, Table};
use crate::reference::tools::typed::{self, LETTERS_PER_SLIP, Step};
use crate::reference::tools::{Outcome, require};

/// The most bits that a set has.
const MOST_BITS: i64 = 16_000;

/// A path, with what a table says of each step.
pub(super) struct Target {
    pub(super) table: Option<&'static Table>,
    /// For a bit, these lead to its set.
    pub(super) steps: Vec<Step>,
    /// The root's row, and then each step's.
    pub(super) rows: Vec<Option<&'static Row>>,
    pub(super) bit: Option<i64>,
}

impl Target {
    pub(super) fn parse(path: &str, table: Option<&'static Table>) -> Outcome<Self> {
        let mut steps = typed::path(path)?;
        let mut rows = vec![table.map(Table::root)];
        for step in &steps {
            let above = rows[rows.len() - 1];
            rows.push(table.and_then(|table| table.child(above?, &step.name)));
        }
        let is_bit_set = rows[steps.len()].is_some_and(|row| row.kind == Kind::Bits);
        let set = steps.last_mut().filter(|_| is_bit_set);
        let bit = set.and_then(|set| set.key.take());
        Ok(Self {
            table,
            steps,
            rows,
            bit,
        })
    }

    pub(super) fn row(&self) -> Option<&'static Row> {
        self.rows[self.steps.len()]
    }

    /// Whether it leads to this row, whatever its keys.
    pub(super) fn is_at(&self, row_path: &str) -> bool {
        self.row().is_some_and(|row| row.path == row_path)
    }

    pub(super) fn kind(&self) -> Kind {
        match self.row() {
            _ if self.steps.is_empty() => Kind::Container,
            Some(row) => row.kind,
            None => Kind::Any,
        }
    }

    pub(super) fn takes_text(&self) -> bool {
        matches!(self.kind(), Kind::Text | Kind::Any)
    }

    /// The way to the last node on the path that is there, and that node.
    pub(super) fn follow<'n>(&self, root: &'n Node) -> Outcome<(Vec<usize>, &'n Node)> {
        require(self.bit.is_none_or(|bit| (0..MOST_BITS).contains(&bit)))?;
        for (step, row) in self.steps.iter().zip(&self.rows[1..]) {
            if row.is_some_and(|row| row.kind == Kind::Key) {
                require(step.key.is_some() || step.nth.is_some())?;
            } else {
                require(step.key.is_none())?;
            }
        }

        let mut route = Vec::new();
        let mut node = root;
        for (step, row) in self.steps.iter().zip(&self.rows[1..]) {
            let copies = copies(node, step);
            let place = match step.nth {
                Some(nth) => copies.get(nth - 1),
                None if row.is_some_and(|row| row.last_counts) => copies.last(),
                None => copies.first(),
            };
            let Some(&place) = place else { break };
            route.push(place);
            node = &node.children[place];
        }
        Ok((route, node))
    }

    /// The way to its node, if that is there.
    pub(super) fn find(&self, root: &Node) -> Outcome<Option<Vec<usize>>> {
        let (route, _) = self.follow(root)?;
        Ok((route.len() == self.steps.len()).then_some(route))
    }

    /// A hint for each step that could mean several nodes and does not say which.
    pub(super) fn hints_of_repeats(&self, root: &Node) -> Vec<String> {
        let (route, _) = self.follow(root).unwrap_or((Vec::new(), root));
        let mut hints = Vec::new();
        let mut node = root;
        for (index, &place) in route.iter().enumerate() {
            let step = &self.steps[index];
            let is_bit = self.bit.is_some() && index + 1 == self.steps.len();
            if step.nth.is_none() && !is_bit && copies(node, step).len() > 1 {
                let path = typed::spell(&self.steps[..=index]);
                hints.push(format!("more than one `{path}`"));
            }
            node = &node.children[place];
        }
        hints
    }

    /// For a path that the table lacks, the first row whose name is nearest to its last.
    pub(super) fn suggestions(&self) -> Vec<String> {
        let (Some(table), None, Some(last)) = (self.table, self.row(), self.steps.last()) else {
            return Vec::new();
        };
        let typed = String::from_utf8_lossy(&last.name).to_lowercase();
        let allowed = typed.len() / LETTERS_PER_SLIP;
        let letters = typed.chars().count();
        let named = table.rows.iter().filter(|row| !row.name.is_empty());
        let in_reach = named.filter(|row| row.name.len().abs_diff(letters) <= allowed);
        let distances = in_reach.map(|row| (typed::slips(row.name, &typed), row.rank));
        match distances.min() {
            Some((slips, rank)) if slips <= allowed => vec![table.rows[rank].path.to_owned()],
            _ => Vec::new(),
        }
    }
}

/// The places of the children that have a step's name and, if it has one, its key.
pub(super) fn copies(parent: &Node, step: &Step) -> Vec<usize> {
    let is_copy = |&place: &usize| {
        let child = &parent.children[place];
        child.name == step.name && (step.key.is_none() || child.value.as_int() == step.key)
    };
    (0..parent.children.len()).filter(is_copy).collect()
}
