//! Choosing a reader and a fault by name.

use std::path::Path;
use std::str::FromStr;

use crate::{Error, FaultInfo, Result, reload, sav, slot, tag};

/// A format that has a reader in this crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Treasure Adventure Game's save.
    Tag,
    /// The RELOAD container, without any schema.
    Reload,
    /// The slot directory.
    Slot,
    /// The legacy SAV file.
    Sav,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 4] = [Self::Tag, Self::Reload, Self::Slot, Self::Sav];

    /// The format's name, as the conformance suite spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Reload => "reload",
            Self::Slot => "slot",
            Self::Sav => "sav",
        }
    }

    /// Finds the format that has this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    /// The faults of the format's reader.
    pub fn faults(self) -> &'static [FaultInfo] {
        match self {
            Self::Tag => tag::Fault::LIST,
            Self::Reload => reload::Fault::LIST,
            Self::Slot => slot::Fault::LIST,
            Self::Sav => sav::Fault::LIST,
        }
    }

    /// Reads a save with the named fault on, or with none, and gives its values as JSON.
    ///
    /// # Errors
    ///
    /// Fails if the reader rejects the save, if the path cannot be read, or if the format has no
    /// such fault.
    pub fn read(self, path: &Path, fault: Option<&str>) -> Result<serde_json::Value> {
        match self {
            Self::Tag => tag::read(path, find_fault(fault)?),
            Self::Reload => reload::read(path, find_fault(fault)?),
            Self::Slot => slot::read(path, find_fault(fault)?),
            Self::Sav => sav::read(path, find_fault(fault)?),
        }
    }
}

fn find_fault<F: FromStr<Err = Error>>(name: Option<&str>) -> Result<Option<F>> {
    name.map(str::parse).transpose()
}
