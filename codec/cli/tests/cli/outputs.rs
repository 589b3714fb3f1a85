//! What all commands with an output have in common: `--force`, `-`, and inputs that are kept safe.

use savecheck_difference::assert_same;

use crate::support::{FULL_SLOT, GAME, RSAV, SLOT};
use crate::{Sandbox, assert_has, assert_lacks};

/// Each command that writes a file, with the input that it is given.
const WRITERS: [(&str, &str); 5] = [
    ("convert IN OUT --to rsav", "0.rsav"),
    ("convert IN OUT --to json", "0.rsav"),
    ("convert IN OUT --to native", "0.json"),
    ("repair IN OUT", "0.rsav"),
    ("dump IN --html OUT", "0.rsav"),
];

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV)]);
    sandbox.ok("convert 0.rsav 0.json --to json");
    sandbox
}

fn line(command: &str, input: &str, output: &str) -> String {
    command.replace("IN", input).replace("OUT", output)
}

#[test]
fn a_file_is_replaced_only_with_force_and_by_what_standard_output_would_get() {
    let sandbox = with_inputs();
    for (command, input) in WRITERS {
        sandbox.write("out", "mine");
        let to_file = line(command, input, "out");
        sandbox.refuses_up_front(&to_file, "add --force");
        sandbox.quietly(&format!("{to_file} --force"));
        let (piped, said) = sandbox.raw_output(&line(command, input, "-"));
        assert_same!(piped, sandbox.read("out"), "{command}");
        assert_lacks(&said, "Wrote");
        assert_eq!(sandbox.names_in(""), ["0.json", "0.rsav", "out"]);
    }
}

#[test]
fn the_input_is_never_replaced_whether_it_is_named_or_redirected() {
    let sandbox = with_inputs();
    let before = sandbox.files();
    let streams = ["-", "/dev/stdin"];
    let streams = if cfg!(unix) { &streams } else { &streams[..1] };
    for (command, input) in WRITERS {
        let command = format!("{command} --force");
        sandbox.refuses_up_front(&line(&command, input, input), "is the input");
        for stream in streams {
            let ran = sandbox.run_reading(input, &line(&command, stream, input));
            assert_eq!(ran.code, 2, "{command}: {ran:?}");
            assert_has(&ran.err, "is the input");
        }
    }
    assert_same!(sandbox.files(), before);
}

#[test]
fn no_game_or_file_of_names_is_replaced() {
    let sandbox = with_inputs();
    sandbox.write("game.rpg", crate::sample(GAME));
    sandbox.write("a.hss", "global variable (1, one)\n");
    sandbox.write("b.hss", "include, c.hss\n");
    sandbox.write("c.hss", "global variable (2, two)\n");
    let options = "--game game.rpg --names a.hss --names b.hss --force";
    for (command, input) in WRITERS {
        if command.starts_with("repair") {
            continue;
        }
        for output in ["game.rpg", "a.hss", "b.hss", "c.hss"] {
            let line = format!("{} {options}", line(command, input, output));
            sandbox.refuses_up_front(&line, "is the input");
        }
    }
}

#[test]
fn a_slot_goes_neither_to_standard_output_nor_over_a_file_nor_over_itself() {
    let sandbox = Sandbox::with(&[("0", SLOT), ("1", FULL_SLOT)]);
    sandbox.ok("convert 0 0.json --to json");
    sandbox.write("file", "mine");
    for command in [
        "convert 0 OUT --to slot",
        "convert 0.json OUT --to native",
        "repair 0 OUT",
    ] {
        let to = |output| command.replace("OUT", output);
        sandbox.refuses_up_front(&to("-"), "cannot go to standard output");
        sandbox.refuses_up_front(&to("file --force"), "is a file");
        sandbox.refuses_up_front(&to("1"), "add --force");
    }
    sandbox.refuses_up_front("repair 0/state.bin 0 --force", "is the input");
    sandbox.ok("repair 0 1 --force");
    sandbox.prints(0, "diff 0 1", "");
}

#[test]
fn the_account_goes_to_standard_error_if_the_result_has_standard_output() {
    let sandbox = Sandbox::with(&[("0", SLOT)]);
    sandbox.write("0/notes.txt", "mine");
    for to in ["rsav", "json"] {
        let account = sandbox.quietly(&format!("convert 0 {to} --to {to}"));
        assert_has(&account, "notes.txt");
        let (result, account) = sandbox.raw_output(&format!("convert 0 - --to {to}"));
        assert_has(&account, "notes.txt");
        assert_same!(result, sandbox.read(to));
    }
}
