//! Peak memory on saves of hostile shapes, as a multiple of the input.
//!
//! The counter takes a vector's whole capacity, and both of its buffers while it moves.

use savecheck_codec::reload::{self, NodeId, Tree};
use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::{self, LumpSet, MANIFEST, Slot};
use savecheck_codec::{Error, Files, Value, limits};
use savecheck_difference::assert_same;

/// How many times its input any piece of work may allocate, beside the input itself.
const BUDGET: f64 = 8.0;

/// About 2 MB of the smallest nodes. It is just past a power of two, where doubling wastes most.
const MANY: usize = (1 << 18) + 10;

const LONG: usize = 2 << 20;

/// Runs `work` and holds its peak to the budget. `--nocapture` shows the peak.
fn within_budget<T>(what: &str, input_len: usize, work: impl FnOnce() -> T) -> T {
    let (result, peak) = peak_of(work);
    let ratio = peak as f64 / input_len as f64;
    println!("{ratio:5.2} times {input_len} bytes: {what}");
    assert!(ratio <= BUDGET, "{what} took {ratio:.2} times its input");
    result
}

fn peak_of<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let mut result = None;
    let counts = allocation_counter::measure(|| result = Some(work()));
    (result.unwrap(), counts.bytes_max as usize)
}

/// Adds a few megabytes below a node.
type Shape = fn(&mut Tree, NodeId);

const SHAPES: [(&str, Shape); 5] = [
    ("wide", wide),
    ("deep", deep),
    ("short strings", short_strings),
    ("long string", long_string),
    ("many names", many_names),
];

fn wide(tree: &mut Tree, parent: NodeId) {
    for _ in 0..MANY {
        tree.append(parent, "", Value::Null);
    }
}

fn deep(tree: &mut Tree, parent: NodeId) {
    const DEPTH: usize = limits::MAX_DEPTH - 10;
    for _ in 0..MANY / DEPTH {
        let mut node = parent;
        for _ in 0..DEPTH {
            node = tree.append(node, "link", Value::Null);
        }
    }
}

fn short_strings(tree: &mut Tree, parent: NodeId) {
    for _ in 0..MANY {
        tree.append(parent, "text", Value::Bytes(b"a"));
    }
}

fn long_string(tree: &mut Tree, parent: NodeId) {
    tree.append(parent, "text", &vec![b'a'; LONG][..]);
}

fn many_names(tree: &mut Tree, parent: NodeId) {
    for index in 0..MANY {
        tree.append(parent, (index % 32_000).to_string(), Value::Null);
    }
}

/// A tree with a root and a line of nodes below it, and the last of those.
fn line(root: &str, path: &[&str]) -> (Tree, NodeId) {
    let mut tree = Tree::new(root);
    let mut node = tree.root().id();
    for name in path {
        node = tree.append(node, name, Value::Null);
    }
    (tree, node)
}

fn small_slot() -> Files {
    Slot::new(Save::globals_only()).encode().unwrap()
}

fn slot_with(lump: &str, bytes: Vec<u8>) -> Files {
    let mut files = small_slot();
    files.insert(lump.into(), bytes);
    slot::reseal(&mut files).unwrap();
    files
}

/// Changes a slot's manifest, and leaves its checksum as it was.
fn edit_manifest(files: &mut Files, edit: impl FnOnce(&mut Tree)) {
    let mut manifest = Tree::decode(&files[MANIFEST]).unwrap();
    edit(&mut manifest);
    files.insert(MANIFEST.into(), manifest.encode().unwrap());
}

fn total_len(files: &Files) -> usize {
    files.values().map(Vec::len).sum()
}

/// Holds all that takes a slot's files to the budget, and returns what they encode to again.
fn slot_within_budget(what: &str, files: &Files) -> Result<Files, Error> {
    let len = total_len(files);
    within_budget(&format!("check, {what}"), len, || slot::check(files));
    within_budget(&format!("lump set, {what}"), len, || LumpSet::of(files));
    let mut copy = files.clone();
    within_budget(&format!("reseal, {what}"), len, || slot::reseal(&mut copy))?;
    within_budget(&format!("decode and encode, {what}"), len, || {
        Slot::decode(files)?.encode()
    })
}

fn split(bytes: &[u8]) -> Result<Files, Error> {
    let tree = Tree::decode(bytes)?;
    Slot::new(Save { tree }).encode()
}

