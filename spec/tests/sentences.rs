//! Every sentence of the formats' pages has a conformance case, or a recorded reason to have none.

use std::collections::BTreeSet;
use std::fs;

use savecheck_corpus::Corpus;
use savecheck_corpus::conform::{self, Format, Sentence};
use serde::Deserialize;

const PAGES: [&str; 6] = ["tag", "reload", "rsav", "sav", "slot", "limits"];

/// `no-case.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Excuses {
    excuse: Vec<Excuse>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Excuse {
    page: String,
    why: String,
    /// The anchors of sections that are excused whole.
    #[serde(default)]
    sections: Vec<String>,
    /// Words of single sentences.
    #[serde(default)]
    quotes: Vec<String>,
}

#[test]
fn every_normative_sentence_has_a_case() {
    let cases = conform::fixed_cases(&Corpus::own().unwrap(), &Format::ALL).unwrap();
    let proved: BTreeSet<_> = cases.iter().flat_map(|case| &case.proves).collect();
    let text = fs::read_to_string(savecheck_spec::book().with_file_name("no-case.toml")).unwrap();
    let excuses: Excuses = toml::from_str(&text).unwrap();

    let mut problems = Vec::new();
    let mut excused = BTreeSet::new();
    for Excuse {
        page,
        why,
        sections,
        quotes,
    } in &excuses.excuse
    {
        assert!(!why.is_empty());
        for anchor in sections {
            let section = format!("{page}.md#{anchor}");
            let sentences = Sentence::of_page(page).filter(|sentence| sentence.section == section);
            let count = excused.len();
            excused.extend(sentences);
            if excused.len() == count {
                problems.push(format!("no-case.toml: {section} has no sentence to excuse"));
            }
        }
        for quote in quotes {
            match Sentence::quoted(page, quote) {
                Ok(sentence) if proved.contains(sentence) => {
                    problems.push(format!("no-case.toml: \"{quote}\" has a case"));
                }
                Ok(sentence) => _ = excused.insert(sentence),
                Err(error) => problems.push(format!("no-case.toml: {error}")),
            }
        }
    }
    for page in PAGES {
        assert!(
            Sentence::of_page(page).any(|sentence| proved.contains(sentence)),
            "{page}"
        );
        for sentence in Sentence::of_page(page) {
            if !proved.contains(sentence) && !excused.contains(sentence) {
                problems.push(format!("{}: {}", sentence.section, sentence.text));
            }
        }
    }
    assert!(
        problems.is_empty(),
        "Give each sentence a case in corpus/src/conform/crafted, or a reason in spec/no-case.toml:\n{}",
        problems.join("\n")
    );
}
