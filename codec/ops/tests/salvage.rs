//! Salvage at places that random damage seldom hits.

use std::ops::Range;

use savecheck_codec::reload::{self, Tree, TreeNode};
use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, HeroId, Value};
use savecheck_ops::{Account, Rewritten, repair};

fn repaired(bytes: Vec<u8>) -> Rewritten {
    let damaged = Contents::new(&rsav::FORMAT, bytes);
    repair::repair(&damaged, repair::Options::default()).unwrap()
}

fn lists_as_gone(account: &Account, path: &str) -> bool {
    let mut losses = account.gone.listed.iter();
    losses.any(|loss| loss.to_string().contains(path))
}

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
        let repaired = repaired(bytes);
        assert!(repaired.contents.bytes(None) == whole);
    }
}

#[test]
fn a_damaged_child_is_not_taken_into_its_parents_text() {
    let mut save = Save::new(HeroId(0)).unwrap();
    save.set("game_client", "").unwrap();
    save.set("game_client/branch_name", "").unwrap();
    let mut whole = save.encode().unwrap();
    // An empty string and one child. That child's size, its name and its type come next.
    let parent = b"\x06\x00\x01";
    let mut windows = whole.windows(parent.len());
    let size = windows.position(|head| head == parent).unwrap() + parent.len();
    // With a misfit elsewhere, the framing alone is not mended.
    let misfit = whole.windows(4).rposition(|name| name == b"days").unwrap();
    whole[misfit] = b'w';

    let zeroed_name = (size + 4, &b"\0\0"[..]);
    let wrong_size = (size, &b"\xac\xff\xff\xff"[..]);
    for (at, new) in [zeroed_name, wrong_size] {
        let mut bytes = whole.clone();
        bytes[at..][..new.len()].copy_from_slice(new);
        let repaired = repaired(bytes);
        let result = Save::decode_lenient(repaired.contents.bytes(None)).unwrap();
        let text = result.get("game_client").unwrap();
        let text = text.and_then(|value| value.bytes()).unwrap_or_default();
        assert_eq!(text, b"");
        assert!(!repaired.account.gone.is_empty());
    }
}

#[test]
fn a_wrong_length_of_a_bit_set_is_undone() {
    let mut save = Save::new(HeroId(0)).unwrap();
    let bits = b"\x04\0\0\0\0\0\0\0\0\x01";
    save.set("tags/data", bits).unwrap();
    let whole = save.encode().unwrap();
    let mut windows = whole.windows(bits.len());
    let length = windows.position(|stored| stored == bits).unwrap() - 1;
    let mut bytes = whole.clone();
    bytes[length] = 2;

    assert!(repaired(bytes).contents.bytes(None) == whole);
}

