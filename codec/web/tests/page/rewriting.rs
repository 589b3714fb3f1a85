//! The saves that the page makes, and its looks at damaged ones.

use std::io::Cursor;

use savecheck_difference::assert_same;
use savecheck_ops::codec::Contents;
use savecheck_ops::repair;
use savecheck_web::Download;
use serde_json::json;

use crate::{Page, corpus};

/// The save with this name in a downloaded archive.
fn unpack(download: Download, name: &str) -> Contents {
    assert_eq!(download.name, format!("{name}.zip"));
    let folder = tempfile::tempdir().unwrap();
    let mut archive = zip::ZipArchive::new(Cursor::new(download.bytes)).unwrap();
    archive.extract(folder.path()).unwrap();
    savecheck_store::read(&folder.path().join(name), None).unwrap()
}

#[test]
fn a_repaired_slot_unpacks_to_the_librarys_repair() {
    const SAMPLE: &str = "invalid/slot/no-manifest";
    let mut page = Page::with(&[SAMPLE]);
    let request = json!({ "kind": "repair", "id": 0, "newManifest": true });
    let (_, download) = page.ask(request).unwrap();
    let options = repair::Options {
        new_manifest: true,
        from: None,
    };
    let damaged = savecheck_store::read(&corpus(SAMPLE), None).unwrap();
    let expected = repair::repair(&damaged, options).unwrap().contents;
    assert_same!(unpack(download.unwrap(), "no-manifest"), expected);
}

#[test]
fn a_repair_that_changes_nothing_offers_no_download() {
    let mut page = Page::with(&["valid/rsav/v7-fresh.rsav"]);
    let (made, download) = page.ask(json!({ "kind": "repair", "id": 0 })).unwrap();
    assert_eq!(made["conclusion"], "There was nothing to mend.");
    assert!(download.is_none());
}

#[test]
fn a_legacy_save_is_named_for_its_slot() {
    let mut page = Page::with(&["valid/sav/ypsiliform-two_slots.sav"]);
    let request = json!({ "kind": "convert", "id": 0, "to": "slot", "slot": 2 });
    let slot = unpack(page.ask(request).unwrap().1.unwrap(), "2");
    let state = savecheck_ops::state::read(&slot, None).unwrap();
    assert_eq!(state.save.gold(), 333);
}

#[test]
fn a_refusal_names_the_control_that_gets_past_it() {
    let mut page = Page::with(&["valid/sav/ypsiliform-vehicle.sav"]);
    let mut request = json!({ "kind": "convert", "id": 0, "to": "rsav", "slot": 0 });
    let refusal = page.ask(request.clone()).unwrap_err();
    assert!(refusal.ends_with("give the vehicle's number"), "{refusal}");
    request["vehicle"] = json!(0);
    assert_eq!(page.ask(request).unwrap().1.unwrap().name, "0.rsav");
}

#[test]
fn a_damaged_save_is_shown_and_compared_as_far_as_it_goes() {
    let mut page = Page::with(&["invalid/tag/cut-in-key.dat", "valid/tag/taglike.dat"]);
    let requests = [
        json!({ "kind": "show", "id": 0 }),
        json!({ "kind": "compare", "old": 1, "new": 0 }),
    ];
    for request in requests {
        let (listing, _) = page.ask(request).unwrap();
        assert_eq!(listing["damaged"][0]["title"], "cut-in-key.dat");
        assert!(listing["lines"][0].is_string());
    }
}
