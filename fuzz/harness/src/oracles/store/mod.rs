//! The store, held to plain models on a disk in memory.
//!
//! The store uses that disk only if it has its feature `simulated-disk`, which the fuzzers and this
//! crate's tests turn on.

mod engine;
mod limits;
mod model;
mod names;
mod places;
mod reading;
mod sandbox;
mod writes;

use arbitrary::{Arbitrary, Result, Unstructured};

pub use self::engine::{Session, follows_session};
use self::limits::Oversized;
use self::names::{NamedFile, NamedFolder};
use self::places::Installation;
pub use self::sandbox::Medium;
pub use self::writes::{Writes, follows_writes};
use crate::Target;
use crate::target::of_cases;

pub(super) static TARGETS: &[Target] = &[
    of_cases!(store),
    of_cases!(store_writes),
    of_cases!(store_search),
];

/// An engine's calls to a `Store` have the same results as on a map of slots.
pub fn store(session: &Session) {
    follows_session(session, Medium::Memory);
}

/// Reads and writes have the same results as on a plain tree of files, and one that is interrupted
/// leaves the old save or the new one.
pub fn store_writes(writes: &Writes) {
    follows_writes(writes, Medium::Memory);
}

/// Files and folders are found where, and taken for what, the specification says.
pub fn store_search(search: &Search) {
    match &search.0 {
        Sought::File(file) => file.is_classified(),
        Sought::Folder(folder) => folder.is_classified(),
        Sought::Game(installation) => installation.is_found(),
        Sought::Oversized(save) => save.is_refused(),
    }
}

/// Something on a disk, for whoever looks for saves.
#[derive(Debug)]
pub struct Search(Sought);

#[derive(Debug)]
enum Sought {
    File(NamedFile),
    Folder(NamedFolder),
    Game(Installation),
    Oversized(Oversized),
}

impl Arbitrary<'_> for Search {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        Ok(Self(match u.int_in_range(0..=15)? {
            0..=5 => Sought::File(u.arbitrary()?),
            6..=10 => Sought::Folder(u.arbitrary()?),
            11..=14 => Sought::Game(u.arbitrary()?),
            _ => Sought::Oversized(u.arbitrary()?),
        }))
    }
}
