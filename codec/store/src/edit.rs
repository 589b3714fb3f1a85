//! Changes a save in place.

use std::borrow::Cow;
use std::path::Path;

use savecheck_codec::{Contents, Data, Format};

use crate::access::require_writable;
use crate::check::require_no_new_error;
use crate::difference;
use crate::error::Error;
use crate::permit::require_shape;
use crate::recognise::slot_of;
use crate::write::{Edited, New, Purpose, files_of, write};

/// Changes a save in place, all or nothing, and keeps the old one as `SAVE.bak`. An earlier backup
/// moves to the first free `SAVE.bak.N`.
///
/// `path` and `format` are as for [`read`](crate::read()). `change` gets the save, or `None` if
/// nothing is there yet or the folder is empty. Its result may have no error that the save lacked.
///
/// Other writes to the same folder wait for this one. So `change` must not write there, nor read
/// the slot that it is changing.
///
/// ```
/// use savecheck_codec::{Contents, tag};
/// use savecheck_store::{Edited, Error, edit};
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("game_save_1.dat");
/// std::fs::write(&path, b"4 hp\0\099")?;
///
/// let hurt = Contents::new(&tag::FORMAT, b"4 hp\0\050".to_vec());
/// let edited = edit(&path, None, |_old| Ok::<_, Error>(hurt))?;
/// let backup = folder.path().join("game_save_1.dat.bak");
/// assert_eq!(edited, Edited::Changed { backup });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Those of [`read`](crate::read()) and of `change`, [`Error::Unsound`], [`Error::ReadOnly`],
/// [`Error::WrongShape`], [`Error::Special`], [`Error::Stray`] and [`Error::InUnfinishedSlot`].
/// Nothing has changed then, unless the disk failed after the new save came to count; that leaves
/// it whole, with its backup.
pub fn edit<E: From<Error>>(
    path: &Path,
    format: Option<&'static Format>,
    change: impl FnOnce(Option<&Contents>) -> Result<Contents, E>,
) -> Result<Edited, E> {
    let path = match format {
        Some(_) => path,
        None => slot_of(path).unwrap_or(path),
    };
    write(path, Purpose::Edit { format }, |old| {
        Ok(New::Save(Cow::Owned(change(old)?)))
    })
}

/// Refuses to turn the save `old` into `new` as [`edit`] would, and changes nothing. This is for a
/// dry run.
///
/// # Errors
/// [`Error::Unsound`], [`Error::TooLarge`], [`Error::ReadOnly`], [`Error::WrongShape`] and
/// [`Error::Stray`].
pub fn permit_edit(path: &Path, old: &Contents, new: &Contents) -> Result<(), Error> {
    let is_folder = new.format.is_folder();
    let path = slot_of(path).filter(|_| is_folder).unwrap_or(path);
    require_shape(path, is_folder)?;
    require_no_new_error(path, Some(old), new)?;
    match &new.data {
        Data::File(_) => require_writable(path).map(drop),
        Data::Folder(lumps) => difference::between(path, files_of(old), lumps).map(drop),
    }
}
