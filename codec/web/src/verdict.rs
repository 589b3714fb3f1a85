//! What the page says of one file, and what it offers to do with it.

use std::borrow::Cow;

use savecheck_ops::codec::text::printable;
use savecheck_ops::codec::{Contents, Finding, Findings, Rule, Severity};
use savecheck_ops::report::{Outlook, PlainVerdict, Prospects};
use savecheck_ops::sample::{Wanted, wanted};
use savecheck_ops::state::{self, Numbered};
use savecheck_ops::{convert, repair};
use serde::{Serialize, Serializer};

use crate::open::{OpenFile, size};

/// Where the rendered specification's list of rules is, seen from the page.
const RULES_PAGE: &str = "../spec/rules.html";

#[derive(Serialize)]
pub(crate) struct Verdict<'a> {
    title: &'a str,
    verdict: PlainVerdict,
    rules: Vec<BrokenRule>,
    /// `None` for a file that is no save.
    save: Option<Offers>,
}

/// A rule, with each place at which the save breaks it.
#[derive(Serialize)]
pub(crate) struct BrokenRule {
    id: &'static str,
    #[serde(serialize_with = "by_name")]
    severity: Severity,
    summary: &'static str,
    explanation: &'static str,
    advice: Cow<'static, str>,
    link: String,
    places: Vec<Place>,
    /// How many more places there are.
    omitted: usize,
}

#[derive(Serialize)]
struct Place {
    lump: Option<String>,
    offset: usize,
    field: String,
    message: String,
}

/// What can be done with a save.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Offers {
    format: &'static str,
    bytes: usize,
    /// Whether a game can be chosen for it.
    takes_game: bool,
    repair_helps: bool,
    /// Whether another save may supply what a repair alone cannot.
    wants_older_save: bool,
    has_manifest: bool,
    /// The formats that it converts to.
    targets: Vec<&'static str>,
    /// The slots of a legacy file that hold something.
    slots: Vec<usize>,
    wanted: Option<Wanted>,
}

impl BrokenRule {
    pub(crate) fn is_note(&self) -> bool {
        self.severity == Severity::Note
    }
}

fn by_name<S: Serializer>(severity: &Severity, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(severity.name())
}

pub(crate) fn verdict(file: &OpenFile) -> Verdict<'_> {
    let verdict = PlainVerdict::of(&file.findings, &file.prospects);
    let save = file.contents.as_ref().filter(|_| verdict.is_save);
    Verdict {
        title: &file.title,
        verdict,
        rules: broken_rules(&file.findings, &file.prospects),
        save: save.map(|save| offers(save, &file.prospects)),
    }
}

fn offers(contents: &Contents, prospects: &Prospects) -> Offers {
    let targets = convert::targets(contents.format);
    let outlook = prospects.outlook();
    Offers {
        format: contents.format.name,
        bytes: size(contents),
        takes_game: state::is_held_by(contents.format),
        repair_helps: matches!(outlook, Outlook::Mends | Outlook::MendsWithLoss),
        wants_older_save: matches!(outlook, Outlook::MendsWithLoss | Outlook::Hopeless),
        has_manifest: repair::has_manifest(contents.format),
        targets: targets.iter().map(|target| target.name).collect(),
        slots: slots_in_use(contents),
        wanted: wanted(contents),
    }
}

fn slots_in_use(contents: &Contents) -> Vec<usize> {
    let Ok(Some(file)) = Numbered::of(contents) else {
        return Vec::new();
    };
    let in_use = file.saves.iter().filter(|save| !save.is_leftovers);
    in_use.map(|save| save.slot).collect()
}

/// The gravest come first.
pub(crate) fn broken_rules(findings: &Findings, prospects: &Prospects) -> Vec<BrokenRule> {
    let mut counts: Vec<_> = findings.counts().collect();
    counts.sort_by_key(|(rule, _)| std::cmp::Reverse(rule.severity));
    let describe = |(rule, count): (&'static Rule, usize)| {
        let own = findings.iter().filter(|finding| finding.rule == rule);
        let places: Vec<_> = own.map(place).collect();
        BrokenRule {
            id: rule.id,
            severity: rule.severity,
            summary: rule.summary,
            explanation: rule.explanation,
            advice: prospects.advice(rule),
            link: link(rule),
            omitted: count.saturating_sub(places.len()),
            places,
        }
    };
    counts.into_iter().map(describe).collect()
}

fn place(finding: &Finding) -> Place {
    Place {
        lump: finding.lump.clone(),
        offset: finding.span.offset,
        field: printable(&finding.field).to_string(),
        message: finding.message.clone(),
    }
}

/// A rule's heading is its id, from which mdBook drops the slash to make an anchor.
fn link(rule: &Rule) -> String {
    format!("{RULES_PAGE}#{}", rule.id.replace('/', ""))
}
