//! Runs the `console` blocks of the README and the manual, and compares what they print.

use std::fs;

use crate::{Sandbox, repository, sample};

/// The files that the examples speak of. Each page starts with its own copies.
const FILES: [(&str, &str); 9] = [
    ("game_save_1.dat", "invalid/tag/len-minus1.dat"),
    ("demo.saves/0.rsav", "valid/rsav/v7-gold_position.rsav"),
    ("demo.saves/1.rsav", "invalid/rsav/trunc_mid_table.rsav"),
    ("demo.sav", "invalid/sav/early-marker.sav"),
    ("demo.rpg", "games/new.rpg"),
    ("demo-1.0.rpg", "games/old.rpg"),
    ("tester.rsav", "invalid/rsav/game-updated.rsav"),
    ("friend.rsav", "invalid/rsav/game-updated.rsav"),
    ("pet", "valid/slot/every-lump"),
];

fn run_page(path: &str) {
    let text = fs::read_to_string(repository().join(path)).unwrap();
    assert!(text.contains("```console\n$ savecheck"), "{path}");
    // trycmd runs the commands of `page.md` in the folder `page.in`.
    let names = FILES.map(|(name, _)| format!("page.in/{name}"));
    let files = names.iter().zip(FILES);
    let files: Vec<_> = files.map(|(name, (_, from))| (&**name, from)).collect();
    let sandbox = Sandbox::with(&files);
    let whole = sample("valid/rsav/v7-typical.rsav");
    if path.ends_with("rescue.md") {
        sandbox.write("page.in/demo.saves/2.rsav", &whole[..22_000]);
    }
    sandbox.write("page.md", text);
    let home = sandbox.path("").display().to_string();
    trycmd::TestCases::new()
        .env("HOME", &home)
        .env("APPDATA", &home)
        .env("NO_COLOR", "1")
        .case(sandbox.path("page.md"))
        .run();
}

#[test]
fn the_readme() {
    run_page("README.md");
}

#[test]
fn commands() {
    run_page("docs/commands.md");
}

#[test]
fn output() {
    run_page("docs/output.md");
}

#[test]
fn rescue() {
    run_page("docs/rescue.md");
}

#[test]
fn updates() {
    run_page("docs/updates.md");
}
