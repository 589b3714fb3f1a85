//! Salvage at places that random damage seldom hits.

use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, HeroId};
use savecheck_ops::repair;

#[test]
fn a_cut_anywhere_in_an_empty_party_slot_needs_no_new_manifest() {
    let mut save = Save::new(HeroId(0)).unwrap();
    save.set("party/slot[1]/name", "Stale").unwrap();
    save.set("party/slot[1]/lev", 3).unwrap();
    let whole = Slot::new(save).encode().unwrap();
    let heroes = &whole["heroes.bin"];
    let name_at = heroes.windows(5).position(|text| text == b"Stale").unwrap();

    for len in name_at..name_at + 20 {
        let mut files = whole.clone();
        files.insert("heroes.bin".into(), heroes[..len].to_vec());
        let damaged = Contents::new(&slot::FORMAT, files);
        let repaired = repair::repair(&damaged, repair::Options::default());
        assert!(repaired.is_ok(), "{len}: {}", repaired.unwrap_err());
    }
}

#[test]
fn a_length_that_swallows_whole_names_shifts_no_other_name() {
    let whole = Save::new(HeroId(0)).unwrap().encode().unwrap();
    let names = b"\x04days\x05hours\x07minutes\x07seconds";
    let mut windows = whole.windows(names.len());
    let at = windows.position(|stored| stored == names).unwrap();
    let inserted = [&whole[..at], &[names.len() as u8], &whole[at..]].concat();
    let mut changed = whole.clone();
    changed[at] = names.len() as u8 - 1;

    for bytes in [inserted, changed] {
        let damaged = Contents::new(&rsav::FORMAT, bytes);
        let repaired = repair::repair(&damaged, repair::Options::default()).unwrap();
        assert!(repaired.contents.bytes(None) == whole);
    }
}
