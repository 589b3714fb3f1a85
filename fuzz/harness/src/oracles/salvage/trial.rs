//! Damages one RSAV file, repairs it, and holds the result to the original.

use std::collections::BTreeMap;
use std::ops::Range;

use savecheck_codec::{Contents, Severity, rsav};
use savecheck_ops::{Account, repair};

use super::harm::Harm;
use crate::reference::paths::{Located, locate};
use crate::reference::reload::{Document, decode, read};
use crate::reference::state::State;
use crate::reference::table::{Kind, Presence, RSAV};
use crate::reference::{Node, Value};

/// A sound RSAV file, as the reference reads it.
pub struct Original {
    /// The file.
    pub bytes: Vec<u8>,
    document: Document,
    /// Each node by its path.
    nodes: BTreeMap<String, Known>,
    /// Where the last hero's party slot ends; `None` if there is no hero.
    pub heroes_end: Option<usize>,
}

struct Known {
    value: Value,
    /// With all that is in it.
    bytes: Range<usize>,
    /// Whether it is a value of an occupied party slot that today's engine reads.
    is_of_a_hero: bool,
    is_an_item: bool,
}

/// What became of one damaged file.
#[derive(Debug, Default)]
pub struct Outcome {
    /// How many errors and warnings the damaged file has. With none, nothing shows the damage.
    pub findings: usize,
    /// Why there is no repair, if there is none.
    pub refusal: Option<String>,
    /// Whether the repair is the original, byte for byte.
    pub is_exact: bool,
    /// The first of the gold, the place, the tags, the globals, the heroes and the items outside the
    /// damage that the repair lacks.
    pub lost_progress: Option<String>,
    /// The first section outside the damage that the repair lacks altogether.
    pub lost_section: Option<String>,
    /// The first value that is neither the original's nor listed as rebuilt or taken.
    pub wrong_value: Option<String>,
    /// The first node that the repair lacks, if its account says that nothing is gone.
    pub silent_loss: Option<String>,
    /// The first warning of the repair, if the original had none of that rule.
    pub new_warning: Option<String>,
}

impl Original {
    /// `None` if it is no sound RELOAD document.
    pub fn new(bytes: Vec<u8>) -> Option<Self> {
        let document = read(&bytes)?;
        let heroes = State::of(&document.root).heroes;
        let slots: Vec<_> = heroes
            .keys()
            .map(|key| format!("party/slot[{key}]"))
            .collect();
        let mut nodes = BTreeMap::new();
        let mut obsolete_end = 0;
        for (one, at) in locate(&document.root, Some(&RSAV))
            .iter()
            .zip(&document.offsets)
        {
            let size = u32::from_le_bytes(*bytes[at.size..].first_chunk()?);
            let extent = at.size..at.size + 4 + size as usize;
            if one.row.is_none_or(|row| row.presence == Presence::Obsolete) {
                obsolete_end = obsolete_end.max(extent.end);
            }
            let is_in_a_hero = slots.iter().any(|slot| is_within(&one.path, slot));
            let is_container = one.row.is_some_and(|row| row.kind == Kind::Container);
            let known = Known {
                value: one.node.value.clone(),
                is_of_a_hero: is_in_a_hero && extent.start >= obsolete_end && !is_container,
                is_an_item: one
                    .row
                    .is_some_and(|row| row.path == "inventory/slots/slot"),
                bytes: extent,
            };
            nodes.insert(one.path.clone(), known);
        }
        let ends = slots
            .iter()
            .filter_map(|slot| Some(nodes.get(slot)?.bytes.end));
        Some(Self {
            heroes_end: ends.max(),
            bytes,
            document,
            nodes,
        })
    }

