//! The salvage of an RSAV file, against the file as it was before the damage.

mod audit;
mod looking;
mod trial;

use arbitrary::Arbitrary;
use savecheck_codec::{Contents, rsav};

pub(super) use audit::audit;
pub use trial::{Original, Outcome};

use crate::Target;
use crate::generate::EngineSave;
use crate::generate::damage::{Damage, Harm, Kind};
use crate::target::of_cases;

pub(super) static TARGETS: &[Target] = &[of_cases!(salvage)];

/// Damage can cost the nodes next to it too, which lie within so many bytes.
const NEIGHBOURHOOD: usize = 32;

/// A save, its damage, and perhaps an older save of its game.
#[derive(Debug, Arbitrary)]
pub struct Wrecked {
    harm: Harm,
    /// Whether the damage starts beyond the last hero.
    is_late: bool,
    save: EngineSave,
    older: Option<EngineSave>,
}

/// A repair holds no value that is neither the original's nor listed, and admits to every loss. It
/// undoes a transfer, and keeps the progress that comes before the damage.
pub fn salvage(case: &Wrecked) {
    let original = Original::new(case.save.bytes()).expect("an unsound save was written");
    let late = original.heroes_end.map(|end| end + NEIGHBOURHOOD);
    let late = late.filter(|_| case.is_late);
    let damage = case.harm.damage_from(&original.bytes, late.unwrap_or(0));
    let older = case.older.as_ref().map(EngineSave::bytes);
    let older = older.map(|bytes| Contents::new(&rsav::FORMAT, bytes));
    let outcome = original.try_out(&damage, older.as_ref());
    if outcome.errors == 0 {
        return;
    }
    assert_eq!(outcome.untruth, None, "after {damage}");
    if outcome.refusal.is_none() && case.older.is_none() {
        // A lost name casts doubt on any section.
        let has_its_progress = late.is_some() && !damage.touches(&original.table());
        let damaged = damage.apply(&original.bytes);
        let verdict = looking::check(&original.bytes, damaged, has_its_progress);
        assert_eq!(verdict, Ok(()), "after {damage}");
        assert_restored_by_a_backup(&original, &damage);
    }
    match case.harm {
        Harm::Transfer(transfer) if transfer.can_be_undone() => {
            assert!(outcome.is_exact, "after {transfer:?}: {outcome:#?}");
            assert_eq!(outcome.findings, 1, "the findings of {transfer:?}");
        }
        Harm::Transfer(_) => {}
        _ if late.is_some() => assert_rescued(&original, &damage, &outcome),
        _ => {}
    }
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
    assert_eq!(outcome.lost_of_a_hero, None, "after {damage}");
    for (path, bytes) in &outcome.lost_items {
        let around = bytes.start - NEIGHBOURHOOD..bytes.end + NEIGHBOURHOOD;
        assert!(damage.touches(&around), "after {damage}: {path} is lost");
    }
}
