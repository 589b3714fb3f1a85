//! From saves on a contributor's disk to a change that is ready to commit.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use savecheck_codec::Contents;
use savecheck_ops::sample::{free_text, wanted};
use savecheck_store::{Destination, Existing, Inputs};

use crate::sample::{Index, faults, read_whole, sha256};
use crate::{Corpus, Origin, Sample, coverage, snapshot, verify};

/// What the contributor says of the saves.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// Save files or slot folders
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Who wrote the bytes
    #[arg(long, value_enum)]
    origin: Origin,
    /// The game that it is a save of, with its version if you know it
    #[arg(long)]
    game: String,
    /// Where it came from, and what is special about it
    #[arg(long, default_value = "Contributed")]
    about: String,
    /// The licence that you give it, as an SPDX expression
    #[arg(long, alias = "license", default_value = "MIT OR Apache-2.0")]
    licence: String,
    /// Its name in the corpus [default: the game's and the file's]
    #[arg(long)]
    name: Option<String>,
    /// A rule that it is meant to break; give each
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    expect: Vec<String>,
    /// The game loads it well although savecheck objects: record a fault in the specification
    #[arg(long)]
    game_loads: bool,
    /// Overwrite its free text, such as names and the build machine, with x's
    #[arg(long, conflicts_with = "keep_text")]
    blank: bool,
    /// Publish its free text as it is
    #[arg(long)]
    keep_text: bool,
}

struct Addition {
    sample: Sample,
    contents: Contents,
    snapshot: String,
}

/// Adds every file, or none.
///
/// # Errors
/// If one of them cannot be added, with nothing left behind.
pub fn run(mut corpus: Corpus, options: &Options) -> Result<()> {
    ensure!(
        options.name.is_none() || options.files.len() == 1,
        "--name is for one file"
    );
    ensure!(
        [&options.game, &options.about, &options.licence]
            .iter()
            .all(|text| !text.trim().is_empty()),
        "the game, --about and the licence cannot be empty"
    );
    let mut known: std::collections::BTreeSet<_> = coverage::of(&corpus)?.into_keys().collect();
    let mut additions = Vec::new();
    for path in &options.files {
        println!("{}", path.display());
        let addition = prepare(&corpus, path, options)
            .with_context(|| format!("{} was not added, nor anything else", path.display()))?;
        let findings = addition.contents.check();
        let new: Vec<_> = coverage::features(&addition.contents, &findings)
            .into_iter()
            .filter(|feature| known.insert(feature.clone()))
            .collect();
        new.iter().for_each(|feature| println!("  adds: {feature}"));
        let is_from_game = matches!(options.origin, Origin::Player | Origin::EngineWritten);
        if let Some(wanted) = wanted(&addition.contents).filter(|_| is_from_game) {
            println!("  wanted, if it is {}. {}", wanted.kind, wanted.reason);
        } else if new.is_empty() {
            println!(
                "  adds no rule, path or version that other samples lack; a real save is welcome all the same"
            );
        }
        for unknown in findings
            .iter()
            .filter(|finding| finding.rule.id == "schema/unknown-node")
        {
            println!(
                "  has a node that the specification does not know: {}",
                unknown.field
            );
        }
        corpus.samples.push(addition.sample.clone());
        additions.push(addition);
    }
    let mut written = Vec::new();
    write(&corpus.root, &additions, &mut written).inspect_err(|_| {
        written
            .iter()
            .for_each(|path| drop(fs::remove_file(path).or_else(|_| fs::remove_dir_all(path))));
    })?;
    for Addition { sample, .. } in &additions {
        println!(
            "Added corpus/{0}. Read corpus/snapshots/{0}.snap, then commit.",
            sample.path
        );
    }
    Ok(())
}

