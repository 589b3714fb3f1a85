//! Finding nodes by path, and adding them where the schema says they go.

use super::{Kind, Place, Schema};
use crate::error::invalid;
use crate::field::Step;
use crate::reload::{NodeId, Tree, TreeNode};
use crate::text::excerpt;
use crate::{Error, Value};

impl Schema {
    /// The place of a path; `None` if the schema does not know it.
    pub fn place_of(&'static self, path: &[Step]) -> Option<Place> {
        path.iter()
            .try_fold(self.root(), |place, step| place.child(&step.name))
    }

    /// The path of a node, as [`Field::path`](crate::field::Field::path) has it.
    pub fn path_of(&'static self, node: TreeNode<'_>) -> String {
        let line: Vec<_> = std::iter::successors(Some(node), |node| node.parent()).collect();
        let mut place = Some(self.root());
        let step = |&[node, parent]: &[TreeNode<'_>; 2]| {
            place = place.and_then(|place| place.child(node.name()));
            let key = node
                .value()
                .int()
                .filter(|_| place.is_some_and(|place| place.row().kind == Kind::Key));
            let step = Step {
                name: node.name().to_vec(),
                key,
                nth: None,
            };
            let nth = 1 + twins(parent, &step)
                .take_while(|twin| twin.id() != node.id())
                .count();
            Step::show(node.name(), key, nth).to_string()
        };
        line.array_windows()
            .rev()
            .map(step)
            .collect::<Vec<_>>()
            .join("/")
    }

    /// The node at a path.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a step lacks the key it needs, or could mean several nodes.
    pub fn find(&'static self, tree: &Tree, path: &[Step]) -> Result<Option<NodeId>, Error> {
        let (mut node, mut place) = (tree.root(), Some(self.root()));
        for step in path {
            place = place.and_then(|place| place.child(&step.name));
            let Some(child) = child(node, step, place)? else {
                return Ok(None);
            };
            node = child;
        }
        Ok(Some(node.id()))
    }

    /// The node at a path. What is missing on the way is added, in the engine's order of siblings.
    ///
    /// # Errors
    /// As [`find`](Self::find), and if a missing node is one that the schema does not allow.
    pub fn reach(&'static self, tree: &mut Tree, path: &[Step]) -> Result<NodeId, Error> {
        let (mut node, mut above) = (tree.root().id(), Some(self.root()));
        for step in path {
            let place = above.and_then(|above| above.child(&step.name));
            node = match (child(tree.node(node), step, place)?, above) {
                (Some(child), _) => child.id(),
                (None, Some(above)) if place.is_some() || above.row().open => {
                    add(tree, node, step, above)?
                }
                (None, _) => {
                    return Err(invalid!(
                        "the format has no node `{}` there",
                        excerpt(&step.name)
                    ));
                }
            };
            above = place;
        }
        Ok(node)
    }
}

fn twins<'t>(parent: TreeNode<'t>, step: &Step) -> impl Iterator<Item = TreeNode<'t>> {
    parent.children().filter(|child| {
        child.name() == step.name && step.key.is_none_or(|key| child.value() == Value::Int(key))
    })
}

fn child<'t>(
    parent: TreeNode<'t>,
    step: &Step,
    place: Option<Place>,
) -> Result<Option<TreeNode<'t>>, Error> {
    let name = excerpt(&step.name);
    let row = place.map(Place::row);
    match (row.is_some_and(|row| row.kind == Kind::Key), step.key) {
        (true, None) if step.nth.is_none() => {
            return Err(invalid!("`{name}` needs a key, as in `{name}[0]`"));
        }
        (false, Some(_)) => return Err(invalid!("`{name}` takes no key")),
        _ => {}
    }
    let count = twins(parent, step).count();
    if count > 1 && step.nth.is_none() && row.is_some_and(|row| !row.list) {
        return Err(invalid!(
            "`{name}` occurs {count} times; add `#1` to `#{count}` to say which"
        ));
    }
    Ok(twins(parent, step).nth(step.nth.unwrap_or(1) - 1))
}

fn add(tree: &mut Tree, parent: NodeId, step: &Step, above: Place) -> Result<NodeId, Error> {
    let place = above.child(&step.name);
    let next = twins(tree.node(parent), step).count() + 1;
    let may_repeat = place.is_some_and(|place| place.row().list);
    if step
        .nth
        .is_some_and(|nth| nth != next || (nth > 1 && !may_repeat))
    {
        return Err(invalid!(
            "there is no such `{}` to change",
            excerpt(&step.name)
        ));
    }
    let repeated_key = place
        .filter(|place| place.row().repeats_key)
        .map(|_| tree.node(parent).int());
    let node = tree.append(
        parent,
        &step.name,
        step.key.or(repeated_key).map_or(Value::Null, Value::Int),
    );
    // The order of a list's entries is their meaning, so a new one stays last.
    if let Some(place) = place.filter(|_| !may_repeat) {
        tree.move_before(node, |sibling| {
            let rank = above.child(sibling.name()).map_or(0, Place::rank);
            (rank, step.key.map(|_| sibling.int())) > (place.rank(), step.key)
        });
    }
    Ok(node)
}