#[test]
fn a_tree_is_built_edited_and_encoded() {
    for (name, shape) in SHAPES {
        let (mut tree, root) = line("rsav", &[]);
        shape(&mut tree, root);
        let bytes = tree.encode().unwrap();
        let edited = within_budget(&format!("edit, {name}"), bytes.len(), || {
            let document = reload::decode(&bytes).value;
            let mut tree = Tree::from(&document);
            let added = tree.append(root, "added", Value::Bytes(b"text"));
            tree.move_before(added, |_| true);
            tree.remove(added);
            tree.with_name_table([]).encode().unwrap()
        });
        assert_same!(edited, bytes, "{name}");
    }
}

#[test]
fn a_tree_takes_at_most_32_bytes_a_node_and_grows_by_small_steps() {
    let (mut tree, root) = line("rsav", &[]);
    let ((), peak) = peak_of(|| wide(&mut tree, root));
    assert!(peak <= 32 * MANY, "{peak}");

    long_string(&mut tree, root);
    let mut tree = Tree::decode(&tree.encode().unwrap()).unwrap();
    let (added, peak) = peak_of(|| tree.append(root, "added", Value::Bytes(b"text")));
    assert!(peak <= 100_000, "{peak}");

    let ((), peak) = peak_of(|| {
        tree.move_before(added, |sibling| sibling.is("text"));
        tree.retain_children(root, |child| !child.is("text"));
        tree.remove(added);
    });
    assert_eq!(peak, 0);
    assert_eq!(tree.root().children().count(), MANY);
}

#[test]
fn a_save_is_split_and_merged() {
    let parents: [&[&str]; 3] = [&[], &["script"], &["slices", "sprite_layer", "children"]];
    for path in parents {
        for (name, shape) in SHAPES {
            let what = format!("{name} in /{}", path.join("/"));
            let (mut tree, parent) = line("rsav", path);
            shape(&mut tree, parent);
            let bytes = tree.encode().unwrap();
            let files = within_budget(&format!("split, {what}"), bytes.len(), || split(&bytes));
            let files = files.unwrap();
            let again = slot_within_budget(&what, &files).unwrap();
            assert_same!(again, files, "{what}");
        }
    }
}

/// A root with `count` children, of which the last belongs first.
fn out_of_order(count: usize) -> Tree {
    let (mut tree, root) = line("rsav", &[]);
    for _ in 1..count {
        tree.append(root, "", Value::Null);
    }
    tree.append(root, "script", Value::Null);
    tree
}

#[test]
fn an_order_is_written_up_to_its_limit_and_no_further() {
    let tree = out_of_order(limits::MAX_REORDERED_NODES);
    let bytes = tree.encode().unwrap();
    let files = within_budget("split, longest order", bytes.len(), || split(&bytes));
    assert_same!(Slot::decode(&files.unwrap()).unwrap().save.tree, tree);

    let bytes = out_of_order(limits::MAX_REORDERED_NODES + 1).encode();
    let bytes = bytes.unwrap();
    let refusal = within_budget("split, order too long", bytes.len(), || split(&bytes));
    let message = refusal.unwrap_err().to_string();
    assert!(message.contains(&limits::MAX_REORDERED_NODES.to_string()));
}

#[test]
fn an_order_of_any_length_is_read() {
    let (mut in_order, _) = line("rsav", &["script"]);
    let root = in_order.root().id();
    wide(&mut in_order, root);
    let mut files = split(&in_order.encode().unwrap()).unwrap();
    edit_manifest(&mut files, |manifest| {
        let layout = manifest.append(manifest.root().id(), "layout", Value::Null);
        let order = manifest.append(layout, "order", Value::Bytes(b""));
        manifest.append(order, "from", 1);
        for _ in 0..MANY {
            manifest.append(order, "from", 0);
        }
    });
    slot::reseal(&mut files).unwrap();

    assert!(slot_within_budget("long order", &files).is_err());
    assert_same!(
        Slot::decode(&files).unwrap().save.tree,
        out_of_order(MANY + 1)
    );
}

#[test]
fn the_bulk_is_in_a_lump_with_its_own_schema() {
    let lumps = [
        ("scriptobjs.bin", "scriptobjs"),
        ("scrinterpret.bin", "scrinterpret"),
        ("names.bin", "names"),
        ("map0_l.bin", "npcs"),
    ];
    for (lump, root) in lumps {
        for (name, shape) in SHAPES {
            let (mut tree, root) = line(root, &[]);
            shape(&mut tree, root);
            let files = slot_with(lump, tree.encode().unwrap());
            let again = slot_within_budget(&format!("{name} in {lump}"), &files).unwrap();
            assert_same!(again, files, "{name} in {lump}");
        }
    }
}

