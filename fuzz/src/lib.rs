//! The bodies of the fuzz targets. Each takes any bytes and panics if the product misbehaves.
//!
//! A `*_bytes` target reads its input as a file. A `*_values` target reads it as choices for the
//! generators, which proptest drives too.

pub mod generate;
mod oracles;
pub mod reference;
pub mod seeds;

pub use oracles::convert::convert;
pub use oracles::edit::edit;
pub use oracles::game::{game, names};
pub use oracles::reload::{reload_bytes, reload_values};
pub use oracles::repair::repair;
pub use oracles::rsav::{rsav_bytes, rsav_values};
pub use oracles::sav::{sav_bytes, sav_values};
pub use oracles::slot::{slot_bytes, slot_values};
pub use oracles::store::store;
pub use oracles::tag::{tag_bytes, tag_values};
pub use oracles::tools::{detect, dump, json};

use seeds::Seeds;

/// A fuzz target.
#[derive(Debug)]
pub struct Target {
    /// Its name, as in `fuzz_targets/`.
    pub name: &'static str,
    /// Its body.
    pub run: fn(&[u8]),
    /// What it starts from.
    pub seeds: Seeds,
}

macro_rules! targets {
    ($($name:ident: $seeds:expr,)*) => {
        &[$(Target { name: stringify!($name), run: $name, seeds: $seeds }),*]
    };
}

/// Every target.
pub static TARGETS: &[Target] = targets! {
    tag_bytes: Seeds::Files(&["tag"]),
    tag_values: Seeds::Choices,
    reload_bytes: Seeds::Files(&["reload", "rsav"]),
    reload_values: Seeds::Choices,
    rsav_bytes: Seeds::Files(&["rsav"]),
    rsav_values: Seeds::Choices,
    sav_bytes: Seeds::Files(&["sav"]),
    sav_values: Seeds::Choices,
    slot_bytes: Seeds::Slots,
    slot_values: Seeds::Choices,
    convert: Seeds::Choices,
    store: Seeds::Choices,
    detect: Seeds::Beginnings,
    game: Seeds::Games,
    names: Seeds::Scripts,
    json: Seeds::Exports,
    dump: Seeds::Saves,
    repair: Seeds::Saves,
    edit: Seeds::Saves,
};
