//! Every call that only looks at a path.

use savecheck_codec::{Contents, Data, Files, Format};
use savecheck_fuzz_disk::{Access, Action, Lock};
use savecheck_store::{folder, read, slot_of};

use super::model::{Entry, same_result};
use super::sandbox::Sandbox;

/// Whether a file is one of those that tell a slot from another folder, which takes no lock.
pub(super) fn is_read_to_recognise(access: &Access) -> bool {
    let name = access.path.file_name().unwrap_or_default();
    let is_telling = name.eq_ignore_ascii_case("README.TXT") || name == ".remove";
    access.action == Action::Read && is_telling
}

/// Each call says of a path what the model says of `tree`, which is what the disk holds. None
/// changes anything, and a slot is read under its lock.
pub(super) fn reads_as_modelled(
    sandbox: &Sandbox,
    tree: &Entry,
    path: &str,
    format: Option<&'static Format>,
) {
    let Some(disk) = &sandbox.disk else {
        return compare_answers(sandbox, tree, path, format);
    };
    let ((), accesses) = disk.watch(|| compare_answers(sandbox, tree, path, format));
    let slot = tree.slot_of(path).map(|slot| tree.resolve(slot).unwrap());
    // Under a file's format, a lump is read as any other file is.
    let is_one_file = format.is_some() && tree.reach(path).is_some_and(Entry::is_file);
    for access in accesses {
        assert_eq!(access.action, Action::Read, "on {:?}", access.path);
        if let Some(slot) = &slot
            && !is_one_file
            && !is_read_to_recognise(&access)
        {
            let lock = access.lock_on(&sandbox.root.join(slot));
            assert_eq!(lock, Some(Lock::Shared), "on reading {:?}", access.path);
        }
    }
}

fn compare_answers(sandbox: &Sandbox, tree: &Entry, path: &str, format: Option<&'static Format>) {
    let given = sandbox.path(path);
    same_result(
        &format!("read of {path}"),
        tree.read(path, format).map(|save| outline(&save)),
        read(&given, format).map(|save| outline(&save)),
    );
    same_result(
        &format!("folder::read of {path}"),
        tree.read_folder(path)
            .map(|files| files.as_ref().map(outline_files)),
        folder::read(&given).map(|files| files.as_ref().map(outline_files)),
    );

    let slot = tree.slot_of(path).map(|slot| sandbox.path(slot));
    assert_eq!(slot_of(&given), slot.as_deref(), "slot_of {path}");
    let is_slot = tree.has_slot_at(path);
    assert_eq!(folder::is_slot(&given), is_slot, "is_slot of {path}");
    let is_vacant = match tree.reach(path) {
        Some(entry) => entry.is_vacant(),
        None => !tree.get(path).is_some_and(Entry::is_link),
    };
    assert_eq!(folder::is_vacant(&given), is_vacant, "is_vacant of {path}");
}

/// A save in a form that prints briefly: its format, and the checksum of each file.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Outline {
    format: &'static str,
    checksums: Vec<(String, u32)>,
}

pub(super) fn outline(save: &Contents) -> Outline {
    Outline {
        format: save.format.name,
        checksums: match &save.data {
            Data::File(bytes) => vec![(String::new(), crc32fast::hash(bytes))],
            Data::Folder(files) => outline_files(files),
        },
    }
}

fn outline_files(files: &Files) -> Vec<(String, u32)> {
    let checksum = |(name, bytes): (&String, &Vec<u8>)| (name.clone(), crc32fast::hash(bytes));
    files.iter().map(checksum).collect()
}
