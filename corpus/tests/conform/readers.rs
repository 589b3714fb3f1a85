//! The suite, tested by mutation: it passes each plain reader, and fails it with any one fault on.

use anyhow::Result;
use savecheck_corpus::conform::{
    Answer, Case, Detail, Expect, Format, Layer, Mode, Program, Question, Trial,
};
use savecheck_readers::Error;

use crate::{CASES, assert_none};

/// Fewer would say little about the suite.
const LEAST_FAULTS: usize = 15;

/// A plain reader with one fault on, or none.
pub(crate) struct Reader {
    format: savecheck_readers::Format,
    fault: Option<&'static str>,
}

impl Reader {
    pub(crate) fn new(format: Format, fault: Option<&'static str>) -> Self {
        let format = savecheck_readers::Format::from_name(format.name()).unwrap();
        Self { format, fault }
    }

    /// Why it fails a case, in the one mode that asks the most of it.
    fn failure(&self, case: &Case) -> Option<String> {
        let trial = Trial {
            program: self,
            mode: match case.expect {
                Expect::Reject => Mode::Verdict,
                Expect::Accept | Expect::Either => Mode::Decode,
            },
            detail: Detail::Short,
            must_accept_warnings: false,
        };
        let outcome = trial.run(case).unwrap();
        let message = outcome.failure?.message;
        Some(format!(
            "{}: {message} {}",
            case.name, outcome.answer.stderr
        ))
    }
}

impl Program for Reader {
    fn ask(&self, question: Question<'_>) -> Result<Answer> {
        match self.format.read(question.input, self.fault) {
            Ok(values) => Ok(Ok(serde_json::to_vec(&values)?).into()),
            Err(error @ Error::Rejected(_)) => Ok(Err(error.into()).into()),
            Err(error) => Err(error.into()),
        }
    }
}

fn passes_only_without_a_fault(format: Format, layers: &[Layer]) {
    let is_for_it = |case: &&Case| case.format == format && layers.contains(&case.layer);
    let mut cases: Vec<_> = CASES.iter().filter(is_for_it).collect();
    cases.sort_by_key(|case| case.size());

    let sound = Reader::new(format, None);
    let mut problems: Vec<_> = cases
        .iter()
        .filter_map(|case| sound.failure(case))
        .collect();
    let mut uncaught = sound.format.faults().to_vec();
    assert!(uncaught.len() >= LEAST_FAULTS);

    // A trial is dear, so a fault gets one only for a case that it reads otherwise.
    let folder = tempfile::tempdir().unwrap();
    for case in cases {
        if uncaught.is_empty() {
            break;
        }
        let path = case.write_below(folder.path()).unwrap();
        let right = sound.format.read(&path, None).ok();
        uncaught.retain(|fault| {
            let faulty = Reader::new(format, Some(fault.name));
            faulty.format.read(&path, faulty.fault).ok() == right || faulty.failure(case).is_none()
        });
    }
    problems.extend(
        uncaught
            .iter()
            .map(|fault| format!("no case catches {}", fault.name)),
    );
    assert_none(&problems);
}

const EVERY_LAYER: [Layer; 3] = [Layer::Structure, Layer::Values, Layer::Limits];

#[test]
fn the_tag_reader_passes_only_without_a_fault() {
    passes_only_without_a_fault(Format::Tag, &EVERY_LAYER);
}

#[test]
fn the_reload_reader_passes_only_without_a_fault() {
    passes_only_without_a_fault(Format::Reload, &EVERY_LAYER);
}

#[test]
fn the_legacy_reader_passes_only_without_a_fault() {
    passes_only_without_a_fault(Format::Sav, &EVERY_LAYER);
}

/// It knows none of the rules about values.
#[test]
fn the_slot_reader_passes_only_without_a_fault() {
    passes_only_without_a_fault(Format::Slot, &[Layer::Structure]);
}
