//! What a folder holds, and what reading a path gives.

use std::borrow::Cow;

use savecheck_codec::slot::{self, Lump, LumpSet, README_TEXT};
use savecheck_codec::{Contents, Files, Format};

use super::{Entries, Entry, Refusal, split};

pub(super) const STAGING: &str = ".staging";
pub(super) const PENDING: &str = ".pending";
const REMOVALS: &str = ".remove";
const README: &str = "README.TXT";
const FIX_BITS: &str = "fixbits.bin";

pub(super) fn is_manifest(name: &str) -> bool {
    name.eq_ignore_ascii_case("manifest.bin")
}

/// Tells the lumps among a folder's entries, by its manifest.
pub(super) fn lump_set(entries: &Entries) -> LumpSet {
    let manifests = entries.iter().filter(|(name, _)| is_manifest(name));
    let files = manifests.filter_map(|(name, entry)| Some((name.clone(), entry.bytes()?.into())));
    LumpSet::of(&files.collect())
}

fn is_unpacked_game(path: &str) -> bool {
    split(path).1.to_lowercase().ends_with(".rpgdir")
}

/// A folder, which these take `self` to be.
impl Entry {
    /// Whether it has a save that counts and is not in place yet.
    pub(crate) fn has_pending(&self) -> bool {
        self.get(PENDING).is_some_and(Self::is_folder)
    }

    /// Its entries as a reader sees them, with a pending save laid over them.
    pub(crate) fn view(&self) -> Cow<'_, Entries> {
        let mut view = self.entries().map(Cow::Borrowed).unwrap_or_default();
        if let Some(mut pending) = self.get(PENDING).and_then(Self::entries).cloned() {
            let removals = pending.remove(REMOVALS);
            let removals = removals.as_ref().and_then(Self::bytes).unwrap_or_default();
            for name in str::from_utf8(removals).unwrap().split('\n') {
                view.to_mut().remove(name);
            }
            view.to_mut().append(&mut pending);
        }
        view
    }

    /// Finishes a pending save, and discards a staged one.
    pub(crate) fn settle(&mut self) {
        for journal in [STAGING, PENDING] {
            if self.get(journal).is_some_and(Self::is_folder) {
                *self.entries_mut().unwrap() = self.view().into_owned();
                self.take(journal);
                self.modified = None;
            }
        }
    }

    /// Its lumps, and the other names with no bytes; `None` if it has no lump.
    pub(crate) fn files(&self) -> Option<Files> {
        let view = self.view();
        let lumps = lump_set(&view);
        let mut files = Files::new();
        let mut has_lump = false;
        for (name, entry) in view.iter() {
            if !lumps.has(name) {
                files.insert(name.clone(), Vec::new());
            } else if let Some(bytes) = entry.bytes() {
                files.insert(name.clone(), bytes.into());
                has_lump = true;
            }
        }
        has_lump.then_some(files)
    }

    pub(crate) fn as_save(&self) -> Option<Contents> {
        Some(Contents::new(&slot::FORMAT, self.files()?))
    }

    /// Whether it holds no more than a killed write leaves.
    pub(crate) fn is_vacant(&self) -> bool {
        let is_left = |name: &String| [STAGING, PENDING, ".lock"].contains(&name.as_str());
        self.is_folder() && self.view().keys().all(is_left)
    }

    /// Whether it is a slot, when it is reached by this path.
    pub(crate) fn is_slot(&self, path: &str) -> bool {
        let mut has_own_readme = false;
        let mut telling_lumps = 0;
        let mut remnants = 0;
        let mut others = 0;
        for (name, entry) in self.view().iter() {
            if name.eq_ignore_ascii_case(README) {
                has_own_readme |= entry.bytes() == Some(README_TEXT.as_bytes());
            }
            if name == README || name.eq_ignore_ascii_case(FIX_BITS) {
                remnants += 1;
            } else if !name.eq_ignore_ascii_case(README) && Lump::named(name).is_some() {
                telling_lumps += 1;
            } else if !name.starts_with('.') {
                others += 1;
            }
        }
        let is_numbered = split(path).1.bytes().all(|byte| byte.is_ascii_digit());
        let has_some_lump = telling_lumps >= 1 || remnants >= 1 && others == 0;
        let is_slot = has_own_readme || telling_lumps >= 2 || is_numbered && has_some_lump;
        is_slot && !is_unpacked_game(path)
    }
}

/// The root, which these take `self` to be.
impl Entry {
    pub(crate) fn has_slot_at(&self, path: &str) -> bool {
        self.reach(path).is_some_and(|entry| entry.is_slot(path))
    }

    /// Whether a slot's pending save has yet to replace or remove what is at this path.
    pub(crate) fn is_claimed(&self, path: &str) -> bool {
        let (folder, name) = split(path);
        let Some(pending) = self.get(folder).and_then(|slot| slot.get(PENDING)) else {
            return false;
        };
        let removals = pending.get(REMOVALS).and_then(Self::bytes);
        let removals = String::from_utf8_lossy(removals.unwrap_or_default());
        let is_removed = removals.split('\n').any(|removed| removed == name);
        let is_put = name != REMOVALS && pending.get(name).is_some() && self.has_slot_at(folder);
        is_removed || is_put
    }

    /// A folder stands for itself, and a lump for its slot.
    pub(crate) fn slot_of<'a>(&self, path: &'a str) -> Option<&'a str> {
        let entry = self.reach(path)?;
        let (folder, name) = split(path);
        if entry.is_folder() {
            return Some(path);
        }
        let is_lump = entry.is_file() && Lump::named(name).is_some() && self.has_slot_at(folder);
        is_lump.then_some(folder)
    }

    pub(crate) fn read(
        &self,
        path: &str,
        format: Option<&'static Format>,
    ) -> Result<Contents, Refusal> {
        match (format, self.slot_of(path)) {
            (Some(format), _) if format.is_folder() => self.read_slot(path),
            (None, Some(folder)) if is_unpacked_game(folder) => Err(Refusal::NotASlot),
            (None, Some(folder)) => self.read_slot(folder),
            _ => self.read_file(path, format),
        }
    }

    fn read_slot(&self, path: &str) -> Result<Contents, Refusal> {
        let folder = self.follow(path)?.ok_or(Refusal::Io)?;
        folder.as_save().ok_or(Refusal::NotASlot)
    }

    pub(super) fn read_file(
        &self,
        path: &str,
        format: Option<&'static Format>,
    ) -> Result<Contents, Refusal> {
        let bytes = self.reach(path).and_then(Self::bytes).ok_or(Refusal::Io)?;
        match format {
            Some(format) => Ok(Contents::new(format, bytes.to_vec())),
            None => Contents::detect(bytes.to_vec(), split(path).1).or(Err(Refusal::Codec)),
        }
    }

    /// The files of any folder, as an engine reads them.
    pub(crate) fn read_folder(&self, path: &str) -> Result<Option<Files>, Refusal> {
        match self.follow(path)? {
            Some(entry) if entry.is_folder() => Ok(entry.files()),
            Some(_) => Err(Refusal::Io),
            None => Ok(None),
        }
    }
}
