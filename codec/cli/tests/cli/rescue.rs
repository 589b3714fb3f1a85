//! A player's way from a damaged save back to a sound one.

use savecheck_codec::reload;
use savecheck_difference::assert_same;

use crate::support::column;
use crate::{Sandbox, sample};

const TYPICAL: &str = "valid/rsav/v7-typical.rsav";
/// In that sample: inside the empty party slots, which come after the last hero.
const AFTER_THE_HEROES: usize = 20_000;
/// And inside its tags, which come before the party.
const IN_THE_TAGS: usize = 4000;

/// The whole sample as `whole.rsav`, and its first bytes as `0.rsav`.
fn cut_at(len: usize) -> Sandbox {
    let sandbox = Sandbox::with(&[("whole.rsav", TYPICAL)]);
    sandbox.write("0.rsav", &sample(TYPICAL)[..len]);
    sandbox
}

/// The first step of each path in which two saves differ.
fn changed_sections(sandbox: &Sandbox, saves: &str) -> Vec<String> {
    let changes = sandbox.json_lines(1, &format!("diff {saves} --format json"));
    let section = |change: &serde_json::Value| {
        let mut steps = change["path"].as_str().unwrap().split('/');
        steps.next().unwrap().to_owned()
    };
    let mut sections: Vec<_> = changes.iter().map(section).collect();
    sections.sort();
    sections.dedup();
    sections
}

#[test]
fn a_cut_costs_only_what_came_after_it() {
    let sandbox = cut_at(AFTER_THE_HEROES);
    let before = sandbox.read("0.rsav");
    let account = sandbox.ok("repair 0.rsav mended.rsav");
    assert!(account.contains("gone: inventory ("), "{account}");
    assert!(account.contains("rebuilt: `inventory`"), "{account}");
    assert_same!(sandbox.read("0.rsav"), before, "the input");
    sandbox.ok("check mended.rsav --deny warnings");

    let [old, new] = ["whole.rsav", "mended.rsav"].map(|save| {
        sandbox
            .json_lines(0, &format!("show {save} --format json"))
            .remove(0)
    });
    for key in ["gold", "map", "x", "y", "tags", "globals", "party"] {
        assert_same!(new[key].to_string(), old[key].to_string(), "{key}");
    }
    assert_eq!(new["inventory"], serde_json::json!([]));
}

#[test]
fn what_is_gone_is_taken_from_another_save_and_listed() {
    let sandbox = cut_at(IN_THE_TAGS);
    let alone = sandbox.ok("repair 0.rsav alone.rsav");
    assert!(alone.contains("may not be playable. `--from"), "{alone}");
    sandbox.ok("set whole.rsav state/gold 7");
    let account = sandbox.json_lines(
        0,
        "repair 0.rsav mended.rsav --from whole.rsav --format json",
    );
    let taken = account[0]["taken"].as_array().unwrap().iter();
    let taken: Vec<_> = taken.map(|entry| entry["path"].as_str().unwrap()).collect();
    assert_eq!(taken, ["tags", "onetime", "party", "inventory", "shops"]);
    sandbox.ok("check mended.rsav --deny warnings");
    assert_eq!(
        changed_sections(&sandbox, "whole.rsav mended.rsav"),
        ["state"]
    );
    assert_eq!(sandbox.ok("get mended.rsav state/gold"), "54321");

    sandbox.refuses(
        "repair 0.rsav whole.rsav --from whole.rsav --force",
        "input",
    );
    sandbox.refuses(
        "repair whole.rsav x.rsav --from 0.rsav",
        "has an error itself",
    );
}

#[test]
fn another_save_gives_the_names_that_the_schema_cannot_tell() {
    let sandbox = Sandbox::with(&[("whole.rsav", "valid/rsav/v7-slices.rsav")]);
    let whole = sandbox.read("whole.rsav");
    let table = u32::from_le_bytes(whole[9..13].try_into().unwrap());
    sandbox.write("0.rsav", &whole[..table as usize]);
    sandbox.ok("repair 0.rsav alone.rsav");
    assert_eq!(
        changed_sections(&sandbox, "whole.rsav alone.rsav"),
        ["slices"]
    );
    let account = sandbox.ok("repair 0.rsav helped.rsav --from whole.rsav");
    assert!(account.contains("names of nodes"), "{account}");
    assert_same!(sandbox.read("helped.rsav"), whole, "the repair");
}

