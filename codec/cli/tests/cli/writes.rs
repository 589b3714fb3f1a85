//! No write loses what it was not asked to change, and none hides what it has dropped.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Stdio;

use savecheck_difference::{assert_same, assert_same_debug, clip};

use crate::{PROGRAM, Ran, Sandbox, assert_has, assert_lacks, sample};

const TYPICAL: &str = "valid/rsav/v7-typical.rsav";
const TYPICAL_SLOT: &str = "valid/slot/typical";

fn globals(sandbox: &Sandbox, save: &str) -> BTreeMap<i64, i64> {
    let lines = sandbox.json_lines(0, &format!("globals import {save} --format json"));
    let number = |value: &serde_json::Value| value.as_i64().unwrap();
    let pairs = lines
        .iter()
        .map(|line| (number(&line["id"]), number(&line["value"])));
    pairs.collect()
}

#[test]
fn globals_from_a_slot_that_does_not_exist_are_refused() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", TYPICAL),
        ("game.sav", "valid/sav/v0-typical.sav"),
    ]);
    sandbox.refuses(
        "globals export 0.rsav --from game.sav --slot 7",
        "no save in slot 7",
    );
    sandbox.refuses("globals export 0.rsav 1=1 --slot 7", "--from");
}

#[test]
fn only_a_range_clears_globals() {
    let few = "valid/rsav/v7-globals_only.rsav";
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL), ("0", TYPICAL_SLOT), ("few.rsav", few)]);
    for save in ["0.rsav", "0"] {
        let mut expected = globals(&sandbox, save);
        assert_eq!(expected.len(), 103);
        expected.extend([(0, 5), (100, -7), (4095, i32::MAX.into())]);
        let said = sandbox.ok(&format!("globals export {save} --from few.rsav"));
        assert_has(&said, "script/globals/global[0]/int: -100 -> 5\n");
        assert_same_debug!(globals(&sandbox, save), expected, "{save}");

        sandbox.ok(&format!(
            "globals export {save} --from few.rsav --range 0-99"
        ));
        expected.retain(|&id, _| id == 0 || id > 99);
        assert_same_debug!(globals(&sandbox, save), expected, "{save}");
    }
}

#[test]
fn exporting_with_names_keeps_the_names_that_a_slot_has() {
    for naming in ["--names one.hss", "--game game.rpg"] {
        let sandbox = Sandbox::with(&[
            ("0", "valid/slot/every-lump"),
            ("game.rpg", "games/new.rpg"),
        ]);
        sandbox.write("one.hss", "global variable (1, other)\n");
        sandbox.ok(&format!("globals export 0 1=4 {naming}"));
        sandbox.prints(0, "globals import 0 'pet name'", "Zoë");
        sandbox.prints(0, "globals import 0 'boss count'", "42");
    }
}

#[test]
fn twelve_sets_at_once_all_succeed_and_are_all_in_the_save() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", TYPICAL),
        ("0", TYPICAL_SLOT),
        ("game_save_1.dat", "valid/tag/taglike.dat"),
    ]);
    // The last does not exist yet, so its writers also race to start it.
    for save in ["0.rsav", "0", "game_save_1.dat", "game_save_2.dat"] {
        let path = |writer: usize| format!("script/globals/global[{}]/int", 2000 + writer);
        let start = |writer: usize| {
            let mut command = sandbox.command(PROGRAM);
            command.args(["set", save, &path(writer), &writer.to_string()]);
            command.stdout(Stdio::piped()).stderr(Stdio::piped());
            command.spawn().unwrap()
        };
        let writers: Vec<_> = (1..=12).map(start).collect();
        for writer in writers {
            let ran = Ran::from(writer.wait_with_output().unwrap());
            assert_eq!(ran.code, 0, "{save}: {ran:?}");
        }
        for writer in 1..=12 {
            let value = sandbox.ok(&format!("get {save} {}", path(writer)));
            assert_eq!(value, writer.to_string(), "{save}");
        }
    }
    assert_same!(sandbox.read("0.rsav.bak.1"), sample(TYPICAL));
    assert!(sandbox.path("0.rsav.bak.11").exists() && sandbox.path("0.bak.11").exists());
}

