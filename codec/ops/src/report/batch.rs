//! The report on many saves, in which a finding that several of them have is given once.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::mem;
use std::path::Path;

use hashbrown::HashMap;
use savecheck_codec::text::printable;
use savecheck_codec::{Rule, Severity};

use super::block::{Evidence, Gutter, Place, title};
use super::digest::{Digest, Entry, Subject};
use super::saves::{Save, Saves};
use super::style::{BOLD, heading, paint, severity_label, shown};
use super::verdict::INCOMPLETE;

/// About how many bytes of findings may wait to be folded with those of later saves.
const MOST_HELD_BYTES: usize = 4 << 20;

/// Folds the reports of many saves into one, as styled text.
///
/// Its memory is bounded: when too much is waiting, it gives that out and starts afresh. A finding
/// may then be given again, for the later saves.
#[derive(Debug, Default)]
pub struct Batch {
    /// How many saves have been added.
    saves: usize,
    held: Held,
    /// By severity, the gravest first, and then by the rule's id.
    counts: BTreeMap<(Reverse<Severity>, &'static str), RuleCount>,
}

#[derive(Debug)]
struct RuleCount {
    rule: &'static Rule,
    saves: usize,
    findings: usize,
}

/// The findings that have not been given out yet.
#[derive(Debug, Default)]
struct Held {
    /// In the order in which they were met.
    groups: Vec<Group>,
    /// The saves that are not fully checked.
    incomplete: BTreeMap<Severity, Saves>,
    bytes: usize,
}

#[derive(Debug)]
struct Group {
    subject: Subject,
    /// In the order in which they were met.
    cases: Vec<Case>,
    case_numbers: HashMap<Likeness, usize>,
}

/// What two findings of a group share if they are the same finding.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Likeness {
    message: String,
    lump: Option<String>,
    /// Without its keys, since one item is in another inventory slot for each player.
    field: String,
}

/// One finding, and the saves that have it.
#[derive(Debug)]
struct Case {
    /// As much of the place as is the same in all of them.
    place: Place,
    /// From the first of them.
    evidence: Evidence,
    saves: Saves,
}

impl Batch {
    /// Adds the next save. Returns text that cannot wait for the end, which is mostly none.
    #[must_use]
    pub fn add(&mut self, path: &Path, digest: Digest) -> String {
        let number = self.saves;
        self.saves += 1;
        for &(severity, rule, findings) in &digest.counts {
            let count = self.counts.entry((Reverse(severity), rule.id));
            let count = count.or_insert(RuleCount {
                rule,
                saves: 0,
                findings: 0,
            });
            count.saves += 1;
            count.findings += findings;
        }
        if !digest.entries.is_empty() || digest.incompleteness.is_some() {
            let path = path.into();
            self.held.add(&Save { number, path }, digest);
        }
        if self.held.bytes <= MOST_HELD_BYTES {
            return String::new();
        }
        mem::take(&mut self.held).into_text(None)
    }

    /// The findings that have not been given out, and the count by rule.
    pub fn finish(mut self) -> String {
        let mut text = mem::take(&mut self.held).into_text(Some(self.saves));
        if !self.counts.is_empty() {
            text += &fmt::from_fn(|f| self.write_counts(f)).to_string();
        }
        text
    }

    fn write_counts(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", paint(BOLD, "  Saves  Findings  Rule"))?;
        for (&(Reverse(severity), _), count) in &self.counts {
            let rule = heading(severity, count.rule);
            writeln!(f, "{:7}  {:8}  {rule}", count.saves, count.findings)?;
        }
        writeln!(f)
    }
}

impl Held {
    fn add(&mut self, save: &Save, digest: Digest) {
        self.bytes += size_of::<Save>() + save.path.as_os_str().len();
        if let Some(severity) = digest.incompleteness {
            self.incomplete.entry(severity).or_default().add(save);
        }
        for entry in digest.entries {
            self.bytes += self.group_for(&entry.subject).add(save, entry);
        }
    }

    /// There are hardly more groups than rules, so a search is quick.
    fn group_for(&mut self, subject: &Subject) -> &mut Group {
        let mut subjects = self.groups.iter().map(|group| &group.subject);
        let index = subjects.position(|known| known == subject);
        let index = index.unwrap_or_else(|| {
            self.groups.push(Group {
                subject: subject.clone(),
                cases: Vec::new(),
                case_numbers: HashMap::new(),
            });
            self.groups.len() - 1
        });
        &mut self.groups[index]
    }

