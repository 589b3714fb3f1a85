//! The salvage of an RSAV file, against the file as it was before the damage.

mod audit;
mod holes;
mod looking;
mod taking;
mod trial;

use arbitrary::Arbitrary;
use savecheck_codec::{Contents, rsav};

pub(super) use audit::audit;
use trial::NEIGHBOURHOOD;
pub use trial::{Original, Outcome};

use crate::Target;
use crate::generate::EngineSave;
use crate::generate::damage::{Damage, Harm, Kind, Splice};
use crate::reference::tools::topics::is_under;
use crate::target::of_cases;

pub(super) static TARGETS: &[Target] = &[of_cases!(salvage)];

/// The nodes whose lost names the schema may leave in doubt: "Salvage" in `spec/book/rsav.md`. A
/// generated hero has few of its optional nodes, and `repair_tree` works out which of them are sure.
const MAY_BE_AMBIGUOUS: [&str; 11] = [
    "game_client",
    "maps",
    "party/slot",
    "shops/shop/slots/slot/orig_id",
    "shops/shop/slots/slot/orig_stock",
    "shops/shop/slots/slot/orig_type",
    "script/suspend",
    "vehicle",
    "state/damage_cap",
    "state/level_cap",
    "slices",
];

/// A save, its damage, and perhaps an older save of its game.
#[derive(Debug, Arbitrary)]
pub struct Wrecked {
    mishap: Mishap,
    /// Whether the damage starts beyond the last hero.
    is_late: bool,
    save: EngineSave,
    older: Option<EngineSave>,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Mishap {
    Harm(Harm),
    /// The file is cut so many bytes into its name table.
    CutInTable(u8),
    BytesLost {
        at: u32,
        len: u8,
    },
    BytesAdded {
        at: u32,
        len: u8,
        byte: u8,
    },
}

impl Mishap {
    /// With offsets that count from `start`.
    fn damage(self, original: &Original, start: usize) -> Damage {
        let end = original.bytes.len();
        let wrap = |at: u32| start + at as usize % (end - start);
        let (kind, splice) = match self {
            Self::Harm(harm) => return harm.damage_from(&original.bytes, start),
            Self::CutInTable(kept) => {
                let table = original.table();
                let at = table.start + usize::from(kept) % table.len();
                (Kind::Cut, Splice::new(at..end, []))
            }
            Self::BytesLost { at, len } => {
                let lost = wrap(at)..end.min(wrap(at) + 2 + usize::from(len));
                (Kind::Deletion, Splice::new(lost, []))
            }
            Self::BytesAdded { at, len, byte } => {
                let added = vec![byte; 2 + usize::from(len)];
                (Kind::Insertion, Splice::insert(wrap(at), added))
            }
        };
        // The sizes of the nodes around a run can hide any node that follows it.
        let table = original.table().start;
        let last = if splice.old.end < table { table } else { end };
        let reach = splice.old.start..last;
        Damage::new(kind, [Splice { reach, ..splice }])
    }
}

/// A repair holds no value that is neither the original's nor listed, and admits to every loss. It
/// undoes a transfer, and keeps the progress that comes before the damage.
pub fn salvage(case: &Wrecked) {
    let original = Original::new(case.save.bytes()).expect("an unsound save was written");
    let late = original.heroes_end.map(|end| end + NEIGHBOURHOOD);
    let late = late.filter(|_| case.is_late);
    let damage = case.mishap.damage(&original, late.unwrap_or(0));
    if let Mishap::BytesLost { at, .. } = case.mishap {
        holes::assert_keeps_the_rest_of_a_hero(&case.save, &original, at as usize);
        holes::assert_doubts_unordered_globals(&case.save);
    }
    let older = case.older.as_ref().map(EngineSave::bytes);
    let older = older.map(|bytes| Contents::new(&rsav::FORMAT, bytes));
    let outcome = original.try_out(&damage, older.as_ref());
    if outcome.errors == 0 {
        return;
    }
    assert_keeps_what_is_far_away(&original, &damage, &outcome);
    // A run of bytes that is lost or added can leave a sound node that no save had.
    if let Mishap::BytesLost { .. } | Mishap::BytesAdded { .. } = case.mishap {
        return;
    }
    assert_eq!(outcome.untruth, None, "after {damage}");
    // Zeros that end in a size leave no hole, and the value that they have reached may be whole.
    if outcome.assumes_the_damage && damage.kind == Kind::ZeroRun {
        return;
    }
    let knows_its_losses = !may_hide_an_export(&case.save, &original, &damage);
    if outcome.refusal.is_none() && case.older.is_none() && knows_its_losses {
        // A lost name casts doubt on any section.
        let has_its_progress = late.is_some() && !damage.touches(&original.table());
        let damaged = damage.apply(&original.bytes);
        let verdict = looking::check(&original.bytes, damaged, has_its_progress);
        assert_eq!(verdict, Ok(()), "after {damage}");
        assert_restored_by_a_backup(&original, &damage);
        if late.is_none() {
            let other = with_other_heroes(&case.save);
            let outcome = original.try_out(&damage, Some(&other));
            assert_eq!(outcome.untruth, None, "after {damage}, with other heroes");
        }
    }
    match case.mishap {
        Mishap::Harm(Harm::Transfer(transfer)) if transfer.can_be_undone() => {
            assert!(outcome.is_exact, "after {transfer:?}: {outcome:#?}");
            assert_eq!(outcome.findings, 1, "the findings of {transfer:?}");
        }
        Mishap::Harm(Harm::Transfer(_)) => {}
        _ if late.is_some() => assert_rescued(&original, &damage, &outcome),
        _ => {}
    }
}

/// Whether a game's globals are out of order, and the damage may have taken all that showed it.
fn may_hide_an_export(save: &EngineSave, original: &Original, damage: &Damage) -> bool {
    const GLOBALS: &str = "script/globals";
    let (Some(globals), Some(extent)) = (save.0.first(GLOBALS), original.extent_of(GLOBALS)) else {
        return false;
    };
    let is_a_game = save.0.first("ver").is_some();
    let ids = globals.named("global").map(|global| global.value.as_int());
    is_a_game && !ids.is_sorted() && damage.touches(&(extent.start..extent.end + NEIGHBOURHOOD))
}

/// A section that the damage has not come near is kept whole, but for a name that is in doubt.
fn assert_keeps_what_is_far_away(original: &Original, damage: &Damage, outcome: &Outcome) {
    let has_every_name = !damage.touches(&original.table());
    let has_every_node = damage.kind == Kind::Cut && !damage.touches(&(0..original.table().start));
    if !has_every_name && !has_every_node {
        return;
    }
    for path in &outcome.lost_far_away {
        let may_be_ambiguous = MAY_BE_AMBIGUOUS.iter().any(|top| is_under(path, top));
        assert!(
            may_be_ambiguous && !has_every_name,
            "after {damage}: `{path}` is lost"
        );
    }
}

/// The same save, but that each hero is another.
fn with_other_heroes(save: &EngineSave) -> Contents {
    let mut root = save.0.clone();
    for slot in root
        .first_mut("party")
        .into_iter()
        .flat_map(|party| &mut party.children)
    {
        if let Some(id) = slot.first_mut("id")
            && let Some(hero @ 0..) = id.value.as_int()
        {
            id.value = (hero ^ 1).into();
        }
    }
    Contents::new(&rsav::FORMAT, EngineSave(root).bytes())
}

/// With the save itself to take from, no progress is lost, wherever the damage is.
fn assert_restored_by_a_backup(original: &Original, damage: &Damage) {
    let backup = Contents::new(&rsav::FORMAT, original.bytes.clone());
    let outcome = original.try_out(damage, Some(&backup));
    assert_eq!(outcome.untruth, None, "after {damage}, with a backup");
    assert_eq!(outcome.lost_state, None, "after {damage}, with a backup");
    assert_eq!(outcome.lost_items, [], "after {damage}, with a backup");
}

fn assert_rescued(original: &Original, damage: &Damage, outcome: &Outcome) {
    // A flipped bit can give a wrong value, which is not for a repair to mend.
    if damage.kind == Kind::Flip && outcome.refusal.is_some() {
        return;
    }
    assert_eq!(outcome.refusal, None, "after {damage}");
    assert_eq!(outcome.lost_state, None, "after {damage}");
    // A name that stays ambiguous costs its nodes, and a hero has some such.
    if damage.touches(&original.table()) {
        return;
    }
    assert_eq!(outcome.lost_of_heroes, [], "after {damage}");
    for (path, bytes) in &outcome.lost_items {
        let around = bytes.start - NEIGHBOURHOOD..bytes.end + NEIGHBOURHOOD;
        assert!(damage.touches(&around), "after {damage}: {path} is lost");
    }
}
