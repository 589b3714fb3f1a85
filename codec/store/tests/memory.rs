//! The memory that an edit takes. This is a program of its own so that no other test adds to it.
#![cfg(target_os = "linux")]

use std::fs;

use savecheck_codec::rsav::Save;
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, Data, tag};
use savecheck_store::{Edited, Error, edit};

/// Large enough that the allocator gives each copy back to the system.
const SIZE: usize = 40 << 20;

/// The most bytes that this process has had in memory.
fn peak() -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:"));
    let kilobytes = line.unwrap().split_whitespace().nth(1).unwrap();
    kilobytes.parse::<usize>().unwrap() << 10
}

fn large_file(filler: u8) -> Contents {
    let mut bytes = Vec::with_capacity(SIZE + 32);
    bytes.extend(format!("{} k\0", SIZE + 2).bytes());
    bytes.resize(bytes.len() + SIZE, filler);
    bytes.extend(b"\x000");
    Contents::new(&tag::FORMAT, bytes)
}

fn large_slot(filler: u8) -> Contents {
    let mut slot = Slot::new(Save::globals_only());
    slot.unknown_lumps.insert("large.bin".into(), Vec::new());
    let mut files = slot.encode().unwrap();
    files.insert("large.bin".into(), vec![filler; SIZE]);
    slot::reseal(&mut files).unwrap();
    Contents::new(&slot::FORMAT, Data::Folder(files))
}

#[test]
fn an_edit_holds_the_old_and_the_new_save_once_each() {
    let scratch = tempfile::tempdir().unwrap();
    let base = peak();
    for (name, make) in [
        ("game_save_1.dat", large_file as fn(u8) -> Contents),
        ("0", large_slot),
    ] {
        let path = scratch.path().join(name);
        edit(&path, None, |_| Ok::<_, Error>(make(b'a'))).unwrap();
        let edited = edit(&path, None, |_| Ok::<_, Error>(make(b'b'))).unwrap();
        assert!(matches!(edited, Edited::Changed { .. }));
        let copies = (peak() - base) as f64 / SIZE as f64;
        println!("{name}: {copies:.2} copies");
        assert!(copies < 2.5, "{name}: {copies:.2} copies");
    }
}
