//! `corpus add`, `corpus verify` and `corpus judge`, on a corpus of their own.

mod common;

use std::fs;

use common::workshop::{run, workshop};
use savecheck_difference::clip;

const ADD: &str = "corpus add --origin player --game Demo";

#[test]
fn a_verdict_is_held_to_what_the_engine_did() {
    let folder = workshop(&["valid/rsav/v7-fresh.rsav"]);
    let run = |line: &str| run(folder.path(), line, &[]);
    assert_eq!(run(&format!("{ADD} --blank v7-fresh.rsav")).0, 0);
    let index = folder.path().join("corpus/samples.toml");
    let record = fs::read_to_string(&index).unwrap();
    let verify_with = |outcome: &str| {
        fs::write(&index, format!("{record}engine = \"{outcome}\"\n")).unwrap();
        run("corpus verify")
    };

    assert_eq!(verify_with("intact").0, 0);
    assert_eq!(verify_with("silent-change").0, 1);
    let (code, output) = verify_with("crash");
    assert_eq!(code, 1);
    assert!(
        output.contains("its verdict is ok, but the engine crashed"),
        "{}",
        clip(&output)
    );
}

#[test]
fn judging_counts_the_verdicts_and_lists_the_misses() {
    let folder = workshop(&[
        "valid/rsav/v7-fresh.rsav",
        "invalid/rsav/off-map.rsav",
        "invalid/rsav/another-game.rsav",
        "games/rich.rpg",
    ]);
    let judge = |rows: &str, more: &[&str]| {
        let table = format!("engine\tfile\tdetail\n{rows}");
        fs::write(folder.path().join("outcomes.tsv"), table).unwrap();
        let line = "corpus judge . outcomes.tsv --game rich.rpg";
        run(folder.path(), line, more)
    };
    let rows = "silent-change\toff-map.rsav\t\n\
                silent-change\tv7-fresh.rsav\tgold is lost\n\
                crash\tanother-game.rsav\t\n";
    let score = "\
outcome         cases     ok  warning  error    true
crash               1      0        0      1  100.0%
silent-change       2      1        1      0   50.0%
";
    assert_eq!(judge(rows, &[]), (0, score.to_owned()));
    let miss = "ok\tsilent-change\tv7-fresh.rsav\tgold is lost\n";
    assert_eq!(judge(rows, &["--misses"]), (0, format!("{miss}{score}")));

    for bad in ["melted\toff-map.rsav\n", "crash\tabsent.rsav\n", "crash\n"] {
        let (code, output) = judge(bad, &[]);
        assert!(code == 2 && output.contains("line 2"), "{}", clip(&output));
    }
}

#[test]
fn a_tag_save_is_the_most_wanted_sample_if_it_comes_from_the_game() {
    for (origin, is_wanted) in [("player", true), ("peer-written", false)] {
        let folder = workshop(&["valid/tag/taglike.dat"]);
        let line = format!("corpus add --origin {origin} --game TAG --keep-text taglike.dat");
        let (code, output) = run(folder.path(), &line, &[]);
        assert_eq!(code, 0, "{}", clip(&output));
        assert_eq!(output.contains("we want most"), is_wanted, "{origin}");
        assert_eq!(output.contains("adds no rule"), !is_wanted, "{origin}");
    }
}

#[test]
fn adding_shows_free_text_blanks_it_and_refuses_a_duplicate() {
    let folder = workshop(&[
        "valid/rsav/v7-fresh.rsav",
        "valid/sav/v0-fresh.sav",
        "invalid/tag/len-plus1.dat",
    ]);
    let run = |line: &str| run(folder.path(), line, &[]);
    let (code, output) = run(&format!("{ADD} v7-fresh.rsav"));
    assert!(
        code == 2 && output.contains("Built on vm") && output.contains("\"Ada\""),
        "{}",
        clip(&output)
    );
    let (code, output) = run(&format!("{ADD} --blank v7-fresh.rsav len-plus1.dat"));
    assert!(
        code == 2 && output.contains("--expect tag/stale-length"),
        "{}",
        clip(&output)
    );
    assert_eq!(
        fs::read_dir(folder.path().join("corpus")).unwrap().count(),
        1
    );

    let (code, output) = run(&format!("{ADD} --blank v7-fresh.rsav v0-fresh.sav"));
    assert!(
        code == 0
            && output.contains("adds: rsav version 7")
            && output.contains("adds: path state/gold"),
        "{}",
        clip(&output)
    );
    for added in ["rsav/demo-v7-fresh.rsav", "sav/demo-v0-fresh.sav"] {
        let contents =
            savecheck_store::read(&folder.path().join("corpus/valid").join(added), None).unwrap();
        let save = savecheck_ops::state::read(&contents, None).unwrap().save;
        assert_eq!(save.party().next().unwrap().name(), "xxx");
        assert!(
            !contents
                .bytes(None)
                .windows(5)
                .any(|window| window == b"Built")
        );
    }
    assert!(
        run(&format!("{ADD} --blank --name again v7-fresh.rsav"))
            .1
            .contains("already")
    );
    assert_eq!(
        run(&format!("{ADD} --keep-text --game-loads len-plus1.dat")).0,
        0
    );
    let (code, output) = run("corpus verify");
    assert!(
        code == 0
            && output.contains("fault in the specification")
            && output.contains("Samples: 3."),
        "{}",
        clip(&output)
    );
    assert_eq!(run("corpus coverage").0, 1);

    fs::write(
        folder
            .path()
            .join("corpus/snapshots/valid/sav/gone.sav.snap"),
        "",
    )
    .unwrap();
    fs::write(
        folder.path().join("corpus/valid/sav/demo-v0-fresh.sav"),
        common::bytes("valid/sav/v0-tags.sav"),
    )
    .unwrap();
    let (code, output) = run("corpus verify");
    assert!(
        code == 1
            && output.contains("gone.sav.snap")
            && output.contains("not those that were added"),
        "{}",
        clip(&output)
    );
}
