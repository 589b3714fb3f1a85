//! One save in the list.

use std::path::Path;

use savecheck_codec::rsav::Save;
use savecheck_codec::text::{excerpt, printable};
use savecheck_codec::{Contents, Finding, Format};
use savecheck_ops::report::Status;
use savecheck_ops::state::{self, Numbered};
use savecheck_store::Error;
use serde::Serialize;

use crate::terminal::shown;

/// Its text is safe to print.
#[derive(Serialize)]
pub(super) struct Row {
    pub(super) slot: String,
    pub(super) format: &'static str,
    pub(super) path: String,
    pub(super) status: Status,
    pub(super) leader: Option<String>,
    pub(super) level: Option<i32>,
    pub(super) play_time: Option<String>,
    /// Whether this is what the game reads when told to load the slot.
    pub(super) loaded: bool,
    pub(super) note: Option<String>,
    /// Whether the disk has refused it, so that nothing is known of its content.
    #[serde(skip)]
    pub(super) is_unreadable: bool,
}

impl Row {
    /// The row of a file or a folder that holds one save.
    pub(super) fn read(slot: &str, path: &Path, format: &'static Format) -> Self {
        match savecheck_store::read(path, Some(format)) {
            Ok(contents) => Self::of_contents(slot, path, &contents),
            Err(error) => {
                let mut row = Self::new(slot, path, format, Status::Error);
                row.is_unreadable = !matches!(error, Error::TooLarge(_));
                row.add_note(&printable(&error.to_string()).to_string());
                row
            }
        }
    }

    /// The rows of a file that holds several saves. If it cannot be read, or has a warning and no
    /// save, it gets one as a whole.
    pub(super) fn read_numbered(path: &Path, format: &'static Format) -> Vec<Self> {
        let contents = savecheck_store::read(path, Some(format)).ok();
        let Some(file) = contents.as_ref().and_then(|file| Numbered::of(file).ok()?) else {
            return vec![Self::read("-", path, format)];
        };
        let mut rows = Vec::new();
        for save in file.saves.iter().filter(|save| !save.is_leftovers) {
            let status = Status::of(save.findings.worst());
            let mut row = Self::new(&save.slot.to_string(), path, format, status);
            if let Ok(state) = file.read(save.slot) {
                row.describe(&state.save);
            }
            rows.push(row);
        }
        for Finding { rule, .. } in file.file_warnings() {
            if rows.is_empty() {
                rows.push(Self::new("-", path, format, Status::Ok));
            }
            for row in &mut rows {
                row.raise_to_warning();
                row.add_note(&format!("{}: {}", rule.id, rule.summary));
            }
        }
        rows
    }

    fn of_contents(slot: &str, path: &Path, contents: &Contents) -> Self {
        let status = Status::of(contents.check().worst());
        let mut row = Self::new(slot, path, contents.format, status);
        if let Ok(state) = state::read(contents, None) {
            row.describe(&state.save);
        }
        row
    }

    fn new(slot: &str, path: &Path, format: &Format, status: Status) -> Self {
        Self {
            slot: printable(slot).to_string(),
            format: format.name,
            path: shown(path),
            status,
            leader: None,
            level: None,
            play_time: None,
            loaded: false,
            note: None,
            is_unreadable: false,
        }
    }

    fn describe(&mut self, save: &Save) {
        if save.version().is_none() {
            return self.add_note("only exported globals");
        }
        self.play_time = Some(save.play_time().to_string());
        if let Some(leader) = save.party().next() {
            self.leader = Some(excerpt(leader.name().0).to_string());
            self.level = Some(leader.level());
        }
    }

    fn raise_to_warning(&mut self) {
        if self.status == Status::Ok {
            self.status = Status::Warning;
        }
    }

    pub(super) fn add_note(&mut self, more: &str) {
        self.note = Some(match self.note.take() {
            Some(note) => format!("{note}; {more}"),
            None => more.to_owned(),
        });
    }

    /// Marks the save as loaded, unless there is a reason why the game passes it over.
    pub(super) fn loaded_unless(mut self, reason: Option<&str>) -> Self {
        self.loaded = reason.is_none();
        if let Some(reason) = reason {
            self.add_note(reason);
        }
        self
    }

    /// Marks a save that is kept under a name which no game beside it has.
    pub(super) fn mark_as_orphan(&mut self) {
        self.loaded = false;
        // What was noted took a game of that name for granted.
        self.note = Some("no game here keeps its saves under this name, so none loads it".into());
    }

    /// The row of a save whose name has an extension too many, such as `1.rsav.txt`.
    pub(super) fn misnamed(slot: &str, path: &Path, format: &'static Format) -> Self {
        let mut row = Self::read(slot, path, format);
        row.raise_to_warning();
        row.loaded_unless(Some(
            "the game does not find it until the last extension is taken off",
        ))
    }
}
