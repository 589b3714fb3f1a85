//! Comparisons that fail with the first difference, and not with both values in full.

use std::fmt::Debug;

use crate::reference::Node;

/// Two files are the same.
#[track_caller]
pub fn same_bytes(what: &str, expected: &[u8], found: &[u8]) {
    const SHOWN: usize = 16;
    if expected == found {
        return;
    }
    let at = expected.iter().zip(found).take_while(|(a, b)| a == b);
    let at = at.count();
    let excerpt = |bytes: &[u8]| format!("{:02x?}", &bytes[at..bytes.len().min(at + SHOWN)]);
    panic!(
        "{what}, at byte {at}: expected {} of {} bytes, found {} of {}",
        excerpt(expected),
        expected.len(),
        excerpt(found),
        found.len(),
    );
}

/// Two lists are the same.
#[track_caller]
pub fn same_items<T: PartialEq + Debug>(
    what: &str,
    expected: impl IntoIterator<Item = T>,
    found: impl IntoIterator<Item = T>,
) {
    let mut expected = expected.into_iter();
    let mut found = found.into_iter();
    for index in 0.. {
        match (expected.next(), found.next()) {
            (None, None) => return,
            (expected, found) if expected == found => {}
            (expected, found) => panic!(
                "{what}, item {index}: expected {}, found {}",
                brief(expected),
                brief(found)
            ),
        }
    }
}

fn brief(item: Option<impl Debug>) -> String {
    item.map_or("no more".into(), |item| {
        format!("{:.400}", format!("{item:?}"))
    })
}

/// Two trees are the same.
#[track_caller]
pub fn same_tree(what: &str, expected: &Node, found: &Node) {
    if expected == found {
        return;
    }
    let mut path = String::new();
    let mut pair = (Some(expected), Some(found));
    while let (Some(expected), Some(found)) = pair
        && expected.name == found.name
        && expected.value == found.value
    {
        path += &format!("/{}", expected.name.escape_ascii());
        if let Some(key) = expected.value.as_int() {
            path += &format!("[{key}]");
        }
        let children = expected.children.iter().zip(&found.children);
        let at = children.take_while(|(a, b)| a == b).count();
        pair = (expected.children.get(at), found.children.get(at));
    }
    let (expected, found) = pair;
    panic!(
        "{what}, under {path}: expected {}, found {}",
        brief(expected),
        brief(found)
    );
}
