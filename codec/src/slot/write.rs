//! From a slot to its files.

use super::files::{FIX_BITS, MANIFEST, README, README_TEXT, VERSION};
use super::lumps::{self, Lump};
use super::model::Slot;
use super::seal::seal;
use super::split::Split;
use crate::Error;
use crate::error::invalid;
use crate::format::Files;
use crate::text::printable;

impl Slot {
    /// Builds the files. Fix bits are cleared for upgrades that the save needs.
    ///
    /// The values are not judged here: [`check`](super::check) the files for that.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a tree cannot be encoded, one of the [limits](crate::limits) is
    /// passed, or an unknown lump's name is not allowed.
    pub fn encode(&self) -> Result<Files, Error> {
        let mut names = self.unknown_lumps.keys();
        if let Some(name) = names.find(|name| Lump::named(name).is_some()) {
            let name = printable(name);
            return Err(invalid!("`{name}` is a known lump, not an unknown one"));
        }
        let split = Split::new(&self.save.tree);
        let layout = split.layout()?;

        let mut files = self.unknown_lumps.clone();
        for lump in lumps::shares() {
            if lump.required || !split.is_empty(lump.name) {
                files.insert(lump.name.into(), split.encode(lump.name)?);
            }
        }
        self.encode_other_lumps(&mut files)?;

        let manifest = seal(&self.manifest, &files, Some(&layout))?;
        files.insert(MANIFEST.into(), manifest);
        files.insert(README.into(), README_TEXT.into());
        Ok(files)
    }

    /// Adds the listed lumps that are neither shares nor unknown.
    fn encode_other_lumps(&self, files: &mut Files) -> Result<(), Error> {
        if let Some(objects) = &self.objects {
            files.insert(lumps::OBJECTS.into(), objects.tree.encode()?);
        }
        if let Some(interpreter) = &self.interpreter {
            files.insert(lumps::INTERPRETER.into(), interpreter.tree.encode()?);
        }
        if let Some(names) = &self.global_names {
            files.insert(lumps::NAMES.into(), names.tree.encode()?);
        }
        for (key, state) in &self.maps {
            files.insert(key.lump_name(), state.encode()?);
        }
        if let Some(version) = self.game_version {
            files.insert(VERSION.into(), version.to_le_bytes().into());
        }
        let mut fix_bits = self.fix_bits.clone();
        fix_bits.clear_needed(&self.save.tree);
        files.insert(FIX_BITS.into(), fix_bits.bytes);
        Ok(())
    }
}
