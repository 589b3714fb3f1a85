//! The runner's command line, and what it makes of other programs.

use std::fs;
use std::path::Path;
use std::process::Command;

use savecheck_difference::clip;
use serde_json::Value as Json;
use tempfile::TempDir;

/// The four cases with which most of these tests run.
const FEW: &str = "--format tag --case entries/one --case integer/minus-1.dat --case integer/plus --case keys/twice";

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    /// Each line that starts with `FAIL`, from the case's file name on.
    fn failures(&self) -> Vec<&str> {
        let lines = self
            .stdout
            .lines()
            .filter_map(|line| line.strip_prefix("FAIL "));
        let failures: Vec<_> = lines
            .map(|line| line.splitn(4, '/').last().unwrap())
            .collect();
        assert_eq!(
            self.code,
            i32::from(!failures.is_empty()),
            "{}",
            clip(&self.stderr)
        );
        failures
    }

    #[track_caller]
    fn assert_error(&self, words: &str) {
        let is_as_said = self.code == 2 && self.stderr.contains(words) && self.stdout.is_empty();
        assert!(is_as_said, "{}: {}", self.code, clip(&self.stderr));
    }
}

fn run(command: &mut Command, folder: &Path, line: &str, more: &[&str]) -> Ran {
    let words = line.split(' ').chain(more.iter().copied());
    let output = command
        .args(["--keep-in", "kept"])
        .args(words)
        .current_dir(folder)
        .output()
        .unwrap();
    Ran {
        code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

fn conform(folder: &TempDir, line: &str, more: &[&str]) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_savecheck-corpus"));
    run(command.arg("conform"), folder.path(), line, more)
}

fn folder() -> TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

#[test]
fn cases_are_chosen_by_format_layer_name_and_rule() {
    let folder = folder();
    let list = |options: &str| conform(&folder, &format!("--list {options}"), &[]).stdout;
    let by_rule = list("--format reload --rule reload/bad-type");
    assert!(by_rule.contains("invalid/reload/types/7.reld"), "{by_rule}");
    assert!(
        by_rule.contains("invalid/reload/rsav/bad_type_byte.reld"),
        "{by_rule}"
    );
    assert!(
        by_rule.lines().all(|line| line.contains("type")),
        "{by_rule}"
    );
    assert_eq!(list(FEW).lines().count(), 4);

    let structure = list("--format slot --layer structure");
    assert!(structure.contains("slot/misplaced-node") && structure.contains("valid/slot/typical"));
    assert!(!structure.contains("dangling") && !structure.contains("negative-map"));

    conform(&folder, "--list --format tag --case nonesuch", &[])
        .assert_error("no case has `nonesuch`");
    conform(&folder, "--list --format tag --rule tag/x", &[])
        .assert_error("no case breaks the rule");
    conform(&folder, "--list --format tag --layer values", &[]).assert_error("there is no case");
    conform(&folder, "--mode encode --format slot -- writer {}", &[]).assert_error("needs {out}");
}

#[test]
fn an_export_is_run_by_the_runner_beside_it() {
    let folder = folder();
    let line = "--export cases --format slot --case journal/half-moved --case missing/tags";
    assert_eq!(conform(&folder, line, &[]).code, 0);
    conform(&folder, line, &[]).assert_error("already exists");

    let cases = folder.path().join("cases");
    let index = fs::read_to_string(cases.join("cases.json")).unwrap();
    let list: Json = serde_json::from_str(&index).unwrap();
    assert_eq!(list[0]["expect"], "reject");
    assert_eq!(list[0]["rules"][0], "slot/missing-lump");
    assert_eq!(list[0]["proves"][0]["section"], "slot.md#lumps");
    assert_eq!(list[0].get("values"), Some(&Json::Null));
    let values = fs::read_to_string(cases.join(list[1]["values"].as_str().unwrap())).unwrap();
    assert!(
        values.contains(r#""int":"6""#) && !values.contains("lumps"),
        "{values}"
    );

    // A link, since Linux will not run a copy that another test's child has inherited half open.
    let original = Path::new(env!("CARGO_BIN_EXE_savecheck-conform"));
    let runner = folder.path().join(original.file_name().unwrap());
    fs::hard_link(original, &runner).unwrap();
    let run_it = || run(&mut Command::new(&runner), &cases, "--own", &[]);
    assert!(
        run_it()
            .stdout
            .ends_with("Passed: 2. Failed: 0. Known failures: 0.\n")
    );

    fs::write(
        cases.join("cases.json"),
        index.replace("invalid/slot/", "../"),
    )
    .unwrap();
    run_it().assert_error("not a path inside its folder");
}

#[test]
fn a_command_that_is_not_there_is_no_rejection() {
    conform(&folder(), &format!("{FEW} -- ./no-such-reader"), &[])
        .assert_error("cannot start ./no-such-reader");
}

/// These need a shell.
#[cfg(unix)]
mod scripts {
    use super::*;

    fn script(folder: &TempDir, options: &str, script: &str) -> Ran {
        conform(folder, &format!("{options} -- sh -c"), &[script])
    }

    #[test]
    fn faulty_programs_fail_where_they_are_faulty() {
        let folder = folder();
        let ran = |options: &str, text: &str| script(&folder, &format!("{FEW} {options}"), text);
        assert_eq!(
            ran("--mode verdict", "true").failures(),
            ["plus.dat: accepted"]
        );
        assert_eq!(
            ran("--mode verdict", "false").failures(),
            ["one.dat: rejected", "minus-1.dat: rejected"]
        );
        assert_eq!(
            ran("--accept-warnings", "false").failures()[2],
            "twice.dat: rejected"
        );
        assert_eq!(ran("--mode verdict", "! grep -a -q +").failures(), [""; 0]);
        assert_eq!(
            ran("--mode verdict", "kill -SEGV $$").failures()[3],
            "plus.dat: crashed"
        );
        assert_eq!(
            ran("--mode verdict", "exit 101").failures()[2],
            "twice.dat: crashed"
        );
        assert_eq!(
            ran("--timeout 0.05", "sleep 600; true").failures()[3],
            "plus.dat: hung"
        );
        assert!(
            ran("--mode decode", "echo no").failures()[0]
                .starts_with("one.dat: its output is not JSON")
        );
        assert_eq!(ran("--mode encode", "cat").failures().len(), 2);
        let flood = script(
            &folder,
            "--format tag --case entries/one --timeout 600",
            "yes",
        );
        assert_eq!(flood.failures(), ["one.dat: hung"]);
    }

    #[test]
    fn a_failure_gives_the_field_the_error_and_a_command_that_shows_it() {
        let folder = folder();
        let reader = r#"printf 'no\033[2J sign\n' >&2; test {format} = tag && test -f '{}' &&
                        echo '{"entries": [{"key": "hp", "string": "", "int": "98"}]}'"#;
        let reader = reader.replace('\n', " ");
        let ran = script(
            &folder,
            "--format tag --mode decode --case entries/one",
            &reader,
        );
        assert_eq!(
            ran.failures(),
            [r#"one.dat: /entries/0/int: expected "99", found "98", in "hp""#]
        );
        let detail = |label: &str| {
            let mut lines = ran.stdout.lines();
            lines
                .find_map(|line| line.trim().strip_prefix(label))
                .expect(label)
                .trim()
        };
        assert_eq!(detail("stderr:"), r"no\x1b[2J sign");
        assert!(detail("spec:").starts_with("tag.md#layout: A file is entries back to back"));

        let mut again = Command::new("sh");
        let again = again
            .args(["-c", detail("command:")])
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(again.status.success());
        assert_eq!(
            again.stdout,
            fs::read(folder.path().join(detail("actual:"))).unwrap()
        );
    }

    #[test]
    fn a_program_that_never_starts_is_said_to_be_that() {
        let folder = folder();
        script(&folder, FEW, "./no-such-reader {}").assert_error("cannot start the program");
        let interpreter = "echo cannot open reader.py >&2; exit 2";
        script(&folder, "--format tag --case integer/", interpreter)
            .assert_error("does not seem to start");
    }

    #[test]
    fn a_slot_is_encoded_in_the_folder_that_the_command_is_given() {
        let folder = folder();
        let case = "--format slot --case valid/slot/files/small";
        assert_eq!(
            conform(&folder, &format!("{case} --export cases"), &[]).code,
            0
        );
        let copy = "grep -q nodes {} && cp cases/valid/slot/files/small/* {out}";
        assert_eq!(
            script(&folder, &format!("{case} --mode encode"), copy).failures(),
            [""; 0]
        );
    }

    #[test]
    fn known_failures_must_fail_and_must_be_cases() {
        let folder = folder();
        let with_list = |bytes: &[u8], program: &str| {
            fs::write(folder.path().join("known"), bytes).unwrap();
            script(&folder, &format!("{FEW} --known-failures known"), program)
        };
        let list = "\u{feff}# ours\r\ninvalid\\tag\\integer\\plus.dat # later\r\nvalid/sav/v0-fresh.sav\r\n";
        let utf16: Vec<_> = list.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(with_list(&utf16, "true").failures(), [""; 0]);
        let stale = with_list(list.as_bytes(), "false");
        assert_eq!(
            stale.failures()[2],
            "plus.dat: passes, but is listed as a known failure"
        );
        with_list(b"\nvalid/tag/nonesuch.dat", "true").assert_error("known, line 2");
    }

    #[test]
    fn reports_keep_a_programs_words_as_text() {
        let folder = folder();
        let program = r"printf '</failure>]]>\001\377' >&2";
        let junit = script(&folder, &format!("{FEW} --report junit"), program).stdout;
        let junit = roxmltree::Document::parse(&junit).unwrap();
        let failures: Vec<_> = junit
            .descendants()
            .filter(|node| node.has_tag_name("failure"))
            .collect();
        assert_eq!(failures.len(), 1);
        assert!(
            failures[0]
                .text()
                .unwrap()
                .ends_with("</failure>]]>\\x01\u{fffd}")
        );

        let json = script(&folder, &format!("{FEW} --report json"), program).stdout;
        let json: Json = serde_json::from_str(&json).unwrap();
        assert_eq!(json["failed"], 1);
        assert_eq!(json["rules"]["tag/bad-integer"]["accepted"], 1);
        assert_eq!(json["cases"][3]["failure"], "accepted");
        assert_eq!(json["cases"][3]["stderr"], "</failure>]]>\u{1}\u{fffd}");
    }
}
