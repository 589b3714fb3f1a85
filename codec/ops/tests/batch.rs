//! A batch holds only so much, however many different findings its saves have.

use std::path::Path;

use savecheck_codec::Findings;
use savecheck_ops::report::{Batch, Policy, Prospects, Report};

#[test]
fn findings_that_do_not_fold_are_given_out_along_the_way_and_none_is_lost() {
    const SAVES: usize = 40_000;
    let rule = savecheck_game::rules().next().unwrap();
    let mut batch = Batch::default();
    let mut pieces = Vec::new();
    for number in 0..SAVES {
        let mut findings = Findings::default();
        findings.add(
            rule,
            0..1,
            "state/current_map",
            format_args!("found map {number}"),
        );
        let name = format!("{number}.rsav");
        let report = Report {
            path: Path::new(&name),
            format: "rsav",
            findings: &findings,
            policy: &Policy::default(),
        };
        let digest = report.digest(|_| &[], &Prospects::default(), false);
        pieces.push(batch.add(report.path, digest));
    }
    pieces.push(batch.finish());

    let counts = pieces.iter().map(|text| text.matches("found map").count());
    assert_eq!(counts.clone().sum::<usize>(), SAVES);
    assert!(counts.max().unwrap() < SAVES / 2);
    assert!(pieces[SAVES].contains("  40000     40000  "));
}
