use crate::{Sandbox, sample};

#[test]
fn what_has_one_answer_comes_back_byte_for_byte() {
    for name in [
        "trunc_last_byte",
        "trunc_mid_table",
        "trunc_no_table",
        "trailing_bytes",
        "gap_before_table",
        "gold_size_plus1",
        "root_size_plus1",
        "table_offset_past_eof",
        "child_count_2e9",
    ] {
        let path = format!("invalid/rsav/{name}.rsav");
        let sandbox = Sandbox::with(&[("in.rsav", &path)]);
        assert!(
            sandbox
                .ok("repair in.rsav out.rsav")
                .ends_with("Nothing is gone.")
        );
        assert_eq!(
            (sandbox.read("out.rsav"), sandbox.read("in.rsav")),
            (sample("valid/rsav/v7-typical.rsav"), sample(&path)),
            "{name}"
        );
    }
}

#[test]
fn what_has_none_is_refused() {
    let sandbox = Sandbox::with(&[
        ("half.rsav", "invalid/rsav/trunc_half.rsav"),
        ("type.rsav", "invalid/rsav/wrong-type.rsav"),
        ("cut.dat", "invalid/tag/cut-in-length.dat"),
    ]);
    ["half.rsav", "type.rsav", "cut.dat"]
        .iter()
        .for_each(|name| sandbox.refuses(&format!("repair {name} out"), "cannot repair"));
    sandbox.refuses("repair half.rsav half.rsav --force", "is the input");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_tag_save_keeps_what_is_certain() {
    let (chest, hp, z): (&[u8], &[u8], &[u8]) = (
        &sample("valid/tag/wiki-first-entry.dat"),
        b"7 hp\0\x0012345",
        b"3 z\0Z\x007",
    );
    let cases = [
        ("len-minus1", [chest, hp, z].concat(), false),
        ("len-plus1", [chest, hp, z].concat(), false),
        ("trail-newline", chest.into(), false),
        ("byte-order-mark", b"4 hp\0\x0099".into(), false),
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
        assert_eq!(sandbox.read("out.dat"), expected, "{name}");
    }
}

#[test]
fn an_early_legacy_save_is_made_fit_for_todays_engine() {
    let sandbox = Sandbox::with(&[("in.sav", "invalid/sav/early-marker.sav")]);
    sandbox.ok("repair in.sav out.sav");
    let changes = "slot[0]/inv_mode[0]: 1 -> 0\nslot[0]/inv_mode[1]: 1 -> 0\nslot[0]/inv_mode[2]: 1 -> 0\nslot[0]/globals_high[7]: 0 -> -1\n";
    assert_eq!(sandbox.expect(1, "diff in.sav out.sav"), changes);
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
    sandbox.refuses("repair 2 12", "--new-manifest");
    sandbox.refuses("repair 3 13 --new-manifest", "tags.bin");
    for line in [
        "repair 0 10",
        "repair 1 11",
        "repair 2 12 --new-manifest",
        "check 10 11 12 --deny warnings",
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