    /// `all_saves` is the size of the batch, if it has ended.
    fn into_text(mut self, all_saves: Option<usize>) -> String {
        self.groups
            .sort_by_key(|group| Reverse(group.subject.severity));
        let text = fmt::from_fn(|f| {
            for group in &self.groups {
                group.write(f, all_saves)?;
            }
            for (&severity, saves) in &self.incomplete {
                let label = severity_label(severity);
                match saves.only() {
                    Some(path) => writeln!(f, "{label}: {} is {INCOMPLETE}\n", shown(path))?,
                    None => writeln!(f, "{label}: {} are {INCOMPLETE}\n", saves.names())?,
                }
            }
            Ok(())
        });
        text.to_string()
    }
}

impl Group {
    /// Returns about how many more bytes the group holds, or will take as text.
    fn add(&mut self, save: &Save, entry: Entry) -> usize {
        let mut bytes = size_of::<Save>() + save.path.file_name().map_or(0, |name| name.len());
        let likeness = Likeness {
            message: entry.message,
            lump: entry.place.lump.clone(),
            field: without_keys(&entry.place.field),
        };
        if let Some(&number) = self.case_numbers.get(&likeness) {
            let case = &mut self.cases[number];
            keep_what_is_shared(&mut case.place, &entry.place);
            case.saves.add(save);
            return bytes;
        }
        bytes += size_of::<(Case, Likeness)>() + entry.evidence.lines.len();
        bytes += likeness.message.len() + 2 * likeness.field.len();
        let mut saves = Saves::default();
        saves.add(save);
        self.case_numbers.insert(likeness, self.cases.len());
        self.cases.push(Case {
            place: entry.place,
            evidence: entry.evidence,
            saves,
        });
        bytes
    }

    fn write(&self, f: &mut Formatter<'_>, all_saves: Option<usize>) -> fmt::Result {
        writeln!(f, "{}", title(self.subject.severity, self.subject.rule))?;
        let mut gutter = Gutter::default();
        for case in &self.cases {
            gutter = case.evidence.gutter;
            writeln!(f, "{}", gutter.arrow(case.whereabouts(all_saves)))?;
            f.write_str(&case.evidence.lines)?;
        }
        if let Some(advice) = &self.subject.advice {
            writeln!(f, "{}", gutter.help(advice))?;
        }
        writeln!(f)
    }
}

impl Case {
    /// Such as ``2 saves, in `state/gold`: saves/{0.rsav, 3.rsav}``.
    fn whereabouts(&self, all_saves: Option<usize>) -> impl Display {
        fmt::from_fn(move |f| {
            if let Some(path) = self.saves.only() {
                return f.write_str(&self.place.in_save(path));
            }
            let count = self.saves.len();
            let is_in_all = all_saves == Some(count);
            write!(f, "{}{count} saves", if is_in_all { "all " } else { "" })?;
            if let Some(lump) = &self.place.lump {
                write!(f, ", {}", printable(lump))?;
            }
            write!(f, "{}", self.place.within_file())?;
            if !is_in_all {
                write!(f, ": {}", self.saves.names())?;
            }
            Ok(())
        })
    }
}

/// Leaves out the offset if another place has another, and puts `*` for each key that differs.
fn keep_what_is_shared(place: &mut Place, other: &Place) {
    if place.offset != other.offset {
        place.offset = None;
    }
    if place.field != other.field {
        let steps = place.field.split('/').zip(other.field.split('/'));
        let shared = steps.map(|(own, other)| {
            if own == other {
                own.to_owned()
            } else {
                step_without_key(own)
            }
        });
        place.field = shared.collect::<Vec<_>>().join("/");
    }
}

fn without_keys(field: &str) -> String {
    let steps: Vec<_> = field.split('/').map(step_without_key).collect();
    steps.join("/")
}

fn step_without_key(step: &str) -> String {
    let parts = step.split_once('[').zip(step.rsplit_once(']'));
    match parts {
        Some(((name, _), (_, after))) => format!("{name}[*]{after}"),
        None => step.to_owned(),
    }
}
