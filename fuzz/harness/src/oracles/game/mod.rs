//! The oracles of game.

use crate::Target;

pub(super) static TARGETS: &[Target] = &[];
