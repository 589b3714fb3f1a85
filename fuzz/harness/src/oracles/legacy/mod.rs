//! Legacy files: their rules, their fields, their conversion and their edits, each against a plain
//! reading of the words.

mod conversion;
mod edits;
mod file;
mod modernise;
mod onward;
mod own_paths;
mod reading;
mod refusal;
mod state_paths;

use arbitrary::{Arbitrary, Result, Unstructured};

pub use conversion::{SlotOfFile, converts_every_field, keeps_its_plan};
pub use edits::{Edits, follows_edits};
pub use file::{gets_its_findings, has_its_fields};
pub use modernise::is_loaded_rightly_once_modernised;
pub use onward::{Onward, converts_onward};
pub use reading::{Reading, reads_the_slot_that_is_meant};

use crate::Target;
use crate::generate::{AnyLegacyFile, LegacyPlan};
use crate::target::of_cases;

// A slot has 60,000 bytes, so even `sav_bytes` takes choices and builds its file from them.
pub(super) static TARGETS: &[Target] = &[
    of_cases!(sav_bytes),
    of_cases!(sav_values),
    of_cases!(convert),
];

/// What `sav_bytes` tries.
#[derive(Debug, Arbitrary)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum BytesCase {
    Checked(AnyLegacyFile),
    Walked(AnyLegacyFile),
    Modernised(AnyLegacyFile),
}

/// Any file gets exactly its findings and its fields, and can be rewritten for today's engine.
pub fn sav_bytes(case: &BytesCase) {
    match case {
        BytesCase::Checked(file) => gets_its_findings(&file.bytes()),
        BytesCase::Walked(file) => has_its_fields(&file.bytes()),
        BytesCase::Modernised(file) => is_loaded_rightly_once_modernised(&file.bytes()),
    }
}

/// What `sav_values` tries.
#[derive(Debug, Arbitrary)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum ValuesCase {
    Edited(Edits),
    Read(Reading),
}

/// The operations read and change the words that they are asked for, and no others.
pub fn sav_values(case: &ValuesCase) {
    match case {
        ValuesCase::Edited(edits) => follows_edits(edits),
        ValuesCase::Read(reading) => reads_the_slot_that_is_meant(reading),
    }
}

/// What `convert` tries.
#[derive(Debug)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum ConvertCase {
    Planned(LegacyPlan),
    Any(SlotOfFile),
    Onward(Onward),
}

impl Arbitrary<'_> for ConvertCase {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        // To go onward takes several times as long as the others, so it is tried less often.
        Ok(match u.int_in_range(0..=31)? {
            0..=13 => Self::Planned(u.arbitrary()?),
            14..=30 => Self::Any(u.arbitrary()?),
            _ => Self::Onward(u.arbitrary()?),
        })
    }
}

/// A slot converts to the tree that its words stand for, and on to a slot and to RSAV.
pub fn convert(case: &ConvertCase) {
    match case {
        ConvertCase::Planned(plan) => keeps_its_plan(plan),
        ConvertCase::Any(slot) => converts_every_field(slot),
        ConvertCase::Onward(onward) => converts_onward(onward),
    }
}
