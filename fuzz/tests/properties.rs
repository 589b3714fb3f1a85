//! Every fuzz target under proptest, with a fixed seed, and over its seeds and past crashes.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use savecheck_fuzz::seeds::Seeds;
use savecheck_fuzz::{TARGETS, Target};

/// Values to bytes and back for a generator's target; bytes to values and back for the others.
fn inputs(target: &Target) -> BoxedStrategy<Vec<u8>> {
    if matches!(target.seeds, Seeds::Choices) {
        return prop::collection::vec(any::<u8>(), 0..1500).boxed();
    }
    let edits = prop::collection::vec(any::<(Index, u8)>(), 0..3);
    let edit = |(mut bytes, edits): (Vec<u8>, Vec<(Index, u8)>)| {
        for (place, byte) in edits
            .into_iter()
            .filter(|_| !bytes.is_empty())
            .collect::<Vec<_>>()
        {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes
    };
    (select(target.seeds.collect().unwrap()), edits)
        .prop_map(edit)
        .boxed()
}

fn exercise(name: &str, cases: u32) {
    let target = TARGETS.iter().find(|target| target.name == name).unwrap();
    let regressions = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("regressions")
        .join(name);
    for entry in fs::read_dir(regressions).into_iter().flatten() {
        let path = entry.unwrap().path();
        println!("replaying {}", path.display());
        (target.run)(&fs::read(path).unwrap());
    }
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let run = |input: Vec<u8>| {
        (target.run)(&input);
        Ok(())
    };
    TestRunner::new(config).run(&inputs(target), run).unwrap();
}

macro_rules! properties {
    ($($name:ident: $cases:literal,)*) => {
        $(
            #[test]
            fn $name() {
                exercise(stringify!($name), $cases);
            }
        )*

        #[test]
        fn every_target_is_exercised_and_has_a_fuzzer() {
            assert!(TARGETS.iter().map(|target| target.name).eq([$(stringify!($name)),*]));
            let fuzzers = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz_targets"));
            assert_eq!(fuzzers.unwrap().count(), TARGETS.len());
        }
    };
}

properties! {
    tag_bytes: 1000,
    tag_values: 1000,
    reload_bytes: 100,
    reload_values: 500,
    rsav_bytes: 100,
    rsav_values: 500,
    sav_bytes: 30,
    sav_values: 200,
    slot_bytes: 100,
    slot_values: 200,
    convert: 60,
    store: 20,
    detect: 1000,
    game: 100,
    names: 300,
    json: 60,
    dump: 60,
    repair: 200,
    edit: 200,
}
