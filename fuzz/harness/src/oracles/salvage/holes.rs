//! Holes at places that random damage seldom hits: zeros over exactly one node.

use std::ops::Range;

use savecheck_codec::{Contents, rsav};

use super::looking;
use super::trial::{NEIGHBOURHOOD, Original};
use crate::generate::EngineSave;
use crate::generate::damage::{Damage, Kind, Splice};
use crate::reference::state::State;

/// Exported globals are added in any order. These ids fall once, and the highest is in the middle.
const EXPORTED_IDS: [i64; 8] = [20, 10, 30, 40, 5000, 50, 60, 70];

fn zeros_over(node: Range<usize>) -> Damage {
    Damage::new(Kind::ZeroRun, [Splice::zeros(node)])
}

/// A hole in place of one part of a hero, such as the name, costs none of the parts after it.
pub(super) fn assert_keeps_the_rest_of_a_hero(save: &EngineSave, original: &Original, pick: usize) {
    let mut parts = Vec::new();
    for key in State::of(&save.0).heroes.keys() {
        let slot = format!("party/slot[{key}]");
        let id = original.extent_of(&format!("{slot}/id"));
        let after_id = |part: &Range<usize>| id.as_ref().is_some_and(|id| part.start > id.end);
        parts.extend(original.extents_below(&slot).filter(after_id));
    }
    if parts.is_empty() {
        return;
    }
    let hole = parts.swap_remove(pick % parts.len());
    let damage = zeros_over(hole.clone());
    let outcome = original.try_out(&damage, None);
    assert_eq!(outcome.untruth, None, "after {damage}");
    // The part is there to take from the save itself, unless it is one that does not last.
    let backup = Contents::new(&rsav::FORMAT, original.bytes.clone());
    let with_a_backup = original.try_out(&damage, Some(&backup));
    assert_eq!(with_a_backup.untruth, None, "after {damage}, with a backup");
    for (path, bytes) in &outcome.lost_of_heroes {
        let is_well_after = bytes.start > hole.end + NEIGHBOURHOOD;
        assert!(!is_well_after, "after {damage}: `{path}` is lost");
    }
}

/// Among globals that are out of order, a hole may have held any of them. None then reads as 0,
/// and another save gives it back.
pub(super) fn assert_doubts_unordered_globals(save: &EngineSave) {
    let mut root = save.0.clone();
    let Some(globals) = root.first_mut("script/globals") else {
        return;
    };
    globals.children.clear();
    for id in EXPORTED_IDS {
        globals.add("global", id).add("int", 1);
    }
    let original = Original::new(EngineSave(root).bytes()).expect("an unsound save was written");
    let highest = original.extent_of("script/globals/global[5000]");
    let damage = zeros_over(highest.expect("it has just been added"));
    let verdict = looking::check(&original.bytes, damage.apply(&original.bytes), false);
    assert_eq!(verdict, Ok(()), "after {damage}, among unordered globals");
    super::assert_restored_by_a_backup(&original, &damage);
}
