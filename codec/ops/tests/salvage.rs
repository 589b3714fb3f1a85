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

#[test]
fn a_zeroed_child_is_not_taken_into_its_parents_text() {
    let mut save = Save::new(HeroId(0)).unwrap();
    save.set("game_client", "").unwrap();
    save.set("game_client/branch_name", "").unwrap();
    let mut bytes = save.encode().unwrap();
    // An empty string, one child, and that child's size. Its name and its type come next.
    let before_name = b"\x06\x00\x01\x04\x00\x00\x00";
    let mut windows = bytes.windows(before_name.len());
    let name = windows.position(|head| head == before_name).unwrap() + before_name.len();
    bytes[name..name + 2].fill(0);

    let damaged = Contents::new(&rsav::FORMAT, bytes);
    let repaired = repair::repair(&damaged, repair::Options::default()).unwrap();
    let result = Save::decode(repaired.contents.bytes(None)).unwrap();
    let text = result.get("game_client").unwrap();
    let text = text.and_then(|value| value.bytes()).unwrap_or_default();
    assert_eq!(text, b"");
    assert!(!repaired.account.gone.is_empty());
}
