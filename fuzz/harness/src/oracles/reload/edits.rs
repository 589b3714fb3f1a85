//! The editable tree, against plain nested lists.

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::reload::{NodeId, Tree};

use crate::expect::same_tree;
use crate::generate::{AnyTree, any_value, edges, pick_route};
use crate::plain;
use crate::reference::{Node, Value, reload};

/// A tree, and changes to it. Each is made to the node at a route, as the tree is by then.
#[derive(Debug)]
pub struct TreeEdits {
    tree: AnyTree,
    edits: Vec<(Vec<usize>, Edit)>,
}

#[derive(Debug)]
enum Edit {
    SetValue(Value),
    Append(Node),
    AppendCopy(Node),
    Remove,
    MoveBeforeSibling { named: Vec<u8> },
    RemoveChildren { named: Vec<u8> },
}

impl Arbitrary<'_> for TreeEdits {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let tree: AnyTree = u.arbitrary()?;
        let mut model = tree.root.clone();
        let edits = edges::list(u, 4, |u| {
            let mut route = pick_route(u, &model)?;
            if edges::one_in(u, 4)? {
                route.pop();
            }
            let other_route = pick_route(u, &model)?;
            let other = model.descend_mut(&other_route);
            let named = other.name.clone();
            let is_small = other.descendants().count() < 100;
            let edit = match u.int_in_range(0..=5)? {
                0 => Edit::SetValue(any_value(u)?),
                1 => Edit::Remove,
                2 => Edit::MoveBeforeSibling { named },
                3 => Edit::RemoveChildren { named },
                4 if is_small => Edit::AppendCopy(other.clone()),
                _ => Edit::Append(Node::new(edges::text(u, 255)?, any_value(u)?)),
            };
            apply_to_model(&mut model, &route, &edit);
            Ok((route, edit))
        })?;
        Ok(Self { tree, edits })
    }
}

/// After any edits, a tree and the file that it gives are what the same edits make of plain lists.
pub fn follows_edits(case: &TreeEdits) {
    let mut model = case.tree.root.clone();
    let mut tree = Tree::decode(&case.tree.bytes()).unwrap();
    for (route, edit) in &case.edits {
        let before = (tree.clone(), model.clone());
        apply_to_model(&mut model, route, edit);
        apply_to_tree(&mut tree, route, edit);
        same_tree("the tree", &model, &plain::tree(&tree));
        assert_eq!(tree == before.0, model == before.1, "whether it changed");
    }
    let written = reload::read(&tree.encode().unwrap()).expect("an unsound file was written");
    same_tree("the file", &model, &written.root);
    assert!(written.padded.is_empty(), "a number is wider than it needs");
}

fn apply_to_model(root: &mut Node, route: &[usize], edit: &Edit) {
    match (edit, route.split_last()) {
        (Edit::SetValue(value), _) => root.descend_mut(route).value = value.clone(),
        (Edit::Append(node) | Edit::AppendCopy(node), _) => {
            root.descend_mut(route).children.push(node.clone());
        }
        (Edit::RemoveChildren { named }, _) => {
            let children = &mut root.descend_mut(route).children;
            children.retain(|child| child.name != *named);
        }
        (Edit::Remove, Some((&at, above))) => _ = root.descend_mut(above).children.remove(at),
        (Edit::MoveBeforeSibling { named }, Some((&at, above))) => {
            let siblings = &mut root.descend_mut(above).children;
            let node = siblings.remove(at);
            let later = siblings.iter().position(|other| other.name == *named);
            siblings.insert(later.unwrap_or(siblings.len()), node);
        }
        // The root stays where it is.
        (Edit::Remove | Edit::MoveBeforeSibling { .. }, None) => {}
    }
}

fn apply_to_tree(tree: &mut Tree, route: &[usize], edit: &Edit) {
    let id = id_at(tree, route);
    match edit {
        Edit::SetValue(value) => tree.set_value(id, plain::to_value(value)),
        Edit::Append(node) => _ = tree.append(id, &node.name, plain::to_value(&node.value)),
        Edit::AppendCopy(node) => _ = tree.append_copy(id, plain::to_tree(node).root()),
        Edit::Remove => tree.remove(id),
        Edit::MoveBeforeSibling { named } => tree.move_before(id, |other| other.name() == named),
        Edit::RemoveChildren { named } => tree.retain_children(id, |child| child.name() != named),
    }
}

fn id_at(tree: &Tree, route: &[usize]) -> NodeId {
    let mut node = tree.root();
    for &at in route {
        let child = node.children().nth(at).unwrap();
        assert_eq!(child.parent().map(|parent| parent.id()), Some(node.id()));
        node = child;
    }
    node.id()
}
