//! The oracles of repair.

use crate::Target;

pub(super) static TARGETS: &[Target] = &[];
