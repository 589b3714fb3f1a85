//! `samples.toml`, the record of every sample.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use savecheck_codec::rsav::Save;
use savecheck_codec::slot::Slot;
use savecheck_codec::{Contents, Data, Files, Findings, Format, Severity};
use savecheck_game::{Comparison, Game};
use savecheck_ops::report::Status;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Who wrote a sample's bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// A game, in real play
    Player,
    /// A game or its engine, in a state that was set up for the purpose
    EngineWritten,
    /// Another implementation of the format
    PeerWritten,
    /// savecheck itself
    SavecheckWritten,
    /// A person or a script, byte by byte or by damaging another sample
    Crafted,
}

/// What the real engine was seen to do with a save.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// It died.
    Crash,
    /// It would not load the save.
    Refused,
    /// It read out of bounds, which is fatal with bounds checks and silent in a release.
    OutOfBounds,
    /// It took more than four seconds of processor time.
    Hang,
    /// The leader could not walk.
    Stuck,
    /// The load menu did not offer the slot.
    Hidden,
    /// It showed an error, and played on.
    ErrorShown,
    /// It saved the game again with another value.
    SilentChange,
    /// It played, and saved the game again as it was.
    Intact,
    /// It gave a removed or blank value its default.
    DefaultTaken,
}

impl Outcome {
    /// Whether this verdict is true of a save with this outcome.
    pub fn allows(self, verdict: Status) -> bool {
        match self {
            Self::Crash | Self::Refused | Self::OutOfBounds => verdict == Status::Error,
            Self::Hang | Self::Stuck | Self::Hidden | Self::ErrorShown | Self::SilentChange => {
                verdict != Status::Ok
            }
            Self::Intact => verdict != Status::Error,
            Self::DefaultTaken => true,
        }
    }

    /// What happened, as the words that follow "the engine".
    pub fn description(self) -> &'static str {
        match self {
            Self::Crash => "crashed",
            Self::Refused => "refused to load it",
            Self::OutOfBounds => "read out of bounds",
            Self::Hang => "hung",
            Self::Stuck => "left the leader unable to walk",
            Self::Hidden => "did not offer it in the load menu",
            Self::ErrorShown => "showed an error and played on",
            Self::SilentChange => "changed a value in silence",
            Self::Intact => "played it intact",
            Self::DefaultTaken => "took a default value",
        }
    }
}

/// The games that a sample is checked against, as paths in the corpus.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Against {
    /// As `--game`.
    pub game: String,
    /// As `--old-game`.
    pub old_game: Option<String>,
    /// As `--game-version`.
    pub version: Option<u32>,
}

/// How to make a sample that cannot be kept as files.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Generate {
    /// A file of so many zero bytes.
    Zeros(usize),
    /// A folder of so many empty files.
    Files(usize),
    /// A slot that has both `tags.bin` and `TAGS.BIN`.
    TwinNames,
}

impl Generate {
    fn data(self) -> Result<Data> {
        Ok(match self {
            Self::Zeros(len) => Data::File(vec![0; len]),
            Self::Files(count) => {
                let empty_file = |index: usize| (index.to_string(), Vec::new());
                Data::Folder(Files::from_iter((0..count).map(empty_file)))
            }
            Self::TwinNames => {
                let mut files = Slot::new(Save::globals_only()).encode()?;
                files.insert("TAGS.BIN".into(), Vec::new());
                Data::Folder(files)
            }
        })
    }
}

/// One sample's record.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    /// `valid` or `invalid`, the format, and the name.
    pub path: String,
    /// Who wrote the bytes.
    pub origin: Origin,
    /// The game that it is a save of.
    pub game: String,
    /// Where it came from, and what is special about it.
    pub about: String,
    /// An SPDX expression.
    pub licence: String,
    /// Of the file; for a slot, of its files' names, sizes and bytes. Absent if generated.
    pub sha256: Option<String>,
    /// Every rule of warning or error severity that it breaks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    /// The game loads it well though savecheck objects, which is a fault in the specification.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub game_loads: bool,
    /// What the real engine did with these very bytes, if that was observed.
    pub engine: Option<Outcome>,
    /// Set if it breaks its rules only beside a game.
    pub against: Option<Against>,
    /// Set if it is not stored.
    pub generate: Option<Generate>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Index {
    #[serde(default)]
    pub(crate) sample: Vec<Sample>,
}

