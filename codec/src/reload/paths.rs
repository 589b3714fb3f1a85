//! The path of a node. It depends on a schema, which this module knows only as a [`Guide`].

use super::document::Document;
use super::view::NodeView;
use crate::field::Field;
use crate::finding::Findings;
use crate::path::spell_step;

/// What a schema says of one node. It moves down the schema as a walk moves down a document.
pub(crate) trait Guide: Copy {
    /// The guide for a child with this name.
    fn child(self, name: &[u8]) -> Self;

    /// A number that stands for a name in [`numbered_child`](Self::numbered_child), so that a walk
    /// looks each name up once. Only the root's guide is asked.
    fn number_of(self, name: &[u8]) -> u16;

    /// As [`child`](Self::child), for the name that has this number.
    fn numbered_child(self, number: u16) -> Self;

    /// Whether the node's integer tells it from its siblings.
    fn is_keyed(self) -> bool;

    /// Whether, of several nodes with one name and key, the engine uses the last and not the first.
    fn last_counts(self) -> bool;

    /// Adds the kind, the reference and the meaning. `is_used` is false inside a node that a twin
    /// overrides.
    fn describe(self, field: &mut Field<'_>, is_used: bool);
}

/// The guide for a document that has no schema. The engine's look-up by name takes the first.
#[derive(Clone, Copy)]
pub(crate) struct NoSchema;

impl Guide for NoSchema {
    fn child(self, _: &[u8]) -> Self {
        self
    }

    fn number_of(self, _: &[u8]) -> u16 {
        0
    }

    fn numbered_child(self, _: u16) -> Self {
        self
    }

    fn is_keyed(self) -> bool {
        false
    }

    fn last_counts(self) -> bool {
        false
    }

    fn describe(self, _: &mut Field<'_>, _: bool) {}
}

/// A node's standing among its twins, which are the siblings with its name and key.
#[derive(Debug, Clone, Copy)]
pub(super) struct Occurrence {
    /// Which of them it is, from 1.
    pub(super) nth: usize,
    pub(super) is_last: bool,
}

impl Occurrence {
    /// That of a node with no twin.
    pub(super) const ONLY: Self = Self {
        nth: 1,
        is_last: true,
    };

    /// Whether this is the one that the engine uses.
    pub(super) fn is_used(self, guide: impl Guide) -> bool {
        match (self.nth, self.is_last) {
            (1, true) => true,
            (1, false) => !guide.last_counts(),
            (_, is_last) => is_last && guide.last_counts(),
        }
    }

    /// The `#n` of its step. Only a first node that the bare name leads to goes without one.
    pub(super) fn shown(self, guide: impl Guide) -> Option<usize> {
        let is_bare = self.nth == 1 && self.is_used(guide);
        (!is_bare).then_some(self.nth)
    }
}

/// The node's key, if it is a keyed one.
fn key_of<'a>(node: impl NodeView<'a>, guide: impl Guide) -> Option<i64> {
    guide.is_keyed().then(|| node.value().int())?
}

/// The step from `parent` to a child. `guide` is the child's.
pub(crate) fn step_to<'a, N: NodeView<'a>>(parent: N, child: N, guide: impl Guide) -> String {
    /// A path in a message has to fit on a line.
    const LONGEST_NAME: usize = 60;
    let key = key_of(child, guide);
    let is_twin = |other: &N| other.name() == child.name() && key_of(*other, guide) == key;
    let is_it = |twin: N| twin.position() == child.position();
    let mut twins = parent.children().filter(is_twin);
    let occurrence = Occurrence {
        nth: 1 + twins.position(is_it).unwrap_or(0),
        is_last: twins.next().is_none(),
    };
    let name = &child.name()[..child.name().len().min(LONGEST_NAME)];
    spell_step(name, key, occurrence.shown(guide))
}

/// Gives each finding the path of the node that its bytes are in, and sorts them.
pub(crate) fn name_fields(document: &Document<'_>, guide: impl Guide, findings: &mut Findings) {
    findings.sort();
    let Some(root) = document.root() else { return };
    let nodes = root.span().offset..document.nodes_end;
    for finding in findings.iter_mut() {
        if !nodes.contains(&finding.span.offset) {
            continue;
        }
        let mut steps = steps_to(document, guide, finding.span.offset);
        // A finding about a missing child has that child's name already.
        if !finding.field.is_empty() {
            steps.push(std::mem::take(&mut finding.field));
        }
        finding.field = steps.join("/");
    }
}

/// The steps to the last node that starts at or before `offset`, cut to fit in a message.
fn steps_to(document: &Document<'_>, mut guide: impl Guide, offset: usize) -> Vec<String> {
    const STEPS_AT_EACH_END: usize = 6;
    let lineage: Vec<_> = document.lineage_at(offset).collect();
    let depth = lineage.len().saturating_sub(1);
    let is_cut = depth > 2 * STEPS_AT_EACH_END + 1;
    let middle = STEPS_AT_EACH_END..depth.saturating_sub(STEPS_AT_EACH_END);
    let mut steps = Vec::new();
    for (level, &[parent, node]) in lineage.array_windows().enumerate() {
        guide = guide.child(NodeView::name(node));
        // A step takes a search among siblings, so those that are cut are not worked out.
        if is_cut && middle.contains(&level) {
            continue;
        }
        steps.push(match node.name() {
            Some(_) => step_to(parent, node, guide),
            None => format!("?{}", node.name_index()),
        });
    }
    if is_cut {
        steps.insert(STEPS_AT_EACH_END, "…".to_owned());
    }
    steps
}
