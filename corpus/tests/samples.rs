//! A named test for each sample: its record, its verdict, its round trips and its snapshot.

use std::sync::LazyLock;

use libtest_mimic::{Arguments, Failed, Trial};
use savecheck_corpus::{Corpus, Sample, coverage, verify};

static CORPUS: LazyLock<Corpus> = LazyLock::new(|| Corpus::own().unwrap());

fn main() {
    let samples = CORPUS
        .samples
        .iter()
        .map(|sample| Trial::test(&sample.path, move || holds(sample)));
    let whole = [
        Trial::test("no_file_or_snapshot_is_unrecorded", || {
            none(verify::strays(&CORPUS))
        }),
        Trial::test("every_rule_path_lump_and_version_has_a_sample", || {
            let covered = coverage::of(&CORPUS)?;
            none(
                coverage::required()
                    .iter()
                    .filter(|feature| !covered.contains_key(feature))
                    .map(ToString::to_string)
                    .collect(),
            )
        }),
    ];
    libtest_mimic::run(&Arguments::from_args(), samples.chain(whole).collect()).exit();
}

fn none(problems: Vec<String>) -> Result<(), Failed> {
    if problems.is_empty() {
        Ok(())
    } else {
        Err(problems.join("\n").into())
    }
}

fn holds(sample: &Sample) -> Result<(), Failed> {
    let body = verify::sample(&CORPUS, sample).map_err(|error| format!("{error:#}"))?;
    let (folder, name) = sample
        .path
        .rsplit_once('/')
        .ok_or("a sample is in a folder")?;
    let snapshot_path = CORPUS.root.join("snapshots").join(folder);
    insta::with_settings!({ snapshot_path => snapshot_path, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, body);
    });
    Ok(())
}
