//! Every cap that the decoders and the encoders enforce.

/// The largest save, in bytes. For a slot, the sum of its lumps.
pub const MAX_SAVE_BYTES: usize = 256 << 20;

/// The deepest RELOAD tree, counting the root as 1.
pub const MAX_DEPTH: usize = 2048;

/// The most names in a RELOAD name table: the engine holds an index in 16 signed bits.
pub const MAX_NAMES: usize = 32767;

/// The longest name of a RELOAD node, in bytes. Any number of nodes can share one name, so without
/// a cap their paths would not be linear in the input.
pub const MAX_NAME_BYTES: usize = 255;

/// The most tags, and the most one-time flags, that the engine loads.
pub const MAX_BITS: usize = 16_000;

/// The most findings kept for one rule in one save. The rest are counted.
///
/// The cap is per rule so that a flood of notes cannot crowd out an error.
pub const MAX_FINDINGS_PER_RULE: usize = 20;

/// The most files in a slot, lumps and strays together.
pub const MAX_SLOT_FILES: usize = 10_000;

/// The longest name of a lump, in bytes.
pub const MAX_LUMP_NAME: usize = 64;

/// The most nodes whose order a slot's manifest is made to record. A real save has a few dozen.
///
/// The manifest takes a node for each, which can be larger than the node itself. Only writing has
/// this limit: an order of any length is read.
pub const MAX_REORDERED_NODES: usize = 100_000;

/// The most names that are taken from the name table in a slot's manifest.
///
/// It is more than all the shares together can use, so the names past it cost no node its name.
pub const MAX_LAYOUT_NAMES: usize = 500_000;