#[test]
fn several_pairs_are_one_change_with_one_backup() {
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL)]);
    let pairs = "state/gold -5 party/slot[0]/lev 9 tags/data[43] 1";
    let changes = "state/gold: 54321 -> -5\nparty/slot[0]/lev: 6 -> 9\ntag 43 set\n";
    let sorted = |text: &str| {
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        lines.sort();
        lines.join("\n")
    };

    let before = sandbox.files();
    let said = sandbox.ok(&format!("set 0.rsav {pairs} --dry-run"));
    let (listed, _closing) = said.rsplit_once('\n').unwrap();
    assert_same!(sorted(listed), sorted(changes));
    assert_same!(sandbox.files(), before);
    sandbox.refuses(&format!("set 0.rsav {pairs} state/glod 1"), "did you mean");
    sandbox.refuses(
        &format!("set 0.rsav {pairs} state/gold"),
        "expected a value after",
    );

    assert!(
        sandbox
            .ok(&format!("set 0.rsav {pairs}"))
            .starts_with(listed)
    );
    assert_same!(
        sorted(&sandbox.expect(1, "diff 0.rsav.bak 0.rsav")),
        sorted(changes)
    );
    assert_same!(sandbox.read("0.rsav.bak"), sample(TYPICAL));
    assert_eq!(sandbox.files().len(), 2);
}

#[test]
fn a_dry_run_starts_no_save() {
    let sandbox = Sandbox::with(&[]);
    assert_has(
        &sandbox.ok("set game_save_1.dat hp 3 --dry-run"),
        "hp: absent -> 3",
    );
    assert_has(&sandbox.ok("globals export 0 7=1 --dry-run"), "absent -> 1");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}

#[test]
fn no_edit_makes_a_cut_disappear() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("cut.sav", &sample("valid/sav/v0-typical.sav")[..30_000]);
    sandbox.refuses("set cut.sav slot[0]/pad_end[319] 0", "the file ends before");
    sandbox.run("set cut.sav slot[0]/map 1");
    assert_eq!(sandbox.read("cut.sav").len(), 30_000);
    sandbox.expect(1, "check cut.sav");
}

#[test]
fn an_edit_says_which_bytes_it_drops() {
    for name in ["trailing_bytes", "gap_before_table"] {
        let path = format!("invalid/rsav/{name}.rsav");
        let sandbox = Sandbox::with(&[("0.rsav", &path)]);
        let extra = sample(&path).len() - sample(TYPICAL).len();
        let said = sandbox.ok("set 0.rsav state/gold 1");
        assert_has(&said, &format!("gone: {extra} bytes from byte "));
    }
}

#[test]
fn a_mistyped_key_is_refused_or_announced() {
    let sandbox = Sandbox::with(&[("1.dat", "valid/tag/taglike.dat")]);
    let real = "`chest 20 coins1977102`";
    sandbox.refuses("set 1.dat 'Chest 20 Coins1977102' 0", real);
    sandbox.notes(
        "set 1.dat 'chest 20 coin1977102' 0",
        &format!("is a new key; the save has {real}"),
    );

    sandbox.write("2.dat", b"3 hp\0\x0013 HP\0\x002");
    assert_has(&sandbox.ok("check 2.dat"), "warning[tag/key-case]");
}

#[test]
fn a_hero_in_an_empty_slot_does_not_inherit_its_stale_fields() {
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL), ("0", TYPICAL_SLOT)]);
    for save in ["0.rsav", "0"] {
        assert_has(
            &sandbox.ok(&format!("get {save} party/slot[9]")),
            "/name = ",
        );
        sandbox.ok(&format!("set {save} party/slot[9]/id 1"));
        let hero = sandbox.ok(&format!("get {save} party/slot[9]"));
        assert_has(&hero, "party/slot[9]/id = 1");
        assert_lacks(&hero, "/name");
        assert_lacks(&hero, "/stats/");
    }
}

#[test]
fn a_maximum_without_its_base_gets_a_hint() {
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL)]);
    let stat = "party/slot[0]/stats/stat[0]";
    sandbox.notes(
        &format!("set 0.rsav {stat}/max 500"),
        &format!("set `{stat}/base` too"),
    );
    let ran = sandbox.run(&format!("set 0.rsav {stat}/max 600 {stat}/base 600"));
    assert_eq!((ran.code, ran.err.as_str()), (0, ""));
}

