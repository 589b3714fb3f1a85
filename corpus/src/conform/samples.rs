//! The corpus's samples as cases.

use anyhow::{Context, Result};
use savecheck_codec::{Class, Data, Rule, Severity};

use super::case::{Case, Expect, Format, Layer, rule};
use super::sentence::{INTRODUCTION, Sentence};
use super::{disk, verdict};
use crate::{Corpus, Sample};

/// The samples of these formats. `crafted` tells which layer a rule belongs to.
pub(super) fn cases(corpus: &Corpus, formats: &[Format], crafted: &[Case]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for sample in corpus.samples.iter().filter(|sample| is_a_case(sample)) {
        let mut known = Format::ALL.into_iter();
        let Some(format) = known.find(|format| format.name() == sample.format()) else {
            continue;
        };
        let is_wanted = formats.contains(&format);
        let is_wanted_as_container =
            format == Format::Rsav && formats.contains(&Format::Reload) && tests_container(sample);
        if !is_wanted && !is_wanted_as_container {
            continue;
        }
        let data = disk::read(&corpus.root.join(&sample.path))?;
        if is_wanted_as_container {
            cases.push(as_container(sample, data.clone())?);
        }
        if is_wanted {
            cases.push(as_recorded(sample, format, data, crafted)?);
        }
    }
    Ok(cases)
}

/// Limits of size are savecheck's own, a reader has no game, and a disputed rule binds nobody.
fn is_a_case(sample: &Sample) -> bool {
    sample.generate.is_none() && sample.against.is_none() && !sample.game_loads
}

fn as_recorded(sample: &Sample, format: Format, data: Data, crafted: &[Case]) -> Result<Case> {
    let rules = rules_of(&sample.rules).context(sample.path.clone())?;
    let errors = rules.iter().filter(|rule| rule.severity == Severity::Error);
    // One error is enough to reject a save, so the lowest layer that has one decides.
    let layer = errors.map(|rule| layer_of(rule, format, crafted)).min();
    let expect = Expect::for_worst(rules.iter().map(|rule| rule.severity).max());
    Ok(Case {
        name: sample.path.clone(),
        format,
        layer: layer.unwrap_or(Layer::Structure),
        expect,
        rules: sample.rules.clone(),
        origin: sample.origin,
        about: sample.about.clone(),
        proves: grounds(expect, &sample.rules)?,
        data,
    })
}

fn layer_of(rule: &Rule, format: Format, crafted: &[Case]) -> Layer {
    let breaks_it = |case: &&Case| case.format == format && case.rules == [rule.id];
    match crafted.iter().find(breaks_it) {
        Some(case) => case.layer,
        None if rule.class == Class::Value => Layer::Values,
        None => Layer::Structure,
    }
}

/// The RSAV samples that a RELOAD reader gets: those with a fault in the container, and one real
/// save of each version.
fn tests_container(sample: &Sample) -> bool {
    let is_typical = sample.is_valid() && sample.path.ends_with("-typical.rsav");
    is_typical || !container_rules(sample).is_empty()
}

fn container_rules(sample: &Sample) -> Vec<String> {
    let mut ids = sample.rules.clone();
    ids.retain(|id| rule(id).is_some_and(|rule| rule.class != Class::Value));
    ids
}

/// An RSAV sample as a document, of whose nodes nothing is asked.
fn as_container(sample: &Sample, data: Data) -> Result<Case> {
    let Data::File(bytes) = &data else {
        anyhow::bail!("{} is not a file", sample.path);
    };
    let expect = verdict::of_reload(bytes).expect;
    let rules = container_rules(sample);
    let file_name = sample.path.rsplit('/').next().unwrap_or_default();
    let place = format!("rsav/{}", file_name.trim_end_matches(".rsav"));
    Ok(Case {
        name: Case::name_for(Format::Reload, expect, &place),
        format: Format::Reload,
        layer: Layer::Structure,
        expect,
        origin: sample.origin,
        about: sample.about.clone(),
        proves: grounds(expect, &rules)?,
        rules,
        data,
    })
}

fn rules_of(ids: &[String]) -> Result<Vec<&'static Rule>> {
    let find = |id: &String| rule(id).with_context(|| format!("there is no rule {id}"));
    ids.iter().map(find).collect()
}

/// What a save proves that was not made for one sentence: its rules, and what they ask of a reader.
pub(super) fn grounds(expect: Expect, rules: &[String]) -> Result<Vec<Sentence>> {
    let duty = match expect {
        Expect::Accept => "must accept a save that has no error",
        Expect::Reject => "must reject the save",
        Expect::Either => "may accept or reject it",
    };
    let rules = rules_of(rules)?.into_iter();
    let mut sentences: Vec<_> = rules.map(Sentence::of_rule).collect();
    sentences.push(Sentence::quoted(INTRODUCTION, duty)?.clone());
    Ok(sentences)
}
