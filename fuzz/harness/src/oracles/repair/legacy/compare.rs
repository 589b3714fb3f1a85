//! Compares a repaired legacy file with its original, word by word.

use savecheck_codec::{Format, sav};
use savecheck_ops::account::Loss;

use super::cut::Completed;
use super::updates::{GOLD, SLOT_BYTES, Updated, holds_a_game};
use crate::generate::damage::{Damage, Kind, Splice};
use crate::oracles::repair::judge::{Case, Check, Original, Outcome, Verdict, same};

/// A legacy file that is not damaged, though it may be too old for today's engine.
pub struct LegacySave {
    bytes: Vec<u8>,
    /// The same save, as today's engine needs it.
    pub(super) updated: Vec<u8>,
}

impl LegacySave {
    /// Reads one.
    pub fn new(bytes: Vec<u8>) -> Self {
        let updated = Updated::new(&bytes).bytes;
        Self { bytes, updated }
    }

    /// Judges a result that is longer than the damaged file.
    fn compare_completed(&self, case: &Case<'_>) -> Verdict {
        let completed = Completed::new(case.damaged);
        check_updates(&completed.bytes, &completed.assumed, case)?;
        completed.check_account(case.account)?;
        if case.result == self.updated {
            return Ok(Outcome::Whole);
        }
        let is_only_cut = self.bytes.starts_with(case.damaged);
        if !is_only_cut && completed.assumed.is_empty() {
            return Err("a slot whose words have moved is completed in silence".into());
        }
        Ok(Outcome::Accounted)
    }

    /// Judges a result that is shorter than the damaged file.
    fn compare_dropped_end(&self, case: &Case<'_>) -> Check {
        let kept = case.result.len();
        let gone = &case.account.gone.listed;
        let says_so = |loss: &Loss| match loss {
            Loss::Rest(offset) => *offset == case.damaged.len(),
            Loss::Bytes { span, .. } => span.range() == (kept..case.damaged.len()),
            _ => false,
        };
        if !kept.is_multiple_of(SLOT_BYTES) || !gone.iter().any(says_so) {
            return Err(format!("the bytes from {kept} on are lost in silence"));
        }
        for start in (kept..self.bytes.len()).step_by(SLOT_BYTES) {
            let name = format!("slot[{}]", start / SLOT_BYTES);
            if !case.damage.touches(&(start..start + SLOT_BYTES)) {
                return Err(format!("{name} is dropped, though untouched"));
            }
            let names_it = |loss: &Loss| loss.to_string().starts_with(&name);
            let was_a_game = case.damaged.get(start..).is_some_and(holds_a_game);
            if was_a_game && !gone.iter().any(names_it) {
                return Err(format!("{name} is dropped, and not named"));
            }
        }
        Ok(())
    }
}

/// The result is `kept` with its updates, and the account has just those, after what is `assumed`
/// for other reasons.
fn check_updates(kept: &[u8], assumed: &[String], case: &Case<'_>) -> Check {
    let updated = Updated::new(kept);
    if updated.bytes != case.result {
        let expected = updated.bytes.iter().enumerate();
        return same("the byte", expected, case.result.iter().enumerate());
    }
    let changed = &case.account.changed;
    same(
        "the number of changes",
        [updated.paths.len()],
        [changed.listed.len() + changed.omitted],
    )?;
    for change in &changed.listed {
        if !updated.paths.values().any(|path| *path == change.path) {
            return Err(format!("{} is listed, and has not changed", change.path));
        }
    }
    let found = case.account.assumed.listed.iter().map(|one| &one.path);
    same(
        "what is assumed",
        assumed.iter().chain(&updated.assumed),
        found,
    )
}

impl Original for LegacySave {
    fn format(&self) -> &'static Format {
        &sav::FORMAT
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A larger sum of gold: typed over the old one, and typed in so that the rest moves.
    fn edits_by_hand(&self) -> Vec<Damage> {
        let mut edits = Vec::new();
        for digits in 1..10 {
            let start = 2 * GOLD.start + 2;
            let nines = b"9\0".repeat(digits);
            for splice in [
                Splice::overwrite(start, &nines),
                Splice::insert(start, nines),
            ] {
                edits.push(Damage::new(Kind::Edit, [splice]));
            }
        }
        edits
    }

    fn compare(&self, case: &Case<'_>) -> Verdict {
        let last_slot = case.result.chunks(SLOT_BYTES).last().unwrap_or_default();
        let is_cut = last_slot.len() < SLOT_BYTES && holds_a_game(last_slot);
        if is_cut || !case.result.len().is_multiple_of(2) {
            return Err("the result is cut short".into());
        }
        let is_undone = case.damage.kind == Kind::TextEditor
            && case
                .account
                .mended
                .listed
                .iter()
                .any(|one| one.rule.id == "file/text-editor");
        if is_undone {
            return check_updates(&self.bytes, &[], case).map(|()| Outcome::Whole);
        }
        let Some(kept) = case.damaged.get(..case.result.len()) else {
            return self.compare_completed(case);
        };
        check_updates(kept, &[], case)?;
        let is_shortened = case.result.len() < case.damaged.len();
        if is_shortened {
            self.compare_dropped_end(case)?;
        } else if let Some(loss) = case.account.gone.listed.first() {
            return Err(format!("the account has a loss that is none: {loss}"));
        }
        if case.result == self.updated {
            return Ok(Outcome::Whole);
        }
        if is_shortened {
            if !self.bytes.starts_with(&case.damaged[..case.result.len()]) {
                return Err("the slots that are kept differ from the original".into());
            }
            return Ok(Outcome::Accounted);
        }
        // Repair saw no damage, and made its updates. They are right only if no word has moved.
        let has_moved =
            case.damaged.len() > self.bytes.len() && !case.damaged.starts_with(&self.bytes);
        if has_moved
            && case.result != case.damaged
            && case.account.warnings.is_empty()
            && case.account.hints.is_empty()
        {
            return Err("a file whose words have moved is updated in silence".into());
        }
        Ok(Outcome::Undetectable)
    }
}
