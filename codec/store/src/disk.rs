//! The crate's one way to the file system.
//!
//! These are the system's own calls. The feature `simulated-disk` puts the fuzzers' in their place,
//! so no module but the one for Windows may use `std::fs`, or a method of `Path` that asks the file system.

use std::path::Path;

#[cfg(all(unix, feature = "simulated-disk"))]
pub(crate) use savecheck_fuzz_disk::{env, fs, path::*, same_file, tempfile, unix};

#[cfg(not(all(unix, feature = "simulated-disk")))]
pub(crate) use self::real::*;

pub(crate) fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> std::io::Result<()> {
    let rename = || fs::rename(from.as_ref(), to.as_ref());
    #[cfg(windows)]
    let rename = || crate::windows::patiently(rename);
    rename()
}

/// Puts a file's bytes, or a folder's entries, on the disk.
pub(crate) fn sync(file: &fs::File) -> std::io::Result<()> {
    let synced = file.sync_all();
    // macOS asks for a flush of the drive's own cache, which SMB and exFAT do not offer.
    #[cfg(all(target_vendor = "apple", not(feature = "simulated-disk")))]
    if synced.as_ref().is_err_and(crate::error::is_unsupported) {
        return Ok(rustix::fs::fsync(file)?);
    }
    synced
}

#[cfg(not(all(unix, feature = "simulated-disk")))]
mod real {
    #[cfg(unix)]
    pub(crate) use std::os::unix::fs as unix;
    use std::path::Path;
    pub(crate) use std::{env, fs};

    pub(crate) use ::{same_file, tempfile};

    pub(crate) fn exists(path: &Path) -> bool {
        path.exists()
    }

    pub(crate) fn is_file(path: &Path) -> bool {
        path.is_file()
    }

    pub(crate) fn is_dir(path: &Path) -> bool {
        path.is_dir()
    }

    pub(crate) fn is_symlink(path: &Path) -> bool {
        path.is_symlink()
    }
}
