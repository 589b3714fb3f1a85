//! The oracles of store.

use crate::Target;

pub(super) static TARGETS: &[Target] = &[];
