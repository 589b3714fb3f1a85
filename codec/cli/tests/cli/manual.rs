//! Runs each `console` block of the README and the manual, and compares what it prints.

use std::fs;

use crate::{Sandbox, repository};

/// The files that the examples speak of.
const FILES: [(&str, &str); 8] = [
    ("game_save_1.dat", "invalid/tag/len-minus1.dat"),
    ("demo.saves/0.rsav", "valid/rsav/v7-gold_position.rsav"),
    ("demo.saves/1.rsav", "invalid/rsav/trunc_mid_table.rsav"),
    ("demo.sav", "invalid/sav/early-marker.sav"),
    ("demo.rpg", "games/new.rpg"),
    ("demo-1.0.rpg", "games/old.rpg"),
    ("tester.rsav", "invalid/rsav/game-updated.rsav"),
    ("pet", "valid/slot/every-lump"),
];

/// A line `...` in an example stands for any lines.
fn matches(expected: &[&str], found: &[&str]) -> bool {
    match expected {
        [] => found.is_empty(),
        ["...", rest @ ..] => (0..=found.len()).any(|skipped| matches(rest, &found[skipped..])),
        [line, rest @ ..] => found.first() == Some(line) && matches(rest, &found[1..]),
    }
}

#[test]
fn the_examples_print_what_they_show() {
    let docs = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut count = 0;
    for page in docs.chain([repository().join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        for block in text
            .split("```console")
            .skip(1)
            .filter_map(|rest| rest.split("```").next())
        {
            let sandbox = Sandbox::with(&FILES);
            for example in block.split("\n$ savecheck ").skip(1) {
                let lines: Vec<_> = example.lines().collect();
                let ran = sandbox.run(lines[0]);
                let printed = ran.out + &ran.err;
                assert!(
                    matches(&lines[1..], &printed.lines().collect::<Vec<_>>()),
                    "{}: {}\n{printed}",
                    page.display(),
                    lines[0]
                );
                count += 1;
            }
        }
    }
    assert!(count > 15, "{count}");
}
