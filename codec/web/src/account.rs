//! The account of what a repair or a conversion has kept and lost, for the page.

use savecheck_ops::Account;
use savecheck_ops::account::Purpose;
use savecheck_ops::codec::Contents;
use savecheck_ops::game::Names;
use savecheck_ops::report::{Prospects, Status};
use serde::Serialize;

use crate::verdict::{BrokenRule, broken_rules};

/// What the page says of a save that it has made from another.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Made {
    /// How it has gone, as a sentence.
    conclusion: &'static str,
    /// A warning if something is lost or in doubt.
    status: Status,
    kept: usize,
    account: Vec<Group>,
    /// What the new save still breaks.
    remains: Vec<BrokenRule>,
    hints: Vec<String>,
    is_folder: bool,
}

/// The entries of an account that share a fate.
#[derive(Serialize)]
pub(crate) struct Group {
    label: &'static str,
    meaning: &'static str,
    lines: Vec<String>,
}

impl Made {
    pub(crate) fn new(
        conclusion: &'static str,
        contents: &Contents,
        account: &Account,
        purpose: Purpose,
        names: &Names,
    ) -> Self {
        let is_whole = account.gone.is_empty() && account.assumed.is_empty();
        let is_clean = is_whole && account.warnings.is_empty();
        let mut remains = broken_rules(&contents.check(), &Prospects::default());
        remains.retain(|rule| !rule.is_note());
        Self {
            conclusion,
            status: if is_clean {
                Status::Ok
            } else {
                Status::Warning
            },
            kept: account.kept,
            account: groups(account, purpose, names),
            remains,
            hints: account.hints.clone(),
            is_folder: contents.format.is_folder(),
        }
    }
}

pub(crate) fn groups(account: &Account, purpose: Purpose, names: &Names) -> Vec<Group> {
    let groups = account.groups(purpose, names).into_iter();
    let described = groups.map(|group| Group {
        label: group.fate.label(),
        meaning: group.fate.meaning(),
        lines: group.lines,
    });
    described.collect()
}
