//! Each kind of change to a game is found, and its harmless twin is not.

#[path = "../common/mod.rs"]
mod common;
mod maps;
mod records;
mod scripts;

use common::lumps::Lumps;
use savecheck_codec::rsav::Save;
use savecheck_game::{Comparison, Update};

const FRESH: &str = "valid/rsav/v7-fresh.rsav";
const QUIET: [&str; 0] = [];

/// Each change, as its rule and its message.
fn changes(old: &Lumps, new: &Lumps) -> Vec<String> {
    let update = Update {
        old: &old.open(),
        new: &new.open(),
    };
    let changes = update.changes().unwrap().into_iter();
    let lines = changes.map(|change| format!("{}: {}", change.harm.rule.id, change.message));
    lines.collect()
}

/// The same for what a save gets in the new game.
fn findings(save: &Save, old: Option<&Lumps>, new: &Lumps) -> Vec<String> {
    let old_game = old.map(Lumps::open);
    let comparison = Comparison {
        game: Some(&new.open()),
        old_game: old_game.as_ref(),
        ..Comparison::default()
    };
    let findings = comparison.check_rsav(&save.encode().unwrap()).unwrap();
    let lines = findings.iter();
    let lines = lines.map(|finding| format!("{}: {}", finding.rule.id, finding.message));
    lines.collect()
}

/// The update has one change, which a save that `touches` it is told of in the same words. A fresh
/// save is told nothing.
#[track_caller]
fn assert_touches(old: &Lumps, new: &Lumps, touches: &Save, expected: &str) {
    assert_eq!(changes(old, new), [expected]);
    assert_eq!(findings(touches, Some(old), new), [expected]);
    assert_eq!(findings(&common::save(FRESH), Some(old), new), QUIET);
}

fn fresh_with(values: &[(&str, i64)]) -> Save {
    let mut save = common::save(FRESH);
    for &(path, value) in values {
        save.set(path, value).expect(path);
    }
    save
}

#[test]
fn an_option_that_drops_a_part_of_a_save_is_found_and_its_reverse_is_not() {
    let plain = Lumps::planned(|plan| plan.many_tags = false);
    for (richer, expected) in [
        (
            plain.clone().with_option("strings"),
            "game/strings-dropped: the option to save strings is off",
        ),
        (
            plain.clone().with_option("sprite_layer"),
            "game/slices-dropped: the option to save slices is off",
        ),
        (
            Lumps::new(),
            "game/tag-beyond-limit: tags 1000 to 15999 are gone",
        ),
    ] {
        assert_eq!(changes(&richer, &plain), [expected]);
        assert_eq!(changes(&plain, &richer), QUIET);
    }
}
