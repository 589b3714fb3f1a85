//! What `set`, `unset` and `globals export` share: they change a save, and say what has changed.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use savecheck_codec::{Contents, Format, Severity};
use savecheck_game::Names;
use savecheck_ops::account::Purpose;
use savecheck_ops::{Account, Rewritten};
use savecheck_store::{Edited, folder, permit_edit};

use crate::failure::Exit;
use crate::input::{self, is_standard_input};
use crate::terminal::{Out, complain, note, shown};

/// A change to a save where it lies.
pub(super) struct InPlace<'a> {
    pub(super) save: &'a Path,
    pub(super) forced: Option<&'static Format>,
    /// What to start from if the save does not exist.
    pub(super) blank: Option<Contents>,
    pub(super) names: &'a Names,
    pub(super) is_dry_run: bool,
}

impl InPlace<'_> {
    pub(super) fn run(
        &self,
        change: impl FnOnce(&Contents) -> Result<Rewritten, savecheck_ops::Error>,
        out: &mut Out,
    ) -> Result<Exit> {
        ensure!(
            !is_standard_input(self.save),
            "standard input cannot be changed in place"
        );
        let name = shown(self.save);
        let mut account = Account::default();
        let change = |old: Option<&Contents>| {
            let Some(old) = old.or(self.blank.as_ref()) else {
                bail!("{name} does not exist, or holds no save");
            };
            let rewritten = change(old).with_context(|| name.clone())?;
            account = rewritten.account;
            Ok(rewritten.contents)
        };
        let outcome = if self.is_dry_run {
            let old = self.read()?;
            let new = change(old.as_ref())?;
            if let Some(old) = old.filter(|old| *old != new) {
                permit_edit(self.save, &old, &new)
                    .map_err(|error| input::with_path(self.save, error))?;
            }
            format!("This was a dry run, and {name} is as it was.")
        } else {
            let edited = savecheck_store::edit(self.save, self.forced, change);
            match edited.map_err(|error| self.with_path(error))? {
                Edited::Unchanged => format!("{name} is already so."),
                Edited::Started => format!("Started {name}."),
                Edited::Changed { backup } => {
                    format!("Changed {name}; the old save is {}", shown(&backup))
                }
            }
        };
        self.report(&account, out)?;
        writeln!(out.text(), "{outcome}")?;
        Ok(Exit::Fine)
    }

    /// The save as a real run would find it.
    fn read(&self) -> Result<Option<Contents>> {
        if folder::is_vacant(self.save) {
            return Ok(None);
        }
        input::read(self.save, self.forced).map(Some)
    }

    /// An error of the change has the path already, and one of the store may lack it.
    fn with_path(&self, error: anyhow::Error) -> anyhow::Error {
        match error.downcast() {
            Ok(of_store) => input::with_path(self.save, of_store),
            Err(other) => other,
        }
    }

    fn report(&self, account: &Account, out: &mut Out) -> Result<()> {
        write!(out.text(), "{}", account.lines(Purpose::Edit, self.names))?;
        out.flush()?;
        for warning in &account.warnings {
            let message = format_args!(
                "the save now breaks {}: `{}`: {}",
                warning.rule.id, warning.field, warning.message
            );
            complain(Severity::Warning, message);
        }
        account.hints.iter().for_each(note);
        Ok(())
    }
}
