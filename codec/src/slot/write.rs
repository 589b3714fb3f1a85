use super::lumps::{self, Lump};
use super::{Files, Slot, share};
use crate::error::invalid;
use crate::{Error, Value, text};

impl Slot {
    /// Builds the files. Fix bits are cleared for upgrades that the save needs.
    ///
    /// The values are not judged here: [`check`](super::check) the files for that.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a tree cannot be encoded, or an unknown lump's name is not allowed.
    pub fn encode(&self) -> Result<Files, Error> {
        let mut files = self.unknown_lumps.clone();
        if let Some(name) = files.keys().find(|name| Lump::named(name).is_some()) {
            return Err(invalid!(
                "`{}` is a known lump, not an unknown one",
                text::printable(name)
            ));
        }
        for lump in lumps::shares() {
            let share = share::share(&self.save.tree, lump.name);
            let root = share.root();
            if lump.required || root.children().next().is_some() || root.value() != Value::Null {
                files.insert(lump.name.into(), share.encode()?);
            }
        }
        let documents = [
            (
                lumps::OBJECTS,
                self.objects.as_ref().map(|objects| &objects.tree),
            ),
            (
                lumps::INTERPRETER,
                self.interpreter
                    .as_ref()
                    .map(|interpreter| &interpreter.tree),
            ),
            (
                lumps::NAMES,
                self.global_names.as_ref().map(|names| &names.tree),
            ),
        ];
        for (name, tree) in documents {
            if let Some(tree) = tree {
                files.insert(name.into(), tree.encode()?);
            }
        }
        for (key, state) in &self.maps {
            files.insert(key.lump_name(), state.encode()?);
        }
        if let Some(version) = self.game_version {
            files.insert(lumps::VERSION.into(), version.to_le_bytes().into());
        }
        let mut fix_bits = self.fix_bits.clone();
        fix_bits.clear_needed(&self.save);
        files.insert(lumps::FIX_BITS.into(), fix_bits.0);

        let mut manifest = self.manifest.clone();
        manifest.set_layout(&share::layout(&self.save.tree));
        let manifest = manifest.seal(files.iter())?;
        files.insert(lumps::MANIFEST.into(), manifest);
        files.insert(lumps::README.into(), lumps::README_TEXT.into());
        Ok(files)
    }
}
