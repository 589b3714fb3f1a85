//! From files to a slot.

use super::check::check;
use super::files::{self, MANIFEST};
use super::fix::FixBits;
use super::interpreter::Interpreter;
use super::layout::StoredLayout;
use super::lump_set::LumpSet;
use super::lumps::{self, Lump};
use super::manifest::Manifest;
use super::map_key::MapKey;
use super::map_state::MapState;
use super::merge::{Share, merge};
use super::model::Slot;
use super::names::GlobalNames;
use super::objects::ScriptObjects;
use crate::format::Files;
use crate::reload::{self, Tree};
use crate::rsav::Save;
use crate::{Error, Findings};

impl Slot {
    /// Reads a slot and applies every rule. No upgrade is applied, and stray files are ignored.
    ///
    /// # Errors
    /// [`Error::Damaged`] if it has an error.
    pub fn decode(files: &Files) -> Result<Self, Error> {
        check(files).require_sound()?;
        Self::read(files)
    }

    /// As [`decode`](Self::decode), but wrong values are let through, so that they can be mended.
    ///
    /// # Errors
    /// [`Error::Damaged`] if it has an error that is not about a value, or one that kept other
    /// checks from running.
    pub fn decode_lenient(files: &Files) -> Result<Self, Error> {
        Self::decode_checked(files, &check(files))
    }

    /// As [`decode_lenient`](Self::decode_lenient), for files that have just been given to
    /// [`check`], which has made these findings.
    ///
    /// # Errors
    /// As `decode_lenient`.
    pub fn decode_checked(files: &Files, findings: &Findings) -> Result<Self, Error> {
        findings.require_readable()?;
        // A wrong value in the manifest leaves the lumps' checksums unchecked.
        if !findings.is_complete() {
            findings.require_sound()?;
        }
        Self::read(files)
    }

    /// Reads files that have been found readable.
    fn read(files: &Files) -> Result<Self, Error> {
        let mut slot = Self::new(Save::globals_only());
        slot.read_other_lumps(files)?;

        let manifest = files::find(files, MANIFEST).map_or(&[][..], |(_, bytes)| bytes);
        let manifest = reload::decode(manifest).into_result()?;
        slot.save.tree = merge(&shares(files)?, StoredLayout::of(&manifest));
        slot.manifest = Manifest::from_document(&manifest);
        slot.fix_bits.clear_needed(&slot.save.tree);
        Ok(slot)
    }

    /// Reads the lumps that are neither shares nor the manifest.
    fn read_other_lumps(&mut self, files: &Files) -> Result<(), Error> {
        let lump_set = LumpSet::of(files);
        for (name, bytes) in files {
            if let Some(key) = MapKey::from_lump_name(name) {
                self.maps.insert(key, MapState::decode(key.part, bytes)?);
            } else if let Some(lump) = Lump::named(name) {
                self.read_lump(lump, bytes)?;
            } else if lump_set.has(name) {
                let name = name.to_ascii_lowercase();
                self.unknown_lumps.insert(name, bytes.clone());
            }
        }
        Ok(())
    }

    fn read_lump(&mut self, lump: &Lump, bytes: &[u8]) -> Result<(), Error> {
        let tree = || Tree::decode(bytes);
        match lump.name {
            files::VERSION => {
                self.game_version = bytes.first_chunk().copied().map(u32::from_le_bytes);
            }
            files::FIX_BITS => {
                let bytes = bytes.to_vec();
                self.fix_bits = FixBits { bytes };
            }
            lumps::OBJECTS => self.objects = Some(ScriptObjects { tree: tree()? }),
            lumps::INTERPRETER => self.interpreter = Some(Interpreter { tree: tree()? }),
            lumps::NAMES => self.global_names = Some(GlobalNames { tree: tree()? }),
            _ => {}
        }
        Ok(())
    }
}

/// The shares that are there, in the order of the lump table.
fn shares(files: &Files) -> Result<Vec<Share<'_>>, Error> {
    let mut shares = Vec::new();
    for lump in lumps::shares() {
        if let Some((_, bytes)) = files::find(files, lump.name) {
            shares.push(Share {
                lump: lump.name,
                document: reload::decode(bytes).into_result()?,
            });
        }
    }
    Ok(shares)
}
