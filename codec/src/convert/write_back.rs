//! Takes changes to a converted tree back into the legacy slot that it came from.

use std::collections::BTreeSet;

use super::converted::{Converted, convert};
use super::state::BIT_SETS;
use crate::error::Error;
use crate::id::GlobalId;
use crate::reload::TreeNode;
use crate::rsav::{LAST_GLOBAL, Save};
use crate::sav::layout::TAGS;
use crate::sav::{Element, LegacyFile, LegacySlot, Shape};
use crate::value::Value;

impl Converted {
    /// Changes the words of `slot` in `file` so that it converts to `wanted`, which is a changed
    /// clone of [`save`](Self::save).
    ///
    /// # Errors
    /// [`Error::NoRoom`] if no words give that tree. `file` is then of no further use.
    pub fn write_back(
        &self,
        wanted: Save,
        slot: LegacySlot<'_>,
        file: &mut LegacyFile,
    ) -> Result<(), Error> {
        self.write_words(&wanted, slot, file)?;
        self.write_globals(&wanted, slot, file)?;
        write_bit_sets(&wanted, slot, file)?;

        // What was written is a guess at the inverse of the conversion, and this is its proof.
        let bytes = file.slot_bytes(slot.index);
        let result = convert(slot.with_bytes(&bytes), self.misfits);
        let result = result.map_err(|_| Error::NoRoom)?.save;
        if normalised(result)? != normalised(wanted)? {
            return Err(Error::NoRoom);
        }
        Ok(())
    }

    /// A clone's nodes keep their ids, so each can be compared with what it was.
    fn write_words(
        &self,
        wanted: &Save,
        slot: LegacySlot<'_>,
        file: &mut LegacyFile,
    ) -> Result<(), Error> {
        for origin in &self.origins {
            let old = self.save.tree.node(origin.node).value();
            let new = wanted.tree.node(origin.node).value();
            if old == new {
                continue;
            }
            let (element, _) = Element::holding(slot.index, origin.word).ok_or(Error::NoRoom)?;
            match (element.block.shape, old, new) {
                // Two nodes share these words, so `write_bit_sets` writes them.
                (Shape::Bits(_), ..) => {}
                (Shape::Word, Value::Int(old), Value::Int(new)) => {
                    // Some words hold an id + 1, and the new one gets the same bias.
                    let bias = i64::from(slot.word(origin.word)) - old;
                    let stored = new.checked_add(bias).ok_or(Error::NoRoom)?;
                    file.put(element, Value::Int(stored))?;
                }
                _ => file.put(element, new)?,
            }
        }
        Ok(())
    }

    fn write_globals(
        &self,
        wanted: &Save,
        slot: LegacySlot<'_>,
        file: &mut LegacyFile,
    ) -> Result<(), Error> {
        let old = self.save.globals();
        let new = wanted.globals();
        let ids: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        for id in ids.into_iter().filter(|id| old.get(id) != new.get(id)) {
            let value = new.get(id).copied().unwrap_or(0);
            file.set_global(slot.index, id.0 as usize, value, slot.has_16_bit_globals())?;
        }
        Ok(())
    }
}

/// The slot keeps tags and one-time flags in one bit set, and the tree in two.
fn write_bit_sets(wanted: &Save, slot: LegacySlot<'_>, file: &mut LegacyFile) -> Result<(), Error> {
    let old = slot.bytes_of(TAGS.words());
    let mut new = old.to_vec();
    for set in BIT_SETS {
        let data = wanted.get(&format!("{}/data", set.name))?;
        let data = data.and_then(Value::bytes).unwrap_or_default();
        let share = new.iter_mut().skip(set.bytes.start).take(set.bytes.len());
        for (stored, &byte) in share.zip(data) {
            *stored = byte;
        }
    }
    if new == old {
        return Ok(());
    }
    let (element, _) = Element::holding(slot.index, TAGS.word).ok_or(Error::NoRoom)?;
    file.put(element, Value::Bytes(&new))
}

/// The tree without the differences that mean nothing.
fn normalised(mut save: Save) -> Result<Save, Error> {
    // Globals come in any order, and one of 0 need not be there.
    let all = GlobalId(0)..=GlobalId(LAST_GLOBAL as i32);
    save.export_globals(all, save.globals())?;
    // The slot says once what the tree says twice: which map the NPCs are on.
    // It is not looked up by its key, which is out of range while a negative map is being mended.
    let maps = save.tree.root().child("maps");
    if let Some(map) = maps.and_then(|maps| maps.child("map")).map(TreeNode::id) {
        let current_map = save.location().map;
        save.tree.set_value(map, current_map.0);
    }
    Ok(save)
}