#[test]
fn a_sound_copy_or_neighbour_is_pointed_out() {
    let sandbox = cut_at(AFTER_THE_HEROES);
    let repair = || sandbox.ok("repair 0.rsav mended.rsav --force");
    sandbox.write("2.rsav", sample("valid/rsav/v7-globals_only.rsav"));
    sandbox.write("0.rsav.bak", b"RELD");
    assert!(!repair().contains("--from"));
    sandbox.write("1.rsav", sample(TYPICAL));
    assert!(repair().contains("`--from 1.rsav`"));
    sandbox.write("0.rsav.tmp", sample(TYPICAL));
    assert!(repair().contains("`--from 0.rsav.tmp`"));

    // It matters most where nothing can be repaired.
    sandbox.write("0.rsav", b"");
    sandbox.refuses("repair 0.rsav other.rsav", "0.rsav.tmp is sound");
}

#[test]
fn a_damaged_save_is_read_as_far_as_it_goes() {
    let sandbox = cut_at(AFTER_THE_HEROES);
    let read = |line: &str| {
        let ran = sandbox.run(line);
        assert!(
            ran.code == 1 && ran.err.contains("0.rsav is damaged"),
            "{line}: {ran:?}"
        );
        ran.out
    };
    assert_eq!(read("get 0.rsav state/gold"), "54321\n");
    assert_eq!(read("get 0.rsav inventory/size"), "");
    assert!(read("show 0.rsav").contains("Gold        54321"));
    assert!(read("diff whole.rsav 0.rsav").contains("inventory/size: 599 -> absent"));
    let globals = sandbox.expect(0, "globals import whole.rsav");
    assert_same!(read("globals import 0.rsav"), globals, "the globals");

    // What is lost is not 0, and not false.
    sandbox.write("0.rsav", &sample(TYPICAL)[..330]);
    let shown = read("show 0.rsav");
    assert!(
        shown.contains("Place") && !shown.contains("Gold"),
        "{shown}"
    );
    assert_eq!(read("get 0.rsav script/suspend/player"), "");
    assert_eq!(read("globals import 0.rsav 7"), "");
}

#[test]
fn a_transfer_as_text_is_one_finding_and_is_undone_in_every_format() {
    let to_crlf = |bytes: &[u8]| {
        let lines: Vec<_> = bytes.split(|&byte| byte == b'\n').collect();
        lines.join(&b"\r\n"[..])
    };
    let to_utf16 = |bytes: &[u8]| {
        let units = bytes.iter().flat_map(|&byte| [byte, 0]);
        [0xff, 0xfe].into_iter().chain(units).collect()
    };
    let to_spaces = |bytes: &[u8]| {
        bytes
            .iter()
            .map(|&byte| if byte == 0 { b' ' } else { byte })
            .collect()
    };
    type Transfer = fn(&[u8]) -> Vec<u8>;
    let cases: [(&str, &str, Transfer); 6] = [
        ("0.rsav", TYPICAL, to_crlf),
        ("0.rsav", TYPICAL, to_utf16),
        ("game.sav", "valid/sav/v0-typical.sav", to_crlf),
        ("game.sav", "valid/sav/v0-typical.sav", to_utf16),
        ("game_save_1.dat", "valid/tag/taglike.dat", to_spaces),
        ("game_save_1.dat", "valid/tag/taglike.dat", to_utf16),
    ];
    for (name, path, transfer) in cases {
        let sandbox = Sandbox::with(&[]);
        sandbox.write(name, transfer(&sample(path)));
        let report = sandbox.json_lines(1, &format!("check {name} --format json"));
        let findings = report[0]["findings"].as_array().unwrap();
        let rules: Vec<_> = findings.iter().map(|finding| &finding["rule"]).collect();
        assert_eq!(rules, ["file/text-editor"], "{path}");
        let account = sandbox.ok(&format!("repair {name} mended"));
        assert!(account.contains("Nothing is gone."), "{path}: {account}");
        assert_same!(sandbox.read("mended"), sample(path), "{path}");
    }
}

#[test]
fn a_cut_tag_save_gets_its_lost_entries_from_another() {
    let sandbox = Sandbox::with(&[("game_save_2.dat", "valid/tag/taglike.dat")]);
    sandbox.write("game_save_1.dat", &sample("valid/tag/taglike.dat")[..1200]);
    sandbox.ok("set game_save_2.dat 'save point frame' 99");
    sandbox.ok("repair game_save_1.dat mended.dat --from game_save_2.dat");
    sandbox.prints(
        1,
        "diff game_save_2.dat mended.dat",
        "save point frame: 99 -> 12",
    );
}

