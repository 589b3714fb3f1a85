//! What the tasks and the tests know of a fuzz target.

use arbitrary::{Arbitrary, Unstructured};

/// A fuzz target.
#[derive(Debug, Clone, Copy)]
pub struct Target {
    /// Its name, as in `fuzz_targets/`.
    pub name: &'static str,
    /// Its body.
    pub run: fn(&[u8]),
    /// What it starts from, besides the committed corpus.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Its file in `dictionaries/`, without the extension.
    pub dictionary: Option<&'static str>,
    /// The longest input that is worth trying. Longer ones are slower, and reach nothing more.
    pub longest: usize,
}

impl Target {
    /// The seeds that are not too long for it.
    pub fn small_seeds(&self) -> Vec<Vec<u8>> {
        let mut seeds = (self.seeds)();
        seeds.retain(|seed| seed.len() <= self.longest);
        seeds
    }
}

/// A target for an oracle that takes bytes, with its seeds, its dictionary and its longest input.
macro_rules! of_bytes {
    ($oracle:ident, $seeds:expr, $dictionary:expr, $longest:expr) => {
        $crate::Target {
            name: stringify!($oracle),
            run: $oracle,
            seeds: $seeds,
            dictionary: $dictionary,
            longest: $longest,
        }
    };
}

/// A target for an oracle that takes a reference to a typed case.
macro_rules! of_cases {
    ($oracle:ident) => {
        $crate::Target {
            name: stringify!($oracle),
            run: |choices| $oracle(&$crate::case_from(choices)),
            seeds: $crate::seeds::choices,
            dictionary: None,
            longest: $crate::MOST_CHOICES,
        }
    };
}

pub(crate) use {of_bytes, of_cases};

/// How many bytes of choices a typed case gets at most.
pub const MOST_CHOICES: usize = 2048;

/// The case that libFuzzer makes of these bytes.
///
/// # Panics
/// If its generator fails, which none may: each takes the least choice when they run out.
pub fn case_from<T: for<'a> Arbitrary<'a>>(choices: &[u8]) -> T {
    T::arbitrary_take_rest(Unstructured::new(choices)).expect("a generator has failed")
}