fn prepare(corpus: &Corpus, path: &Path, options: &Options) -> Result<Addition> {
    let original = read_whole(path)?;
    let refuse_twin = |contents: &Contents| match corpus
        .samples
        .iter()
        .find(|other| other.sha256 == Some(sha256(contents)))
    {
        Some(twin) => bail!("the corpus has these bytes already, as {}", twin.path),
        None => Ok(()),
    };
    refuse_twin(&original)?;
    let findings = original.check();
    findings.iter().for_each(|finding| println!("  {finding}"));
    let rules = faults(&findings);
    let mut expected = options.expect.clone();
    expected.sort();
    expected.dedup();
    ensure!(
        !rules.is_empty() || expected.is_empty() && !options.game_loads,
        "savecheck finds nothing wrong with it"
    );
    ensure!(
        rules == expected || options.game_loads && expected.is_empty(),
        "if it is damaged, add `--expect {}`; if the game loads it well, add `--game-loads`",
        rules.join(","),
    );

    let text = free_text(&original)?;
    text.lines
        .iter()
        .for_each(|line| println!("  text: {line}"));
    ensure!(
        text.lines.is_empty() || options.blank || options.keep_text,
        "the text above would be public; add --blank to overwrite it, or --keep-text"
    );
    let contents = if options.blank {
        text.blanked
    } else {
        original.clone()
    };
    ensure!(
        text.can_be_blanked || !options.blank,
        "blanking would change what is wrong with it; use --keep-text if the text is harmless"
    );
    refuse_twin(&contents)?;
    verify::round_trip(&contents, &contents.check())?;

    let sample = Sample {
        path: format!(
            "{}/{}/{}",
            if rules.is_empty() { "valid" } else { "invalid" },
            contents.format.name,
            name(path, &contents, options)?
        ),
        origin: options.origin,
        game: options.game.clone(),
        about: format!(
            "{}{}",
            options.about,
            if contents == original {
                ""
            } else {
                " (its free text is blanked)"
            }
        ),
        licence: options.licence.clone(),
        sha256: Some(sha256(&contents)),
        rules,
        game_loads: options.game_loads,
        engine: None,
        against: None,
        generate: None,
    };
    let is_taken = corpus
        .samples
        .iter()
        .any(|other| other.path.eq_ignore_ascii_case(&sample.path));
    ensure!(
        !is_taken && !corpus.root.join(&sample.path).exists(),
        "{} exists; give another name with --name",
        sample.path
    );
    Ok(Addition {
        snapshot: snapshot::render(&contents, &contents.check())?,
        sample,
        contents,
    })
}

/// A name that is plain on every system, with the extension that detection may need.
fn name(path: &Path, contents: &Contents, options: &Options) -> Result<String> {
    let extension = contents.format.extension;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let wanted = options
        .name
        .clone()
        .unwrap_or_else(|| format!("{} {stem}", options.game))
        .to_lowercase();
    let words = wanted
        .trim_end_matches(extension)
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    ensure!(
        !name.is_empty(),
        "give it a name of letters and digits with --name"
    );
    Ok(name + extension)
}

/// The index is written last, in one step. `written` lists what to remove if this fails.
fn write(root: &Path, additions: &[Addition], written: &mut Vec<PathBuf>) -> Result<()> {
    for Addition {
        sample,
        contents,
        snapshot,
    } in additions
    {
        let path = root.join(&sample.path);
        let snapshot_path = snapshot::path(&root.join("snapshots"), &sample.path);
        written.extend([path.clone(), snapshot_path.clone()]);
        crate::put(&path, contents)?;
        crate::put_bytes(&snapshot_path, snapshot::to_file(snapshot).as_bytes())?;
    }
    let index = root.join(Corpus::INDEX);
    let more = toml::to_string(&Index {
        sample: additions
            .iter()
            .map(|addition| addition.sample.clone())
            .collect(),
    })?;
    let text = format!("{}\n{more}", fs::read_to_string(&index)?);
    let destination = Destination {
        path: &index,
        existing: Existing::Replace,
        inputs: &Inputs::default(),
    };
    destination.stream(|out| Ok(out.write_all(text.as_bytes())?))
}
