//! What `check` reports and counts over many saves.

use savecheck_difference::assert_same_debug;

use crate::support::{
    CUT_RSAV, RSAV, RSAV_WITH_NOTES, TAG, TAG_WITH_ERROR, TAG_WITH_WARNING, column, rules_in,
};
use crate::{Sandbox, assert_has, assert_lacks, sample};

/// How many saves the program checks at a time.
const BATCH: usize = 512;

#[test]
fn every_save_of_several_batches_is_reported_once_in_order_and_counted() {
    let sandbox = Sandbox::with(&[]);
    let [sound, suspect, damaged] = [TAG, TAG_WITH_WARNING, TAG_WITH_ERROR].map(sample);
    let mut expected = Vec::new();
    // The last batch has a single save, which is checked without threads.
    for number in 0..=2 * BATCH {
        let (bytes, status) = match number {
            0 | BATCH => (&damaged, "error"),
            _ if number % BATCH == BATCH - 1 || number == 7 => (&suspect, "warning"),
            _ => (&sound, "ok"),
        };
        let path = format!("{number:04}.dat");
        sandbox.write(&path, bytes);
        expected.push(format!("{path} {status}"));
    }
    let reports = sandbox.json_lines(1, "check . --format json");
    let paths = column(&reports, "path").into_iter();
    let verdicts: Vec<_> = paths
        .zip(column(&reports, "status"))
        .map(|(path, status)| format!("{} {status}", path.trim_start_matches(['.', '/'])))
        .collect();
    assert_same_debug!(verdicts, expected);

    assert_has(
        &sandbox.expect(2, "check absent.dat ."),
        "1026 saves: 1020 ok, 3 with warnings, 2 with errors, 1 unreadable",
    );
    let xml = sandbox.expect(2, "check . absent.dat --format junit");
    assert_has(&xml, r#"tests="1026" failures="2" errors="1""#);
    let cases: Vec<_> = xml.split("<testcase").skip(1).collect();
    assert_eq!(cases.len(), 1026);
    assert_has(cases[BATCH], "0512.dat");
    assert_has(cases[BATCH], "<failure");
    assert_has(cases[1025], r#"name="absent.dat""#);
    assert_has(cases[1025], "<error");
}

#[test]
fn the_worst_outcome_gives_the_exit_code_wherever_it_stands() {
    let sandbox = Sandbox::with(&[
        ("ok", TAG),
        ("warning", TAG_WITH_WARNING),
        ("error", TAG_WITH_ERROR),
    ]);
    for (paths, code) in [
        ("warning ok", 0),
        ("error warning ok", 1),
        ("ok error", 1),
        ("absent error ok", 2),
        ("error absent", 2),
        ("absent", 2),
    ] {
        for format in ["human", "json", "junit"] {
            let ran = sandbox.exits(code, &format!("check {paths} --format {format}"));
            assert_eq!(ran.err.contains("absent"), code == 2, "{paths}: {ran:?}");
        }
    }
}

#[test]
fn notes_are_shown_for_one_save_or_on_request_and_are_otherwise_counted() {
    const NOTE: &str = "schema/obsolete-node";
    let sandbox = Sandbox::with(&[
        ("one/0.rsav", RSAV_WITH_NOTES),
        ("two/0.rsav", RSAV_WITH_NOTES),
        ("two/1.rsav", RSAV_WITH_NOTES),
        ("plain.rsav", RSAV),
    ]);
    sandbox.write("one/readme.txt", "not a save");
    for arguments in ["one/0.rsav", "one", "two --notes"] {
        let said = sandbox.ok(&format!("check {arguments}"));
        assert_has(&said, NOTE);
        assert_lacks(&said, "--notes");
    }
    for (arguments, count) in [("two", 4), ("one plain.rsav", 2)] {
        let said = sandbox.ok(&format!("check {arguments}"));
        assert_lacks(&said, NOTE);
        assert_has(&said, &format!("--notes shows {count} notes"));
    }
    assert_lacks(&sandbox.ok(&format!("check two --allow {NOTE}")), "--notes");
    assert_has(&sandbox.ok("check two --format junit"), NOTE);
}

#[test]
fn a_file_past_the_size_limit_has_an_error_and_is_not_unreadable() {
    let sandbox = Sandbox::with(&[("1.rsav", RSAV)]);
    sandbox.write_too_large("0.rsav");
    let reports = sandbox.json_lines(1, "check 0.rsav 1.rsav --format json");
    assert_eq!(column(&reports, "status"), ["error", "ok"]);
    assert_eq!(rules_in(&reports[0]), ["file/too-large"]);
}

#[test]
fn a_name_decides_the_format_only_where_the_content_does_not() {
    let sandbox = Sandbox::with(&[("rsav.sav", RSAV), ("cut", CUT_RSAV)]);
    sandbox.write("empty.sav", "");
    sandbox.write("empty.rsav", "");
    let line = "check rsav.sav cut empty.sav empty.rsav --format json";
    let reports = sandbox.json_lines(1, line);
    assert_eq!(column(&reports, "format"), ["rsav", "rsav", "sav", "rsav"]);
    let reports = sandbox.json_lines(1, &format!("{line} --as tag"));
    assert_eq!(column(&reports, "format"), ["tag"; 4]);
}

#[test]
fn a_report_for_people_shows_the_bytes_at_fault() {
    let sandbox = Sandbox::with(&[("0", "invalid/slot/changed-lump")]);
    let at_fault = &sandbox.read("0/globals.bin")[48..56];
    let in_hex: Vec<_> = at_fault.iter().map(|byte| format!("{byte:02x}")).collect();
    assert_has(&sandbox.expect(1, "check 0"), &in_hex.join(" "));

    sandbox.write("plain", "Dear diary");
    assert_has(&sandbox.expect(1, "check plain"), "44 65 61 72");
}
