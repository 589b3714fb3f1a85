//! Small saves, and child processes, which are this test program again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io, thread};

use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, Data};

use crate::paths::list;
use crate::step::HOOK;
use crate::{Destination, Edited, Error, Existing, Inputs, edit, read};

/// A file and a slot. The helpers tell which is meant by the extension.
pub(super) const NAMES: [&str; 2] = ["0.rsav", "0"];

pub(super) fn is_file_name(path: &Path) -> bool {
    path.extension().is_some()
}

pub(super) fn contents(path: &Path, slot: &Slot) -> Contents {
    if is_file_name(path) {
        Contents::new(&rsav::FORMAT, slot.save.encode().unwrap())
    } else {
        Contents::new(&slot::FORMAT, slot.encode().unwrap())
    }
}

/// A state that tells its number. Odd and even ones have different sets of lumps.
pub(super) fn numbered(number: u32) -> Slot {
    let mut save = Save::globals_only();
    save.set("state/gold", i64::from(number)).unwrap();
    let mut slot = Slot::new(save);
    slot.game_version = number.is_multiple_of(2).then_some(number);
    let name = format!("only{}.bin", number % 2);
    slot.unknown_lumps.insert(name, number.to_le_bytes().into());
    slot
}

/// The number of a save, which must be whole.
pub(super) fn number_of(save: &Contents) -> u32 {
    match &save.data {
        Data::File(bytes) => Save::decode(bytes).unwrap().gold() as u32,
        Data::Folder(files) => {
            let slot = Slot::decode(files).unwrap();
            let number = slot.save.gold() as u32;
            assert_eq!(slot, numbered(number));
            number
        }
    }
}

/// The number of the save at a path; `None` if there is none.
pub(super) fn number_at(path: &Path) -> Option<u32> {
    match read(path, None) {
        Ok(save) => Some(number_of(&save)),
        Err(Error::NotASlot(_)) => None,
        Err(_) if !path.exists() => None,
        Err(error) => panic!("{error}"),
    }
}

pub(super) fn output(path: &Path, existing: Existing, save: &Contents) -> Result<(), Error> {
    let inputs = &Inputs::default();
    Destination {
        path,
        existing,
        inputs,
    }
    .write(save)
}

/// Makes a numbered save where there is none.
pub(super) fn start(path: &Path, number: u32) {
    output(path, Existing::Keep, &contents(path, &numbered(number))).unwrap();
}

pub(super) fn edit_to(path: &Path, number: u32) -> Result<Edited, Error> {
    edit(path, None, |_| Ok(contents(path, &numbered(number))))
}

pub(super) fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    format!("{}{suffix}", path.display()).into()
}

pub(super) fn names(folder: &Path) -> Vec<String> {
    list(folder).unwrap().into_keys().collect()
}

/// Everything under a folder, with the bytes of each file.
pub(super) fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut all = BTreeMap::new();
    for path in list(folder).unwrap().into_values() {
        if path.is_dir() {
            all.extend(snapshot(&path));
        }
        let bytes = fs::read(&path).ok();
        all.insert(path, bytes);
    }
    all
}

/// Runs `action` with `hook` before each of its steps.
pub(super) fn with_hook<T>(
    hook: impl FnMut() -> io::Result<()> + 'static,
    action: impl FnOnce() -> T,
) -> T {
    let earlier = HOOK.replace(Box::new(hook));
    let result = action();
    HOOK.set(earlier);
    result
}

/// The running test in another process, where [`job`] gives it these arguments.
pub(super) fn child(path: &Path, argument: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .args(["--exact", thread::current().name().unwrap(), "--nocapture"])
        .env("STORE_TEST_PATH", path)
        .env("STORE_TEST_ARGUMENT", argument)
        .stdout(Stdio::piped());
    command
}

/// `None` unless this process is a [`child`].
pub(super) fn job() -> Option<(PathBuf, String)> {
    let path = env::var_os("STORE_TEST_PATH")?;
    let argument = env::var("STORE_TEST_ARGUMENT").ok()?;
    Some((path.into(), argument))
}
