//! How `set` and `unset` take their arguments, and what a change in place says and leaves behind.

use std::fs;

use savecheck_difference::assert_same;

use crate::support::{LEGACY_TWO_SLOTS, RSAV, SLOT, TAG};
use crate::{Sandbox, assert_has, assert_lacks, sample};

#[test]
fn pairs_are_applied_in_their_order_and_may_start_with_a_hyphen() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("set 1.dat -x -1 a 1 b -2 a 3 c 4");
    assert_same!(
        sandbox.read("1.dat"),
        *b"4 -x\0\0-12 a\0\x0033 b\0\0-22 c\0\x004"
    );
    sandbox.prints(0, "get 1.dat -x", "-1");
    sandbox.ok("set 1.dat c -text --string");
    sandbox.prints(0, "get 1.dat c --string", "-text");
    sandbox.prints(0, "get 1.dat c", "4");
    sandbox.refuses("set 1.dat a 1 b", "expected a value after \"b\"");
}

#[test]
fn unset_removes_all_of_its_paths_as_one_change_or_none() {
    let sandbox = Sandbox::with(&[]);
    let old = b"3 -a\0\x0012 b\0\x0022 c\0\x0032 d\0\x004";
    sandbox.write("1.dat", old);
    sandbox.refuses_up_front("unset 1.dat b c absent", "absent");
    sandbox.ok("unset 1.dat b c --dry-run");
    assert_eq!(sandbox.names_in(""), ["1.dat"]);

    sandbox.ok("unset 1.dat -a b d");
    assert_same!(sandbox.read("1.dat"), *b"2 c\0\x003");
    assert_same!(sandbox.read("1.dat.bak"), *old);
    assert_eq!(sandbox.names_in(""), ["1.dat", "1.dat.bak"]);
}

#[test]
fn only_set_starts_a_save_and_only_a_tag_save() {
    let sandbox = Sandbox::with(&[]);
    for line in [
        "unset game_save_1.dat hp",
        "set new hp 1",
        "set new.sav state/gold 1",
        "set new.dat state/gold 1 --as rsav",
    ] {
        for option in ["", "--dry-run"] {
            sandbox.refuses_up_front(&format!("{line} {option}"), "does not exist");
        }
    }
    assert_has(
        &sandbox.ok("set new.rsav hp 1 --as tag"),
        "Started new.rsav.",
    );
    assert_same!(sandbox.read("new.rsav"), *b"3 hp\0\x001");
    assert_eq!(sandbox.names_in(""), ["new.rsav"]);
}

#[test]
fn a_save_that_exists_is_read_by_its_content_or_as_it_is_said_to_be() {
    let sandbox = Sandbox::with(&[("rsav.dat", RSAV)]);
    sandbox.write("empty", "");
    for option in ["--dry-run", ""] {
        let said = sandbox.ok(&format!("set rsav.dat state/gold 1 {option}"));
        assert_has(&said, "54321 -> 1");
        sandbox.expect(1, &format!("set empty hp 1 {option}"));
        sandbox.ok(&format!("set empty hp 1 --as tag {option}"));
    }
    assert_same!(sandbox.read("empty"), *b"3 hp\0\x001");
}

#[test]
fn a_change_that_changes_nothing_makes_no_backup() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV), ("0", SLOT)]);
    for save in ["0.rsav", "0"] {
        let said = sandbox.quietly(&format!("set {save} state/gold 54321"));
        assert_eq!(said, format!("{save} is already so.\n"));
    }
    assert_eq!(sandbox.names_in(""), ["0", "0.rsav"]);
}

#[test]
fn a_dry_run_says_all_that_the_real_one_says() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", RSAV),
        ("0", SLOT),
        ("1", SLOT),
        ("game.sav", LEGACY_TWO_SLOTS),
    ]);
    fs::create_dir(sandbox.path("empty")).unwrap();
    for line in [
        "set 0.rsav state/camera/mode 9 party/slot[0]/stats/stat[0]/max 500",
        "unset 0 state/gold",
        "set 1/state.bin state/gold 1",
        "set game.sav state/gold 1 --slot 2",
        "globals export 0.rsav 7=1",
        "globals export empty 7=1",
    ] {
        let before = sandbox.files();
        let dry = sandbox.exits(0, &format!("{line} --dry-run"));
        assert_same!(sandbox.files(), before, "{line}");
        let real = sandbox.exits(0, line);
        assert!(sandbox.files() != before, "{line}");

        let (dry_account, dry_closing) = dry.out.trim_end().rsplit_once('\n').unwrap();
        let (account, closing) = real.out.trim_end().rsplit_once('\n').unwrap();
        assert_eq!((dry_account, &dry.err), (account, &real.err), "{line}");
        assert_has(dry_closing, "dry run");
        assert_lacks(closing, "dry run");
    }
}

#[cfg(unix)]
#[test]
fn a_dry_run_refuses_a_read_only_save_only_if_it_would_change_it() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV)]);
    sandbox.set_mode("0.rsav", 0o444);
    for option in ["--dry-run", ""] {
        sandbox.refuses(&format!("set 0.rsav state/gold 1 {option}"), "read-only");
    }
    sandbox.quietly("set 0.rsav state/gold 54321 --dry-run");
}

#[cfg(unix)]
#[test]
fn a_dry_run_refuses_a_read_only_lump_only_if_it_would_change_it() {
    let sandbox = Sandbox::with(&[("0", SLOT)]);
    sandbox.set_mode("0/state.bin", 0o444);
    for option in ["--dry-run", ""] {
        let reason = "state.bin is read-only";
        sandbox.refuses(&format!("set 0 state/gold 1 {option}"), reason);
        sandbox.refuses(&format!("set 0/tags.bin state/gold 1 {option}"), reason);
        sandbox.exits(0, &format!("globals export 0 7=1 {option}"));
    }
}

#[test]
fn each_suspect_value_gets_a_warning_and_is_still_set() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV)]);
    let ran = sandbox.exits(0, "set 0.rsav state/camera/mode 9");
    assert_has(
        &ran.err,
        "warning: the save now breaks schema/unusual-value",
    );
    sandbox.prints(0, "get 0.rsav state/camera/mode", "9");

    let ran = sandbox.exits(0, "unset 0.rsav state/gold state/camera/mode");
    assert_eq!(ran.err.matches("schema/missing-node").count(), 2, "{ran:?}");
    assert_lacks(&ran.out, "warning");
}

#[test]
fn a_lump_stands_for_its_slot_and_the_whole_slot_is_backed_up() {
    let sandbox = Sandbox::with(&[("0", SLOT), ("original", SLOT)]);
    let said = sandbox.ok("set 0/tags.bin state/gold 1");
    assert!(said.ends_with("0.bak"), "{said}");
    sandbox.prints(0, "get 0/globals.bin state/gold", "1");
    sandbox.prints(0, "diff 0.bak original", "");
}

#[test]
fn standard_input_is_never_changed_in_place() {
    let sandbox = Sandbox::with(&[("-", TAG)]);
    for line in ["set - hp 1", "unset - hp", "globals export - 1=1"] {
        sandbox.refuses_up_front(line, "standard input cannot be changed");
    }
    sandbox.ok("set ./- hp 1");
    assert_same!(sandbox.read("-.bak"), sample(TAG));
}

#[test]
fn get_says_so_if_its_path_has_more_than_one_meaning() {
    let sandbox = Sandbox::with(&[("0.rsav", "invalid/rsav/repeated-node.rsav")]);
    assert_eq!(
        sandbox.notes("get 0.rsav state/gold", "more than one"),
        sandbox.quietly("get 0.rsav 'state/gold#2'")
    );
}
