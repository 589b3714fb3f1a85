//! The conformance suite: cases for each format, and a runner that puts them to any program.
//!
//! A case is crafted for a sentence of the specification, or is a sample of the corpus, or is
//! generated. Its verdict and its values come from its plan or from the fuzzers' references. Only
//! [`Savecheck`], which is a program under test like any other, reads a save with the codec.

mod case;
mod crafted;
mod disk;
mod encoded;
mod export;
mod folder;
mod form;
mod generate;
mod options;
mod own;
mod process;
mod program;
mod record;
mod report;
mod respell;
mod run;
mod samples;
mod select;
mod sentence;
mod trial;
pub mod verdict;

pub use case::{Case, Expect, Format, Layer};
pub use form::Detail;
pub use options::Options;
pub use own::Savecheck;
pub use program::{Answer, Behaviour, Mode, Program, Question};
pub use run::{Source, fixed_cases, run, run_with};
pub use sentence::{Sentence, anchor};
pub use trial::{Failure, Outcome, Trial};
