//! Damages one RSAV file, repairs it, and holds the result to the original.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::oracles::repair::check_lines;
use savecheck_codec::{Contents, Severity, rsav};
use savecheck_ops::account::Purpose;
use savecheck_ops::repair;

use super::audit::{audit, extents, is_within};
use super::taking;
use crate::generate::damage::Damage;
use crate::reference::paths::locate;
use crate::reference::reload::{Document, Offsets, decode, read};
use crate::reference::state::State;
use crate::reference::table::{Kind, Presence, RSAV};
use crate::reference::{Node, Value};

/// Damage can cost the nodes next to it too, which lie within so many bytes.
pub(super) const NEIGHBOURHOOD: usize = 32;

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
    /// How many of them are errors.
    pub errors: usize,
    /// Why there is no repair, if there is none.
    pub refusal: Option<String>,
    /// Whether the repair is the original, byte for byte.
    pub is_exact: bool,
    /// Whether it finds nothing gone, and lists a value that the damage has reached as assumed.
    pub assumes_the_damage: bool,
    /// The first of the gold, the place, the tags and the globals that the repair lacks.
    pub lost_state: Option<&'static str>,
    /// The values of heroes that it lacks, and their bytes.
    pub lost_of_heroes: Vec<(String, Range<usize>)>,
    /// The items outside the damage that it lacks, and their bytes.
    pub lost_items: Vec<(String, Range<usize>)>,
    /// The first section outside the damage that the repair lacks altogether.
    pub lost_section: Option<String>,
    /// Each node that it lacks, though the damage is nowhere near that node's section.
    pub lost_far_away: Vec<String>,
    /// The first value that is neither the original's nor listed, or the first loss that is not.
    pub untruth: Option<String>,
    /// The first warning of the repair, if the original had none of that rule.
    pub new_warning: Option<String>,
}

