//! A temporary folder with the files that a command line names.
//!
//! | Name | Holds |
//! |---|---|
//! | `save` | the large save |
//! | `copy` | the same bytes, which a command may change |
//! | `other` | the same shape, with every value different |
//! | `foreign` | that in another format, or a small RSAV file if no other can hold it |
//! | `small` | an ordinary save of the same format |
//! | `damaged` | the large save with a fault that `repair` mends |
//! | `json` | an export of the shape |
//! | `saves` | a folder with the large save in it |
//! | `game.rpg` | an ordinary game |
//! | `large.rpg`, `large.hss` | a game and a script as large as the save |

use std::cell::OnceCell;
use std::fs;
use std::path::Path;

use savecheck_codec::{Contents, Data, slot};
use tempfile::TempDir;

use crate::capped::bytes_at;
use crate::saves::{Plan, large_game, large_script, sample};
use crate::settings::Settings;
use crate::shapes::{Kind, Shape};

/// These are used by several cases, and changed by none.
const KEPT: [&str; 2] = ["save", "other"];

pub(crate) struct Workspace<'a> {
    folder: TempDir,
    shape: &'a Shape,
    size: usize,
    save: OnceCell<Contents>,
}

impl<'a> Workspace<'a> {
    pub(crate) fn new(shape: &'a Shape, settings: &Settings) -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            shape,
            size: settings.size,
            save: OnceCell::new(),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Makes the files that a line names, and returns the size of the command's input.
    pub(crate) fn prepare(&self, line: &str) -> usize {
        let words: Vec<_> = line.split(' ').collect();
        let mut input = 0;
        for &[before, word] in words.array_windows() {
            // After these, `json` is a format and no file.
            if before != "--format" && before != "--to" {
                input += self.make(word);
            }
        }
        input
    }

    /// Returns how much the file counts as input; 0 if the word names none.
    fn make(&self, name: &str) -> usize {
        let path = self.path().join(name);
        let kind = self.shape.kind;
        let other = Plan {
            size: self.size,
            is_other: true,
        };
        match name {
            _ if KEPT.contains(&name) && path.exists() => {}
            "save" | "copy" => write(&path, self.save()),
            "other" => write(&path, &(self.shape.build)(other)),
            "foreign" => match &self.shape.build_foreign {
                Some(build) => write(&path, &build(other)),
                None => write(&path, &Kind::Rsav.small()),
            },
            "small" => write(&path, &kind.small()),
            "damaged" => write(&path, &damage(self.save().clone(), kind)),
            "saves" => {
                fs::create_dir(&path).unwrap();
                write(&path.join(kind.name_in_game()), self.save());
            }
            "game.rpg" => fs::write(&path, sample("games/old.rpg")).unwrap(),
            "large.rpg" => fs::write(&path, large_game(other)).unwrap(),
            "large.hss" => fs::write(&path, large_script(other)).unwrap(),
            "json" => return self.export(&path),
            _ => return 0,
        }
        bytes_at(&path)
    }

    fn save(&self) -> &Contents {
        self.save.get_or_init(|| self.build(self.size))
    }

    fn build(&self, size: usize) -> Contents {
        (self.shape.build)(Plan {
            size,
            is_other: false,
        })
    }

    /// An export can be 40 times its save. The input is the larger of the two, so the save is
    /// scaled down until that one has the size.
    fn export(&self, path: &Path) -> usize {
        let trial = self.build(self.size / 50);
        let growth = to_json(&trial).len().div_ceil(size_of_save(&trial));
        let save = self.build(self.size / growth);
        let json = to_json(&save);
        fs::write(path, &json).unwrap();
        json.len().max(size_of_save(&save))
    }

    /// Removes what one case has made or changed.
    pub(crate) fn remove_results(&self) {
        for entry in fs::read_dir(self.path()).unwrap() {
            let path = entry.unwrap().path();
            if KEPT.iter().any(|name| path.ends_with(name)) {
                continue;
            }
            if path.is_dir() {
                fs::remove_dir_all(path).unwrap();
            } else {
                fs::remove_file(path).unwrap();
            }
        }
    }
}

fn size_of_save(save: &Contents) -> usize {
    save.parts().iter().map(|part| part.bytes.len()).sum()
}

fn to_json(save: &Contents) -> Vec<u8> {
    let mut json = Vec::new();
    savecheck_ops::json::export(save, &mut json).unwrap();
    json
}

fn write(path: &Path, save: &Contents) {
    match &save.data {
        Data::File(bytes) => fs::write(path, bytes).unwrap(),
        Data::Folder(files) => {
            fs::create_dir(path).unwrap();
            for (name, bytes) in files {
                fs::write(path.join(name), bytes).unwrap();
            }
        }
    }
}

fn damage(mut save: Contents, kind: Kind) -> Contents {
    match (&mut save.data, kind) {
        // An edit by hand, which the manifest does not know of.
        (Data::Folder(files), _) => drop(files.insert(slot::VERSION.into(), vec![9, 0, 0, 0])),
        (Data::File(bytes), Kind::Legacy) => bytes.truncate(bytes.len() - 1000),
        // A line end that an editor has added.
        (Data::File(bytes), _) => bytes.push(b'\n'),
    }
    assert!(!save.check().is_empty());
    save
}
