//! The limits of `limits.md`. Each is the largest value that is allowed.

/// Bytes in a save; for a slot, in all its lumps.
pub(crate) const MAX_SAVE_BYTES: u64 = 268_435_456;
/// Levels in a RELOAD tree, counting the root.
pub(crate) const MAX_LEVELS: usize = 2048;
/// Names in a RELOAD name table.
pub(crate) const MAX_NAMES: usize = 32_767;
/// Bytes in one of those names.
pub(crate) const MAX_NAME_BYTES: usize = 255;
/// Files in a slot.
pub(crate) const MAX_SLOT_FILES: usize = 10_000;
/// Bytes in a lump's name.
pub(crate) const MAX_LUMP_NAME_BYTES: usize = 64;
