use std::collections::BTreeSet;

use anyhow::{Result, bail};
use savecheck_corpus::Corpus;
use savecheck_corpus::coverage::{self, Feature};

/// Each rule, with its first sample. A later sample changes the text only if it has a new outcome.
pub(crate) fn reference(corpus: &Corpus) -> Result<String> {
    let covered = coverage::of(corpus)?;
    let mut text = String::new();
    let mut group = "";
    for rule in savecheck_ops::check::rules() {
        let prefix = rule.id.split('/').next().unwrap_or_default();
        if std::mem::replace(&mut group, prefix) != prefix {
            text += &format!("## {prefix}\n\n");
        }
        let sample = match covered.get(&Feature::Rule(rule.id)) {
            Some(paths) => samples(corpus, paths),
            None if coverage::can_have_a_sample(rule) => bail!("no sample breaks {}", rule.id),
            None => "none, since no save's bytes can break it".to_owned(),
        };
        text += &format!(
            "### {}\n\n**{}**: {}.\n\n{}\n\nWhat to do: {}.\n\nBasis: {}. See [{spec}]({spec}). Sample: {sample}.\n\n",
            rule.id,
            rule.severity.name(),
            rule.summary,
            rule.explanation,
            rule.advice,
            rule.basis,
            spec = rule.spec,
        );
    }
    Ok(text.trim_end().to_owned() + "\n")
}

/// The first of a rule's samples, and the first with each outcome that the engine was seen to have.
fn samples(corpus: &Corpus, paths: &[&str]) -> String {
    let mut outcomes = BTreeSet::new();
    let mut shown = Vec::new();
    for &path in paths {
        let record = corpus.samples.iter().find(|sample| sample.path == path);
        let link = link(corpus, path);
        match record.and_then(|record| record.engine) {
            Some(outcome) if outcomes.insert(outcome) => {
                shown.push(format!("{link} (the engine {})", outcome.description()));
            }
            None if shown.is_empty() => shown.push(link),
            _ => {}
        }
    }
    shown.join(", ")
}

/// A link to a sample, or to its record if it is not stored.
fn link(corpus: &Corpus, path: &str) -> String {
    if corpus.root.join(path).exists() {
        format!("[`{path}`](../../corpus/{path})")
    } else {
        format!("[`{path}`](../../corpus/samples.toml), generated")
    }
}
