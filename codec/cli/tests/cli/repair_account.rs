//! What `repair` says of the copy that it has written.

use savecheck_difference::assert_same;
use serde_json::{Value, json};

use crate::support::{LEGACY, RSAV, TAG_WITH_ERROR, TAG_WITH_WARNING};
use crate::{Sandbox, assert_has, assert_lacks};

#[test]
fn the_verdict_gives_the_worst_that_has_happened_and_an_exact_copy_needs_no_moving() {
    let sandbox = Sandbox::with(&[
        ("gone", "invalid/rsav/trailing_bytes.rsav"),
        ("assumed", TAG_WITH_ERROR),
        ("mended", "invalid/rsav/gold_size_plus1.rsav"),
        ("sound", RSAV),
        ("suspect", "invalid/rsav/unusual-value.rsav"),
    ]);
    sandbox.write("both", [sandbox.read("assumed"), b"\n".into()].concat());
    for (save, verdict, is_copy) in [
        ("gone", "What is listed as gone", false),
        ("both", "What is listed as gone", false),
        ("assumed", "Check the values that were assumed", false),
        ("mended", "Nothing is gone", false),
        ("sound", "nothing to mend", true),
        ("suspect", "an exact copy", true),
    ] {
        let said = sandbox.quietly(&format!("repair {save} out --force"));
        assert_has(&said, verdict);
        assert_eq!(sandbox.read("out") == sandbox.read(save), is_copy, "{save}");
        assert_eq!(said.contains("close the game"), !is_copy, "{said}");

        let (_, said) = sandbox.raw_output(&format!("repair {save} -"));
        assert_has(&said, verdict);
        assert_lacks(&said, "in its place");
    }
}

#[test]
fn the_copy_is_to_take_the_name_of_the_file_or_of_the_whole_slot() {
    let sandbox = Sandbox::with(&[
        ("saves/1.dat", TAG_WITH_ERROR),
        ("saves/7", "invalid/slot/no-readme"),
    ]);
    assert_has(&sandbox.ok("repair saves/1.dat a"), "the name 1.dat.");
    for input in ["saves/7", "saves/7/", "saves/7/state.bin"] {
        let said = sandbox.ok(&format!("repair {input} b --force"));
        assert_has(&said, "put b in its place under the name 7.");
        assert_lacks(&said, "close the game");
    }
}

#[test]
fn every_warning_that_remains_is_listed_and_each_rule_is_advised_on_once() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV)]);
    sandbox.ok("unset 0.rsav state/gold state/current_map");
    sandbox.ok("set 0.rsav state/camera/mode 9");
    let said = sandbox.ok("repair 0.rsav out");
    let counts = ["remains: ", "what to do: "].map(|start| said.matches(start).count());
    assert_eq!(counts, [3, 2], "{said}");
}

#[test]
fn each_hint_of_the_json_is_in_the_text_too() {
    let sandbox = Sandbox::with(&[("in.sav", LEGACY)]);
    // No engine stops writing so early in a slot.
    sandbox.write("in.sav", [sandbox.read("in.sav"), vec![0; 600]].concat());
    let account = &sandbox.json_lines(0, "repair in.sav a.sav --format json")[0];
    let hints = account["hints"].as_array().unwrap();
    assert!(!hints.is_empty(), "{account}");
    let said = sandbox.ok("repair in.sav b.sav");
    for hint in hints {
        assert_has(&said, hint.as_str().unwrap());
    }
}

#[test]
fn the_json_account_goes_to_standard_error_if_the_copy_has_standard_output() {
    let sandbox = Sandbox::with(&[("in.dat", TAG_WITH_ERROR)]);
    sandbox.ok("repair in.dat out.dat");
    let (copy, account) = sandbox.raw_output("repair in.dat - --format json");
    assert_same!(copy, sandbox.read("out.dat"));
    let account: Value = account.parse().unwrap();
    assert_eq!(
        json!([account["input"], account["output"], account["format"]]),
        json!(["in.dat", "-", "tag"])
    );
}

#[test]
fn an_output_that_is_refused_gets_no_account() {
    let sandbox = Sandbox::with(&[("in.dat", TAG_WITH_ERROR), ("out.dat", TAG_WITH_WARNING)]);
    for format in ["human", "json"] {
        let line = format!("repair in.dat out.dat --format {format}");
        assert_eq!(sandbox.expect(2, &line), "");
    }
}
