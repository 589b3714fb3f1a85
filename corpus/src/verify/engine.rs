//! Our conversion of a legacy slot against the engine's.

use anyhow::{Result, bail};
use savecheck_codec::rsav::{self, Save};
use savecheck_codec::{Contents, reload};
use savecheck_ops::diff;

/// The paths at which every conversion differs from the engine's.
const ALWAYS_DIFFERENT: [&str; 6] = [
    // The writer's name.
    "game_client",
    // Ours is the legacy file's 1000.
    "tags/count",
    // The engine never loads bits 0 and 1.
    "tags/data[0]",
    "tags/data[1]",
    "onetime/data[0]",
    "onetime/data[1]",
];

/// Compares the two on every node that both hold, but for the paths that `is_explained` accepts.
/// Returns how many nodes were compared.
///
/// # Errors
/// With the first value that differs.
pub fn compare_with_engine(
    ours: &Save,
    engine: &Save,
    is_explained: impl Fn(&str) -> bool,
) -> Result<usize> {
    let ours = Contents::new(&rsav::FORMAT, ours.encode()?);
    let engine = Contents::new(&rsav::FORMAT, engine.encode()?);
    let mut compared = reload::decode(ours.bytes(None)).value.nodes().len();
    for change in diff::changes(&engine, &ours, None)? {
        let path = &*change.path;
        if change.old.is_none() {
            compared -= 1;
        } else if change.new.is_some() && !ALWAYS_DIFFERENT.contains(&path) && !is_explained(path) {
            bail!("from the engine's conversion to ours, {change}");
        }
    }
    Ok(compared)
}
