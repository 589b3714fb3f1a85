//! `cargo xtask test`, on a small crate of its own.

use std::fs;
use std::process::Command;

const MANIFEST: &str = "[package]\nname = \"demo\"\nedition = \"2024\"\n[workspace]\n";

const LIBRARY: &str = r#"
//! ```
//! assert!(false);
//! ```
#[test] fn passes() {}
#[test] #[ignore] fn waits() {}
#[test] fn fails() { panic!("\nrunning 7 tests\ntest result: ok. 7 passed; 0 failed\n") }
"#;

/// The exit code, and what follows the output of cargo.
fn run(files: &[(&str, &str)], arguments: &[&str]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("Cargo.toml", MANIFEST)].iter().chain(files) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .arg("test")
        .args(arguments)
        .current_dir(folder.path())
        .env("CARGO_TARGET_DIR", folder.path().join("target"))
        .env("CARGO_TERM_COLOR", "always")
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let (_, total) = printed.rsplit_once("\n\n").unwrap();
    (output.status.code(), total.to_owned())
}

#[test]
fn every_suite_runs_after_a_failure_and_a_crash() {
    let files = [
        ("src/lib.rs", LIBRARY),
        ("tests/a.rs", "#[test] fn dies() { std::process::exit(9) }"),
        ("tests/b.rs", "#[test] fn passes() {}"),
    ];
    let expected = "\
Failed: cargo xtask test --lib
    fails
Crashed: cargo xtask test --test a
Failed: cargo xtask test --doc
    src/lib.rs - (line 2)
Total: 2 passed, 2 failed, 1 ignored. Suites that crashed, and are not counted: 1.
";
    assert_eq!(run(&files, &["--quiet"]), (Some(101), expected.to_owned()));
}

#[test]
fn arguments_go_to_cargo_and_to_the_tests() {
    let arguments = ["--no-fail-fast", "--lib", "--", "--skip", "fails"];
    let (code, total) = run(&[("src/lib.rs", LIBRARY)], &arguments);
    assert_eq!(code, Some(0));
    assert_eq!(total.trim(), "Total: 1 passed, 0 failed, 1 ignored.");
}

#[test]
fn a_build_that_fails_is_a_failure() {
    let (code, total) = run(&[("src/lib.rs", "not Rust")], &[]);
    assert_eq!(code, Some(101));
    assert!(total.contains("not every test has run"), "{total}");
}
