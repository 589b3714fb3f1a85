//! The folded report on many saves, unfolded again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::Findings;
use savecheck_ops::report::{Batch, Policy, Prospects, Report};

use crate::expect::same_items;
use crate::generate::edges;
use crate::oracles::promises::{rule, unstyled};

/// Rules as a report heads them, the gravest first.
const RULES: [(&str, &str); 3] = [
    ("error", "schema/out-of-range"),
    ("warning", "game/missing-item"),
    ("note", "schema/obsolete-node"),
];
const MESSAGES: [&str; 2] = ["found one", "found another"];
const MOST_SAVES: usize = 30;

/// The findings of each save of a batch.
#[derive(Debug)]
pub struct Saves(Vec<Vec<Found>>);

#[derive(Debug, Clone)]
struct Found {
    /// Its place in [`RULES`].
    rule: usize,
    message: &'static str,
    /// Its field's key, and its offset.
    position: usize,
}

impl Arbitrary<'_> for Saves {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let found = |u: &mut Unstructured<'_>| {
            Ok(Found {
                rule: u.choose_index(RULES.len())?,
                message: u.choose(&MESSAGES)?,
                position: u.int_in_range(1..=2)?,
            })
        };
        let mut saves = Vec::new();
        for _ in 0..u.int_in_range(1..=5)? {
            let mut findings = edges::list(u, 2, found)?;
            findings.truncate(5);
            saves.extend(vec![findings; u.int_in_range(1..=8)?]);
        }
        saves.truncate(MOST_SAVES);
        Ok(Self(saves))
    }
}

fn name(number: usize) -> String {
    format!("saves/{number:02}.rsav")
}

fn heading(rule: usize) -> String {
    let (severity, id) = RULES[rule];
    format!("{severity}[{id}]")
}

/// Each finding is given once with exactly the saves that have it, and each rule is counted.
pub fn folds_and_loses_nothing(saves: &Saves) {
    let mut expected = BTreeMap::<_, BTreeSet<_>>::new();
    for (number, findings) in saves.0.iter().enumerate() {
        for found in findings {
            let key = (heading(found.rule), found.message.to_owned());
            expected.entry(key).or_default().insert(number);
        }
    }
    let text = report_on(saves);
    let (findings, table) = text
        .split_once("  Saves  Findings  Rule\n")
        .unwrap_or((&text, ""));
    same_items("the findings", expected, unfold(findings, saves.0.len()));

    let mut rows = Vec::new();
    for rule in 0..RULES.len() {
        let count = |save: &Vec<Found>| save.iter().filter(|found| found.rule == rule).count();
        let counts: Vec<_> = saves
            .0
            .iter()
            .map(count)
            .filter(|&count| count > 0)
            .collect();
        let total: usize = counts.iter().sum();
        if total > 0 {
            rows.push(format!("{:7}  {total:8}  {}", counts.len(), heading(rule)));
        }
    }
    let found = table.trim_end().lines().map(String::from);
    same_items("the count by rule", rows, found);
}

/// No save has bytes to show, so each message has a line to itself.
fn report_on(saves: &Saves) -> String {
    let mut batch = Batch::default();
    let mut text = String::new();
    for (number, found) in saves.0.iter().enumerate() {
        let mut findings = Findings::default();
        for one in found {
            let bytes = one.position..one.position + 1;
            let field = format!("a[{}]/b", one.position);
            findings.add(rule(RULES[one.rule].1), bytes, field, one.message);
        }
        let name = name(number);
        let report = Report {
            path: Path::new(&name),
            format: "rsav",
            findings: &findings,
            policy: &Policy::default(),
        };
        let digest = report.digest(|_| &[], &Prospects::default(), true);
        text += &batch.add(report.path, digest);
    }
    unstyled(&(text + &batch.finish()))
}

/// For each heading and message, the numbers of the saves.
fn unfold(text: &str, all: usize) -> BTreeMap<(String, String), BTreeSet<usize>> {
    let mut cases = BTreeMap::new();
    for block in text.split_terminator("\n\n") {
        let (heading, _) = block.split_once(": ").expect(block);
        for case in block.split("--> ").skip(1) {
            let mut lines = case.lines();
            let saves = numbers(lines.next().expect(block), all);
            let (_, message) = lines
                .next()
                .and_then(|line| line.split_once("| "))
                .expect(block);
            let earlier = cases.insert((heading.to_owned(), message.to_owned()), saves);
            assert!(earlier.is_none(), "not folded: {block}");
        }
    }
    cases
}

fn numbers(whereabouts: &str, all: usize) -> BTreeSet<usize> {
    let number = |name: &str| name[..2].parse::<usize>().expect(whereabouts);
    if whereabouts.starts_with(&format!("all {all} saves")) {
        return (0..all).collect();
    }
    let Some((count, names)) = whereabouts.split_once('{') else {
        return [number(&whereabouts["saves/".len()..])].into();
    };
    let mut numbers = BTreeSet::new();
    for range in names.split(", ") {
        let (first, last) = range.split_once(" to ").unwrap_or((range, range));
        numbers.extend(number(first)..=number(last));
    }
    let expected = format!("{} saves, ", numbers.len());
    assert!(count.starts_with(&expected), "{whereabouts}");
    numbers
}
