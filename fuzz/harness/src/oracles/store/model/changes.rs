//! Which files of a slot a save replaces and removes.

use savecheck_codec::Files;
use savecheck_codec::slot::LumpSet;

use super::refusal::{refuse_if, require_writable};
use super::slots::lump_set;
use super::{Entry, Refusal};

#[derive(Default)]
pub(super) struct LumpChanges<'a> {
    pub(super) put: Vec<(String, &'a [u8])>,
    pub(super) remove: Vec<String>,
}

impl<'a> LumpChanges<'a> {
    /// What makes the lumps among `new` a folder's, unless a stray or something read-only is hit.
    pub(super) fn of(folder: Option<&Entry>, new: &'a Files) -> Result<Self, Refusal> {
        let view = folder.map(Entry::view).unwrap_or_default();
        let old_lumps = lump_set(&view);
        let new_lumps = LumpSet::of(new);
        let mut changes = Self::default();
        let mut kept = Vec::new();
        for (name, bytes) in new.iter().filter(|(name, _)| new_lumps.has(name)) {
            // A file keeps the letter case that it has.
            let twin = || view.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
            let Some((name, old)) = view.get_key_value(name).or_else(twin) else {
                changes.put.push((name.clone(), bytes));
                continue;
            };
            refuse_if(!old_lumps.has(name) || old.is_folder(), Refusal::Stray)?;
            kept.push(name);
            if old.bytes() != Some(bytes) {
                require_writable(Some(old))?;
                changes.put.push((name.clone(), bytes));
            }
        }
        for (name, old) in view.iter() {
            if old.is_file() && old_lumps.has(name) && !kept.contains(&name) {
                require_writable(Some(old))?;
                changes.remove.push(name.clone());
            }
        }
        if !changes.is_empty() {
            require_writable(folder)?;
        }
        Ok(changes)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.put.is_empty() && self.remove.is_empty()
    }
}
