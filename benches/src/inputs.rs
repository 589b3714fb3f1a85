//! The list of benchmarks: each input, with the cases that are measured on it.

use std::cell::LazyCell;
use std::rc::Rc;

use fastrand::Rng;
use savecheck_codec::rsav::Save;
use savecheck_codec::slot::Slot;
use savecheck_codec::{Contents, rsav, sav, slot, tag};

use crate::cases::{self, Case, Meter};
use crate::generate;

/// One case on one input.
pub struct Benchmark {
    /// The input's name, which is criterion's group.
    pub input: &'static str,
    /// The case's name.
    pub case: &'static str,
    /// The speed that it should reach, in yardsticks.
    pub goal: Option<f64>,
    run: Box<dyn Fn(Meter<'_>)>,
}

impl Benchmark {
    /// Its name in reports, as criterion has it.
    pub fn name(&self) -> String {
        format!("{}/{}", self.input, self.case)
    }

    /// Prepares the work, and hands it to the meter.
    pub fn run(&self, meter: Meter<'_>) {
        (self.run)(meter);
    }
}

struct Input {
    name: &'static str,
    make: fn(&mut Rng) -> Contents,
    cases: &'static [&'static [Case]],
}

/// An input in which nearly everything is a finding has this in its name, and has no goals.
const ALL_FINDINGS: &str = "findings";

const RSAV_IN_FULL: &[&[Case]] = &[
    cases::RSAV,
    cases::RSAV_TREE,
    cases::SALVAGE,
    cases::AGAINST_A_GAME,
    cases::ANY_SAVE,
];

const INPUTS: &[Input] = &[
    Input {
        name: "rsav-typical",
        make: |_| rsav_of(generate::typical()),
        cases: RSAV_IN_FULL,
    },
    Input {
        name: "rsav-played",
        make: |random| rsav_of(generate::played(random)),
        cases: &[cases::RSAV, cases::AGAINST_A_GAME],
    },
    Input {
        name: "rsav-globals",
        make: |random| rsav_of(generate::many_globals(random)),
        cases: RSAV_IN_FULL,
    },
    Input {
        name: "rsav-wide",
        make: |random| rsav_of(generate::slices(random, 50_000, 1)),
        cases: &[cases::RSAV, cases::AGAINST_A_GAME],
    },
    Input {
        name: "rsav-deep",
        make: |random| rsav_of(generate::slices(random, 5, 1000)),
        cases: &[cases::RSAV],
    },
    Input {
        name: "rsav-strings",
        make: |random| rsav_of(generate::long_strings(random)),
        cases: &[cases::RSAV],
    },
    Input {
        name: "rsav-findings",
        make: |_| rsav_of(generate::unknown_nodes(100_000)),
        cases: &[cases::RSAV],
    },
    Input {
        name: "tag-small",
        make: |random| tag_of(generate::tag(random, 1300)),
        cases: &[cases::TAG, cases::ANY_SAVE],
    },
    Input {
        name: "tag-large",
        make: |random| tag_of(generate::tag(random, 100_000)),
        cases: &[cases::TAG],
    },
    Input {
        name: "tag-findings",
        make: |random| tag_of(generate::tag(random, 10).repeat(2000)),
        cases: &[cases::TAG],
    },
    Input {
        name: "sav-typical",
        make: |_| Contents::new(&sav::FORMAT, generate::TYPICAL_LEGACY.to_vec()),
        cases: &[cases::LEGACY, cases::LEGACY_CONVERSIONS, cases::ANY_SAVE],
    },
    Input {
        name: "sav-played",
        make: |random| Contents::new(&sav::FORMAT, generate::legacy(random, 32)),
        cases: &[cases::LEGACY],
    },
    Input {
        name: "slot-typical",
        make: |_| slot_of(generate::typical()),
        cases: &[
            cases::SLOT,
            cases::SLOT_STORE,
            cases::AGAINST_A_GAME,
            cases::ANY_SAVE,
        ],
    },
    Input {
        name: "slot-played",
        make: |random| slot_of(generate::played(random)),
        cases: &[cases::SLOT],
    },
    Input {
        name: "slot-globals",
        make: |random| slot_of(generate::many_globals(random)),
        cases: &[cases::SLOT],
    },
];

fn rsav_of(save: Save) -> Contents {
    Contents::new(&rsav::FORMAT, save.encode().expect("within the limits"))
}

fn slot_of(save: Save) -> Contents {
    let files = Slot::new(save).encode().expect("within the limits");
    Contents::new(&slot::FORMAT, files)
}

fn tag_of(bytes: Vec<u8>) -> Contents {
    Contents::new(&tag::FORMAT, bytes)
}

/// Every benchmark. An input is generated from `seed` when it is first needed.
pub fn benchmarks(seed: u64) -> Vec<Benchmark> {
    let mut all = Vec::new();
    for input in INPUTS {
        let make = move || (input.make)(&mut Rng::with_seed(seed));
        let shared = Rc::new(LazyCell::new(make));
        for case in input.cases.iter().copied().flatten() {
            let contents = Rc::clone(&shared);
            all.push(Benchmark {
                input: input.name,
                case: case.name,
                goal: case.goal.filter(|_| !input.name.contains(ALL_FINDINGS)),
                run: Box::new(move |meter| (case.run)(&contents, meter)),
            });
        }
    }
    all.push(Benchmark {
        input: "games",
        case: "open and compare",
        goal: None,
        run: Box::new(cases::compare_games),
    });
    all
}