#[cfg(unix)]
#[test]
fn mode_owner_and_the_backups_time_are_kept() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::time::{Duration, UNIX_EPOCH};

    use crate::users::NOBODY;

    let long_ago = UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL), ("0", TYPICAL_SLOT)]);
    let cases = [
        ("0.rsav", "0.rsav", "0.rsav.bak"),
        ("0", "0/state.bin", "0.bak/state.bin"),
    ];
    for (save, file, backup) in cases {
        let path = sandbox.path(file);
        File::open(&path).unwrap().set_modified(long_ago).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        // Only root can give a file away. For anyone else, the owner stays who it was.
        let _ = chown(&path, Some(NOBODY), Some(NOBODY));
        let owner = fs::metadata(&path).unwrap().uid();

        sandbox.ok(&format!("set {save} state/gold 1"));
        for name in [file, backup] {
            let metadata = fs::metadata(sandbox.path(name)).unwrap();
            assert_eq!(
                (metadata.mode() & 0o777, metadata.uid()),
                (0o600, owner),
                "{name}"
            );
        }
        let backed_up = fs::metadata(sandbox.path(backup)).unwrap();
        assert_eq!(backed_up.modified().unwrap(), long_ago);

        fs::set_permissions(&path, fs::Permissions::from_mode(0o400)).unwrap();
        sandbox.refuses(&format!("set {save} state/gold 2"), "read-only");
    }
    sandbox.refuses("set 0.rsav state/gold 2 --dry-run", "read-only");
}

#[test]
fn an_edit_that_is_refused_for_its_size_moves_no_backup() {
    const LIMIT: usize = savecheck_codec::limits::MAX_SAVE_BYTES;
    let sandbox = Sandbox::with(&[]);
    let string = "x".repeat(LIMIT - 20);
    sandbox.write("1.dat", format!("{} k\0{string}\x001", string.len() + 2));
    sandbox.write("1.dat.bak", "the earlier backup");
    sandbox.refuses("set 1.dat 'a key that does not fit' 1", "limit");
}

#[cfg(unix)]
#[test]
fn an_edit_that_the_disk_has_no_room_for_moves_no_backup() {
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL), ("0", TYPICAL_SLOT)]);
    for save in ["0.rsav", "0"] {
        sandbox.ok(&format!("set {save} state/gold 1"));
        let before = sandbox.files();
        // A write past the limit fails, as on a full disk, once its signal is ignored.
        let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" set $1 party/slot[0]/lev 9";
        let mut command = sandbox.command("sh");
        command.args(["-c", script, PROGRAM, save]);
        let ran = Ran::from(command.output().unwrap());
        assert_eq!(ran.code, 2, "{ran:?}");
        assert_same!(sandbox.files(), before);
    }
}

#[test]
fn what_a_killed_write_leaves_does_not_block_the_retry() {
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL)]);
    // The store's own tests stop a write at each of its steps. This is one of the states they leave.
    sandbox.write("2/.staging/state.bin", "half a lump");
    sandbox.ok("convert 0.rsav 2 --to slot");
    assert!(!sandbox.path("2/.staging").exists());
    sandbox.prints(0, "diff 0.rsav 2", "");
}

#[test]
fn no_input_is_ever_replaced() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", TYPICAL),
        ("0", "valid/slot/every-lump"),
        ("game.rpg", "games/new.rpg"),
    ]);
    sandbox.write("main.hss", "include, more.hss\n");
    sandbox.write("more.hss", "global variable (1, other)\n");
    sandbox.ok("convert 0 1.rsav --to rsav --map-state temp");
    sandbox.ok("convert 0.rsav 0.json --to json");
    fs::hard_link(sandbox.path("0.rsav"), sandbox.path("alias.rsav")).unwrap();
    for line in [
        "dump 0.rsav --game game.rpg --html game.rpg",
        "dump 0.rsav --names main.hss --html main.hss",
        "dump 0.rsav --names main.hss --html more.hss",
        "dump 0 --html 0/state.bin",
        "convert 0.rsav game.rpg --to rsav --game game.rpg",
        "convert 0.rsav alias.rsav --to json",
        "convert 0.json 0.json --to native",
        "convert 0/state.bin 0 --to slot",
        "repair 0.rsav alias.rsav",
    ] {
        sandbox.refuses(&format!("{line} --force"), "is the input");
    }

    let mut command = sandbox.command(PROGRAM);
    command.args(["convert", "-", "0.rsav", "--to", "json", "--force"]);
    command.stdin(File::open(sandbox.path("0.rsav")).unwrap());
    assert_has(&Ran::from(command.output().unwrap()).err, "is the input");
    assert_same!(sandbox.read("0.rsav"), sample(TYPICAL));
}

