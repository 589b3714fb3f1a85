//! The salvage of an RSAV file, against the file as it was before the damage.

mod harm;
mod trial;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::{Contents, rsav};

pub use harm::{Harm, SECTOR};
pub use trial::{Original, Outcome};

use crate::Target;
use crate::generate::SoundSave;
use crate::target::of_cases;

pub(super) static TARGETS: &[Target] = &[of_cases!(salvage)];

/// A save, its damage, and perhaps an older save of its game.
#[derive(Debug)]
pub struct Wrecked {
    harm: Harm,
    at: usize,
    save: SoundSave,
    older: Option<SoundSave>,
}

impl Arbitrary<'_> for Wrecked {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let harm = u.arbitrary()?;
        let place: u16 = u.arbitrary()?;
        let save: SoundSave = u.arbitrary()?;
        Ok(Self {
            harm,
            at: usize::from(place) % save.bytes().len(),
            save,
            older: u.arbitrary()?,
        })
    }
}

/// A repair holds no value that is neither the original's nor listed, and admits to every loss.
pub fn salvage(case: &Wrecked) {
    let original = Original::new(case.save.bytes()).unwrap();
    let older = case.older.as_ref().map(SoundSave::bytes);
    let older = older.map(|bytes| Contents::new(&rsav::FORMAT, bytes));
    let outcome = original.try_out(case.harm, case.at, older.as_ref());
    if outcome.findings == 0 {
        return;
    }
    assert_eq!(outcome.wrong_value, None, "a wrong value");
    assert_eq!(outcome.silent_loss, None, "a loss that is not listed");
    if case.harm.is_a_transfer() && case.harm != Harm::CrlfWhereMissing {
        assert!(outcome.is_exact, "{outcome:#?}");
        assert_eq!(outcome.findings, 1, "the findings of one transfer");
    }
}
