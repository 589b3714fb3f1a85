//! Which rules, schema paths and versions have a sample.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use savecheck::Contents;
use savecheck_codec::reload::Tree;
use savecheck_codec::schema::Schema;
use savecheck_codec::slot::{LUMPS, Lump};
use savecheck_codec::{Findings, Severity, rsav, sav};

use crate::Corpus;

/// Something that a sample can show.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// It breaks the rule with this id.
    Rule(&'static str),
    /// It is valid, and has this path of the schema with this root.
    Path(&'static str, &'static str),
    /// It is valid, and has this lump.
    Lump(&'static str),
    /// It is of this format and version.
    Version(&'static str, i64),
}

impl std::fmt::Display for Feature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Rule(id) => write!(f, "rule {id}"),
            Self::Path(root, path) => write!(f, "path {path} of {root}"),
            Self::Lump(name) => write!(f, "lump {name}"),
            Self::Version(format, version) => write!(f, "{format} version {version}"),
        }
    }
}

/// What one save shows.
pub fn features(contents: &Contents, findings: &Findings) -> BTreeSet<Feature> {
    let mut features: BTreeSet<_> = findings
        .counts()
        .map(|(rule, _)| Feature::Rule(rule.id))
        .collect();
    let sound = |bytes| Some(bytes).filter(|_| findings.first_error().is_none());
    let games = contents
        .as_file_of(&sav::FORMAT)
        .and_then(sound)
        .into_iter()
        .flat_map(sav::slots)
        .filter(|slot| slot.is_used());
    features.extend(games.map(|slot| Feature::Version("sav", slot.word(0).into())));
    let version = contents
        .as_file_of(&rsav::FORMAT)
        .and_then(|bytes| rsav::Save::decode(bytes).ok()?.version());
    features.extend(version.map(|version| Feature::Version("rsav", version)));
    if findings.worst() <= Some(Severity::Note) {
        for (name, bytes) in contents.parts() {
            let lump = name.and_then(Lump::named);
            features.extend(lump.map(|lump| Feature::Lump(lump.name)));
            let schema = lump
                .and_then(Lump::schema)
                .or(contents.as_file_of(&rsav::FORMAT).map(|_| &*rsav::SCHEMA));
            if let (Some(schema), Ok(tree)) = (schema, Tree::decode(bytes)) {
                add_paths(schema, &tree, &mut features);
            }
        }
    }
    features
}

fn add_paths(schema: &'static Schema, tree: &Tree, features: &mut BTreeSet<Feature>) {
    let mut open = vec![(tree.root(), schema.root())];
    while let Some((node, place)) = open.pop() {
        for (child, place) in node
            .children()
            .filter_map(|child| Some((child, place.child(child.name())?)))
        {
            features.insert(Feature::Path(schema.root_name, place.row().path));
            open.push((child, place));
        }
    }
}

/// Every feature that must have a sample.
pub fn required() -> BTreeSet<Feature> {
    let schemas = LUMPS.iter().filter_map(Lump::schema);
    let paths = schemas.flat_map(|schema| {
        schema
            .places()
            .map(|place| Feature::Path(schema.root_name, place.row().path))
    });
    let versions = (0..=rsav::CURRENT_VERSION).map(|version| Feature::Version("rsav", version));
    let lumps = LUMPS.iter().map(|lump| Feature::Lump(lump.name));
    savecheck::rules()
        .map(|rule| Feature::Rule(rule.id))
        .chain(paths)
        .chain(versions)
        .chain(lumps)
        .collect()
}

/// For each feature, the paths of the samples that show it, in the order in which they were added.
///
/// # Errors
/// If a sample cannot be read.
pub fn of(corpus: &Corpus) -> Result<BTreeMap<Feature, Vec<&str>>> {
    let mut covered = BTreeMap::<_, Vec<_>>::new();
    for sample in &corpus.samples {
        let contents = corpus.read(sample)?;
        for feature in features(&contents, &corpus.check(sample, &contents)?) {
            covered
                .entry(feature)
                .or_default()
                .push(sample.path.as_str());
        }
    }
    Ok(covered)
}

/// Prints each feature with its samples, and says whether every required one has any.
///
/// # Errors
/// If a sample cannot be read.
pub fn print(corpus: &Corpus) -> Result<bool> {
    let (covered, required) = (of(corpus)?, required());
    for (feature, samples) in &covered {
        println!(
            "{:70} {:3}  {}",
            feature.to_string(),
            samples.len(),
            samples[0]
        );
    }
    let missing: Vec<_> = required
        .iter()
        .filter(|feature| !covered.contains_key(feature))
        .collect();
    missing
        .iter()
        .for_each(|feature| println!("no sample has the {feature}"));
    println!(
        "{} of {} rules, paths, lumps and versions have a sample.",
        required.len() - missing.len(),
        required.len()
    );
    Ok(missing.is_empty())
}
