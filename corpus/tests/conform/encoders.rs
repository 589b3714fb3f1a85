//! The encode mode catches a writer's mistakes, and says which file has one.

use std::fs;
use std::path::Path;

use anyhow::Result;
use savecheck_corpus::conform::{Answer, Detail, Mode, Program, Question, Savecheck, Trial};
use savecheck_fuzz::reference::slot::{Files, manifest};
use savecheck_fuzz::reference::{Node, reload};

use crate::CASES;

/// savecheck, with a change to what it writes. A file that it prints has the empty name.
struct Spoilt(fn(&mut Files));

impl Program for Spoilt {
    fn ask(&self, question: Question<'_>) -> Result<Answer> {
        let mut answer = Savecheck.ask(question)?;
        let mut files = take_files(question.output)?;
        files.insert(String::new(), answer.stdout);
        (self.0)(&mut files);
        answer.stdout = files.remove("").unwrap_or_default();
        for (name, bytes) in files {
            fs::write(question.output.join(name), bytes)?;
        }
        Ok(answer)
    }
}

fn take_files(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        files.insert(
            entry.file_name().into_string().unwrap(),
            fs::read(entry.path())?,
        );
        fs::remove_file(entry.path())?;
    }
    Ok(files)
}

#[track_caller]
fn fails(case: &str, words: &str, spoil: fn(&mut Files)) {
    let trial = Trial {
        program: &Spoilt(spoil),
        mode: Mode::Encode,
        detail: Detail::Short,
        must_accept_warnings: false,
    };
    let case = CASES.iter().find(|other| other.name == case).unwrap();
    let message = trial.run(case).unwrap().failure.expect("it passes").message;
    assert!(message.contains(words), "{message}");
}

fn change_share(files: &mut Files, name: &str, change: fn(&mut Node)) {
    let mut root = reload::decode(&files[name]).unwrap();
    change(&mut root);
    files.insert(name.into(), reload::encode(&root));
}

fn change_manifest(files: &mut Files, change: fn(&mut Node)) {
    let mut root = reload::decode(&files["manifest.bin"]).unwrap();
    change(&mut root);
    files.insert("manifest.bin".into(), manifest::encode(root));
}

#[test]
fn a_slot_needs_its_files_and_a_true_manifest() {
    const CASE: &str = "valid/slot/files/game";
    fails(CASE, "README.TXT is missing", |files| {
        _ = files.remove("README.TXT")
    });
    fails(CASE, "tags.bin: it is not a sound RELOAD", |files| {
        _ = files.insert("tags.bin".into(), vec![])
    });
    fails(CASE, "EXTRA.BIN: its name is not in lower case", |files| {
        let bytes = files.remove("extra.bin").unwrap();
        files.insert("EXTRA.BIN".into(), bytes);
    });
    fails(CASE, "the entry for fixbits.bin: its CRC-32", |files| {
        _ = files.insert("fixbits.bin".into(), vec![0])
    });
    fails(CASE, "the entry for fixbits.bin: its size", |files| {
        _ = files.insert("fixbits.bin".into(), vec![7, 0])
    });
    fails(CASE, "does not list version.bin", |files| {
        _ = files.insert("version.bin".into(), vec![0; 4])
    });
    fails(CASE, "manifest.bin: its checksum is wrong", |files| {
        change_share(files, "manifest.bin", |root| {
            root.ensure("checksum").value = "junk".into()
        });
    });
    fails(CASE, "its version is not 1", |files| {
        change_manifest(files, |root| root.ensure("version").value = 2.into());
    });
}

#[test]
fn a_slot_needs_each_node_in_its_place() {
    fails(
        "valid/slot/files/game",
        "tags.bin: `party` belongs in another lump",
        |files| {
            change_share(files, "tags.bin", |root| _ = root.ensure("party"));
            manifest::reseal(files);
        },
    );
    fails(
        "valid/slot/order/root",
        r#"/nodes/1/name: expected "state", found "ver""#,
        |files| {
            change_manifest(files, |root| root.remove("layout"));
        },
    );
    fails(
        "valid/slot/upgrade/inventory-size",
        "an upgrade that the tree still needs",
        |files| {
            files.insert("fixbits.bin".into(), vec![7]);
            manifest::reseal(files);
        },
    );
}

#[test]
fn a_document_needs_its_values_and_no_warning() {
    const CASE: &str = "valid/reload/header/family.reld";
    fails(CASE, "not a sound file", |files| {
        _ = files.get_mut("").unwrap().pop()
    });
    fails(CASE, "reload/unused-bytes", |files| {
        files.get_mut("").unwrap().push(b'\n')
    });
    fails(
        CASE,
        r#"/nodes/1/int: expected "5", found "6", in "m""#,
        |files| {
            change_share(files, "", |root| root.ensure("m").value = 6.into());
        },
    );
}
