use savecheck_difference::{assert_same, assert_same_debug, clip};
use serde_json::json;

use crate::{Sandbox, assert_has, assert_lacks, sample};

const TYPICAL: &str = "valid/rsav/v7-typical.rsav";

#[test]
fn what_has_one_answer_comes_back_byte_for_byte() {
    let cases = [
        ("trunc_last_byte", false),
        ("trunc_mid_table", false),
        ("trunc_no_table", false),
        ("gold_size_plus1", false),
        ("root_size_plus1", false),
        ("table_offset_past_eof", false),
        ("child_count_2e9", false),
        ("trailing_bytes", true),
        ("gap_before_table", true),
    ];
    for (name, drops_bytes) in cases {
        let path = format!("invalid/rsav/{name}.rsav");
        let sandbox = Sandbox::with(&[("in.rsav", &path)]);
        let said = sandbox.ok("repair in.rsav out.rsav");
        assert_eq!(
            said.contains("gone: "),
            drops_bytes,
            "{name}: {}",
            clip(&said)
        );
        assert_has(&said, "put out.rsav in its place under the name in.rsav");
        assert_same!(sandbox.read("out.rsav"), sample(TYPICAL), "{name}");
        assert_same!(sandbox.read("in.rsav"), sample(&path), "{name}");
    }
}

