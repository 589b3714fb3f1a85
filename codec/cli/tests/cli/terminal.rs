//! What the commands print on a terminal of 80 columns.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;

use anstream::adapter::strip_str;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::snapshot::assert_snapshot;
use crate::{PROGRAM, Sandbox, assert_has};

const COLUMNS: u16 = 80;

impl Sandbox {
    /// What a terminal gets from standard output and standard error together.
    fn on_a_terminal(&self, line: &str, variables: &[(&str, &str)]) -> String {
        let controller = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&controller).unwrap();
        unlockpt(&controller).unwrap();
        let name = ptsname(&controller, Vec::new()).unwrap();
        let name = OsStr::from_bytes(name.as_bytes());
        let terminal = File::options().write(true).open(name).unwrap();
        let size = Winsize {
            ws_row: 24,
            ws_col: COLUMNS,
            ws_xpixel: 0,
            ws_ypixel: 0,
        };
        tcsetwinsize(&terminal, size).unwrap();
        let mut child = self
            .command(PROGRAM)
            .args(shlex::split(line).unwrap())
            .env("TERM", "xterm")
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR")
            .envs(variables.iter().copied())
            .stdout(terminal.try_clone().unwrap())
            .stderr(terminal)
            .spawn()
            .unwrap();
        let mut output = Vec::new();
        // On Linux, the end of the output comes as an error.
        let _ = File::from(controller).read_to_end(&mut output);
        child.wait().unwrap();
        String::from_utf8(output).unwrap().replace("\r\n", "\n")
    }

    fn without_colour(&self, line: &str) -> String {
        self.on_a_terminal(line, &[("NO_COLOR", "1")])
    }
}

fn saves() -> Sandbox {
    Sandbox::with(&[
        ("demo.saves/0.rsav", "valid/rsav/v7-typical.rsav"),
        ("demo.saves/1.rsav", "invalid/rsav/trunc_mid_table.rsav"),
        ("demo.saves/2.rsav", "invalid/rsav/game-updated.rsav"),
        ("demo.saves/3.rsav.tmp", "valid/rsav/v7-slices.rsav"),
        ("demo.sav", "invalid/sav/early-marker.sav"),
        ("demo.rpg", "games/new.rpg"),
        ("old.rpg", "games/old.rpg"),
        ("game_save_1.dat", "invalid/tag/len-minus1.dat"),
    ])
}

#[test]
fn every_command_fits() {
    let sandbox = saves();
    for line in [
        "check demo.saves --game demo.rpg --old-game old.rpg --notes",
        "check demo.saves/1.rsav",
        "explain",
        "explain rsav/section-order",
        "show demo.saves/0.rsav",
        "show demo.saves/1.rsav",
        "dump demo.saves/3.rsav.tmp",
        "dump demo.saves/0.rsav --values",
        "diff demo.saves/0.rsav demo.saves/3.rsav.tmp",
        "get demo.saves/3.rsav.tmp slices",
        "set demo.saves/0.rsav party/slot[0]/stats/stat[0]/max 99 --dry-run",
        "repair game_save_1.dat mended.dat",
        "convert demo.sav converted --to rsav",
        "slots demo.rpg",
        "globals import demo.saves/0.rsav 'a name that no global has, and that is rather long'",
    ] {
        let output = sandbox.on_a_terminal(line, &[]);
        assert!(!output.is_empty(), "{line}");
        for row in strip_str(&output).to_string().lines() {
            assert!(row.chars().count() <= COLUMNS.into(), "{line}: {row}");
        }
    }
}

#[test]
fn wrapping_changes_only_white_space_and_leaves_a_pipe_and_json_alone() {
    let sandbox = saves();
    let line = "check demo.saves --game demo.rpg";
    let piped = sandbox.expect(1, line);
    assert!(piped.lines().any(|row| row.len() > COLUMNS.into()));
    let wrapped = sandbox.without_colour(line);
    assert!(wrapped.lines().count() > piped.lines().count());
    assert!(
        piped.split_whitespace().eq(wrapped.split_whitespace()),
        "{wrapped}"
    );
    for line in [
        "show demo.saves/0.rsav --format json",
        "check demo.saves --format json",
    ] {
        assert_eq!(
            sandbox.without_colour(line),
            sandbox.run(line).out,
            "{line}"
        );
    }
}

#[test]
fn listings_have_colour_on_a_terminal_unless_it_is_turned_off() {
    let sandbox = saves();
    for line in [
        "diff demo.saves/0.rsav demo.saves/2.rsav",
        "dump game_save_1.dat",
        "dump game_save_1.dat --values",
        "slots demo.rpg",
    ] {
        let coloured = sandbox.on_a_terminal(line, &[]);
        assert_has(&coloured, "\x1b[");
        assert_eq!(
            strip_str(&coloured).to_string(),
            sandbox.without_colour(line),
            "{line}"
        );
        assert!(!sandbox.run(line).out.contains('\x1b'), "{line}");
    }
}

#[test]
fn the_layouts_for_a_terminal() {
    let sandbox = saves();
    sandbox.ok("set demo.saves/0.rsav state/gold 5 state/camera/x 7 tags/data[44] 1");
    let lines = [
        "diff demo.saves/0.rsav.bak demo.saves/0.rsav",
        "dump game_save_1.dat",
        "slots demo.rpg",
    ];
    let outputs = lines.map(|line| format!("$ {line}\n{}", sandbox.without_colour(line)));
    assert_snapshot!(outputs.join("\n"));
}
