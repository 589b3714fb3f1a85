//! The oracles of tools.

use crate::Target;

pub(super) static TARGETS: &[Target] = &[];
