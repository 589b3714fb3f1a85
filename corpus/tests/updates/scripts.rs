//! Changes to the scripts that a save names.

use crate::common::lumps::{HEADER_BYTES, Lumps};
use crate::{FRESH, QUIET, changes, common, findings, fresh_with};

// Words of `.gen`.
const GAME_OVER_SCRIPT: usize = 42;
const LOAD_GAME_SCRIPT: usize = 57;
const IGNORE_SAVED_SCRIPTS: (usize, i16) = (177, 4);
// The triggers of the game's scripts.
const NEW_GAME: i16 = 16_384;
const ON_LOAD: i16 = 16_385;
const ON_DEATH: i16 = 16_386;

impl Lumps {
    fn with_general(self, words: &[(usize, i16)]) -> Self {
        self.with_words("demo.gen", HEADER_BYTES, words)
    }
}

#[test]
fn saves_override_a_new_game_over_or_load_script_unless_the_game_ignores_them() {
    let old = Lumps::new().with_general(&[(GAME_OVER_SCRIPT, ON_DEATH)]);
    let without_it = Lumps::planned(|plan| plan.triggers[2].1 = None);
    for (new, expected) in [
        (
            old.clone().with_general(&[(LOAD_GAME_SCRIPT, ON_LOAD)]),
            "game/script-overridden: the load-game script was none, and is now script 16385 (onload)",
        ),
        (
            old.clone().with_general(&[(GAME_OVER_SCRIPT, NEW_GAME)]),
            "game/script-overridden: the game-over script was script 16386 (ondeath), and is now script 16384 (newgame)",
        ),
        (
            without_it,
            "game/missing-script: script 16386 (ondeath) is gone, and the game-over script is now none",
        ),
        (
            Lumps::planned(|plan| plan.triggers.swap(0, 2)),
            "game/id-reused: the game-over script was script 16386 (ondeath), and that is now script 16386 (newgame)",
        ),
    ] {
        assert_eq!(changes(&old, &new), [expected]);
        let save = fresh_with(&[("script/gameover_script/id", ON_DEATH.into())]);
        let rules = findings(&save, Some(&old), &new);
        assert_eq!(rules.len(), 1, "{rules:?}");
        assert_eq!(rules[0].split(':').next(), expected.split(':').next());
        assert_eq!(
            changes(&old, &new.with_general(&[IGNORE_SAVED_SCRIPTS])),
            QUIET
        );
    }
    let harmless = Lumps::planned(|plan| {
        plan.triggers[1].1 = None;
        plan.triggers[2].1 = Some("other code".into());
    });
    assert_eq!(
        changes(
            &old,
            &harmless.with_general(&[(GAME_OVER_SCRIPT, ON_DEATH)])
        ),
        QUIET
    );
}

/// A compiled script that calls a command (kind 6) or a script (kind 7) with one constant.
fn calling(kind: i32, id: i32, argument: i32) -> Option<Vec<u8>> {
    let header = [8, 0, 0, 0, 0, 0, 1, 0];
    let words = [kind, id, 1, 4, 1, argument].map(i32::to_le_bytes);
    Some([&header, words.as_flattened()].concat())
}

#[test]
fn a_script_that_another_makes_the_game_over_script_is_in_saves_too() {
    const SET_DEATH_SCRIPT: i32 = 74;
    const ON_DEATH_BY_ID: i32 = 32_764;
    let game = |command, has_it: bool| {
        Lumps::planned(|plan| {
            plan.triggers[0].1 = calling(6, command, ON_DEATH_BY_ID);
            plan.triggers[2].1.take_if(|_| !has_it);
        })
    };
    assert_eq!(
        changes(
            &game(SET_DEATH_SCRIPT, true),
            &game(SET_DEATH_SCRIPT, false)
        ),
        [
            "game/missing-script: script 32764 is gone, and scripts used to make it the game-over script"
        ]
    );
    assert_eq!(changes(&game(75, true), &game(75, false)), QUIET);
}

#[test]
fn a_save_without_the_games_load_script_is_doubted_unless_a_script_turns_that_off() {
    let game = |argument| {
        let lumps = Lumps::planned(|plan| {
            plan.triggers[0].1 = calling(7, 32_763, argument);
            plan.triggers
                .push(("setloadscript".into(), Some("code".into())));
        });
        lumps.with_general(&[(LOAD_GAME_SCRIPT, ON_LOAD)])
    };
    let save = common::save(FRESH);
    assert_eq!(
        findings(&save, None, &game(5)),
        ["game/script-overridden: expected the game's load-game script 16385 (onload), found none"]
    );
    assert_eq!(findings(&save, None, &game(0)), QUIET);
}