/// A folder of samples with their records.
#[derive(Debug)]
pub struct Corpus {
    /// The folder.
    pub root: PathBuf,
    /// In the order in which they were added.
    pub samples: Vec<Sample>,
}

impl Corpus {
    pub(crate) const INDEX: &str = "samples.toml";

    /// The project's own.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn own() -> Result<Self> {
        Self::open(Path::new(env!("CARGO_MANIFEST_DIR")))
    }

    /// Reads a corpus's records.
    ///
    /// # Errors
    /// If they cannot be read.
    pub fn open(root: &Path) -> Result<Self> {
        let index: Index =
            toml::from_str(&fs::read_to_string(root.join(Self::INDEX)).context(Self::INDEX)?)
                .context(Self::INDEX)?;
        Ok(Self {
            root: root.to_owned(),
            samples: index.sample,
        })
    }

    /// A sample's bytes.
    ///
    /// # Errors
    /// If they cannot be read, or are of no known format.
    pub fn read(&self, sample: &Sample) -> Result<Contents> {
        let Some(generate) = sample.generate else {
            return read_whole(&self.root.join(&sample.path));
        };
        let format = Format::named(sample.format()).context("its folder names no format")?;
        Ok(Contents::new(format, generate.data()?))
    }

    /// What savecheck finds in a sample, beside its games if it has any.
    ///
    /// # Errors
    /// If a game cannot be read.
    pub fn check(&self, sample: &Sample, contents: &Contents) -> Result<Findings> {
        let Some(against) = &sample.against else {
            return Ok(contents.check());
        };
        let open = |path: &String| Game::open(&self.root.join(path));
        let game = open(&against.game)?;
        let old_game = against.old_game.as_ref().map(open).transpose()?;
        let comparison = Comparison {
            game: Some(&game),
            old_game: old_game.as_ref(),
            version: against.version,
            names: None,
        };
        Ok(savecheck_ops::check::check(contents, &comparison)?)
    }
}

impl Sample {
    /// The format that its folder says it has.
    pub fn format(&self) -> &str {
        self.path.split('/').nth(1).unwrap_or_default()
    }

    /// Whether it is meant to have no error and no warning.
    pub fn is_valid(&self) -> bool {
        self.path.starts_with("valid/")
    }

    /// Whether one of its rules is an error.
    pub fn has_error(&self) -> bool {
        savecheck_ops::check::rules().any(|rule| {
            rule.severity == Severity::Error && self.rules.iter().any(|id| id == rule.id)
        })
    }
}

/// Reads a save, and gives a slot's stray files their bytes too.
pub(crate) fn read_whole(path: &Path) -> Result<Contents> {
    let mut contents = savecheck_store::read(path, None)?;
    if let Data::Folder(files) = &mut contents.data {
        for (name, bytes) in files
            .iter_mut()
            .filter(|(name, bytes)| bytes.is_empty() && path.join(name).is_file())
        {
            *bytes = fs::read(path.join(name))?;
        }
    }
    Ok(contents)
}

pub(crate) fn sha256(contents: &Contents) -> String {
    let mut hasher = Sha256::new();
    match &contents.data {
        Data::File(bytes) => hasher.update(bytes),
        Data::Folder(files) => files.iter().for_each(|(name, bytes)| {
            hasher.update(format!("{name} {}\n", bytes.len()));
            hasher.update(bytes);
        }),
    }
    hex::encode(hasher.finalize())
}

/// The ids of the rules of warning or error severity that are broken, sorted.
pub(crate) fn faults(findings: &Findings) -> Vec<String> {
    let faults = findings
        .counts()
        .filter(|(rule, _)| rule.severity > Severity::Note);
    faults
        .map(|(rule, _)| rule.id.to_owned())
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .collect()
}
