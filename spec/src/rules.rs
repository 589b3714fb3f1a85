use anyhow::{Result, bail};
use savecheck_corpus::Corpus;
use savecheck_corpus::coverage::{self, Feature};

/// Each rule, with its first sample. Adding a sample therefore leaves the text as it is.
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
            Some(paths) => link(corpus, paths[0]),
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

/// A link to a sample, or to its record if it is not stored.
fn link(corpus: &Corpus, path: &str) -> String {
    if corpus.root.join(path).exists() {
        format!("[`{path}`](../../corpus/{path})")
    } else {
        format!("[`{path}`](../../corpus/samples.toml), generated")
    }
}