#[test]
fn a_cut_legacy_slot_keeps_what_came_before_the_cut() {
    let sandbox = Sandbox::with(&[("whole.sav", "valid/sav/v0-typical.sav")]);
    let whole = sandbox.read("whole.sav");
    sandbox.write("game.sav", &whole[..whole.len() - 2]);
    assert!(
        sandbox
            .ok("repair game.sav a.sav")
            .contains("Nothing is gone.")
    );
    assert_same!(sandbox.read("a.sav"), whole, "the repair");

    sandbox.write("game.sav", &whole[..30_001]);
    let account = sandbox.ok("repair game.sav b.sav");
    assert!(account.contains("globals_low"), "{account}");
    assert_same!(
        sandbox.read("b.sav")[..30_000],
        whole[..30_000],
        "the start"
    );
    assert_eq!(sandbox.expect(1, "get game.sav tags/data[2]"), "1\n");
    assert_eq!(sandbox.expect(1, "get game.sav inventory/slots"), "");
    sandbox.ok("repair game.sav c.sav --from whole.sav");
    assert_same!(sandbox.read("c.sav"), whole, "the repair with another save");
}

#[test]
fn one_damaged_lump_does_not_cost_the_others() {
    let slot = "valid/slot/typical";
    let sandbox = Sandbox::with(&[("whole", slot), ("0", slot)]);
    let mut state = sandbox.read("0/state.bin");
    state[40] ^= 4;
    sandbox.write("0/state.bin", state);
    assert!(sandbox.ok("repair 0 a").contains("Nothing is gone."));
    sandbox.ok("diff whole a");

    std::fs::remove_file(sandbox.path("0/tags.bin")).unwrap();
    sandbox.write("0/inventory.bin", &sandbox.read("0/inventory.bin")[..200]);
    sandbox.ok("repair 0 b");
    assert_eq!(changed_sections(&sandbox, "whole b"), ["inventory", "tags"]);
    assert_eq!(sandbox.expect(1, "get 0 state/gold"), "54321\n");
    sandbox.ok("get b inventory/slots/slot[0]/item");
    sandbox.ok("repair 0 c --from whole");
    sandbox.ok("diff whole c");
}

