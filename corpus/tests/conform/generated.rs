//! Generated cases: their verdicts are true, they find unusual faults, and they shrink.

use std::fs;

use savecheck_corpus::conform::{Format, Savecheck};
use serde_json::Value as Json;

use crate::readers::Reader;
use crate::report_of;

fn cases(report: &Json) -> &[Json] {
    report["cases"].as_array().unwrap()
}

/// The cases that were shrunk and kept.
fn shrunk(report: &Json) -> Vec<&Json> {
    let kept = cases(report).iter().filter(|case| !case["kept"].is_null());
    kept.collect()
}

fn json_at(path: &Json) -> Json {
    serde_json::from_slice(&fs::read(path.as_str().unwrap()).unwrap()).unwrap()
}

#[test]
fn two_thousand_cases_find_an_unusual_value_and_shrink_it() {
    let folder = tempfile::tempdir().unwrap();
    let reader = Reader::new(Format::Tag, Some("integer-as-double"));
    let report = report_of(
        &reader,
        "--format tag --mode decode --generate 2000",
        &[],
        folder.path(),
    );
    assert_eq!(cases(&report).len(), 2000);
    let is_generated = |case: &Json| case["name"].as_str().unwrap().contains("/generated/");
    assert!(cases(&report).iter().all(is_generated));

    let [case] = shrunk(&report)[..] else {
        panic!("expected one kind of failure, found {:#?}", shrunk(&report));
    };
    assert_eq!(case["stands_for"], report["failed"]);
    let kept = &case["kept"];
    let save = fs::read(kept["save"].as_str().unwrap()).unwrap();

    let [expected, actual] = [&kept["expected"], &kept["actual"]].map(json_at);
    let integer = expected["entries"][0]["int"].as_str().unwrap();
    assert!(
        integer.parse::<i128>().unwrap().abs() > 1 << 53,
        "{integer}"
    );
    let least = format!("{} \0\0{integer}", integer.len());
    assert_eq!(
        save.escape_ascii().to_string(),
        least.as_bytes().escape_ascii().to_string()
    );
    assert!(save.len() < 100);
    assert_ne!(actual["entries"][0]["int"], integer);

    // What is kept fails again with the fault, and passes without it.
    let kept_in = [report["kept_in"].as_str().unwrap()];
    let again = |reader| report_of(reader, "--mode decode --cases", &kept_in, folder.path());
    assert_eq!(again(&reader)["failed"], 1);
    let sound = Reader::new(Format::Tag, None);
    assert_eq!(again(&sound)["passed"], 1);
}

#[test]
fn a_misread_value_and_an_unseen_fault_shrink_to_one_node() {
    let folder = tempfile::tempdir().unwrap();
    for (fault, mode) in [("unsigned-byte", "decode"), ("vli-sign-ignored", "verdict")] {
        let reader = Reader::new(Format::Reload, Some(fault));
        let line = format!("--format reload --mode {mode} --generate 150");
        let report = report_of(&reader, &line, &[], folder.path());
        let sizes: Vec<_> = shrunk(&report)
            .iter()
            .map(|case| case["size"].as_u64())
            .collect();
        assert!(
            !sizes.is_empty() && sizes.iter().all(|size| *size <= Some(23)),
            "{fault}: {sizes:?}"
        );
    }
}

#[test]
fn savecheck_passes_generated_cases_of_every_format() {
    let folder = tempfile::tempdir().unwrap();
    for (mode, count) in [
        ("verdict", 200),
        ("decode --full", 100),
        ("encode --full", 40),
    ] {
        let report = report_of(
            &Savecheck,
            &format!("--mode {mode} --generate {count}"),
            &[],
            folder.path(),
        );
        assert_eq!(report["passed"], count, "{:#?}", shrunk(&report));
        if mode != "verdict" {
            continue;
        }
        for format in Format::ALL {
            for expect in ["accept", "reject"] {
                let is_one =
                    |case: &Json| case["format"] == format.name() && case["expect"] == expect;
                assert!(
                    cases(&report).iter().any(is_one),
                    "no {format:?} case to {expect}"
                );
            }
        }
    }
}

#[test]
fn a_seed_gives_the_same_cases_with_any_number_of_jobs() {
    let folder = tempfile::tempdir().unwrap();
    let cases_of = |options: &str| {
        let line = format!("--format tag --generate 20 {options}");
        report_of(&Savecheck, &line, &[], folder.path())["cases"].clone()
    };
    assert_eq!(cases_of("--seed 7 --jobs 1"), cases_of("--seed 7 --jobs 3"));
    assert_ne!(cases_of("--seed 7"), cases_of("--seed 8"));
}