#[test]
fn what_has_none_is_refused() {
    let sandbox = Sandbox::with(&[
        ("header.rsav", "invalid/rsav/trunc_header.rsav"),
        ("type.rsav", "invalid/rsav/wrong-type.rsav"),
        ("cut.dat", "invalid/tag/cut-in-length.dat"),
    ]);
    ["header.rsav", "type.rsav", "cut.dat"]
        .iter()
        .for_each(|name| sandbox.refuses(&format!("repair {name} out"), "cannot repair"));
    sandbox.refuses("repair header.rsav header.rsav --force", "is the input");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_tag_save_keeps_what_is_certain() {
    let chest: &[u8] = &sample("valid/tag/wiki-first-entry.dat");
    let hp: &[u8] = b"7 hp\0\x0012345";
    let z: &[u8] = b"3 z\0Z\x007";
    let cases = [
        ("len-minus1", [chest, hp, z].concat(), false),
        ("len-plus1", [chest, hp, z].concat(), false),
        ("trail-newline", chest.into(), true),
        ("byte-order-mark", b"4 hp\0\x0099".into(), true),
        ("len-alpha", [chest, z].concat(), true),
        ("cut-in-int", chest.into(), true),
        ("int-empty", z.into(), true),
    ];
    for (name, expected, has_loss) in cases {
        let sandbox = Sandbox::with(&[("in.dat", &format!("invalid/tag/{name}.dat"))]);
        assert_eq!(
            sandbox.ok("repair in.dat out.dat").contains("gone: "),
            has_loss,
            "{name}"
        );
        assert_same!(sandbox.read("out.dat"), expected, "{name}");
    }
}

#[test]
fn an_early_legacy_save_is_made_fit_for_todays_engine() {
    let sandbox = Sandbox::with(&[("in.sav", "invalid/sav/early-marker.sav")]);
    sandbox.ok("repair in.sav out.sav");
    let changes = "slot[0]/globals_high[7]: 0 -> -1\nslot[0]/inv_mode[0]: 1 -> 0\nslot[0]/inv_mode[1]: 1 -> 0\nslot[0]/inv_mode[2]: 1 -> 0\n";
    sandbox.prints(1, "diff in.sav out.sav", changes);
    sandbox.ok("check out.sav --deny warnings");
}

#[test]
fn a_slot_is_mended_and_gets_a_new_manifest_only_on_request() {
    let sandbox = Sandbox::with(&[
        ("0", "invalid/slot/interrupted-save"),
        ("1", "invalid/slot/no-readme"),
        ("2", "invalid/slot/changed-lump"),
        ("3", "invalid/slot/missing-lump"),
    ]);
    // One changed bit is damage, unless the user stands by it.
    assert_has(&sandbox.ok("repair 2 22"), "the checksum confirms it");
    assert_eq!(sandbox.ok("globals import 22 0"), "5");
    let mut globals = sandbox.read("2/globals.bin");
    globals[48] ^= 2;
    let edited = Sandbox::with(&[("4", "invalid/slot/changed-lump")]);
    edited.write("4/globals.bin", globals);
    edited.refuses("repair 4 14", "--new-manifest");
    sandbox.ok("repair 3 13");
    for line in [
        "repair 0 10",
        "repair 1 11",
        "repair 2 12 --new-manifest",
        "check 10 11 12 13 22 --deny warnings",
    ] {
        sandbox.ok(line);
    }
    assert_eq!(
        [
            sandbox.ok("globals import 10"),
            sandbox.ok("globals import 12 0")
        ],
        ["global 1 = 2", "1"]
    );
    assert!(sandbox.path("0/.pending").exists() && !sandbox.path("10/version.bin").exists());
}

/// The keys, strings and integers of a sound TAG save, read without savecheck.
fn tag_entries(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut entries = Vec::new();
    while let Some(space) = bytes.iter().position(|&byte| byte == b' ') {
        let length: usize = str::from_utf8(&bytes[..space]).unwrap().parse().unwrap();
        // The length leaves out the two NULs.
        let (entry, rest) = bytes[space + 1..].split_at(length + 2);
        entries.push(entry);
        bytes = rest;
    }
    entries
}

#[test]
fn a_zeroed_tail_does_not_lend_a_digit_to_the_last_entry() {
    let sandbox = Sandbox::with(&[("in.dat", "invalid/tag/tag-zero-tail.dat")]);
    let report = sandbox.json_lines(1, "check in.dat --format json");
    let findings = report[0]["findings"].as_array().unwrap();
    let rules: Vec<_> = findings.iter().map(|finding| &finding["rule"]).collect();
    assert_eq!(rules, ["file/zero-filled"]);

    assert_has(&sandbox.ok("repair in.dat out.dat"), "gone: ");
    let repaired = sandbox.read("out.dat");
    assert!(tag_entries(&repaired).len() > 10);
    assert_same!(repaired, sample("valid/tag/taglike.dat")[..repaired.len()]);
}

#[test]
fn an_edit_by_hand_never_changes_the_entry_beside_it() {
    let sandbox = Sandbox::with(&[("in.dat", "invalid/tag/tag-edit-blames-neighbour.dat")]);
    let said = sandbox.ok("repair in.dat out.dat");
    assert_has(&said, "\"max\" is 2147483647 or 21474836471");
    assert_has(&said, "assumed: `min` = 0");
    sandbox.refuses("get out.dat max", "has no `max`");
}

#[test]
fn a_deleted_byte_is_named_with_the_value_that_was_taken() {
    let sandbox = Sandbox::with(&[
        ("digit.dat", "invalid/tag/tag-deleted-digit.dat"),
        ("key.dat", "invalid/tag/tag-deleted-key-byte.dat"),
    ]);
    let said = sandbox.ok("repair digit.dat 1.dat");
    assert_has(&said, "assumed: `coin13579708` = 1: ");
    assert_lacks(&said, "Nothing is gone");

    let said = sandbox.ok("repair key.dat 2.dat");
    assert_has(
        &said,
        "not its string \"Collectable19151370\" in lower case",
    );
    sandbox.refuses("get 2.dat ollectable19151370", "has no");
}

#[test]
fn one_byte_of_damage_is_undone_or_costs_only_the_value_in_doubt() {
    const GLOBALS: &str = "valid/rsav/v7-globals_only.rsav";
    let cases = [
        ("rsav-bitflip-7299", "valid/rsav/v3-slices.rsav"),
        ("byte-inserted", GLOBALS),
        ("byte-lost", GLOBALS),
        ("byte-changed", GLOBALS),
    ];
    for (name, original) in cases {
        let sandbox = Sandbox::with(&[("in.rsav", &format!("invalid/rsav/{name}.rsav"))]);
        sandbox.ok("repair in.rsav out.rsav");
        assert_same!(sandbox.read("out.rsav"), sample(original), "{name}");
    }

    let sandbox = Sandbox::with(&[
        ("in.rsav", "invalid/rsav/rsav-bitflip-552.rsav"),
        ("whole.rsav", "invalid/rsav/rare-paths-named.rsav"),
    ]);
    assert_has(
        &sandbox.ok("repair in.rsav out.rsav"),
        "gone: script/gameover_script",
    );
    let change = "script/gameover_script/name: \"planned\" -> absent\n";
    sandbox.prints(1, "diff whole.rsav out.rsav", change);
}

#[test]
fn a_second_save_after_the_first_is_listed_as_gone() {
    let sandbox = Sandbox::with(&[]);
    let save = sample(TYPICAL);
    sandbox.write("two.rsav", save.repeat(2));
    let account = &sandbox.json_lines(0, "repair two.rsav one.rsav --format json")[0];
    let [loss] = &account["gone"].as_array().unwrap()[..] else {
        panic!(
            "expected one loss, found {}",
            clip(&account["gone"].to_string())
        );
    };
    let place = json!([loss["kind"], loss["offset"], loss["len"]]);
    assert_eq!(place, json!(["bytes", save.len(), save.len()]));
    assert_same_debug!(account["changed"], json!([]));
    assert_same!(sandbox.read("one.rsav"), save);
}

#[test]
fn one_repair_is_enough() {
    let sandbox = Sandbox::with(&[("in.rsav", "invalid/rsav/repair-twice.rsav")]);
    sandbox.refuses("repair in.rsav out.rsav", "cannot repair");

    let sandbox = Sandbox::with(&[("in.rsav", "invalid/rsav/trunc_no_table.rsav")]);
    sandbox.ok("repair in.rsav once.rsav");
    assert_has(
        &sandbox.ok("repair once.rsav twice.rsav"),
        "nothing to mend",
    );
    assert_same!(sandbox.read("twice.rsav"), sandbox.read("once.rsav"));
}

#[test]
fn a_legacy_inventory_that_the_engine_would_lose_is_mended() {
    let sandbox = Sandbox::with(&[("in.sav", "invalid/sav/inventory-of-2008.sav")]);
    let items = sandbox.ok("get in.sav inventory/slots");
    let said = sandbox.ok("repair in.sav out.sav");
    assert_lacks(&said, "nothing to mend");
    sandbox.ok("check out.sav --deny warnings");
    sandbox.prints(0, "get out.sav inventory/slots", &items);
}

#[test]
fn a_warning_that_stays_comes_with_advice() {
    let sandbox = Sandbox::with(&[("in.sav", "invalid/sav/item-beyond-size.sav")]);
    let said = sandbox.ok("repair in.sav out.sav");
    assert_has(&said, "remains: warning[");
    assert_has(&said, "what to do: ");
    assert_lacks(&said, "nothing to mend");
}

#[test]
fn on_standard_output_the_save_comes_alone() {
    let sandbox = Sandbox::with(&[("in.dat", "invalid/tag/len-minus1.dat")]);
    let ran = sandbox.run("repair in.dat -");
    assert_eq!(tag_entries(ran.out.as_bytes()).len(), 3);
    assert_has(&ran.err, "assumed: `hp` = 12345");
    assert!(!ran.err.contains("Wrote"), "{ran:?}");
}
