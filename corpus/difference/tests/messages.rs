//! A difference names its place, and stays short however large the two sides are.

use savecheck_codec::reload::{self, Tree};
use savecheck_codec::rsav::Save;
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, Files, HeroId, TagId};
use savecheck_difference::{
    Compare, assert_same, assert_same_debug, clip, debug_difference, listing,
};

fn with_gold(gold: i32) -> Save {
    let mut save = Save::new(HeroId(0)).unwrap();
    save.set_gold(gold);
    save
}

fn first_line(difference: Option<String>) -> String {
    difference.unwrap().lines().next().unwrap().to_owned()
}

#[test]
fn equal_values_pass() {
    assert_same!(with_gold(1), with_gold(1));
    assert_same!([1_u8, 2], [1, 2]);
    assert_same!("a\n".to_owned(), "a\n");
    assert_same_debug!([1, 2], [1, 2]);
}

#[test]
#[should_panic(expected = "0.rsav is not as expected:\nstate/gold: expected 1, found 70000\n")]
fn a_file_is_told_by_its_field_and_not_by_the_sizes_that_follow_from_it() {
    let [found, expected] = [70_000, 1].map(|gold| with_gold(gold).encode().unwrap());
    assert_same!(found, expected, "0.rsav");
}

#[test]
fn a_bit_is_told_by_its_number() {
    let mut found = with_gold(1);
    found.set_tag(TagId(42), true).unwrap();
    let mut expected = found.clone();
    expected.set_tag(TagId(43), true).unwrap();
    let [found, expected] = [found, expected].map(|save| save.encode().unwrap());
    assert_eq!(
        first_line(found.difference(&expected)),
        "tags/data[43]: expected set, found nothing"
    );
}

#[test]
fn one_value_at_two_widths_is_told_by_its_size() {
    let with = |value: i64| {
        let mut tree = Tree::new("root");
        tree.append(tree.root().id(), "leaf", value);
        tree.encode().unwrap()
    };
    // Clearing the high byte of 0x7701 leaves a 1 in 16 bits.
    let mut wide = with(0x7701);
    let high_byte = wide.iter().position(|&byte| byte == 0x77).unwrap();
    wide[high_byte] = 0;
    assert_eq!(
        first_line(wide.difference(&with(1))),
        "leaf: expected 8 bytes, found 9"
    );
}

#[test]
fn bytes_of_no_format_are_told_by_their_offset() {
    let expected = vec![0xee; 1_000_000];
    assert_eq!(
        expected[..999_999].difference(&expected).unwrap(),
        "byte 999999:\n  expected: [ee] of 1000000 bytes\n     found: [] of 999999 bytes"
    );
}

#[test]
fn a_slot_is_told_by_its_lump_and_not_by_its_manifest() {
    let [found, expected] = [2, 1].map(|gold| {
        let files = Slot::new(with_gold(gold)).encode().unwrap();
        Contents::new(&slot::FORMAT, files)
    });
    assert_eq!(
        first_line(found.difference(&expected)),
        "state.bin/state/gold: expected 1, found 2"
    );
}

#[test]
fn a_file_too_many_or_too_few_is_named() {
    let none = Files::new();
    let one = Files::from([("a.bin".to_owned(), Vec::new())]);
    let too_many = one.difference(&none).unwrap();
    assert_eq!(too_many, "a.bin: expected no such file, found one");
    let too_few = none.difference(&one).unwrap();
    assert_eq!(too_few, "a.bin: expected this file, found none");
}

#[test]
fn a_listing_cuts_no_text_and_counts_long_runs() {
    let mut tree = Tree::new("root");
    let text = [b"a, \"".as_slice(), &[0; 100], b"z"].concat();
    tree.append(tree.root().id(), "a=b", text.as_slice());
    let contents = Contents::new(&reload::FORMAT, tree.encode().unwrap());
    let entry = &listing::of(&contents)[1];
    assert_eq!(entry.path, r"a\x3db");
    assert_eq!(entry.value, r#""a, \x22" 100*"\x00" "z""#);
}

#[test]
fn a_tree_is_told_by_its_node() {
    assert_eq!(
        with_gold(2).difference(&with_gold(1)).unwrap(),
        "state/gold: expected `gold` = 1, found `gold` = 2"
    );
    let bare = Tree::new("root");
    let mut grown = bare.clone();
    grown.append(grown.root().id(), "leaf", 7);
    assert_eq!(
        grown.difference(&bare).unwrap(),
        "leaf: expected no node, found `leaf` = 7"
    );
}

#[test]
fn a_long_text_is_cut_to_where_it_differs() {
    let start = "line\n".repeat(1000) + &"x".repeat(100_000);
    let difference = format!("{start}b").difference(&format!("{start}a"));
    let difference = difference.unwrap();
    assert!(difference.len() < 500, "{} bytes", difference.len());
    assert!(difference.starts_with("line 1001:"), "{difference}");
    assert!(difference.ends_with("xb"), "{difference}");
    assert!(clip(&start).ends_with("line\n… and 991 more lines"));
}

#[test]
fn a_line_end_is_shown_if_it_is_the_difference() {
    let difference = "a".difference("a\n").unwrap();
    assert_eq!(difference, "line 1:\n  expected: a\\x0a\n     found: a");
}

#[test]
fn any_other_value_is_told_by_what_encloses_the_difference() {
    let difference = debug_difference(&Some([1, 3]), &Some([1, 2])).unwrap();
    assert!(
        difference.starts_with("line 4, in `Some( [`"),
        "{difference}"
    );
    assert!(difference.ends_with(" 3,"), "{difference}");
}
