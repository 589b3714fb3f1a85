//! What a write gives, and what it leaves on the disk.

use savecheck_codec::{Contents, Data, Files, Format};
use savecheck_store::Existing;

use super::changes::LumpChanges;
use super::refusal::{refuse_if, require_writable};
use super::slots::{PENDING, STAGING, is_manifest, lump_set};
use super::{Defaults, Entries, Entry, Kind, New, Output, Purpose, Refusal, Rights, split};

/// What a write that works has done.
#[derive(Debug, Clone, Default)]
pub(crate) struct Prediction {
    /// The save that the caller is shown.
    pub(crate) old: Option<Contents>,
    pub(crate) has_written: bool,
    pub(crate) backup: Option<String>,
    /// Where the earlier backup has gone.
    pub(crate) earlier_backup: Option<String>,
}

/// The name is the same for each write to a path, so that a retry can remove what a kill has left.
pub(crate) fn temporary_for(path: &str) -> String {
    let (folder, name) = split(path);
    let checksum = crc32fast::hash(name.as_bytes());
    format!("{folder}/.savecheck-{checksum:08x}")
}

/// One write to a tree.
pub(crate) struct Writer<'a> {
    /// As it was given, except that an edit of a lump is one of its slot.
    path: &'a str,
    /// Where that leads.
    pub(crate) target: String,
    purpose: &'a Purpose,
    defaults: Defaults,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(
        tree: &Entry,
        path: &'a str,
        purpose: &'a Purpose,
        defaults: Defaults,
    ) -> Result<Self, Refusal> {
        let path = match purpose {
            Purpose::Edit(None) => tree.slot_of(path).unwrap_or(path),
            _ => path,
        };
        Ok(Self {
            path,
            target: tree.resolve(path)?,
            purpose,
            defaults,
        })
    }

    /// It is beside the path as it was given, even if that is a link.
    pub(crate) fn backup_path(&self) -> String {
        format!("{}.bak", self.path.trim_end_matches('/'))
    }

    /// Finishes or removes what a killed write to the same path has left.
    pub(crate) fn tidy(&self, tree: &mut Entry) {
        tree.take(&temporary_for(&self.target));
        tree.take(&temporary_for(&self.backup_path()));
        if let Some(target) = tree.get_mut(&self.target) {
            target.settle();
        }
    }

    /// Changes the tree as the write must change the disk.
    pub(crate) fn write(&self, tree: &mut Entry, new: &New) -> Result<Prediction, Refusal> {
        if let New::NoSlot = new
            && tree.follow(self.path)?.is_none()
        {
            return Ok(Prediction::default());
        }
        let old = self.read_old(tree, new.is_folder())?;
        let before_edit = old
            .as_ref()
            .filter(|_| matches!(self.purpose, Purpose::Edit(_)));
        let is_changed = self.check(tree, old.as_ref(), before_edit, new)?;
        self.tidy(tree);

        let mut prediction = Prediction::default();
        if is_changed {
            let backup = before_edit.map(|_| self.backup(tree)).transpose()?;
            let replacement = self.replacement(tree, new)?;
            if let Some(backup) = backup {
                self.place_backup(tree, backup, &mut prediction);
            }
            tree.put(&self.target, replacement, self.defaults);
            prediction.has_written = true;
        }
        if let New::NoSlot = new {
            tree.remove_if_empty(self.path);
        }
        Ok(Prediction { old, ..prediction })
    }

    fn read_old(&self, tree: &Entry, is_folder: bool) -> Result<Option<Contents>, Refusal> {
        let makes_folders = match self.purpose {
            Purpose::Edit(format) => format.is_none_or(Format::is_folder),
            Purpose::Output(_) => is_folder,
            Purpose::Engine => true,
        };
        let has_folder = tree.get(split(&self.target).0).is_some();
        refuse_if(!has_folder && !makes_folders, Refusal::Io)?;
        match self.purpose {
            Purpose::Edit(format) => return self.read_for_edit(tree, *format),
            Purpose::Output(output) => self.permit(tree, output, is_folder)?,
            Purpose::Engine => {
                self.require_shape(tree, true)?;
                tree.read_folder(self.path)?;
            }
        }
        Ok(tree.get(&self.target).and_then(Entry::as_save))
    }

    fn read_for_edit(
        &self,
        tree: &Entry,
        format: Option<&'static Format>,
    ) -> Result<Option<Contents>, Refusal> {
        if let Some(format) = format {
            self.require_shape(tree, format.is_folder())?;
        }
        match tree.follow(self.path)? {
            None => Ok(None),
            Some(file) if file.is_file() => {
                require_writable(Some(file))?;
                tree.read_file(self.path, format).map(Some)
            }
            Some(other) if !other.is_folder() => Err(Refusal::Special),
            Some(folder) if folder.is_slot(self.path) => Ok(folder.as_save()),
            Some(folder) if folder.is_vacant() => Ok(None),
            Some(_) => Err(Refusal::NotASlot),
        }
    }

    /// The refusals of an output that do not depend on its contents.
    pub(crate) fn permit(
        &self,
        tree: &Entry,
        output: &Output,
        is_folder: bool,
    ) -> Result<(), Refusal> {
        let occupant = tree.follow(self.path)?;
        let is_special = occupant.is_some_and(|entry| matches!(entry.kind, Kind::Special));
        refuse_if(is_special, Refusal::Special)?;
        refuse_if(
            output.would_change_an_input(tree, self.path),
            Refusal::IsInput,
        )?;
        self.require_shape(tree, is_folder)?;
        let keeps = output.existing == Existing::Keep;
        match occupant {
            // If the name is taken all the same, it is by a link that leads nowhere.
            None => refuse_if(tree.get(self.path).is_some(), Refusal::Special),
            Some(file) if file.is_file() => {
                refuse_if(keeps, Refusal::Exists)?;
                require_writable(occupant)
            }
            Some(folder) if folder.is_slot(self.path) => {
                refuse_if(keeps && !folder.has_pending(), Refusal::Exists)
            }
            Some(folder) => refuse_if(!folder.is_vacant(), Refusal::OtherFolder),
        }
    }

    fn require_shape(&self, tree: &Entry, is_folder: bool) -> Result<(), Refusal> {
        let occupant = tree.reach(self.path);
        if is_folder {
            refuse_if(occupant.is_some_and(Entry::is_file), Refusal::IsAFile)
        } else {
            let names_a_folder = self.path.ends_with('/') || occupant.is_some_and(Entry::is_folder);
            refuse_if(names_a_folder, Refusal::IsAFolder)
        }
    }

    /// Refuses what is new, or says whether it differs from what is there.
    fn check(
        &self,
        tree: &Entry,
        old: Option<&Contents>,
        before_edit: Option<&Contents>,
        new: &New,
    ) -> Result<bool, Refusal> {
        let occupant = tree.get(&self.target);
        let save = match new {
            New::Save(save) => save,
            New::Same => old.ok_or(Refusal::Declined)?,
            New::Declined => return Err(Refusal::Declined),
            New::Stream(_) | New::BrokenStream(_) | New::OvertakenStream(_) => return Ok(true),
            New::NoSlot => return Ok(!LumpChanges::of(occupant, &Files::new())?.is_empty()),
        };
        self.require_shape(tree, save.format.is_folder())?;
        Refusal::if_worse(before_edit, save)?;
        let files = match &save.data {
            Data::File(bytes) => return Ok(occupant.and_then(Entry::bytes) != Some(bytes)),
            Data::Folder(files) => files,
        };
        let is_changed = !LumpChanges::of(occupant, files)?.is_empty();
        if let Purpose::Output(output) = self.purpose {
            // A slot to be kept has come this far only if it is unfinished, for the sake of a retry.
            let is_kept = output.existing == Existing::Keep && old.is_some();
            refuse_if(is_changed && is_kept, Refusal::Exists)?;
        }
        Ok(is_changed)
    }

    /// The rights of a file that replaces or copies another.
    fn inherit(&self, model: Option<&Entry>) -> Result<Rights, Refusal> {
        const GROUP_BITS: u32 = 0o070;
        let user = self.defaults.user();
        let Some(&Entry { rights, .. }) = model else {
            return Ok(self.defaults.file);
        };
        if user.is_root() || rights.owner == user {
            return Ok(rights);
        }
        // Its owner would lose it.
        refuse_if(rights.owner.uid != user.uid, Refusal::Io)?;
        // It moves to the user's group, which gets no right that everyone lacks.
        let lacked_by_everyone = !(rights.mode << 3) & GROUP_BITS;
        Ok(Rights {
            mode: rights.mode & !lacked_by_everyone,
            owner: user,
        })
    }

    /// A copy of the save with its rights and times, and without strays.
    fn backup(&self, tree: &Entry) -> Result<Entry, Refusal> {
        let mut copy = tree.get(&self.target).unwrap().clone();
        copy.rights = self.inherit(Some(&copy))?;
        if let Some(entries) = copy.entries_mut() {
            let lumps = lump_set(entries);
            entries.retain(|name, entry| lumps.has(name) && entry.is_file());
            for lump in entries.values_mut() {
                lump.rights = self.inherit(Some(lump))?;
            }
        }
        Ok(copy)
    }

    fn place_backup(&self, tree: &mut Entry, backup: Entry, prediction: &mut Prediction) {
        let path = self.backup_path();
        if let Some(earlier) = tree.take(&path) {
            let mut numbered = (1..).map(|number| format!("{path}.{number}"));
            let free = numbered.find(|path| tree.get(path).is_none()).unwrap();
            tree.put(&free, earlier, self.defaults);
            prediction.earlier_backup = Some(free);
        }
        tree.put(&path, backup, self.defaults);
        prediction.backup = Some(path);
    }

    fn replacement(&self, tree: &mut Entry, new: &New) -> Result<Entry, Refusal> {
        let occupant = tree.get(&self.target);
        let file = |bytes: &[u8]| {
            Ok(Entry::new(
                Kind::File(bytes.into()),
                self.inherit(occupant)?,
            ))
        };
        match new {
            New::Save(save) => match &save.data {
                Data::File(bytes) => file(bytes),
                Data::Folder(files) => self.new_slot(occupant, files),
            },
            New::NoSlot => self.new_slot(occupant, &Files::new()),
            New::OvertakenStream(_) if occupant.is_none() => {
                tree.put(&self.target, file(b"")?, self.defaults);
                Err(Refusal::Io)
            }
            New::Stream(bytes) | New::OvertakenStream(bytes) => file(bytes),
            New::BrokenStream(bytes) => file(bytes).and(Err(Refusal::Declined)),
            New::Same | New::Declined => unreachable!("these change nothing"),
        }
    }

    fn new_slot(&self, old: Option<&Entry>, files: &Files) -> Result<Entry, Refusal> {
        let empty = || Entry::new(Kind::Folder(Entries::new()), self.defaults.folder);
        let mut slot = old.cloned().unwrap_or_else(empty);
        let changes = LumpChanges::of(old, files)?;
        let entries = slot.entries_mut().unwrap();
        let is_journal_blocked = entries.contains_key(STAGING) || entries.contains_key(PENDING);
        refuse_if(is_journal_blocked, Refusal::Io)?;

        // A new lump takes the rights of the manifest, or else of the first lump.
        let lumps = lump_set(entries);
        let old_lumps = entries
            .iter()
            .filter(|(name, entry)| lumps.has(name) && entry.is_file());
        let typical = old_lumps.min_by_key(|(name, _)| !is_manifest(name));
        let typical = self.inherit(typical.map(|(_, lump)| lump));
        for (name, bytes) in changes.put {
            let rights = match entries.get(&name).filter(|lump| lump.is_file()) {
                Some(lump) => self.inherit(Some(lump))?,
                None => typical.clone()?,
            };
            entries.insert(name, Entry::new(Kind::File(bytes.into()), rights));
        }
        for name in changes.remove {
            // The journal's list of removals is a new file too.
            typical.clone()?;
            entries.remove(&name);
        }
        Ok(slot)
    }
}
