//! Changes a save in place.

use std::borrow::Cow;
use std::path::Path;

use savecheck_codec::{Contents, Format};

use crate::error::Error;
use crate::recognise::slot_of;
use crate::write::{Edited, New, Purpose, write};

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
/// [`Error::WrongShape`], [`Error::Special`] and [`Error::Stray`]. Nothing has changed then, unless
/// the disk failed after the new save came to count; that leaves it whole, with its backup.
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