#[test]
fn a_finding_suggests_repair_exactly_when_that_helps() {
    let corpus = crate::repository().join("corpus/invalid");
    let mut counts = [0; 2];
    for entry in walkdir::WalkDir::new(corpus).min_depth(2).max_depth(2) {
        let save = entry.unwrap().into_path();
        let save = shlex::try_quote(save.to_str().unwrap())
            .unwrap()
            .into_owned();
        let sandbox = Sandbox::with(&[]);
        let report = sandbox.run(&format!("check {save}")).out;
        let advice = report.lines().filter(|line| line.contains("= help:"));
        let advice: String = advice.collect();
        let flag = if advice.contains("--new-manifest") {
            "--new-manifest"
        } else {
            ""
        };
        let is_repaired = sandbox.run(&format!("repair {save} mended {flag}")).code == 0;
        let faults = |save: &str| {
            let report = sandbox.run(&format!("check {save} --format json")).out;
            report.matches(r#""severity":"error""#).count() * 1000
                + report.matches(r#""severity":"warning""#).count()
        };
        let name = save
            .rsplit(['/', '\\'])
            .next()
            .unwrap()
            .trim_end_matches(['\'', '"']);
        if is_repaired {
            std::fs::rename(sandbox.path("mended"), sandbox.path(name)).unwrap();
        }
        let helps = is_repaired && faults(name) < faults(&save);
        assert_eq!(
            advice.contains("savecheck repair"),
            helps,
            "{save}: {advice}"
        );
        counts[usize::from(helps)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 40), "{counts:?}");
}

/// The byte leaves every node readable, and only the name table shows that something has moved.
#[test]
fn a_byte_inserted_in_the_last_value_leaves_that_value_in_doubt() {
    let sandbox = Sandbox::with(&[("whole.rsav", TYPICAL)]);
    let mut tree = savecheck_codec::reload::Tree::decode(&sample(TYPICAL)).unwrap();
    let root = tree.root().id();
    tree.append(root, "last", savecheck_codec::Value::Int(0x1234));
    let mut bytes = tree.encode().unwrap();
    let table = u32::from_le_bytes(bytes[9..13].try_into().unwrap()) as usize;
    // The node ends with the value's two bytes, and a count of no children.
    bytes[table - 2] = 0;
    bytes.insert(table - 2, 0xf4);
    sandbox.write("0.rsav", &bytes);
    let account = sandbox.ok("repair 0.rsav mended.rsav");
    assert!(account.contains("gone: "), "{account}");
    assert!(!sandbox.ok("dump --values mended.rsav").contains("last ="));
}

#[test]
fn a_lump_of_an_unknown_kind_comes_back_with_its_manifest() {
    let sandbox = Sandbox::with(&[("0", "valid/slot/from-a-newer-writer")]);
    let mut manifest = sandbox.read("0/manifest.bin");
    manifest[0] ^= 1;
    sandbox.write("0/manifest.bin", &manifest);
    for (output, option) in [("a", ""), ("b", " --new-manifest")] {
        sandbox.ok(&format!("repair 0 {output}{option}"));
        let lump = sandbox.read(&format!("{output}/weather.bin"));
        assert_same!(lump, sandbox.read("0/weather.bin"), "{option}");
    }
}

/// The node still reads, with another name, and only its size shows the loss.
#[test]
fn a_byte_lost_from_a_parent_is_one_finding() {
    let sandbox = Sandbox::with(&[("whole.rsav", TYPICAL)]);
    let mut bytes = sample(TYPICAL);
    // Each `element` has this size, and then a name of two bytes.
    let is_an_element = |node: &[u8]| node.starts_with(&[21, 0, 0, 0]) && node[4] > 0x80;
    let start = bytes.windows(5).position(is_an_element).unwrap();
    bytes.remove(start + 4);
    sandbox.write("0.rsav", &bytes);
    let report = sandbox.json_lines(1, "check 0.rsav --format json");
    assert_eq!(crate::support::rules_in(&report[0]), ["reload/byte-lost"]);
    sandbox.ok("repair 0.rsav mended.rsav");
    assert_same!(sandbox.read("mended.rsav"), sample(TYPICAL), "the repair");
}

/// After these holes, the end of a node passes for a parent of the sections that follow.
#[test]
fn a_zeroed_sector_costs_no_section_after_it() {
    let sandbox = Sandbox::with(&[("whole.rsav", "valid/rsav/v4-slices.rsav")]);
    let mut bytes = sandbox.read("whole.rsav");
    bytes[1313..][..512].fill(0);
    sandbox.write("0.rsav", &bytes);
    sandbox.ok("repair 0.rsav mended.rsav");
    sandbox.prints(0, "diff whole.rsav mended.rsav party inventory shops", "");
}

#[test]
fn a_hero_is_never_filled_from_another_hero() {
    let sandbox = Sandbox::with(&[("whole.rsav", TYPICAL)]);
    sandbox.ok("set whole.rsav party/slot[0]/exp 305419896");
    let bytes = sandbox.read("whole.rsav");
    let exp = bytes
        .windows(4)
        .position(|word| word == 305_419_896_i32.to_le_bytes());
    sandbox.write("0.rsav", &bytes[..exp.unwrap()]);
    for (hero, expected) in [(0, "777"), (3, "0")] {
        sandbox.ok(&format!(
            "set whole.rsav party/slot[0]/exp 777 party/slot[0]/id {hero}"
        ));
        sandbox.ok("repair 0.rsav mended.rsav --force --from whole.rsav");
        sandbox.prints(0, "get mended.rsav party/slot[0]/exp", expected);
    }
}

#[test]
fn a_flag_is_not_taken_from_another_save() {
    const LOCKED: &str = "party/slot[0]/locked";
    let sandbox = Sandbox::with(&[("whole.rsav", TYPICAL)]);
    sandbox.ok(&format!("set whole.rsav {LOCKED} true"));
    let mut bytes = sandbox.read("whole.rsav");
    let document = reload::decode(&bytes).value;
    let flag = document.nodes().find(|node| node.name() == Some(b"locked"));
    let start = flag.unwrap().span().offset;
    bytes[start..start + 64].fill(0);
    sandbox.write("0.rsav", bytes);

    sandbox.ok("repair 0.rsav mended.rsav --from whole.rsav");
    let changes = sandbox.json_lines(1, "diff whole.rsav mended.rsav --format json");
    assert_eq!(column(&changes, "path"), [LOCKED]);
}
