//! A named test for each sample: its record, its verdict, its round trips and its snapshot.

use std::panic;
use std::sync::LazyLock;

use libtest_mimic::{Arguments, Failed, Trial};
use savecheck_corpus::verify::{self, Reading};
use savecheck_corpus::{Corpus, Sample, coverage};
use savecheck_difference::clip;

static CORPUS: LazyLock<Corpus> = LazyLock::new(|| Corpus::own().unwrap());

fn main() {
    let mut trials = vec![
        Trial::test("no_file_or_snapshot_is_unrecorded", no_strays),
        Trial::test("every_rule_path_lump_and_version_has_a_sample", no_gaps),
    ];
    for sample in &CORPUS.samples {
        trials.push(Trial::test(&sample.path, move || holds(sample)));
    }
    silence_instas_panics();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// This harness captures no output, and such a panic says less than the test's own failure.
fn silence_instas_panics() {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let message = panic.payload_as_str().unwrap_or_default();
        if !message.starts_with("snapshot assertion for") {
            usual_hook(panic);
        }
    }));
}

fn no_strays() -> Result<(), Failed> {
    none(&verify::strays(&CORPUS))
}

fn no_gaps() -> Result<(), Failed> {
    let covered = coverage::of(&CORPUS)?;
    let required = coverage::required();
    let missing = required
        .iter()
        .filter(|feature| !covered.contains_key(feature));
    none(&missing.map(ToString::to_string).collect::<Vec<_>>())
}

fn none(problems: &[String]) -> Result<(), Failed> {
    if problems.is_empty() {
        Ok(())
    } else {
        Err(clip(&problems.join("\n")).into())
    }
}

/// Both checks always run, since it is the snapshot that names the field of a lost finding.
fn holds(sample: &Sample) -> Result<(), Failed> {
    let describe = |error: anyhow::Error| format!("{}: {error:#}", sample.path);
    let reading = Reading::of(&CORPUS, sample).map_err(describe)?;
    let mut problems = Vec::new();
    problems.extend(reading.verify_record().err().map(describe));
    if !insta_accepts(sample, &reading.snapshot) {
        problems.push(match reading.verify_snapshot() {
            Err(error) => describe(error),
            Ok(()) => format!("{}: insta refuses its snapshot", sample.path),
        });
    }
    if problems.is_empty() {
        Ok(())
    } else {
        Err(problems.join("\n").into())
    }
}

/// insta decides, and writes the `.snap.new` file, so that all of its tools and settings work.
fn insta_accepts(sample: &Sample, snapshot: &str) -> bool {
    let (folder, name) = sample.path.rsplit_once('/').expect(&sample.path);
    let assertion = || {
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(CORPUS.root.join("snapshots").join(folder));
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name, snapshot));
    };
    panic::catch_unwind(assertion).is_ok()
}
