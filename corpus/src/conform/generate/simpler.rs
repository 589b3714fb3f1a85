//! Files that are one step simpler than a given one, by what the references read in it.
//!
//! A generator has a least save, and a least form of each part. These steps go on below that.

use std::ops::Range;

use savecheck_fuzz::reference::sav::at::SLOT_BYTES;
use savecheck_fuzz::reference::{Node, Value, reload, tag};

use crate::conform::case::Format;

/// A tree with more nodes gives too many files to hold. Shrinking the choices leaves far fewer.
const MOST_NODES: usize = 400;
/// For the same reason, only so many entries have their own parts shortened.
const MOST_ENTRIES: usize = 8;

/// The bolder steps come first. A file that cannot be read has none.
pub(super) fn files(format: Format, file: &[u8]) -> Vec<Vec<u8>> {
    match format {
        Format::Tag => {
            let saves = tag::decode(file).map(|save| simpler_saves(&save));
            saves.iter().flatten().map(tag::Save::encode).collect()
        }
        Format::Reload | Format::Rsav => {
            let root = reload::decode(file).filter(|root| root.descendants().count() <= MOST_NODES);
            let trees = root.map(|root| simpler_trees(&root));
            trees.iter().flatten().map(reload::encode).collect()
        }
        Format::Sav => simpler_legacy_files(file),
        Format::Slot => Vec::new(),
    }
}

/// The parts of a list that are worth removing: all of it, its halves, and so on down to eighths,
/// and then its ends.
fn parts(len: usize) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    for count in [1, 2, 4, 8] {
        parts.extend((0..count).map(|part| len * part / count..len * (part + 1) / count));
    }
    parts.extend([0..len.min(1), len.saturating_sub(1)..len]);
    parts.retain(|part| !part.is_empty());
    parts
}

fn shorter<T: Clone>(list: &[T]) -> impl Iterator<Item = Vec<T>> {
    let without = |part: Range<usize>| [&list[..part.start], &list[part.end..]].concat();
    parts(list.len()).into_iter().map(without)
}

fn simpler_saves(save: &tag::Save) -> Vec<tag::Save> {
    let mut saves = Vec::new();
    let mut add = |change: &dyn Fn(&mut tag::Save)| change(saves.push_mut(save.clone()));
    add(&|save| save.has_prefix = false);
    for entries in shorter(&save.entries) {
        add(&|save| save.entries.clone_from(&entries));
    }
    for (at, entry) in save.entries.iter().enumerate().take(MOST_ENTRIES) {
        for key in shorter(&entry.key) {
            add(&|save| save.entries[at].key.clone_from(&key));
        }
        for string in shorter(&entry.string) {
            add(&|save| save.entries[at].string.clone_from(&string));
        }
        for integer in ["0", &entry.integer[..entry.integer.len() - 1]] {
            add(&|save| save.entries[at].integer = integer.into());
        }
    }
    saves
}

/// Each tree that differs from this one in one node.
fn simpler_trees(node: &Node) -> Vec<Node> {
    let mut trees = node.children.clone();
    let mut add = |change: &dyn Fn(&mut Node)| change(trees.push_mut(node.clone()));
    for children in shorter(&node.children) {
        add(&|node| node.children.clone_from(&children));
    }
    for name in shorter(&node.name) {
        add(&|node| node.name.clone_from(&name));
    }
    if node.value != Value::Null {
        add(&|node| node.value = Value::Null);
    }
    for bytes in shorter(node.value.as_bytes().unwrap_or_default()) {
        add(&|node| node.value = bytes[..].into());
    }
    for (at, child) in node.children.iter().enumerate() {
        for simpler in simpler_trees(child) {
            add(&|node| node.children[at].clone_from(&simpler));
        }
    }
    trees
}

/// Without some slots, or with zeros for some of the words that are not 0.
fn simpler_legacy_files(file: &[u8]) -> Vec<Vec<u8>> {
    const MOST_SINGLE_WORDS: usize = 64;
    let slots: Vec<_> = file.chunks(SLOT_BYTES).collect();
    let mut files: Vec<_> = shorter(&slots).map(|slots| slots.concat()).collect();

    let words = file.as_chunks::<2>().0.iter().enumerate();
    let used: Vec<_> = words
        .filter(|(_, word)| **word != [0, 0])
        .map(|(at, _)| 2 * at)
        .collect();
    let single = (0..used.len().min(MOST_SINGLE_WORDS)).map(|index| index..index + 1);
    for part in parts(used.len()).into_iter().chain(single) {
        let simpler = files.push_mut(file.to_vec());
        for &at in &used[part] {
            simpler[at..at + 2].fill(0);
        }
    }
    files
}
