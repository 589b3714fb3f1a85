//! The fixed cases are what they say, by the references and by savecheck alike.

use std::collections::{BTreeMap, BTreeSet};

use savecheck_codec::{Contents, Data, Severity};
use savecheck_corpus::conform::{Case, Detail, Expect, Format, Mode, Savecheck, Trial, verdict};
use savecheck_fuzz::reference::slot::{journal, lumps};

use crate::{CASES, assert_none};

/// Each of these has one fault, for which savecheck blames another field or gives two findings.
const BLAMED_ELSEWHERE: [&str; 7] = [
    "invalid/tag/integer/letter-after-many-digits.dat",
    "invalid/reload/vli/name-index-in-11-bytes.reld",
    "invalid/reload/vli/child-count-in-11-bytes.reld",
    "invalid/reload/vli/name-count-wraps-at-8-bits.reld",
    "invalid/reload/rsav/byte-changed.reld",
    "invalid/slot/crc/five-bytes",
    "invalid/slot/crc/three-bytes",
];

fn savecheck_passes(mode: Mode) {
    let trial = Trial {
        program: &Savecheck,
        mode,
        detail: Detail::Full,
        must_accept_warnings: true,
    };
    let mut problems = Vec::new();
    let mut formats = BTreeSet::new();
    for case in CASES.iter().filter(|case| trial.takes(case)) {
        formats.insert(case.format);
        let outcome = trial.run(case).unwrap();
        let stderr = outcome.answer.stderr;
        if let Some(failure) = outcome.failure {
            problems.push(format!("{}: {} {stderr}", case.name, failure.message));
        }
    }
    assert_none(&problems);
    assert!(formats.contains(&Format::Slot) && formats.len() >= 4);
}

#[test]
fn savecheck_gives_every_verdict() {
    savecheck_passes(Mode::Verdict);
}

#[test]
fn savecheck_decodes_every_case() {
    savecheck_passes(Mode::Decode);
}

#[test]
fn savecheck_encodes_every_case() {
    savecheck_passes(Mode::Encode);
}

#[test]
fn the_references_agree_with_each_plan() {
    let mut problems = Vec::new();
    for case in CASES.iter() {
        let Data::File(file) = &case.data else {
            continue;
        };
        let verdict = verdict::of_file(case.format, file);
        // The legacy reference does not look for a transfer as text, and sees only an odd length.
        let is_beyond_it = case.name.starts_with("invalid/sav/transfer/");
        if verdict.expect != case.expect && !is_beyond_it {
            problems.push(format!("{}: {verdict:?}", case.name));
        }
    }
    assert_none(&problems);
}

/// The ids of the rules of one severity that savecheck finds a case to break.
fn broken_rules(case: &Case, severity: Severity) -> Vec<&'static str> {
    let mut data = case.data.clone();
    if let Data::Folder(files) = &mut data {
        // The codec gets a journal already laid over the slot, and its folders as empty files.
        let inner = files.keys().filter_map(|name| name.split_once('/'));
        let of_journal = inner.filter(|(folder, _)| lumps::is_journal(folder));
        let folders = of_journal.map(|(folder, _)| (folder.to_owned(), Vec::new()));
        *files = journal::settled(files).into_iter().chain(folders).collect();
    }
    let findings = Contents::new(case.format.in_savecheck(), data).check();
    let rules = findings.counts().map(|(rule, _)| rule);
    let rules = rules.filter(|rule| rule.severity == severity);
    rules.map(|rule| rule.id).collect()
}

#[test]
fn each_case_breaks_its_rule_and_a_valid_one_breaks_none() {
    let mut problems = Vec::new();
    for case in CASES.iter() {
        let errors = broken_rules(case, Severity::Error);
        let warnings = broken_rules(case, Severity::Warning);
        let is_named = |id: &&str| case.rules.iter().any(|named| named == id);
        let is_as_said = match case.expect {
            Expect::Accept => errors.is_empty() && warnings.is_empty() && case.rules.is_empty(),
            Expect::Either => errors.is_empty() && warnings.iter().any(is_named),
            Expect::Reject if BLAMED_ELSEWHERE.contains(&&case.name[..]) => !errors.is_empty(),
            Expect::Reject => !errors.is_empty() && errors.iter().all(is_named),
        };
        if !is_as_said {
            problems.push(format!(
                "{} {:?}: {errors:?} {warnings:?}",
                case.name, case.rules
            ));
        }
    }
    assert_none(&problems);
}

#[test]
fn each_case_has_a_name_of_its_own_and_a_sentence() {
    let mut problems = Vec::new();
    let mut names = BTreeMap::new();
    for case in CASES.iter() {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "/-_.".contains(c);
        if !case.name.chars().all(is_plain) {
            problems.push(format!("{} has an awkward character", case.name));
        }
        if names.insert(case.name.to_ascii_lowercase(), case).is_some() {
            problems.push(format!("{} is the name of two cases", case.name));
        }
        if case.proves.is_empty() || case.about.is_empty() {
            problems.push(format!("{} does not say what it is for", case.name));
        }
    }
    // In an export, no case may lie inside another's folder.
    for name in names.keys() {
        let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);
        if names.contains_key(folder) {
            problems.push(format!("{name} is inside another case"));
        }
    }
    assert_none(&problems);
}
