//! What must hold for every sample, and for a folder of someone's own saves.

mod engine;
mod folder;
mod game_files;
mod round_trip;
mod samples;

use std::path::Path;

pub use engine::compare_with_engine;
pub use folder::{Options, folder};
pub use round_trip::round_trip;
pub use samples::{Reading, corpus, strays};

/// A path below `root`, with `/` on every system.
fn relative(root: &Path, path: &Path) -> String {
    let path = path.strip_prefix(root).unwrap_or(path);
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}