#[test]
fn the_bulk_is_in_the_manifest() {
    for (name, shape) in SHAPES {
        let mut files = small_slot();
        edit_manifest(&mut files, |manifest| {
            let list = manifest.root().child("lumps").unwrap();
            let entry = list.child("lump").unwrap().id();
            shape(manifest, entry);
        });
        slot::reseal(&mut files).unwrap();
        let again = slot_within_budget(&format!("{name} in the manifest"), &files).unwrap();
        assert_same!(again, files, "{name}");
    }
}

#[test]
fn the_manifest_lists_a_great_many_lumps() {
    let mut files = small_slot();
    edit_manifest(&mut files, |manifest| {
        let list = manifest.root().child("lumps").unwrap().id();
        for number in 0..MANY {
            manifest.append(list, "lump", format!("{number:x}").as_bytes());
        }
    });
    assert!(slot_within_budget("many entries", &files).is_err());
    assert!(LumpSet::of(&files).has("FFFF"));
}

#[test]
fn the_manifest_has_an_endless_name_table() {
    let names = (0..4 * MANY).flat_map(|number| format!("{number:x}\0").into_bytes());
    let names: Vec<u8> = names.collect();
    let mut files = small_slot();
    edit_manifest(&mut files, |manifest| {
        let layout = manifest.append(manifest.root().id(), "layout", Value::Null);
        manifest.append(layout, "names", &names[..]);
    });
    slot::reseal(&mut files).unwrap();
    let again = slot_within_budget("endless name table", &files).unwrap();
    assert_same!(Slot::decode(&again).unwrap().save, Save::globals_only());
}

#[test]
fn there_are_a_great_many_objects() {
    let (mut tree, root) = line("scriptobjs", &[]);
    for id in 0..MANY {
        tree.append(root, "object", id as i64);
    }
    let files = slot_with("scriptobjs.bin", tree.encode().unwrap());
    assert!(slot_within_budget("many objects", &files).is_err());
}

#[test]
fn the_names_of_globals_are_many_or_long() {
    let many = (0..MANY / 2).map(|number| format!("{number:x}").into_bytes());
    let cases = [
        ("many globals", many.collect()),
        ("a long name that is not UTF-8", vec![vec![0xff; LONG]]),
    ];
    for (what, names) in cases {
        let (mut tree, root) = line("names", &[]);
        for name in names {
            let global = tree.append(root, "global", 1);
            tree.append(global, "name", &name[..]);
        }
        let files = slot_with("names.bin", tree.encode().unwrap());
        assert_same!(slot_within_budget(what, &files).unwrap(), files, "{what}");
    }
}

#[test]
fn the_bulk_is_in_a_binary_lump() {
    for lump in ["map0_m.bin", "fixbits.bin"] {
        let files = slot_with(lump, vec![0xff; LONG]);
        assert_same!(slot_within_budget(lump, &files).unwrap(), files, "{lump}");
    }
}

#[test]
fn many_map_lumps_are_all_name_table() {
    let pair = |number: usize| [1 + (number / 200) as u8, 1 + (number % 200) as u8];
    let names: Vec<_> = (0..29_000).map(pair).collect();
    let tree = Tree::with_names(names.iter().map(|name| &name[..]), b"npcs");
    let lump = tree.encode().unwrap();
    let mut files = small_slot();
    for map in 0..40 {
        files.insert(format!("map{map}_l.bin"), lump.clone());
    }
    slot::reseal(&mut files).unwrap();
    assert_same!(
        slot_within_budget("many name tables", &files).unwrap(),
        files
    );
}

#[test]
fn a_sound_save_is_checked_with_no_memory_for_its_nodes() {
    let (mut tree, slices) = line("rsav", &["slices", "sprite_layer", "children"]);
    for _ in 0..MANY {
        let slice = tree.append(slices, "", Value::Null);
        tree.append(slice, "type", b"Container");
    }
    let bytes = tree.encode().unwrap();
    // The first check builds the schema's tables.
    rsav::check(&bytes).require_sound().unwrap();
    let (_, peak) = peak_of(|| rsav::check(&bytes));
    assert!(peak < bytes.len() / 100, "{peak} bytes");
}
