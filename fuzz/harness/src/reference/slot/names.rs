//! The names of globals.

use super::{int, key};
use crate::reference::Node;

/// A name without letter case and white space.
pub fn fold(name: &[u8]) -> String {
    let mut folded = String::new();
    for c in String::from_utf8_lossy(name).chars() {
        if !c.is_whitespace() {
            folded.extend(c.to_lowercase());
        }
    }
    folded
}

/// The name that a `global` node holds.
pub fn name_of(global: &Node) -> Option<&[u8]> {
    global.first("name")?.value.as_bytes()
}

/// Each id with its name, in the lump's order.
pub fn entries(root: &Node) -> impl Iterator<Item = (i32, &[u8])> {
    let globals = root.named("global");
    globals.filter_map(|global| Some((key(global) as i32, name_of(global)?)))
}

/// Gives globals names. Each replaces the name of its id, and is taken from any other id.
pub fn add(root: &mut Node, given: &[(i32, String)]) {
    let is_given = |name: &[u8]| {
        let mut names = given.iter();
        names.any(|(_, other)| fold(other.as_bytes()) == fold(name))
    };
    let mut placed = Vec::new();
    root.children.retain_mut(|global| {
        if !global.is("global") {
            return true;
        }
        match given
            .iter()
            .find(|(id, _)| int(global) == Some((*id).into()))
        {
            Some((id, name)) if !placed.contains(id) => {
                global.ensure("name").value = name.as_str().into();
                placed.push(*id);
                true
            }
            None if !name_of(global).is_some_and(is_given) => true,
            _ => {
                global.remove("name");
                !global.children.is_empty()
            }
        }
    });
    for (id, name) in given.iter().filter(|(id, _)| !placed.contains(id)) {
        let global = root.add("global", i64::from(*id));
        global.add("name", name.as_str());
    }
}
