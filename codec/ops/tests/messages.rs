//! Accounts and refusals claim no more than is true.

use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, HeroId};
use savecheck_ops::edit::{self, Edit, Options};
use savecheck_ops::json;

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
