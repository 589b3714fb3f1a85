//! Games: the reader, the checks of a save against its game, and names from scripts.

mod bytes;
mod checks;
mod limits;
mod names;
mod placed;
mod reader;
mod release;
mod update;

use arbitrary::Arbitrary;
use savecheck_codec::Entity;
use savecheck_codec::slot::{Fingerprints, Subject};
use savecheck_game::Names;

pub use bytes::{game, names};
pub use checks::game_checks;
pub use limits::{Limit, holds_at_its_limit};
pub use names::{NamesCase, names_values};
pub use reader::{Reading, reads_as_planned};
pub use release::Release;

use crate::Target;
use crate::expect::same_items;
use crate::reference::game::{self as reference, Kind};
use crate::target::{of_bytes, of_cases};

pub(super) static TARGETS: &[Target] = &[
    of_bytes!(game, bytes::game_seeds, Some("game"), 6000),
    of_cases!(game_values),
    of_cases!(game_checks),
    of_bytes!(names, bytes::script_seeds, Some("names"), 1500),
    of_cases!(names_values),
];

/// What `game_values` tries.
#[derive(Debug, Arbitrary)]
pub struct GameCase {
    limit: Limit,
    reading: Reading,
}

/// A generated game reads as its plan or is refused for its damage, and each limit is where it says.
pub fn game_values(case: &GameCase) {
    reads_as_planned(&case.reading);
    limits::hold_once(case.limit);
}

const ENTITIES: [(Kind, Entity); 10] = [
    (Kind::Hero, Entity::Hero),
    (Kind::Item, Entity::Item),
    (Kind::Attack, Entity::Attack),
    (Kind::Map, Entity::Map),
    (Kind::Shop, Entity::Shop),
    (Kind::Tag, Entity::Tag),
    (Kind::Global, Entity::Global),
    (Kind::Script, Entity::Script),
    (Kind::Vehicle, Entity::Vehicle),
    (Kind::Stat, Entity::Stat),
];

/// Every way to ask for names gives these, and no others.
#[track_caller]
fn assert_names(expected: &reference::Names, found: &Names) {
    for (kind, entity) in ENTITIES {
        let of_kind = expected.range((kind, i64::MIN)..=(kind, i64::MAX));
        let of_kind: Vec<_> = of_kind
            .map(|(&(_, id), name)| (id, name.as_str()))
            .collect();
        same_items(entity.name(), of_kind.clone(), found.all(entity));
        // The id after a named one often has no name.
        for id in of_kind.iter().flat_map(|&(id, _)| [id, id + 1]) {
            let name = expected.get(&(kind, id));
            assert_eq!(
                found.get(entity, id),
                name.map(String::as_str),
                "{kind} {id}"
            );
            assert_eq!(
                found.label(entity, id).to_string(),
                reference::label(kind, id, name)
            );
        }
        if kind == Kind::Global {
            let lump = found.globals();
            assert_eq!(
                lump.is_some(),
                !of_kind.is_empty(),
                "whether there are globals"
            );
            let in_lump = lump.as_ref().map(|lump| lump.by_id()).unwrap_or_default();
            let in_lump = in_lump
                .iter()
                .map(|(id, name)| (id.0.into(), name.as_ref()));
            same_items("names.bin", of_kind, in_lump);
        }
    }
    assert_eq!(
        found.is_empty(),
        expected.is_empty(),
        "whether there is no name"
    );
}

/// The reference's fingerprints of a game, in the product's type.
fn fingerprints_of(plan: &reference::Blueprint) -> Fingerprints {
    let subject = |kind| match kind {
        Kind::Shop => Subject::Shop,
        Kind::Hero => Subject::Hero,
        Kind::Map => Subject::Map,
        _ => Subject::Script,
    };
    let all = reference::fingerprints(plan).into_iter();
    let mut all: Fingerprints = all
        .map(|((kind, id), hash)| ((subject(kind), id), hash))
        .collect();
    for id in 0..plan.maps.count {
        let hash = reference::fingerprint_of_lumps(&plan.maps.stored(id));
        all.insert((Subject::MapLumps, id), hash);
    }
    all
}

/// Why a game is refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Refusal {
    NotAGame,
    Damaged,
    TooLarge,
}

impl Refusal {
    /// `None` for a success. The error's message must be inert.
    #[track_caller]
    fn of<T>(result: &Result<T, savecheck_game::Error>) -> Option<Self> {
        let error = result.as_ref().err()?;
        assert!(
            !error.to_string().contains(char::is_control),
            "unescaped text: {error:?}"
        );
        Some(match error {
            savecheck_game::Error::NotAGame(_) => Self::NotAGame,
            savecheck_game::Error::Damaged(_) => Self::Damaged,
            savecheck_game::Error::TooLarge(_) => Self::TooLarge,
            _ => panic!("no game in memory can give {error:?}"),
        })
    }
}