impl Outcome {
    /// The first part of a player's progress that the repair lacks.
    pub fn lost_progress(&self) -> Option<String> {
        let node = self.lost_of_heroes.first().or(self.lost_items.first());
        let state = self.lost_state.map(String::from);
        state.or(node.map(|(path, _)| path.clone()))
    }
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
        let located = locate(&document.root, Some(&RSAV));
        for (one, extent) in located.iter().zip(extents(&document, &bytes)) {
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

    /// The bytes of the name table.
    pub(super) fn table(&self) -> Range<usize> {
        self.document.table..self.bytes.len()
    }

    /// The bytes of a node, with all that is in it.
    pub(super) fn extent_of(&self, path: &str) -> Option<Range<usize>> {
        Some(self.nodes.get(path)?.bytes.clone())
    }

    /// The same for each child of a node.
    pub(super) fn extents_below(&self, parent: &str) -> impl Iterator<Item = Range<usize>> {
        let is_a_child =
            move |path: &str| path.rsplit_once('/').is_some_and(|(top, _)| top == parent);
        let children = self.nodes.iter().filter(move |(path, _)| is_a_child(path));
        children.map(|(_, known)| known.bytes.clone())
    }

    /// Damages a copy, and repairs it. What is gone may be taken from `other`.
    pub fn try_out(&self, damage: &Damage, other: Option<&Contents>) -> Outcome {
        let damaged = Contents::new(&rsav::FORMAT, damage.apply(&self.bytes));
        let own = rsav::check(&self.bytes);
        let findings = damaged.check();
        let count_new = |least: Severity| {
            let counts = findings.counts().filter(|(rule, _)| rule.severity >= least);
            counts
                .map(|(rule, count)| count.saturating_sub(own.total(rule)))
                .sum()
        };
        let mut outcome = Outcome {
            findings: count_new(Severity::Warning),
            errors: count_new(Severity::Error),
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
        let account = &repaired.account;
        let root = decode(bytes).expect("the repair is no sound document");
        // To take what must not be taken is wrong even where it gives the original back.
        if let Some(other) = other.and_then(|other| decode(other.bytes(None))) {
            outcome.untruth = taking::check(&root, &other, account).err();
        }
        outcome.is_exact = bytes == self.bytes;
        if outcome.is_exact {
            return outcome;
        }
        let assumed = account.assumed.listed.iter();
        let mut assumed = assumed.filter_map(|entry| self.nodes.get(&entry.path));
        outcome.assumes_the_damage =
            account.gone.is_empty() && assumed.any(|known| damage.touches(&known.bytes));
        let located = locate(&root, Some(&RSAV));
        // A lost run can leave a false twin of a node, which gives the true one a number.
        let values = located
            .iter()
            .map(|one| (without_twin_numbers(&one.path), &one.node.value));
        let values: BTreeMap<_, _> = values.collect();
        outcome.lost_state = self.lost_state(&root);
        for (path, known) in &self.nodes {
            if values.get(&without_twin_numbers(path)) == Some(&&known.value) {
                continue;
            }
            if !damage.touches(&self.around_section_of(path)) {
                outcome.lost_far_away.push(path.clone());
            }
            if known.is_of_a_hero {
                outcome
                    .lost_of_heroes
                    .push((path.clone(), known.bytes.clone()));
            } else if known.is_an_item && !damage.touches(&known.bytes) {
                outcome.lost_items.push((path.clone(), known.bytes.clone()));
            }
        }
        outcome.lost_section = self.lost_section(&root, damage);
        // A repair that changes nothing passes on the warnings, and claims no more.
        if repaired.contents != damaged {
            let audited = audit(&self.bytes, bytes, account);
            let untruth = audited.and(check_lines(account, Purpose::Repair)).err();
            outcome.untruth = outcome.untruth.or(untruth);
        }
        let mut warnings = account.warnings.iter();
        let new_warning = warnings.find(|warning| own.total(warning.rule) == 0);
        outcome.new_warning = new_warning.map(ToString::to_string);
        outcome
    }

    /// The bytes of a node's section, and those of the nodes next to that.
    fn around_section_of(&self, path: &str) -> Range<usize> {
        let name = path.split('/').next().unwrap_or_default();
        let section = &self.nodes[name].bytes;
        // Damage anywhere in a long string makes that node unreadable from its start.
        let is_after =
            |at: &&Offsets| at.size >= section.end && at.size < section.end + NEIGHBOURHOOD;
        let next_nodes = self.document.offsets.iter().filter(is_after);
        let ends = next_nodes.map(|at| at.children);
        let end = ends.fold(section.end + NEIGHBOURHOOD, usize::max);
        let end = end.min(self.document.table);
        section.start.saturating_sub(NEIGHBOURHOOD)..end
    }

    fn lost_state(&self, root: &Node) -> Option<&'static str> {
        let [old, new] = [&self.document.root, root].map(State::of);
        let place = |state: &State| [state.map, state.x, state.y, state.facing];
        let differences = [
            ("the gold", old.gold != new.gold),
            ("the place", place(&old) != place(&new)),
            ("a tag", old.tags != new.tags),
            ("a one-time flag", old.onetime_flags != new.onetime_flags),
            ("a global", old.globals != new.globals),
        ];
        let mut lost = differences.into_iter().filter(|(_, differs)| *differs);
        lost.next().map(|(what, _)| what)
    }

    fn lost_section(&self, root: &Node, damage: &Damage) -> Option<String> {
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
                .is_some_and(|one| !damage.touches(&one.bytes));
            let values = |root: &Node| {
                let nodes = root.first(name).into_iter().flat_map(Node::descendants);
                nodes.filter(|node| node.value != Value::Null).count()
            };
            // A name that stays ambiguous costs its node, and not its section.
            is_whole && 2 * values(root) < values(&self.document.root)
        };
        PROGRESS.into_iter().find(is_lost).map(String::from)
    }
}

/// A path with no `#1` at the end of any step.
fn without_twin_numbers(path: &str) -> String {
    let steps = path.split('/');
    let steps = steps.map(|step| step.strip_suffix("#1").unwrap_or(step));
    steps.collect::<Vec<_>>().join("/")
}
