//! A damaged save, as far as it goes, to be looked at.
//!
//! ```
//! use savecheck_codec::Contents;
//! use savecheck_ops::partial::Partial;
//!
//! let cut = Contents::detect(b"4 hp\0\0994 mp\0".to_vec(), "game_save_1.dat")?;
//! let mut line = Vec::new();
//! Partial::of(&cut)?.get("hp", Default::default(), &mut line)?;
//! assert_eq!(line, b"99\n");
//! # Ok::<(), savecheck_ops::Error>(())
//! ```

use std::io::Write;

use savecheck_codec::{Contents, Findings};

use crate::account::Account;
use crate::error::Error;
use crate::formats::handler_of;
use crate::globals::{Import, wanted_ids, write_globals};
use crate::handler::Means;
use crate::repair::repair_by;
use crate::{edit, show};

/// What is left of a save. Nothing is made up for what is lost, so it may break rules.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Partial {
    /// All that can be read.
    pub contents: Contents,
    /// What that lacks.
    pub account: Account,
}

impl Partial {
    /// Reads any save as far as it goes.
    ///
    /// # Errors
    /// [`Error::CannotRepair`] if nothing of it can be read.
    pub fn of(damaged: &Contents) -> Result<Self, Error> {
        let means = Means {
            new_manifest: true,
            other: None,
            other_state: None,
            rebuilds: false,
        };
        let repaired = repair_by(damaged, means)?;
        Ok(Self {
            contents: repaired.contents,
            account: repaired.account,
        })
    }

    /// What can be read of a save at which an operation has failed, if the cause is damage and
    /// anything can be.
    pub fn after(failure: &Error, contents: &Contents) -> Option<Self> {
        if !failure.is_damage() {
            return None;
        }
        Self::of(contents).ok()
    }

    /// As [`show::show`], leaving out what is lost.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn show(&self, options: show::Options<'_>, out: &mut dyn Write) -> Result<(), Error> {
        let mut findings = Findings::default();
        findings.skip_checks();
        handler_of(self.contents.format).show(&self.contents, &findings, options, out)
    }

    /// As [`edit::get`].
    ///
    /// # Errors
    /// [`Error::MayBeLost`] where the answer would rest on something being absent, and those of `get`.
    pub fn get(
        &self,
        path: &str,
        options: edit::Options,
        out: &mut dyn Write,
    ) -> Result<Vec<String>, Error> {
        let handler = handler_of(self.contents.format);
        let section = path.split(['/', '[', '#']).next().unwrap_or_default();
        let is_in_doubt = handler.may_have_lost(&self.account, section);
        let mut answer = Vec::new();
        let hints = match handler.get(&self.contents, path, options, &mut answer) {
            Err(Error::Absent { .. }) if !self.account.gone.is_empty() => None,
            // An absent flag reads as false, and a legacy file has zeros for what it has lost.
            Ok(_) if is_in_doubt && (answer == b"false\n" || handler.abilities().has_slots) => None,
            result => Some(result?),
        };
        let hints = hints.ok_or_else(|| Error::MayBeLost(path.to_owned()))?;
        out.write_all(&answer)?;
        Ok(hints)
    }

    /// As [`globals::import`](crate::globals::import).
    ///
    /// # Errors
    /// [`Error::MayBeLost`] if a global that is asked for would read as 0 only because it may be
    /// lost, and those of `import`.
    pub fn import_globals(&self, import: &Import<'_>, out: &mut dyn Write) -> Result<(), Error> {
        let handler = handler_of(self.contents.format);
        let slot = handler.state(&self.contents, import.legacy_slot)?.slot;
        if handler.may_have_lost(&self.account, "script") {
            let mut wanted = wanted_ids(&slot, import)?.into_iter();
            if let Some(id) = wanted.find(|&id| slot.save.global(id) == 0) {
                return Err(Error::MayBeLost(format!("script/globals/global[{id}]")));
            }
        }
        write_globals(slot, import, out)
    }
}
