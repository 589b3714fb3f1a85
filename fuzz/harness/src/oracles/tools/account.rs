//! What an account must hold.

use savecheck_codec::{Class, Contents, Finding, Findings, Severity};
use savecheck_ops::account::{Account, Purpose};
use serde_json::{Value as Json, json};

use super::message::{MOST_LINES, assert_told, bytes_message, is_news, labels};
use super::model::{Sections, compare};
use super::names;
use super::samples::STRAY;
use crate::expect::same_items;
use crate::oracles::promises::assert_inert;
use crate::reference::reload;
use crate::reference::tools::changes::Change;
use crate::reference::tools::shown::{Length, excerpt};

/// How many entries of each kind an account holds.
const MOST_ENTRIES: usize = 1000;

/// The account that an operation must give.
#[derive(Debug, Default)]
pub(super) struct Expected {
    pub(super) kept: usize,
    changed: Vec<Change>,
    /// What is gone, as JSON.
    gone: Vec<Json>,
    mended: Vec<Finding>,
    /// How many more mended findings were only counted.
    unlisted_mends: usize,
    pub(super) warnings: Vec<Finding>,
    /// For each hint, words that it must have.
    pub(super) hints: Vec<String>,
}

impl Expected {
    /// The values that are kept, changed and gone. A lump that is gone is one entry.
    pub(super) fn of_values(mut old: Sections, new: &Sections) -> Self {
        let lost_lumps: Vec<_> = old
            .extract_if(.., |name, _| !new.contains_key(name))
            .collect();
        let comparison = compare(&old, new);
        let changes = comparison.changes.into_iter();
        let (changed, removed): (_, Vec<_>) = changes.partition(|change| change.new.is_some());
        let mut expected = Self {
            kept: comparison.kept,
            changed,
            ..Self::default()
        };
        for change in removed {
            expected.gone.push(json!({
                "kind": "value",
                "path": change.path,
                "value": change.old.as_ref().map(|old| old.json()),
                "message": change.line(names::none, Length::Cut),
            }));
        }
        for (name, fields) in lost_lumps {
            if fields.iter().any(|field| field.is_value()) {
                let holds = savecheck_codec::slot::Lump::named(&name).unwrap().holds;
                let message = format!("{name} ({holds})");
                let loss = json!({"kind": "part", "path": name, "message": message});
                expected.gone.push(loss);
            }
        }
        expected
    }

    /// Whether no value is changed or gone.
    pub(super) fn is_idle(&self) -> bool {
        self.changed.is_empty() && self.gone.is_empty()
    }

    /// Enters a slot's stray file, if it has the one that samples do.
    pub(super) fn lose_stray(&mut self, old: &Contents) {
        if matches!(&old.data, savecheck_codec::Data::Folder(files) if files.contains_key(STRAY)) {
            let message = format!("{STRAY}, which is no lump");
            let loss = json!({"kind": "stray", "path": STRAY, "message": message});
            self.gone.push(loss);
        }
    }

    /// Enters a document's unused bytes as gone, and as mended each fault that the new save lacks:
    /// of layout, or an error in a value. `remains` says whether the new save breaks a finding's rule.
    pub(super) fn mend(
        &mut self,
        old: &Contents,
        before: &Findings,
        remains: impl Fn(&savecheck_codec::Rule) -> bool,
    ) {
        let file = old.bytes(None);
        let mut unused = Vec::new();
        if let Some(document) = reload::read(file) {
            unused.push(document.nodes_end..document.table);
            unused.push(document.table_end..file.len());
        }
        for bytes in unused.iter().filter(|bytes| !bytes.is_empty()) {
            let message = bytes_message(
                bytes.start,
                bytes.len(),
                None,
                &excerpt(&file[bytes.clone()]),
            );
            self.gone.push(json!({
                "kind": "bytes", "offset": bytes.start, "len": bytes.len(), "message": message,
            }));
        }

        let is_mended = |rule: &savecheck_codec::Rule| match (rule.class, rule.severity) {
            (Class::Layout, Severity::Warning) | (Class::Value, Severity::Error) => !remains(rule),
            _ => false,
        };
        for finding in before.iter().filter(|finding| is_mended(finding.rule)) {
            let is_told = unused
                .iter()
                .any(|bytes| bytes.contains(&finding.span.offset));
            if !is_told || self.gone.len() > MOST_ENTRIES {
                self.mended.push(finding.clone());
            }
        }
        let unlisted = before.omitted().filter(|(rule, _)| is_mended(rule));
        self.unlisted_mends = unlisted.map(|(_, count)| count).sum();
    }

    /// The account is this one, and its text and its JSON say so.
    pub(super) fn assert_matches(&self, account: &Account, purpose: Purpose) {
        let json = assert_told(account, purpose);
        let changed = self.changed.iter().map(|change| change.json(names::none));
        same_capped("changed", changed.collect(), &json, account.changed.omitted);
        same_capped("gone", self.gone.clone(), &json, account.gone.omitted);
        assert_eq!(account.kept, self.kept, "the values that are kept");
        assert!(account.assumed.is_empty(), "{:?}", account.assumed);

        let place = |finding: &Finding| (finding.rule.id, finding.field.clone());
        let mended = account.mended.listed.iter().map(place);
        same_items("mended", self.mended.iter().map(place), mended);
        assert_eq!(account.mended.omitted, self.unlisted_mends, "mended");
        let warnings = account.warnings.iter().map(place);
        same_items("the warnings", self.warnings.iter().map(place), warnings);
        assert_hints(&self.hints, &account.hints);

        // The lines of changes are the only ones with names in them.
        let shown = self.changed.iter().take(MOST_ENTRIES);
        let shown = shown.filter(|change| is_news(purpose, change.old.is_some()));
        let label = labels(purpose)[0];
        let line = |change: &Change| label.to_owned() + &change.line(names::in_game, Length::Cut);
        let expected: Vec<_> = shown.take(MOST_LINES).map(line).collect();
        let text = account.lines(purpose, &names::GAME).to_string();
        let found = assert_inert(text.as_bytes()).lines().take(expected.len());
        same_items("the changes", expected.iter().map(String::as_str), found);
    }
}

fn same_capped(list: &str, expected: Vec<Json>, account: &Json, omitted: usize) {
    let listed = expected.iter().take(MOST_ENTRIES);
    same_items(list, listed, account[list].as_array().unwrap());
    let rest = expected.len().saturating_sub(MOST_ENTRIES);
    assert_eq!(omitted, rest, "omitted of {list}");
}

/// Each hint has its words. A hint that ends the way they do says no more than they.
pub(super) fn assert_hints(expected: &[String], found: &[String]) {
    let fits = |(words, hint): (&String, &String)| {
        assert_inert(hint.as_bytes());
        hint.ends_with(words) || (hint.contains(words) && !hint.starts_with(words))
    };
    assert!(
        expected.len() == found.len() && expected.iter().zip(found).all(fits),
        "expected hints with {expected:.200?}, found {found:.200?}"
    );
}
