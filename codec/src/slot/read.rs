use super::lumps::{self, Content, Lump, LumpSet};
use super::{
    Files, FixBits, GlobalNames, Interpreter, Manifest, MapKey, MapState, ScriptObjects, Slot,
    check, share,
};
use crate::Error;
use crate::reload::Tree;
use crate::rsav::Save;

impl Slot {
    /// Reads a slot and applies every rule. No upgrade is applied, and stray files are ignored.
    ///
    /// # Errors
    /// [`Error::Damaged`] if it has an error.
    pub fn decode(files: &Files) -> Result<Self, Error> {
        check(files).require_sound()?;
        let lump_set = LumpSet::of(files);
        let mut slot = Self::new(Save::globals_only());
        let mut shares = Vec::new();
        for (name, bytes) in files.iter().filter(|(name, _)| lump_set.has(name)) {
            let tree = || Tree::decode(bytes);
            match Lump::named(name).map(|lump| (lump.name, lump.content)) {
                None => {
                    _ = slot
                        .unknown_lumps
                        .insert(name.to_ascii_lowercase(), bytes.clone())
                }
                Some((name, Content::Share)) => shares.push((name, tree()?)),
                Some((lumps::MANIFEST, _)) => slot.manifest = Manifest::from_tree(tree()?),
                Some((lumps::VERSION, _)) => {
                    slot.game_version = bytes.first_chunk().copied().map(u32::from_le_bytes)
                }
                Some((lumps::FIX_BITS, _)) => slot.fix_bits = FixBits(bytes.clone()),
                Some((lumps::OBJECTS, _)) => slot.objects = Some(ScriptObjects { tree: tree()? }),
                Some((lumps::INTERPRETER, _)) => {
                    slot.interpreter = Some(Interpreter { tree: tree()? })
                }
                Some((lumps::NAMES, _)) => slot.global_names = Some(GlobalNames { tree: tree()? }),
                Some(_) => {
                    if let Some(key) = MapKey::from_lump_name(name) {
                        slot.maps.insert(key, MapState::decode(key.part, bytes)?);
                    }
                }
            }
        }
        shares.sort_by_key(|(name, _)| lumps::shares().position(|lump| lump.name == *name));
        slot.save.tree = share::merge(&shares, &slot.manifest.layout());
        slot.fix_bits.clear_needed(&slot.save);
        Ok(slot)
    }
}
