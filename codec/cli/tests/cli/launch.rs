//! The program with a path and no subcommand.

use crate::{Sandbox, assert_has};

fn saves() -> Sandbox {
    Sandbox::with(&[
        ("saves/0.rsav", "valid/rsav/v7-fresh.rsav"),
        ("cut.rsav", "invalid/rsav/trunc_half.rsav"),
        ("show", "valid/rsav/v7-fresh.rsav"),
    ])
}

#[test]
fn a_file_or_a_folder_alone_is_checked() {
    let sandbox = saves();
    for (code, arguments) in [
        (0, "saves"),
        (1, "cut.rsav"),
        (1, "saves cut.rsav --format json"),
        (2, "absent.rsav"),
    ] {
        let expected = sandbox.expect(code, &format!("check {arguments}"));
        sandbox.prints(code, arguments, &expected);
    }
}

#[test]
fn a_subcommand_is_never_taken_for_a_path() {
    let sandbox = saves();
    assert_has(&sandbox.ok("show show"), "Gold");
    sandbox.refuses("chekc saves", "unrecognized subcommand");
    assert_has(&sandbox.ok("help"), "Usage:");
}
