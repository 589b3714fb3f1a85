//! RELOAD: the container, with nodes that no schema describes.

mod header;
mod names;
mod nodes;
mod numbers;
mod values;

use savecheck_fuzz::reference::reload::encode;
use savecheck_fuzz::reference::{Node, Value};

use super::Cases;
use super::tree::{holding, parent};
use crate::conform::respell::Sound;

/// The numbers of the nodes of [`family`].
const ROOT: usize = 0;
const MIDDLE: usize = 1;
const LEAF: usize = 2;
const LAST: usize = 3;

pub(super) fn add(cases: &mut Cases) {
    header::add(cases);
    values::add(cases);
    nodes::add(cases);
    numbers::add(cases);
    names::add(cases);
}

/// The document from which most invalid cases are made: `r { m = 5 { l = "hi" }, z }`.
fn family() -> Sound {
    let middle = holding("m", 5, [Node::new("l", "hi")]);
    Sound::new(encode(&parent("r", [middle, parent("z", [])])))
}

/// A document whose node 1 has this value. Another node follows, so that a reader that takes too
/// many or too few bytes is found out.
fn with_value(value: impl Into<Value>) -> Vec<u8> {
    encode(&parent("r", [Node::new("v", value), Node::new("z", 1)]))
}
