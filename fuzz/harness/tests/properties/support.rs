//! Makes a proptest strategy of any type that has `Arbitrary`, so that one generator serves both
//! proptest and libFuzzer.
//!
//! A case is made from a stream of choices, and it shrinks by way of them: pieces of the stream are
//! cut out or lowered for as long as the case still fails.

use std::fmt::Debug;
use std::marker::PhantomData;

use arbitrary::{Arbitrary, Unstructured};
use proptest::prelude::{RngExt, Strategy};
use proptest::strategy::{NewTree, ValueTree};
use proptest::test_runner::{Config, FileFailurePersistence, TestRunner};
use savecheck_fuzz::{MOST_CHOICES, case_from};

/// Declares tests, each of which must hold for so many values of its argument's type.
macro_rules! properties {
    (cases = $cases:literal; $(fn $name:ident($case:ident: $type:ty) $body:block)*) => {
        proptest::proptest! {
            #![proptest_config($crate::support::config($cases))]
            $(
                #[test]
                fn $name($case in $crate::support::cases::<$type>()) $body
            )*
        }
    };
}

/// The environment's settings override these.
pub(crate) fn config(cases: u32) -> Config {
    let beside_the_test = FileFailurePersistence::WithSource("proptest-regressions");
    Config {
        cases,
        max_shrink_iters: 20_000,
        failure_persistence: Some(Box::new(beside_the_test)),
        ..Config::default()
    }
}

pub(crate) fn cases<T>() -> Cases<T> {
    Cases(PhantomData)
}

#[derive(Debug)]
pub(crate) struct Cases<T>(PhantomData<T>);

impl<T: Debug + for<'a> Arbitrary<'a>> Strategy for Cases<T> {
    type Tree = Shrinker<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let mut choices = vec![0; MOST_CHOICES];
        runner.rng().fill(&mut choices[..]);
        Ok(Shrinker {
            failing: Vec::new(),
            tried: choices,
            attempts: Vec::new(),
            has_shrunk: true,
            case: PhantomData,
        })
    }
}

/// One way to make a stream simpler.
#[derive(Debug, Clone, Copy)]
enum Attempt {
    Cut { at: usize, len: usize },
    Lower { at: usize, to: u8 },
}

#[derive(Debug)]
pub(crate) struct Shrinker<T> {
    /// The simplest stream that is known to fail.
    failing: Vec<u8>,
    /// The stream of the current case.
    tried: Vec<u8>,
    /// What is left to try in this round, last first.
    attempts: Vec<Attempt>,
    /// Whether this round has made the stream simpler, so that another is worth it.
    has_shrunk: bool,
    case: PhantomData<T>,
}

impl<T: Debug + for<'a> Arbitrary<'a>> Shrinker<T> {
    /// Long cuts come first, and within one length the end of the stream does, so that an attempt
    /// that works leaves the places of the next ones as they were.
    fn plan_round(&mut self) {
        let mut stream = Unstructured::new(&self.failing);
        T::arbitrary(&mut stream).expect("a generator has failed");
        let used = self.failing.len() - stream.len();
        for to in [3, 2, 1, 0] {
            let lowered = (0..used).map(|at| Attempt::Lower { at, to });
            self.attempts.extend(lowered);
        }
        for len in (1..=16).chain([24, 32, 64, 128]) {
            let starts = (0..used).step_by(len / 32 + 1);
            self.attempts
                .extend(starts.map(|at| Attempt::Cut { at, len }));
        }
        let len = MOST_CHOICES;
        let tails = (0..=used).rev().map(|at| Attempt::Cut { at, len });
        self.attempts.extend(tails);
    }

    /// Moves to the next stream that is simpler than the failing one; false if there is none.
    fn try_next(&mut self) -> bool {
        loop {
            self.tried.clone_from(&self.failing);
            if self.attempts.is_empty() && std::mem::take(&mut self.has_shrunk) {
                self.plan_round();
            }
            let end = self.tried.len();
            match self.attempts.pop() {
                None => return false,
                Some(Attempt::Cut { at, len }) if at < end => {
                    self.tried.drain(at..end.min(at + len));
                    return true;
                }
                Some(Attempt::Lower { at, to }) if at < end && self.tried[at] > to => {
                    self.tried[at] = to;
                    return true;
                }
                Some(_) => {}
            }
        }
    }
}

impl<T: Debug + for<'a> Arbitrary<'a>> ValueTree for Shrinker<T> {
    type Value = T;

    fn current(&self) -> T {
        case_from(&self.tried)
    }

    /// The current case has failed.
    fn simplify(&mut self) -> bool {
        self.failing.clone_from(&self.tried);
        self.has_shrunk = true;
        self.try_next()
    }

    /// The current case has passed.
    fn complicate(&mut self) -> bool {
        self.try_next()
    }
}
