//! What only Windows has: files that a program holds open against others, and attributes.

use std::fs::{File, FileTimes, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::windows::fs::{FileTimesExt, MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::thread;
use std::time::Duration;

const MOST_TRIES: u32 = 100;
const PAUSE: Duration = Duration::from_millis(30);

/// The right that it takes to replace or remove a file.
const DELETE: u32 = 0x1_0000;

const ERROR_SHARING_VIOLATION: i32 = 32;
const ERROR_LOCK_VIOLATION: i32 = 33;

const HIDDEN: u32 = 0x2;
const SYSTEM: u32 = 0x4;
const NOT_CONTENT_INDEXED: u32 = 0x2000;

/// Whether an error says that another program has the file open.
pub(crate) fn is_in_use(error: &io::Error) -> bool {
    matches!(
        error.raw_os_error(),
        Some(ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION)
    )
}

/// Tries a call again while it is denied. That is also the answer for a file that a virus scanner or
/// another reader has open for a moment, and for one that is removed but still open.
pub(crate) fn patiently<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..MOST_TRIES {
        match call() {
            Err(error) if error.kind() == ErrorKind::PermissionDenied || is_in_use(&error) => {
                thread::sleep(PAUSE);
            }
            result => return result,
        }
    }
    call()
}

/// Fails just where replacing the file would, and changes nothing.
pub(crate) fn probe_replacement(path: &Path) -> io::Result<()> {
    patiently(|| File::options().access_mode(DELETE).open(path)).map(drop)
}

/// Gives a file that is still to be made those attributes of its model that a user can set.
pub(crate) fn inherit_attributes(model: &Metadata, options: &mut OpenOptions) {
    options.attributes(model.file_attributes() & (HIDDEN | SYSTEM | NOT_CONTENT_INDEXED));
}

pub(crate) fn copy_time_of_creation(model: &Metadata, file: &File) -> io::Result<()> {
    file.set_times(FileTimes::new().set_created(model.created()?))
}
