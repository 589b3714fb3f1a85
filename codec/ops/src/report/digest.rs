//! What a batch needs to know of one save, so that it need not keep the save.

use std::borrow::Cow;

use savecheck_codec::{Rule, Severity};

use super::advice::Prospects;
use super::block::{Evidence, Place};
use super::verdict::{Report, is_shown};

/// One save's report, for a [`Batch`](super::Batch). That of a sound save takes no memory.
#[derive(Debug, Default)]
pub struct Digest {
    pub(super) entries: Vec<Entry>,
    /// Each rule that is shown, and how often it is broken.
    pub(super) counts: Vec<(Severity, &'static Rule, usize)>,
    /// How grave it is that the save is not fully checked; `None` if it is.
    pub(super) incompleteness: Option<Severity>,
}

/// What findings must share to stand under one title, and above one piece of advice.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Subject {
    pub(super) severity: Severity,
    pub(super) rule: &'static Rule,
    /// It depends on the save, since `repair` can mend some and not others. A note has none.
    pub(super) advice: Option<Cow<'static, str>>,
}

/// A finding, or the count of those of a rule that are not listed.
#[derive(Debug)]
pub(super) struct Entry {
    pub(super) subject: Subject,
    pub(super) message: String,
    pub(super) place: Place,
    pub(super) evidence: Evidence,
}

impl Report<'_> {
    /// What [`human`](Self::human) says, in a form that can be folded with that of other saves.
    pub fn digest<'b>(
        self,
        bytes_of: impl Fn(Option<&str>) -> &'b [u8],
        prospects: &Prospects,
        with_notes: bool,
    ) -> Digest {
        let subject = |severity, rule| Subject {
            severity,
            rule,
            advice: (severity > Severity::Note).then(|| prospects.advice(rule)),
        };
        let mut digest = Digest {
            incompleteness: self.incompleteness(),
            ..Digest::default()
        };
        for (severity, finding) in self.shown(with_notes) {
            digest.entries.push(Entry {
                subject: subject(severity, finding.rule),
                message: finding.message.clone(),
                place: Place::of(finding),
                evidence: Evidence::of(severity, finding, bytes_of(finding.lump.as_deref())),
            });
        }
        for omitted in self.omitted() {
            if is_shown(omitted.severity, with_notes) {
                let message = format!("and {} more", omitted.count);
                digest.entries.push(Entry {
                    subject: subject(omitted.severity, omitted.rule),
                    evidence: Evidence::in_words(omitted.severity, &message),
                    message,
                    place: Place::default(),
                });
            }
        }
        for (rule, count) in self.findings.counts() {
            let severity = self.policy.severity(rule);
            if let Some(severity) = severity.filter(|&severity| is_shown(severity, with_notes)) {
                digest.counts.push((severity, rule, count));
            }
        }
        digest
    }
}
