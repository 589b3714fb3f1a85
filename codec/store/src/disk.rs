//! The crate's one way to the file system.
//!
//! These are the system's own calls. The feature `simulated-disk` puts the fuzzers' in their place,
//! so no other module may use `std::fs`, or a method of `Path` that asks the file system.

#[cfg(all(unix, feature = "simulated-disk"))]
pub(crate) use savecheck_fuzz_disk::{env, fs, path::*, same_file, tempfile, unix};

#[cfg(not(all(unix, feature = "simulated-disk")))]
pub(crate) use self::real::*;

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
