//! A legacy file whose last game is cut short, beside a sound one: to take from, and to look at.

use savecheck_codec::{Contents, sav};
use savecheck_ops::repair::Options;

use super::cut::{Completed, block, can_be_completed};
use super::updates::{SLOT_BYTES, Updated, holds_a_game, word};
use crate::oracles::repair::Look;
use crate::oracles::repair::attempt::{Attempt, attempt};
use crate::oracles::repair::judge::{Check, same};

/// Paths of the state, each with the last block that its section draws on.
const ASKED: [(&str, &str); 5] = [
    ("tags/data[5]", "tags"),
    ("state/gold", "followers"),
    ("party/slot[0]/lev", "hero_bits"),
    ("party/slot[0]/name", "hero_bits"),
    ("inventory/slots/slot[0]/item", "pad_end"),
];

/// `cut` is the start of `original`.
pub(super) fn check(original: &[u8], cut: &[u8]) -> Check {
    let start = cut.len() / SLOT_BYTES * SLOT_BYTES;
    let sound = Contents::new(&sav::FORMAT, original.to_vec());
    let is_whole_game = original.len() == start + SLOT_BYTES && holds_a_game(&original[start..]);
    if !is_whole_game || !can_be_completed(&cut[start..]) || sound.check().first_error().is_some() {
        return Ok(());
    }
    let damaged = Contents::new(&sav::FORMAT, cut.to_vec());
    check_taking(original, &damaged, start)?;

    // What is left has the updates of a repair.
    let updated = Contents::new(&sav::FORMAT, Updated::new(original).bytes);
    let Some(look) = Look::at(&updated, &damaged, Some(start / SLOT_BYTES))? else {
        return Ok(());
    };
    let kept = Completed::new(cut).kept;
    let has = |name| kept >= block(name).words().end.min(block("pad_end").first);
    for (path, last_block) in ASKED {
        look.check_get(path, has(last_block))?;
    }
    look.check_global(3, has("pad_end"))
}

/// The rest of the slot comes from a save with the same heroes, and never from another.
fn check_taking(original: &[u8], damaged: &Contents, start: usize) -> Check {
    let repair_from = |other: Vec<u8>| -> Result<Attempt, String> {
        let other = Contents::new(&sav::FORMAT, other);
        let options = Options {
            new_manifest: false,
            from: Some(&other),
        };
        attempt(damaged, options)
    };
    let change = |name: &str| {
        let mut other = original.to_vec();
        other[start + 2 * block(name).first] ^= 2;
        other
    };

    // The older save's map must not come with its other words.
    let filled = repair_from(change("map"))?;
    let filled = filled.repaired()?;
    let expected = Updated::new(original).bytes;
    let found = filled.contents.bytes(None);
    same(
        "the byte",
        expected.iter().enumerate(),
        found.iter().enumerate(),
    )?;
    let lost = filled.account.gone.len().saturating_sub(1);
    let listed = [&filled.account.taken, &filled.account.rebuilt].map(|list| list.len());
    same("how many blocks are taken, and rebuilt", [lost, 0], listed)?;

    // With that bit changed, the first hero is still one.
    if word(&original[start..], block("hero_id").first) & !2 > 0 {
        let filled = repair_from(change("hero_id"))?;
        let taken = &filled.repaired()?.account.taken;
        same("how many blocks another party gives", [0], [taken.len()])?;
    }
    Ok(())
}
