//! Accounts and refusals claim no more than is true.

use savecheck_codec::rsav::{self, SCHEMA, Save};
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, HeroId, tag};
use savecheck_ops::edit::{self, Edit, Options};
use savecheck_ops::{json, repair};

fn new_game() -> Save {
    Save::new(HeroId(0)).unwrap()
}

fn as_rsav(save: &Save) -> Contents {
    Contents::new(&rsav::FORMAT, save.encode().unwrap())
}

#[test]
fn json_that_holds_a_wrong_value_does_not_claim_to_mend_it() {
    let mut save = new_game();
    let map = save.root().at("state/current_map").unwrap().node.id();
    save.tree.set_value(map, -1);

    let account = json::export(&as_rsav(&save), &mut Vec::new()).unwrap();
    assert!(account.mended.is_empty(), "{:?}", account.mended);
}

#[test]
fn an_absent_node_with_no_name_gets_no_suggestion() {
    let save = as_rsav(&new_game());
    let error = edit::get(&save, "state/#1", Options::default(), &mut Vec::new()).unwrap_err();
    assert_eq!(error.to_string(), "the save has no `state/#1`");
}

#[test]
fn an_edit_of_a_slot_names_the_copy_of_a_repeated_section_that_it_changed() {
    let mut save = new_game();
    let root = save.tree.root().id();
    let original = save.tree.clone();
    save.tree
        .append_copy(root, original.root().child("state").unwrap());
    let slot = Contents::new(&slot::FORMAT, Slot::new(save).encode().unwrap());

    let path = "state#1/playtime/days";
    let value = Some("3");
    let edited = edit::apply(&slot, &[Edit { path, value }], Options::default()).unwrap();
    assert_eq!(edited.account.changed.listed[0].path, path);
}

#[test]
fn a_digit_before_a_zeroed_tail_is_not_vouched_for_as_part_of_an_integer() {
    // This is `hp\r\n` = 2 and the start of a length, or else `hp\n` = 21 after a transfer as text.
    let bytes = [&b"5 hp\r\n\0\x0021"[..], &[0; 20]].concat();
    let damaged = Contents::new(&tag::FORMAT, bytes);

    let repaired = repair::repair(&damaged, repair::Options::default()).unwrap();
    let assumed = &repaired.account.assumed.listed;
    assert_eq!(assumed.len(), 1, "{assumed:?}");
    assert!(assumed[0].reason.contains("whose integer is then shorter"));
}

#[test]
fn a_cut_entry_that_parses_by_chance_is_no_proof_of_a_transfer() {
    let whole = b"5 hp\r\n\0\x00212 c\0\x0012345678901";
    let repair_of = |len| {
        let damaged = Contents::new(&tag::FORMAT, whole[..len].to_vec());
        repair::repair(&damaged, repair::Options::default()).unwrap()
    };

    let plainly_cut = repair_of(whole.len() - 5);
    assert_eq!(plainly_cut.contents.bytes(None), b"5 hp\r\n\0\x002");

    // This is also `hp\n` = 21 and `c` = 1, after a transfer as text.
    let in_doubt = repair_of(whole.len() - 10);
    assert_eq!(in_doubt.account.assumed.listed.len(), 2);
}

#[test]
fn a_camera_that_has_lost_its_mode_does_not_stop_a_rescue() {
    let mut save = new_game();
    save.set("state/gold", 95).unwrap();
    save.set("state/camera/mode", 3).unwrap();
    // In mode 0, which a new game has, this would be an error.
    save.set("state/camera/arg1", 286).unwrap();
    let mut bytes = save.encode().unwrap();
    let document = rsav::decode(&bytes).value;
    let camera = SCHEMA.resolve(document.root().unwrap()).at("state/camera");
    let mode = camera.unwrap().at("mode").unwrap().node.span().range();
    bytes[mode].fill(0xff);

    let damaged = Contents::new(&rsav::FORMAT, bytes);
    let repaired = repair::repair(&damaged, repair::Options::default()).unwrap();
    let rescued = Save::decode(repaired.contents.bytes(None)).unwrap();
    assert_eq!(rescued.gold(), 95);
    let mut rebuilt = repaired.account.rebuilt.listed.iter();
    assert!(rebuilt.any(|one| one.path == "state/camera"));
}

#[test]
fn a_raised_length_after_a_crlf_is_no_proof_of_a_transfer() {
    // The length of `c` was 12. As a transfer, this would be `hp\n` = 21, and a cut as well.
    let bytes = b"5 hp\r\n\0\x00213 c\0\x0012345678901".to_vec();
    let damaged = Contents::new(&tag::FORMAT, bytes);

    let repaired = repair::repair(&damaged, repair::Options::default()).unwrap();
    assert_eq!(repaired.contents.bytes(None), b"5 hp\r\n\0\x002");
}