#[test]
fn strays_past_those_that_are_listed_are_counted() {
    let sandbox = Sandbox::with(&[("0", TYPICAL_SLOT)]);
    for number in 0..30 {
        sandbox.write(&format!("0/note {number}.txt"), "mine");
    }
    for line in [
        "convert 0 0.rsav --to rsav",
        "convert 0 0.json --to json",
        "repair 0 1",
    ] {
        let said = sandbox.ok(line);
        assert_eq!(said.matches(".txt").count(), 20, "{}", clip(&said));
        assert_has(&said, "and 10 more");
    }
}

#[cfg(unix)]
#[test]
fn standard_input_is_known_by_its_path_as_well_as_by_a_hyphen() {
    let sandbox = Sandbox::with(&[]);
    sandbox.refuses(
        "diff - /dev/stdin --as tag",
        "only one save can be standard input",
    );
    sandbox.refuses(
        "set /dev/stdin hp 5 --as tag --dry-run",
        "standard input cannot be changed in place",
    );

    // The length is one too low.
    sandbox.write("stale.dat", b"4 hp\0\x00100");
    for stream in ["-", "/dev/stdin", "/dev/fd/0"] {
        let mut repair = sandbox.command(PROGRAM);
        repair.args(["repair", stream, "mended.dat", "--as", "tag", "--force"]);
        repair.stdin(File::open(sandbox.path("stale.dat")).unwrap());
        let ran = Ran::from(repair.output().unwrap());
        assert_has(&ran.out, "in its place under its name.");
    }
}

#[test]
fn a_global_that_is_set_lets_its_object_go() {
    let sandbox = Sandbox::with(&[("0", "valid/slot/every-lump")]);
    let said = sandbox.ok("set 0 script/globals/global[8]/int 4");
    assert_has(&said, "gone: scriptobjs.bin/global[8]");
    sandbox.prints(0, "globals import 0 8", "4");
}

#[test]
fn a_conversion_lists_what_it_replaces() {
    let sandbox = Sandbox::with(&[("0", "valid/slot/every-lump")]);
    sandbox.write(
        "new.hss",
        "global variable (7, lives)\nglobal variable (1, other)\n",
    );
    let said = sandbox.ok("convert 0 1 --to slot --names new.hss --game-version 9");
    assert_has(
        &said,
        "changed: names.bin/global[7]/name: \"boss count\" -> \"lives\"",
    );
    assert_has(&said, "changed: version.bin: 3 -> 9");
    assert_lacks(&said, "other");
}

#[test]
fn a_path_that_is_mistyped_in_json_gets_a_warning() {
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL)]);
    let json = sandbox.ok("convert 0.rsav - --to json");
    sandbox.write("0.json", json.replace("state/gold", "state/glod"));
    sandbox.notes(
        "convert 0.json 1.rsav --to native",
        "expected a child `gold`",
    );
}

#[test]
fn a_key_without_its_quotes_is_not_taken_for_two_pairs() {
    let sandbox = Sandbox::with(&[("1.dat", "valid/tag/taglike.dat")]);
    sandbox.refuses("set 1.dat chest 20 coins1977102 0", "put quotes around it");
    sandbox.ok("set 1.dat chest 20 coins 0");
}

#[test]
fn an_edit_tells_of_the_error_that_it_leaves() {
    let sandbox = Sandbox::with(&[("0.rsav", "invalid/rsav/allow-hides-game.rsav")]);
    sandbox.notes("set 0.rsav state/playtime/days 3", "still has error[");
    sandbox.notes("convert 0.rsav 0.json --to json", "--to native will refuse");
}

#[test]
fn a_folder_of_results_is_not_named_like_one_save() {
    let sandbox = Sandbox::with(&[("game.sav", "valid/sav/v0-fresh.sav")]);
    sandbox.refuses("convert game.sav 0.rsav --to rsav", "--slot");
}

#[test]
fn an_edit_says_that_it_has_put_the_sections_in_order() {
    let sandbox = Sandbox::with(&[("0.rsav", "invalid/rsav/after-achievements.rsav")]);
    let said = sandbox.ok("set 0.rsav state/gold 3");
    assert_has(&said, "mended: ");
    assert_has(&said, "before `achievements`");
}
