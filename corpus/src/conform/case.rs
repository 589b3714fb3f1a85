//! One case: a save, what a reader must do with it, and why.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use savecheck_codec::{Data, Rule, Severity};
use serde::{Deserialize, Serialize};

use super::disk;
use super::sentence::Sentence;
use crate::Origin;

/// A format that has a reference decoder, and so can have cases.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Treasure Adventure Game's save
    Tag,
    /// The RELOAD container, with any nodes
    Reload,
    /// OHRRPGCE's save, in a RELOAD container
    Rsav,
    /// OHRRPGCE's legacy file
    Sav,
    /// The slot directory
    Slot,
}

impl Format {
    /// Every one.
    pub const ALL: [Self; 5] = [Self::Tag, Self::Reload, Self::Rsav, Self::Sav, Self::Slot];

    /// As in `--format`. It is also the name of the format's page in the specification.
    pub fn name(self) -> &'static str {
        self.in_savecheck().name
    }

    /// The product's implementation of it.
    pub fn in_savecheck(self) -> &'static savecheck_codec::Format {
        match self {
            Self::Tag => &savecheck_codec::tag::FORMAT,
            Self::Reload => &savecheck_codec::reload::FORMAT,
            Self::Rsav => &savecheck_codec::rsav::FORMAT,
            Self::Sav => &savecheck_codec::sav::FORMAT,
            Self::Slot => &savecheck_codec::slot::FORMAT,
        }
    }

    /// How the name of a save ends.
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::Tag => ".dat",
            Self::Reload => ".reld",
            Self::Rsav => ".rsav",
            Self::Sav => ".sav",
            Self::Slot => "",
        }
    }
}

/// How much of a format a reader has to implement to pass a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// What it takes to get the values out of the bytes
    Structure,
    /// The rules that those values must obey
    Values,
    /// The limits on depth and size that are savecheck's own
    Limits,
}

/// What a reader must do with a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expect {
    /// The save has no error and no warning.
    Accept,
    /// The save has an error.
    Reject,
    /// The save has only warnings.
    Either,
}

impl Expect {
    /// The verdict on a save whose gravest finding has this severity.
    pub fn for_worst(severity: Option<Severity>) -> Self {
        match severity {
            Some(Severity::Error) => Self::Reject,
            Some(Severity::Warning) => Self::Either,
            Some(Severity::Note) | None => Self::Accept,
        }
    }
}

impl Display for Expect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Accept => "must accept",
            Self::Reject => "must reject",
            Self::Either => "may accept or reject",
        })
    }
}

/// A save, and what a reader must do with it. Its fields are the keys of `cases.json`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Case {
    /// Also its path in an export.
    pub name: String,
    /// The format to read it as.
    pub format: Format,
    /// The layer that it tests.
    pub layer: Layer,
    /// The verdict.
    pub expect: Expect,
    /// The ids of the rules that it breaks.
    pub rules: Vec<String>,
    /// Who wrote its bytes.
    pub origin: Origin,
    /// What is special about it.
    pub about: String,
    /// The sentences of the specification that it proves.
    pub proves: Vec<Sentence>,
    /// The save. In a folder, a name with a `/` is that of a file in an inner folder.
    #[serde(skip, default = "no_data")]
    pub data: Data,
}

fn no_data() -> Data {
    Data::File(Vec::new())
}

impl Case {
    /// The name of a case, from its place below the folder of its format.
    pub(super) fn name_for(format: Format, expect: Expect, place: &str) -> String {
        let folder = match expect {
            Expect::Accept => "valid",
            Expect::Reject | Expect::Either => "invalid",
        };
        format!("{folder}/{}/{place}{}", format.name(), format.suffix())
    }

    /// The last part of its name.
    pub(super) fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// The path of its values in an export, unless it has an error.
    pub(super) fn values_path(&self) -> Option<String> {
        (self.expect != Expect::Reject).then(|| format!("values/{}.json", self.name))
    }

    /// The path of the full form of its values, where that says more than the short form.
    pub(super) fn full_values_path(&self) -> Option<String> {
        let has_two_forms = matches!(self.format, Format::Sav | Format::Slot);
        let has_values = self.expect != Expect::Reject;
        (has_two_forms && has_values).then(|| format!("values/{}.full.json", self.name))
    }

    /// Writes the save below a folder, under the case's name, and returns its path.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn write_below(&self, folder: &Path) -> Result<PathBuf> {
        let path = folder.join(&self.name);
        disk::write(&path, &self.data)?;
        Ok(path)
    }

    /// Whether this system can hold the names of its files.
    pub fn can_be_held(&self) -> bool {
        disk::can_hold(&self.data)
    }

    /// The bytes of each of its files.
    pub(super) fn files(&self) -> Vec<&[u8]> {
        match &self.data {
            Data::File(bytes) => vec![bytes],
            Data::Folder(files) => files.values().map(Vec::as_slice).collect(),
        }
    }

    /// How many bytes it has in all.
    pub fn size(&self) -> usize {
        self.files().iter().map(|bytes| bytes.len()).sum()
    }
}

/// The rule with this id, as the specification's page of rules has it.
pub(super) fn rule(id: &str) -> Option<&'static Rule> {
    savecheck_ops::check::rules().find(|rule| rule.id == id)
}
