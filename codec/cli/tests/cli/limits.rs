//! Inputs made to exhaust a reader, under caps on memory and processor time that the system enforces.

use std::fs;
use std::os::unix::fs::symlink;

use savecheck_codec::Value;
use savecheck_codec::limits::{MAX_DEPTH, MAX_FINDINGS_PER_RULE};
use savecheck_codec::reload::Tree;
use savecheck_codec::rsav::Save;
use savecheck_difference::assert_same;

use crate::{PROGRAM, Ran, Sandbox, sample};

const MILLION: usize = 1_000_000;

/// 256 MB of data, a stack of 1 MB, and a minute of processor time, which only a quadratic cost reaches.
#[track_caller]
fn capped(sandbox: &Sandbox, code: i32, line: &str) -> String {
    let script = format!("ulimit -d 262144; ulimit -s 1024; ulimit -t 60; exec \"$0\" {line}");
    let ran = Ran::from(
        sandbox
            .command("sh")
            .args(["-c", &script, PROGRAM])
            .env("RAYON_NUM_THREADS", "2")
            .output()
            .unwrap(),
    );
    assert!(
        ran.code == code,
        "{line}: expected exit code {code}, found {ran:?}"
    );
    ran.out
}

#[test]
fn huge_counts_and_lengths_in_tiny_files() {
    let names = [
        "rsav/string_len_2e9.rsav",
        "rsav/table_count_2e9.rsav",
        "rsav/child_count_2e9.rsav",
        "tag/len-huge.dat",
        "reload/too-deep.reld",
    ];
    for name in names {
        let sandbox = Sandbox::with(&[("save", &format!("invalid/{name}"))]);
        ["check save", "dump save"]
            .iter()
            .for_each(|line| drop(capped(&sandbox, 1, line)));
    }
    let sandbox = Sandbox::with(&[]);
    fs::File::create(sandbox.path("huge.rsav"))
        .unwrap()
        .set_len(1 << 40)
        .unwrap();
    assert!(capped(&sandbox, 1, "check huge.rsav").contains("file/too-large"));
}

#[test]
fn nesting_at_the_limit_works_in_every_command() {
    let sandbox = Sandbox::with(&[]);
    let mut save = Save::decode(&sample("valid/rsav/v7-fresh.rsav")).unwrap();
    let deepest = (1..MAX_DEPTH).fold(save.tree.root().id(), |parent, _| {
        save.tree.append(parent, "deep", 1)
    });
    sandbox.write("0.rsav", save.encode().unwrap());
    for line in [
        "check 0.rsav",
        "dump 0.rsav",
        "dump 0.rsav --html -",
        "convert 0.rsav 0 --to slot",
        "diff 0 0.rsav",
        "convert 0 0.json --to json",
        "convert 0.json 1 --to native",
        "convert 1 1.rsav --to rsav",
        "show 1",
        "set 1 state/gold 1",
    ] {
        capped(&sandbox, 0, line);
    }
    assert_same!(sandbox.read("1.rsav"), sandbox.read("0.rsav"));
    save.tree.append(deepest, "deep", 1);
    assert!(save.encode().is_err());
}

#[test]
fn a_million_findings_are_counted_and_not_listed() {
    let sandbox = Sandbox::with(&[]);
    let mut tree = Tree::new("rsav");
    let script = tree.append(tree.root().id(), "script", Value::Null);
    let globals = tree.append(script, "globals", Value::Null);
    (0..MILLION).for_each(|_| _ = tree.append(globals, "global", 7));
    sandbox.write("0.rsav", tree.encode().unwrap());
    sandbox.write("duplicates.dat", "2 k\0\x001".repeat(MILLION));
    sandbox.write("misspelt.dat", "2 k\0\0x2 j\0\x001".repeat(MILLION));
    let cases = [
        ("0.rsav", 0, "schema/repeated-node", MILLION - 1),
        ("duplicates.dat", 0, "tag/duplicate-key", MILLION - 1),
        ("misspelt.dat", 1, "tag/bad-integer", MILLION),
    ];
    for (name, code, rule, count) in cases {
        let report: serde_json::Value = serde_json::from_str(&capped(
            &sandbox,
            code,
            &format!("check {name} --format json"),
        ))
        .unwrap();
        assert_eq!(report["omitted"][rule], count - MAX_FINDINGS_PER_RULE);
    }
}

