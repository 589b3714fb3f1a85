//! What must be mended in an RSAV save that is cut among its names.

use arbitrary::Arbitrary;
use savecheck_ops::repair::Options;

use super::EngineSave;
use super::compare::TreeSave;
use super::mends::ZEROS_AT_THE_END;
use super::ruling::check_rescue;
use crate::generate::damage::{Damage, Kind, Splice};
use crate::oracles::repair::attempt::attempt;
use crate::oracles::repair::judge::{
    Check, Original, Report, check_reports, check_words, enforce, same,
};
use crate::reference::names::{Answers, answers};
use crate::reference::table::{RSAV, Row};

/// A save, and how much of its name table is lost.
#[derive(Debug, Arbitrary)]
pub struct LostNames {
    /// How many names the damage reaches, less one.
    names: u8,
    /// How many bytes of the first of them are left.
    left: u8,
    ending: Ending,
    save: EngineSave,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Ending {
    Cut,
    Zeros,
    /// What is left of the name then fits no answer.
    CutAfterWrongLetter,
}

/// The file comes back byte for byte where the schema leaves one answer. Where it leaves several, it
/// is salvaged, and no node gets a wrong name.
pub fn gets_its_names_back(case: &LostNames) {
    let save = TreeSave::of(&case.save);
    let names = save.document.names.len();
    let kept = names - 1 - usize::from(case.names) % names;
    let first_lost = save.name_span(kept);
    let lost = first_lost.start + usize::from(case.left) % first_lost.len()..save.bytes().len();
    let cut = Splice::new(lost.clone(), []);
    let (damage, report) = match case.ending {
        Ending::Zeros => {
            let report = Report::new("file/zero-filled", lost.start);
            let is_telling = lost.len() >= ZEROS_AT_THE_END;
            (
                Damage::new(Kind::ZeroTail, [Splice::zeros(lost)]),
                is_telling.then_some(report),
            )
        }
        Ending::CutAfterWrongLetter if lost.start > first_lost.start + 1 => {
            let flip = Splice::flip(save.bytes(), lost.start - 1, 0);
            let damage = Damage::new(Kind::Cut, [flip, cut]);
            let stub = &damage.apply(save.bytes())[first_lost.start + 1..];
            let fits = |row: &Row| {
                row.name.len() + 1 == first_lost.len() && row.name.as_bytes().starts_with(stub)
            };
            // Nothing shows a wrong letter that starts another name.
            if RSAV.rows.iter().any(fits) {
                return;
            }
            let attempt = enforce(&damage, attempt(&save.damaged(&damage), Options::default()));
            return enforce(&damage, check_rescue(&save, &damage, &attempt));
        }
        _ => {
            let report = Report::new("reload/truncated", first_lost.start);
            (Damage::new(Kind::Cut, [cut]), Some(report))
        }
    };
    if let Some(report) = report {
        enforce(
            &damage,
            check_reports(&[report], &save.damaged(&damage).check()),
        );
    }
    enforce(&damage, check(&save, &damage, kept));
}

fn check(save: &TreeSave, damage: &Damage, kept: usize) -> Check {
    let names = &save.document.names;
    // The root's name is the first, and is known.
    let (known, lost) = names.split_at(kept.max(1));
    let attempt = attempt(&save.damaged(damage), Options::default())?;
    if answers(&save.document.root, known, lost) != Answers::One {
        return check_rescue(save, damage, &attempt);
    }
    let repaired = attempt.repaired()?;
    same(
        "the result's bytes",
        save.bytes(),
        repaired.contents.bytes(None),
    )?;
    let account = &repaired.account;
    if !account.changed.is_empty() || !account.gone.is_empty() || !account.assumed.is_empty() {
        return Err("nothing is lost, and the account says otherwise".into());
    }
    let mended = account
        .mended
        .listed
        .first()
        .ok_or("nothing is listed as mended")?;
    // One zero is as well named a changed byte as a lost name.
    if !damage.touches(&(0..save.bytes().len() - 1)) {
        return Ok(());
    }
    check_words(&mended.message, &format!("{} name", names.len() - kept))
}