    /// Damages a copy from `at` on, and repairs it. What is gone may be taken from `other`.
    pub fn try_out(&self, harm: Harm, at: usize, other: Option<&Contents>) -> Outcome {
        let damaged = Contents::new(&rsav::FORMAT, harm.apply(&self.bytes, at));
        let own = rsav::check(&self.bytes);
        let findings = damaged.check();
        let faults = findings
            .counts()
            .filter(|(rule, _)| rule.severity > Severity::Note);
        let mut outcome = Outcome {
            findings: faults
                .map(|(rule, count)| count.saturating_sub(own.total(rule)))
                .sum(),
            ..Outcome::default()
        };
        let options = repair::Options {
            from: other,
            ..repair::Options::default()
        };
        let repaired = match repair::repair(&damaged, options) {
            Ok(repaired) => repaired,
            Err(error) => {
                outcome.refusal = Some(error.to_string());
                return outcome;
            }
        };
        let bytes = repaired.contents.bytes(None);
        outcome.is_exact = bytes == self.bytes;
        if outcome.is_exact {
            return outcome;
        }
        let account = &repaired.account;
        let root = decode(bytes).expect("the repair is no sound document");
        let located = locate(&root, Some(&RSAV));
        let values = located.iter().map(|one| (&*one.path, &one.node.value));
        let values: BTreeMap<_, _> = values.collect();
        let reach = harm.reach(at, self.bytes.len());
        outcome.lost_progress = self.lost_progress(&root, &values, &reach);
        outcome.lost_section = self.lost_section(&root, &reach);
        outcome.wrong_value = self.wrong_value(&located, account);
        if account.gone.is_empty() {
            let mut paths = self.nodes.keys();
            outcome.silent_loss = paths
                .find(|path| !values.contains_key(path.as_str()))
                .cloned();
        }
        let mut warnings = account.warnings.iter();
        let new_warning = warnings.find(|warning| own.total(warning.rule) == 0);
        outcome.new_warning = new_warning.map(ToString::to_string);
        outcome
    }

    fn lost_progress(
        &self,
        root: &Node,
        values: &BTreeMap<&str, &Value>,
        reach: &Range<usize>,
    ) -> Option<String> {
        let [old, new] = [&self.document.root, root].map(State::of);
        let place = |state: &State| [state.map, state.x, state.y, state.facing];
        let differences = [
            ("the gold", old.gold != new.gold),
            ("the place", place(&old) != place(&new)),
            ("a tag", old.tags != new.tags),
            ("a one-time flag", old.onetime_flags != new.onetime_flags),
            ("a global", old.globals != new.globals),
        ];
        if let Some((what, _)) = differences.iter().find(|(_, differs)| *differs) {
            return Some(what.to_string());
        }
        let is_lost = |(path, known): &(&String, &Known)| {
            let is_owed = known.is_of_a_hero || known.is_an_item && is_apart(&known.bytes, reach);
            is_owed && values.get(path.as_str()) != Some(&&known.value)
        };
        self.nodes
            .iter()
            .find(is_lost)
            .map(|(path, _)| path.clone())
    }

    fn lost_section(&self, root: &Node, reach: &Range<usize>) -> Option<String> {
        const PROGRESS: [&str; 7] = [
            "state",
            "script",
            "tags",
            "onetime",
            "party",
            "inventory",
            "shops",
        ];
        let is_lost = |name: &&str| {
            let is_whole = self
                .nodes
                .get(*name)
                .is_some_and(|one| is_apart(&one.bytes, reach));
            let values = |root: &Node| {
                let nodes = root.first(name).into_iter().flat_map(Node::descendants);
                nodes.filter(|node| node.value != Value::Null).count()
            };
            // A name that stays ambiguous costs its node, and not its section.
            is_whole && 2 * values(root) < values(&self.document.root)
        };
        PROGRESS.into_iter().find(is_lost).map(String::from)
    }

    fn wrong_value(&self, located: &[Located<'_>], account: &Account) -> Option<String> {
        let supplied = account.rebuilt.listed.iter().chain(&account.taken.listed);
        let mut excused: Vec<_> = supplied.map(|entry| entry.path.as_str()).collect();
        excused.extend(
            account
                .assumed
                .listed
                .iter()
                .map(|entry| entry.path.as_str()),
        );
        let is_wrong = |one: &&Located<'_>| {
            let own = self.nodes.get(&one.path).map(|known| &known.value);
            own != Some(&one.node.value) && !excused.iter().any(|top| is_within(&one.path, top))
        };
        // Past its cap, an account only counts.
        let is_listed_whole = account.rebuilt.omitted + account.taken.omitted == 0;
        let wrong = located.iter().find(is_wrong).filter(|_| is_listed_whole)?;
        Some(format!("{} = {:?}", wrong.path, wrong.node.value))
    }
}

fn is_apart(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.end <= b.start || b.end <= a.start
}

fn is_within(path: &str, top: &str) -> bool {
    let rest = path.strip_prefix(top);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
