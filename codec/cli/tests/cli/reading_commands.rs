//! The exit codes and the options of `dump`, `diff` and `explain`.

use savecheck_ops::check::rules;

use crate::support::{CUT_RSAV, RSAV, SLOT, TAG_WITH_ERROR, TAG_WITH_WARNING};
use crate::{Sandbox, assert_has, assert_lacks};

#[test]
fn each_form_of_dump_is_written_and_only_an_error_gives_exit_code_1() {
    let sandbox = Sandbox::with(&[
        ("warning.dat", TAG_WITH_WARNING),
        ("error.dat", TAG_WITH_ERROR),
        ("value.rsav", "invalid/rsav/wrong-type.rsav"),
    ]);
    for (save, code) in [("warning.dat", 0), ("error.dat", 1), ("value.rsav", 1)] {
        assert_has(&sandbox.expect(code, &format!("dump {save}")), "000000 ");
        let values = sandbox.expect(code, &format!("dump {save} --values"));
        assert_has(&values, " = ");
        assert_lacks(&values, "000000 ");
        sandbox.prints(code, &format!("dump {save} --html {save}.html"), "");
        let page = sandbox.read(&format!("{save}.html"));
        assert_has(&String::from_utf8(page).unwrap(), "<title>");
    }
}

#[test]
fn a_page_names_its_save_but_not_where_it_was_kept() {
    let sandbox = Sandbox::with(&[("private/mine.rsav", RSAV), ("private/my-slot", SLOT)]);
    for name in ["mine.rsav", "my-slot"] {
        let page = sandbox.ok(&format!("dump private/{name} --html -"));
        assert_has(&page, name);
        assert_lacks(&page, "private");
    }
}

#[test]
fn options_of_dump_that_do_not_go_together_are_refused() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV)]);
    sandbox.refuses("dump 0.rsav --values --html page", "cannot be used");
    sandbox.refuses("dump 0.rsav --force", "--html");
}

#[test]
fn diff_names_the_one_save_that_is_damaged() {
    let sandbox = Sandbox::with(&[("sound.rsav", RSAV), ("cut.rsav", CUT_RSAV)]);
    for line in ["diff sound.rsav cut.rsav", "diff cut.rsav sound.rsav"] {
        let said = sandbox.exits(1, line).err;
        assert_has(&said, "cut.rsav");
        assert_lacks(&said, "sound.rsav");
    }
}

#[test]
fn a_wrong_value_stops_neither_diff_nor_get() {
    let sandbox = Sandbox::with(&[("0.rsav", "invalid/rsav/out-of-range.rsav")]);
    sandbox.expect(1, "check 0.rsav");
    sandbox.prints(0, "diff 0.rsav 0.rsav --format json", "");
    sandbox.prints(0, "get 0.rsav party/slot[0]/name", "Ada");
}

#[test]
fn the_list_of_rules_gives_each_ones_id_severity_and_summary() {
    let list = Sandbox::with(&[]).quietly("explain");
    assert_eq!(list.lines().count(), rules().count());
    for (line, rule) in list.lines().zip(rules()) {
        let severity = format!("{:?}", rule.severity).to_lowercase();
        let words: Vec<_> = line.split_whitespace().collect();
        assert_eq!(
            words.join(" "),
            format!("{} {severity} {}", rule.id, rule.summary)
        );
    }
}

#[test]
fn a_rule_is_known_by_its_whole_id_and_otherwise_the_nearest_is_named() {
    let sandbox = Sandbox::with(&[]);
    assert_has(
        &sandbox.quietly("explain TAG/Stale-Length"),
        "error[tag/stale-length]",
    );
    for (typed, nearest) in [
        ("tag/stale-lenght", "tag/stale-length"),
        ("tag/stale", "tag/stale-length"),
        ("ACHIEVEMENT", "achievement"),
        ("spells", "game/spells-changed"),
    ] {
        let said = sandbox.exits(2, &format!("explain {typed}")).err;
        let (_, suggestion) = said.split_once("the nearest is ").unwrap();
        assert_has(suggestion, nearest);
    }
}
