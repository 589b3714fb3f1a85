//! The one place where the order of a save's nodes matters: `achievements` must come last.
//!
//! The engine reads that section with code that numbers the nodes' names in its own way. The loop
//! over the root's children is left with those numbers, and so knows none of the later sections.

use super::rules;
use super::table::SCHEMA;
use crate::finding::Findings;
use crate::reload::{Node, NodeView, Tree, TreeNode};
use crate::text::excerpt;

const ACHIEVEMENTS: &str = "achievements";

/// The sections that the engine does as well without, or has looked up beforehand.
const NEVER_MISSED: [&str; 4] = ["ver", "game_client", "maps", ACHIEVEMENTS];

pub(super) fn check_order(root: Node<'_>, findings: &mut Findings) {
    if let Some(section) = first_lost_section(root) {
        let name = excerpt(NodeView::name(section));
        let message = format_args!("expected `{name}` before `{ACHIEVEMENTS}`, found it after");
        findings.add(&rules::SECTION_ORDER, section.span(), "", message);
    }
}

/// Moves `achievements` to the end, if the engine would otherwise lose a section.
pub(crate) fn put_achievements_last(tree: &mut Tree) {
    if first_lost_section(tree.root()).is_none() {
        return;
    }
    // All the copies move, and they keep their order since the last one counts.
    let root = tree.root().id();
    let copies = tree.root().children_named(ACHIEVEMENTS);
    let copies: Vec<_> = copies.map(TreeNode::id).collect();
    tree.retain_children(root, |section| !section.is(ACHIEVEMENTS));
    for copy in copies {
        tree.reattach(root, copy);
    }
}

fn first_lost_section<'a, N: NodeView<'a>>(root: N) -> Option<N> {
    let is_read = |section: &N| section.name() != ACHIEVEMENTS.as_bytes();
    root.children().skip_while(is_read).find(|section| {
        let name = section.name();
        let is_known = SCHEMA.root().child(name).is_some();
        let is_missed = !NEVER_MISSED.iter().any(|other| other.as_bytes() == name);
        is_known && is_missed && section.children().next().is_some()
    })
}
