//! Which of a folder's files make up the save, and making the manifest vouch for them.

use super::files::{self, MANIFEST};
use super::lumps::Lump;
use super::manifest::{self, Manifest};
use super::seal;
use crate::Error;
use crate::format::Files;
use crate::reload::{self, NameSet};

/// Tells the files that belong to a save from the strays beside them.
#[derive(Debug, Clone, Default)]
pub struct LumpSet {
    /// In lower case.
    listed: NameSet,
}

impl LumpSet {
    /// From the manifest among `files`, as far as it can be read. No other file is looked at.
    pub fn of(files: &Files) -> Self {
        let mut listed = NameSet::default();
        if let Some((_, bytes)) = files::find(files, MANIFEST) {
            let document = reload::decode(bytes).value;
            for name in manifest::entries(&document).filter_map(|entry| entry.name) {
                listed.insert(name.to_ascii_lowercase().as_bytes());
            }
        }
        Self { listed }
    }

    /// Whether a file with this name is a lump, known or listed.
    pub fn has(&self, name: &str) -> bool {
        Lump::named(name).is_some() || self.listed.contains(name.to_ascii_lowercase().as_bytes())
    }
}

/// Makes the manifest vouch for the lumps as they now are. What else it holds is kept if it can be
/// read.
///
/// # Errors
/// [`Error::Invalid`] if the new manifest would pass one of the [limits](crate::limits).
pub fn reseal(files: &mut Files) -> Result<(), Error> {
    let lumps: Vec<_> = {
        let lump_set = LumpSet::of(files);
        let is_lump = |name: &str| lump_set.has(name) && files::is_listable(name);
        files.iter().filter(|(name, _)| is_lump(name)).collect()
    };
    let old = files::find(files, MANIFEST);
    let name = old.map_or(MANIFEST, |(name, _)| name).to_owned();
    let manifest = Manifest::salvage(old.map(|(_, bytes)| &bytes[..]));
    let bytes = seal::seal(&manifest, lumps, None)?;
    files.insert(name, bytes);
    Ok(())
}