#[test]
fn keys_that_collide_under_common_fixed_hashes() {
    // "Aa" and "BB" have one value under h * 31 + c, and so do all strings made of them.
    let key = |number: u32| {
        (0..18)
            .map(|bit| if number >> bit & 1 == 0 { "Aa" } else { "BB" })
            .collect::<String>()
    };
    let sandbox = Sandbox::with(&[]);
    sandbox.write(
        "keys.dat",
        (0..1 << 18)
            .map(|number| format!("37 {}\0\x001", key(number)))
            .collect::<String>(),
    );
    capped(&sandbox, 0, "check keys.dat --deny warnings");
}

#[test]
fn lengths_that_all_point_into_one_long_entry() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write(
        "far.dat",
        [
            "5000000 k\0\0x2 j\0\x001".repeat(200_000),
            "9999 ".repeat(MILLION),
        ]
        .concat(),
    );
    capped(&sandbox, 1, "check far.dat");
}

#[test]
fn a_slot_of_100_000_files() {
    let sandbox = Sandbox::with(&[("0", "valid/slot/globals-only")]);
    // Links to one file are made much faster than files.
    for index in 0..100_000 {
        let source = sandbox.path(["0/state.bin", "0/tags.bin"][index % 2]);
        fs::hard_link(
            source,
            sandbox.path(&format!("0/map{}_{}.bin", index / 2, ["t", "p"][index % 2])),
        )
        .unwrap();
    }
    assert!(capped(&sandbox, 1, "check 0").contains("slot/too-many-files"));
}

#[test]
fn no_lump_name_leads_out_of_the_folder() {
    let sandbox = Sandbox::with(&[
        ("saves/0", "valid/slot/globals-only"),
        ("saves/1", "invalid/slot/climbing-name"),
    ]);
    sandbox.write("saves/x.bin", "");
    assert!(capped(&sandbox, 1, "check saves/1").contains("slot/bad-manifest"));
    let json = sandbox.ok("convert saves/0 - --to json");
    sandbox.write(
        "0.json",
        json.replace("\"README.TXT\"", "\"../escaped.bin\""),
    );
    capped(&sandbox, 2, "convert 0.json saves/2 --to native");
    sandbox.write("saves/0/.pending/.remove", "../x.bin");
    capped(&sandbox, 0, "globals export saves/0 1=1");
    assert!(!sandbox.path("saves/escaped.bin").exists() && sandbox.path("saves/x.bin").exists());
}

#[test]
fn link_loops_and_named_pipes_hold_nothing_up() {
    let sandbox = Sandbox::with(&[
        ("saves/0.rsav", "valid/rsav/v7-fresh.rsav"),
        ("slot", "valid/slot/globals-only"),
    ]);
    symlink("..", sandbox.path("saves/up")).unwrap();
    symlink("self", sandbox.path("saves/self")).unwrap();
    fs::remove_file(sandbox.path("slot/tags.bin")).unwrap();
    assert!(
        sandbox
            .command("mkfifo")
            .args(["saves/1.rsav", "slot/tags.bin"])
            .status()
            .unwrap()
            .success()
    );
    assert!(
        capped(&sandbox, 1, "check .")
            .contains("Checked 2 saves: 1 ok, 1 with errors; skipped 3 other files")
    );
    for line in [
        "check saves/1.rsav",
        "show saves/1.rsav",
        "check saves/0.rsav --game saves/1.rsav",
        "show saves/0.rsav --names saves/1.rsav",
        "convert saves/0.rsav saves/1.rsav --to json --force",
    ] {
        capped(&sandbox, 2, line);
    }
    capped(&sandbox, 2, "slots saves");
}