/// A new game with a list of `values` at the end of `steps`, which are names and their values.
fn with_a_list(steps: &[(&str, Value<'_>)], entry: &str, values: &[i64]) -> Save {
    let mut save = Save::new(HeroId(0)).unwrap();
    let mut parent = save.tree.root().id();
    for &(name, value) in steps {
        let existing = save.tree.node(parent).child(name).map(TreeNode::id);
        parent = existing.unwrap_or_else(|| save.tree.append(parent, name, value));
    }
    for &value in values {
        save.tree.append(parent, entry, value);
    }
    save
}

/// The bytes of the childless node that holds this 16-bit value.
fn node_holding(bytes: &[u8], value: i16) -> Range<usize> {
    let [low, high] = value.to_le_bytes();
    let tail = [2, low, high, 0];
    let at = bytes.windows(4).position(|found| found == tail).unwrap();
    let is_the_size = |start: &usize| bytes[*start..][..4] == [(at - start) as u8, 0, 0, 0];
    let start = (0..at - 4).rev().find(is_the_size).unwrap();
    start..at + tail.len()
}

#[test]
fn a_hole_in_extra_data_moves_no_value_to_another_index() {
    let steps = [
        ("maps", Value::Null),
        ("map", Value::Int(0)),
        ("npcs", Value::Null),
        ("npc", Value::Int(0)),
        ("extravec", Value::Int(6)),
    ];
    let values = [1001, 1002, 1003, 1004, 1005, 1006];
    let mut save = with_a_list(&steps, "int", &values);
    for name in ["id", "x", "y", "d", "fr"] {
        save.set(&format!("maps/map[0]/npcs/npc[0]/{name}"), 1)
            .unwrap();
    }
    let mut bytes = save.encode().unwrap();
    let third = node_holding(&bytes, 1003);
    bytes[third].fill(0);

    let repaired = repaired(bytes);
    let result = Save::decode(repaired.contents.bytes(None)).unwrap();
    let has = |name| result.tree.root().descendants().any(|node| node.is(name));
    assert!(has("fr"));
    assert!(!has("extravec"));
    assert!(lists_as_gone(&repaired.account, "npc[0]/extravec"));
}

#[test]
fn a_hole_among_only_exported_globals_may_have_held_any() {
    let mut tree = Tree::new("rsav");
    let script = tree.append(tree.root().id(), "script", Value::Null);
    let globals = tree.append(script, "globals", Value::Null);
    // A later export has added a lower id, and only the lost node showed that.
    for (id, value) in [(500, 1001), (600, 1002), (7, 1003)] {
        let global = tree.append(globals, "global", id);
        tree.append(global, "int", value);
    }
    let mut bytes = tree.encode().unwrap();
    let last = node_holding(&bytes, 1003);
    bytes[last].fill(0);

    assert!(lists_as_gone(&repaired(bytes).account, "from 0 to 50000"));
}

#[test]
fn a_lump_that_is_cut_between_two_entries_of_a_list_names_that_list() {
    let steps = [
        ("achievements", Value::Null),
        ("achievement", Value::Int(1)),
        ("tags", Value::Null),
    ];
    let mut save = with_a_list(&steps, "tag", &[1001, 1002, 1003]);
    save.set("achievements/achievement[1]/value", 1).unwrap();
    let mut files = Slot::new(save).encode().unwrap();
    let lump = files.get_mut("extra.bin").unwrap();
    lump.truncate(node_holding(lump, 1003).start);

    let damaged = Contents::new(&slot::FORMAT, files);
    let repaired = repair::repair(&damaged, repair::Options::default()).unwrap();
    assert!(lists_as_gone(&repaired.account, "achievement[1]/tags/tag"));
}

#[test]
fn a_value_whose_zeros_run_into_a_zeroed_size_is_assumed() {
    let mut save = Save::new(HeroId(0)).unwrap();
    save.set("state/gold", 0x01a0).unwrap();
    let mut bytes = save.encode().unwrap();
    // The gold's high byte, its count of children, and the next node's size.
    let next = node_holding(&bytes, 0x01a0).end;
    bytes[next - 2..next + 4].fill(0);

    let repaired = repaired(bytes);
    let assumed = repaired.account.assumed.listed.iter();
    let paths: Vec<_> = assumed.map(|entry| &entry.path).collect();
    assert_eq!(paths, ["state/gold"]);
}

#[test]
fn a_name_that_is_zeroed_with_the_next_size_is_listed_as_gone() {
    let whole = Save::new(HeroId(0)).unwrap().encode().unwrap();
    let document = reload::decode(&whole).value;
    let mut nodes = document.nodes();
    let node = nodes.find(|node| node.name() == Some(b"level_mp")).unwrap();
    let own = node.span().range();
    let mut bytes = whole.clone();
    bytes[own.start + 1..own.end + 4].fill(0);

    let repaired = repaired(bytes);
    assert!(lists_as_gone(&repaired.account, "level_mp"));
}

#[test]
fn zeros_over_a_type_and_half_a_number_give_no_other_number() {
    let mut save = Save::new(HeroId(0)).unwrap();
    save.set("state/gold", 0x0125).unwrap();
    let mut bytes = save.encode().unwrap();
    // The node ends with its type, its two bytes and its count of children.
    let end = node_holding(&bytes, 0x0125).end;
    bytes[end - 4..end - 2].fill(0);

    let repaired = repaired(bytes);
    assert!(lists_as_gone(&repaired.account, "state/gold"));
}

#[test]
fn two_zeros_among_the_names_do_not_cost_the_save() {
    let whole = Save::new(HeroId(0)).unwrap().encode().unwrap();
    // As two empty names, these shift all the later ones, which gives the framing only warnings.
    let name = whole.windows(2).rposition(|stored| stored == b"\x01x");
    let mut bytes = whole.clone();
    bytes[name.unwrap()..][..2].fill(0);

    assert!(repaired(bytes).contents.bytes(None) == whole);
}

#[test]
fn a_letter_more_or_less_in_an_unknown_name_gives_no_other_name() {
    let whole = Save::new(HeroId(0)).unwrap().encode().unwrap();
    let name = whole.windows(5).rposition(|stored| stored == b"\x04gold");
    let letters = name.unwrap() + 1;
    // No schema has `gilt`, so none can say which of its letters is the damage.
    for damaged in ["glt", "gxilt"] {
        let mut bytes = whole.clone();
        bytes.splice(letters..letters + 4, damaged.bytes());

        let repaired = repaired(bytes);
        let document = reload::decode(repaired.contents.bytes(None)).value;
        let mut names = document.names()[1..].iter();
        assert!(names.all(|name| rsav::is_known_name(name)), "{damaged}");
    }
}

#[test]
fn a_whole_table_is_found_whatever_the_root_is_named() {
    let mut whole = Save::new(HeroId(0)).unwrap().encode().unwrap();
    let root = whole.windows(5).rposition(|stored| stored == b"\x04rsav");
    whole[root.unwrap()..][..5].make_ascii_uppercase();
    let mut bytes = whole.clone();
    // This byte of the table's offset now puts it past the end.
    bytes[10] ^= 0x40;

    assert!(repaired(bytes).contents.bytes(None) == whole);
}

#[test]
fn a_text_with_both_line_ends_is_assumed_once_they_look_alike() {
    let mut save = Save::new(HeroId(0)).unwrap();
    save.set("game_client", "a\nb\r\nc").unwrap();
    let mut bytes = Vec::new();
    for byte in save.encode().unwrap() {
        if byte == b'\n' && !bytes.ends_with(b"\r") {
            bytes.push(b'\r');
        }
        bytes.push(byte);
    }

    let repaired = repaired(bytes);
    let assumed = repaired.account.assumed.listed.iter();
    let paths: Vec<_> = assumed.map(|entry| &entry.path).collect();
    assert_eq!(paths, ["game_client"]);
}
