use anyhow::{Context, Result};
use savecheck_corpus::Corpus;
use savecheck_corpus::coverage::{self, Feature};

/// Each rule, with its first sample. Adding a sample therefore leaves the text as it is.
pub(crate) fn reference(corpus: &Corpus) -> Result<String> {
    let covered = coverage::of(corpus)?;
    let (mut text, mut group) = (String::new(), "");
    for rule in savecheck::rules() {
        let prefix = rule.id.split('/').next().unwrap_or_default();
        if std::mem::replace(&mut group, prefix) != prefix {
            text += &format!("## {prefix}\n\n");
        }
        let path = covered
            .get(&Feature::Rule(rule.id))
            .with_context(|| format!("no sample breaks {}", rule.id))?[0];
        let is_stored = corpus.root.join(path).exists();
        let link = format!(
            "[`{path}`](../../corpus/{})",
            if is_stored { path } else { "samples.toml" }
        );
        text += &format!(
            "### {}\n\n**{}**: {}.\n\n{}\n\nWhat to do: {}.\n\nBasis: {}. See [{spec}]({spec}). Sample: {link}{}.\n\n",
            rule.id,
            rule.severity.name(),
            rule.summary,
            rule.explanation,
            rule.advice,
            rule.basis,
            if is_stored { "" } else { ", generated" },
            spec = rule.spec,
        );
    }
    Ok(text.trim_end().to_owned() + "\n")
}
