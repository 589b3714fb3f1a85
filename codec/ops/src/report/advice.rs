//! A finding suggests `repair` exactly when that can help this save.

use std::borrow::Cow;

use savecheck_codec::{Contents, Findings, Rule, Severity};

use crate::damage::is_fault;
use crate::formats::handler_of;
use crate::repair::{Options, repair};

/// What `repair` can do for one save. The default knows nothing, and gives each rule's own advice.
#[derive(Debug, Clone, Default)]
pub struct Prospects {
    /// The rules that the repaired save no longer breaks; `None` if no repair was tried.
    mended: Option<Vec<&'static Rule>>,
    needs_new_manifest: bool,
    loses_something: bool,
}

/// How a repair of a save would go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    /// The save has nothing of a kind that a repair mends.
    NotTried,
    /// It would be refused, or would mend nothing.
    Hopeless,
    /// It would mend the save, but something is gone.
    MendsWithLoss,
    /// It would mend the save, and lose nothing.
    Mends,
}

impl Prospects {
    /// Tries a repair in memory, if any of the findings is of a kind that one could mend.
    pub fn of(contents: &Contents, findings: &Findings) -> Self {
        let rules = || findings.counts().map(|(rule, _)| rule);
        let may_be_mended =
            |rule: &Rule| rule.severity > Severity::Note && (is_fault(rule) || rule.advises_repair);
        if !rules().any(may_be_mended) {
            return Self::default();
        }
        let has_manifest = handler_of(contents.format).abilities().has_manifest;
        let attempt = |new_manifest| {
            let options = Options {
                new_manifest,
                from: None,
            };
            Some((repair(contents, options).ok()?, new_manifest))
        };
        let result = attempt(false).or_else(|| has_manifest.then(|| attempt(true))?);
        let Some((repaired, needs_new_manifest)) = result else {
            return Self {
                mended: Some(Vec::new()),
                ..Self::default()
            };
        };
        let after = repaired.contents.check();
        let is_mended = |rule: &&Rule| may_be_mended(rule) && after.total(rule) == 0;
        Self {
            mended: Some(rules().filter(is_mended).collect()),
            needs_new_manifest,
            loses_something: !repaired.account.gone.is_empty(),
        }
    }

    /// How the repair went.
    pub fn outlook(&self) -> Outlook {
        match &self.mended {
            None => Outlook::NotTried,
            Some(mended) if mended.is_empty() => Outlook::Hopeless,
            Some(_) if self.loses_something => Outlook::MendsWithLoss,
            Some(_) => Outlook::Mends,
        }
    }

    /// What to do about a finding of this rule.
    pub fn advice(&self, rule: &'static Rule) -> Cow<'static, str> {
        let Some(mended) = &self.mended else {
            return rule.advice.into();
        };
        let is_mended = mended.contains(&rule);
        if !is_mended {
            return if rule.advises_repair {
                "restore a backup"
            } else {
                rule.advice
            }
            .into();
        }
        let names_the_flag = rule.advice.contains("--new-manifest");
        if rule.advises_repair && names_the_flag == self.needs_new_manifest {
            return rule.advice.into();
        }
        let flag = if self.needs_new_manifest {
            " --new-manifest"
        } else {
            ""
        };
        if self.loses_something {
            let what = "keeps all that is whole, and lists what is gone";
            return format!("restore a backup, or run `savecheck repair{flag}`, which {what}")
                .into();
        }
        format!("`savecheck repair{flag}` mends this, with nothing lost").into()
    }
}
