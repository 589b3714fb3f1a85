//! How much is run, as the environment says.
//!
//! | Variable | Means |
//! |---|---|
//! | `SAVECHECK_SCALE_MB` | Run every case, on saves of this size. Use it with `--release` |
//! | `SAVECHECK_SCALE_EVERY` | Run only every nth case of each shape |
//! | `SAVECHECK_SCALE_ONLY` | Run only the command lines that hold this text |
//! | `SAVECHECK_SCALE_PROGRAM` | Test another build of the program |
//! | `SAVECHECK_SCALE_TIME` | The path of GNU `time`, to print what each case takes |
//!
//! With none of them, the run is short enough for an unoptimised build. Saves are half a megabyte,
//! and the 32 MB in the cap shrink to match, or they would hide everything. Each shape gets a share
//! of the cases, and neighbouring shapes get different shares.

use std::env;

pub(crate) const MB: usize = 1_000_000;

pub(crate) struct Settings {
    /// Roughly the bytes in a save.
    pub(crate) size: usize,
    /// The memory that a command may take whatever its input.
    pub(crate) fixed_memory: usize,
    pub(crate) program: String,
    pub(crate) gnu_time: Option<String>,
    /// Whether the user has asked for only some of the cases.
    pub(crate) is_narrowed: bool,
    every: usize,
    only: String,
}

impl Settings {
    pub(crate) fn from_environment() -> Self {
        let built = env!("CARGO_BIN_EXE_savecheck");
        let mut settings = Self {
            size: MB / 2,
            fixed_memory: 4 * MB,
            program: text("PROGRAM").unwrap_or_else(|| built.into()),
            gnu_time: text("TIME"),
            is_narrowed: text("ONLY").is_some() || text("EVERY").is_some(),
            every: 5,
            only: text("ONLY").unwrap_or_default(),
        };
        if let Some(megabytes) = number("MB") {
            settings.size = megabytes * MB;
            settings.fixed_memory = 32 * MB;
            settings.every = 1;
        }
        if let Some(every) = number("EVERY") {
            settings.every = every;
        }
        settings
    }

    pub(crate) fn picks(&self, turn: usize, line: &str) -> bool {
        turn.is_multiple_of(self.every) && line.contains(&self.only)
    }
}

fn text(name: &str) -> Option<String> {
    env::var(format!("SAVECHECK_SCALE_{name}")).ok()
}

fn number(name: &str) -> Option<usize> {
    text(name).map(|digits| digits.parse().expect(name))
}
