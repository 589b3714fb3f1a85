//! What must come of some damage to a document, and the check that it does.

use std::collections::BTreeSet;
use std::ops::Range;

use savecheck_ops::account::Loss;
use savecheck_ops::repair::Options;

use super::compare::{TreeSave, is_assumed};
use crate::generate::damage::{Damage, Splice};
use crate::oracles::promises::{is_sound, rule};
use crate::oracles::repair::attempt::{Attempt, attempt};
use crate::oracles::repair::judge::{Check, Original, Report, check_reports, judge_attempt, same};

/// What must come of some damage.
pub(super) struct Ruling {
    pub(super) splices: Vec<Splice>,
    /// `None` where the place of the finding depends on the bytes that the fault exposes.
    pub(super) reports: Option<Vec<Report>>,
    /// `None` if it is beyond a mend. A save must then be salvaged, and any other document refused.
    pub(super) mend: Option<Mend>,
}

/// The original comes back byte for byte, with this account.
#[derive(Default)]
pub(super) struct Mend {
    /// The nodes that are assumed, by their places when parents come first.
    pub(super) assumed: BTreeSet<usize>,
    /// The bytes that are gone. If there are none, one fault is listed as mended.
    pub(super) gone: Option<Range<usize>>,
}

impl Ruling {
    pub(super) fn beyond_mending(splice: Splice, report: Report) -> Self {
        Self {
            splices: vec![splice],
            reports: Some(vec![report]),
            mend: None,
        }
    }

    pub(super) fn mended(splices: Vec<Splice>, report: Report, mend: Mend) -> Self {
        Self {
            splices,
            reports: Some(vec![report]),
            mend: Some(mend),
        }
    }
}

/// The findings, the result and its account are those of the ruling.
pub(super) fn check(save: &TreeSave, damage: &Damage, ruling: &Ruling) -> Check {
    let damaged = save.damaged(damage);
    if let Some(reports) = &ruling.reports {
        check_reports(reports, &damaged.check())?;
    }
    let attempt = attempt(&damaged, Options::default())?;
    let Some(mend) = &ruling.mend else {
        return check_rescue(save, damage, &attempt);
    };
    let repaired = attempt.repaired()?;
    let account = &repaired.account;
    same(
        "the result's bytes",
        save.bytes(),
        repaired.contents.bytes(None),
    )?;
    same(
        "the changes",
        [],
        account.changed.listed.iter().map(|one| &one.path),
    )?;

    let assumed = account.assumed.listed.len() + account.assumed.omitted;
    same(
        "the number of assumed nodes",
        [mend.assumed.len()],
        [assumed],
    )?;
    let located = save.locate(&save.document.root);
    for path in mend.assumed.iter().map(|&index| &located[index].path) {
        if !is_assumed(path, account) {
            return Err(format!("`{path}` is not assumed"));
        }
    }
    let gone = account.gone.listed.iter().map(|loss| match loss {
        Loss::Bytes { span, .. } => Ok(span.range()),
        other => Err(other.to_string()),
    });
    same("what is gone", mend.gone.clone().map(Ok), gone)?;
    let mended = account.mended.listed.iter().map(|one| one.span.offset);
    match (&mend.gone, &ruling.reports) {
        (Some(_), _) => same("the mended bytes", [], mended),
        (None, Some(reports)) => same("the mended bytes", [reports[0].offset], mended),
        (None, None) if account.mended.is_empty() => Err("nothing is listed as mended".into()),
        (None, None) => Ok(()),
    }
}

/// Without a schema, nothing tells what the nodes were. A save is salvaged, unless the engine loads
/// it as it is, an editor has replaced bytes all through it, or nothing of the game is left.
pub(super) fn check_rescue(save: &TreeSave, damage: &Damage, attempt: &Attempt) -> Check {
    let findings = save.damaged(damage).check();
    let is_garbled = findings.total(rule("file/text-editor")) > 0;
    if !save.has_schema() || is_garbled || is_sound(&findings) {
        return attempt.refusal().map(drop);
    }
    if finds_nothing_left(attempt) && save.may_leave_nothing(damage) {
        return Ok(());
    }
    attempt.repaired()?;
    judge_attempt(save, damage, attempt).map(drop)
}

pub(super) fn finds_nothing_left(attempt: &Attempt) -> bool {
    let refusal = attempt.refusal();
    refusal.is_ok_and(|reason| reason.contains("nothing of the game"))
}
