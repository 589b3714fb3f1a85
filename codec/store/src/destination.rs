//! Writes a command's results.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use savecheck_codec::Contents;

use crate::error::Error;
use crate::inputs::Inputs;
use crate::permit::{Existing, permit_output};
use crate::write::{New, Purpose, write};

/// Where a command puts a result. Each write is all or nothing, and makes no backup.
///
/// What is replaced keeps its mode and owner, and a symbolic link is written through.
///
/// ```
/// use savecheck_codec::{Contents, tag};
/// use savecheck_store::{Destination, Error, Existing, Inputs};
/// # let folder = tempfile::tempdir()?;
/// let destination = Destination {
///     path: &folder.path().join("game_save_1.dat"),
///     existing: Existing::Keep,
///     inputs: &Inputs::default(),
/// };
/// let save = Contents::new(&tag::FORMAT, b"4 hp\0\099".to_vec());
/// destination.write(&save)?;
/// assert!(matches!(destination.write(&save), Err(Error::Exists(_))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Destination<'a> {
    /// The file, or the slot's folder.
    pub path: &'a Path,
    /// What to do if it is there already. An empty folder is as good as none.
    pub existing: Existing,
    /// What must not be replaced in any case.
    pub inputs: &'a Inputs,
}

impl Destination<'_> {
    /// Refuses a slot (`is_folder`) or a file as a write would, and changes nothing. A command can
    /// so ask for all its outputs before it writes one.
    ///
    /// Three refusals depend on a slot's contents, and are left to [`write`](Self::write): a
    /// read-only lump, a slot to be kept that a killed write has left unfinished, and a lump that
    /// such a write has yet to replace or remove.
    ///
    /// # Errors
    /// [`Error::IsInput`], [`Error::WrongShape`], [`Error::OtherFolder`], [`Error::Special`],
    /// [`Error::Exists`], [`Error::ReadOnly`], or [`Error::Io`].
    pub fn permit(&self, is_folder: bool) -> Result<(), Error> {
        permit_output(self.path, is_folder, self.existing, self.inputs)
    }

    /// Writes a save that has no error.
    ///
    /// # Errors
    /// Those of [`permit`](Self::permit), [`Error::Unsound`], [`Error::TooLarge`],
    /// [`Error::Stray`] and [`Error::InUnfinishedSlot`].
    pub fn write(&self, contents: &Contents) -> Result<(), Error> {
        self.put(
            contents.format.is_folder(),
            New::Save(Cow::Borrowed(contents)),
        )
    }

    /// Writes a file that is no save. What `fill` writes is buffered, and never held whole.
    ///
    /// Other writes to the same folder wait for this one, so `fill` must not make any.
    ///
    /// # Errors
    /// Those of [`permit`](Self::permit) and of `fill`, and [`Error::InUnfinishedSlot`].
    pub fn stream<E: From<Error>>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<(), E> {
        self.put(false, New::Stream(Box::new(fill)))
    }

    fn put<E: From<Error>>(&self, is_folder: bool, new: New<'_, E>) -> Result<(), E> {
        let purpose = Purpose::Output {
            is_folder,
            existing: self.existing,
            inputs: self.inputs,
        };
        write(self.path, purpose, |_| Ok(new))?;
        Ok(())
    }
}
