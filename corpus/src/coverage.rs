//! Which rules, schema paths and versions have a sample.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use savecheck_codec::reload::Tree;
use savecheck_codec::schema::Schema;
use savecheck_codec::slot::{LUMPS, Lump};
use savecheck_codec::{Contents, Findings, Rule, Severity, rsav, sav};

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
    if findings.first_error().is_none() {
        let versions = versions(contents).into_iter();
        features.extend(versions.map(|version| Feature::Version(contents.format.name, version)));
    }
    if findings.worst() <= Some(Severity::Note) {
        for part in contents.parts() {
            let lump = part.name.and_then(Lump::named);
            features.extend(lump.map(|lump| Feature::Lump(lump.name)));
            let schema = lump
                .and_then(Lump::schema)
                .or((*contents.format == rsav::FORMAT).then(|| &*rsav::SCHEMA));
            if let (Some(schema), Ok(tree)) = (schema, Tree::decode(part.bytes)) {
                add_paths(schema, &tree, &mut features);
            }
        }
    }
    features
}

/// The versions that a sound save is of, if its format has any.
fn versions(contents: &Contents) -> Vec<i64> {
    let bytes = contents.bytes(None);
    if *contents.format == sav::FORMAT {
        let games = sav::slots(bytes).filter(|slot| slot.kind() == sav::SlotKind::Game);
        games.map(|slot| slot.version().into()).collect()
    } else if *contents.format == rsav::FORMAT {
        let save = rsav::Save::decode(bytes).ok();
        Vec::from_iter(save.and_then(|save| save.version()).map(i64::from))
    } else {
        Vec::new()
    }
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

/// Whether a save's bytes can break a rule. A wrong name shows only when a folder is searched.
pub fn can_have_a_sample(rule: &Rule) -> bool {
    savecheck_codec::misnamed("0.rsav.txt").total(rule) == 0
}

/// Every feature that must have a sample.
pub fn required() -> BTreeSet<Feature> {
    let schemas = LUMPS.iter().filter_map(Lump::schema);
    let paths = schemas.flat_map(|schema| {
        schema
            .places()
            .filter(|place| !place.row().is_unwanted())
            .map(|place| Feature::Path(schema.root_name, place.row().path))
    });
    let versions =
        (0..=rsav::CURRENT_VERSION).map(|version| Feature::Version(rsav::FORMAT.name, version));
    let lumps = LUMPS.iter().map(|lump| Feature::Lump(lump.name));
    savecheck_ops::check::rules()
        .filter(|rule| can_have_a_sample(rule))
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
    let covered = of(corpus)?;
    let required = required();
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
