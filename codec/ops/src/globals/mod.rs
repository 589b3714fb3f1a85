//! Reading and writing a save's script globals, as the engine's `import globals` and `export
//! globals` do.

mod export;
mod import;
mod lookup;
mod spell;

pub use export::{Export, blank, export};
pub use import::{Import, import};
pub(crate) use import::{wanted_ids, write_globals};
