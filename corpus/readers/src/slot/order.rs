//! Ordering the children of a shared node: steps 3 to 5 of "Splitting the tree".

use super::fault::{Fault, Faults};
use super::manifest::Order;
use super::tree_table::{ROOT, SharedNode};
use crate::reload::Node;

const ACHIEVEMENTS: &str = "achievements";
/// The sections with which nothing is lost if they come after `achievements`.
const NEVER_LOST: &[&str] = &["ver", "game_client", "maps", ACHIEVEMENTS];

/// Puts the gathered children of a shared node in their final order. Every sort is stable.
pub(super) fn arrange(
    mut children: Vec<Node>,
    parent: &SharedNode,
    orders: &[Order],
    faults: Faults,
) -> Vec<Node> {
    if !faults.has(Fault::ChildrenUnsorted) {
        children.sort_by_key(|child| parent.row_number(&child.name).unwrap_or(usize::MAX));
    }
    if let Some(order) = find_order(orders, parent, faults)
        && order.places.len() == children.len()
    {
        children = sort_by_place(children, &order.places);
    }
    if parent.is_root() && loses_a_section(&children) && !faults.has(Fault::AchievementsNotMoved) {
        children.sort_by_key(|section| section.name == ACHIEVEMENTS);
    }
    children
}

fn find_order<'a>(orders: &'a [Order], parent: &SharedNode, faults: Faults) -> Option<&'a Order> {
    if faults.has(Fault::OrderIgnored) {
        return None;
    }
    let mut matching = orders.iter().filter(|order| order.path == parent.path);
    if faults.has(Fault::FirstOrderWins) {
        return matching.next();
    }
    matching.next_back()
}

fn sort_by_place(children: Vec<Node>, places: &[usize]) -> Vec<Node> {
    let mut placed: Vec<(usize, Node)> = places.iter().copied().zip(children).collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, child)| child).collect()
}

/// Tells whether the engine would lose a section, since it reads none after `achievements`.
fn loses_a_section(sections: &[Node]) -> bool {
    sections
        .iter()
        .skip_while(|section| section.name != ACHIEVEMENTS)
        .any(can_be_lost)
}

fn can_be_lost(section: &Node) -> bool {
    let name = section.name.as_str();
    let is_known = ROOT.row(name).is_some();
    is_known && !section.children.is_empty() && !NEVER_LOST.contains(&name)
}
