//! What is measured, and on what.

mod cases;
pub mod generate;

pub use cases::{Case, YARDSTICK, cases};

use savecheck_codec::rsav::Save;
use savecheck_codec::slot::Slot;
use savecheck_codec::{Contents, Format, rsav, sav, slot, tag};

/// The variable that carries the seed of the generated inputs to the benchmarks.
pub const SEED_VARIABLE: &str = "SAVECHECK_BENCH_SEED";

/// The seed of the generated inputs.
pub fn seed() -> u64 {
    std::env::var(SEED_VARIABLE)
        .ok()
        .and_then(|seed| seed.parse().ok())
        .unwrap_or(1)
}

/// A save to measure on.
#[derive(Debug)]
pub struct Input {
    /// Its name in reports.
    pub name: &'static str,
    /// The save.
    pub contents: Contents,
    /// Whether every feature is measured on it, and not only those that have a goal.
    pub in_full: bool,
}

impl Input {
    /// All its bytes.
    pub fn bytes(&self) -> Vec<u8> {
        self.contents
            .parts()
            .into_iter()
            .map(|part| part.bytes)
            .collect::<Vec<_>>()
            .concat()
    }
}

/// Real samples, and saves generated from `seed` in several shapes and sizes.
pub fn inputs(seed: u64) -> Vec<Input> {
    let random = &mut fastrand::Rng::with_seed(seed);
    let file = |format: &'static Format, bytes: Vec<u8>| Contents::new(format, bytes);
    let rsav = |save: Save| {
        file(
            &rsav::FORMAT,
            save.encode().expect("generated within the limits"),
        )
    };
    let slot = |save: Save| {
        Contents::new(
            &slot::FORMAT,
            Slot::new(save)
                .encode()
                .expect("generated within the limits"),
        )
    };
    let inputs = [
        ("rsav-typical", true, rsav(generate::typical())),
        ("rsav-played", false, rsav(generate::played(random))),
        ("rsav-globals", true, rsav(generate::many_globals(random))),
        (
            "rsav-wide",
            false,
            rsav(generate::slices(random, 50_000, 1)),
        ),
        ("rsav-deep", false, rsav(generate::slices(random, 5, 1000))),
        ("rsav-strings", false, rsav(generate::long_strings(random))),
        (
            "rsav-findings",
            false,
            rsav(generate::unknown_nodes(100_000)),
        ),
        (
            "tag-small",
            true,
            file(&tag::FORMAT, generate::tag(random, 1300)),
        ),
        (
            "tag-large",
            false,
            file(&tag::FORMAT, generate::tag(random, 100_000)),
        ),
        (
            "tag-findings",
            false,
            file(&tag::FORMAT, generate::tag(random, 10).repeat(2000)),
        ),
        (
            "sav-typical",
            true,
            file(
                &sav::FORMAT,
                include_bytes!("../../corpus/valid/sav/v0-typical.sav").into(),
            ),
        ),
        (
            "sav-played",
            false,
            file(&sav::FORMAT, generate::legacy(random, 33)),
        ),
        ("slot-typical", true, slot(generate::typical())),
        ("slot-played", false, slot(generate::played(random))),
        ("slot-globals", false, slot(generate::many_globals(random))),
    ];
    inputs
        .into_iter()
        .map(|(name, in_full, contents)| Input {
            name,
            contents,
            in_full,
        })
        .collect()
}
