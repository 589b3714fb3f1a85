//! Differences between files, folders and the types that hold a save.

use savecheck_codec::reload::{Tree, TreeNode};
use savecheck_codec::rsav::{SCHEMA, Save};
use savecheck_codec::slot::Slot;
use savecheck_codec::text::{escape, plural, printable};
use savecheck_codec::{Contents, Data, Files};

use crate::text::window;
use crate::{Compare, debug_difference, listing};

/// How many bytes are shown, from the first that differs.
const SHOWN_BYTES: usize = 16;

/// A file. If it is a save, the fields that differ come first.
impl Compare for [u8] {
    fn difference(&self, expected: &Self) -> Option<String> {
        if self == expected {
            return None;
        }
        let bytes = byte_difference(self, expected);
        Some(match field_difference(self, expected) {
            Some(fields) => format!("{fields}\n{bytes}"),
            None => bytes,
        })
    }
}

fn field_difference(found: &[u8], expected: &[u8]) -> Option<String> {
    let expected = Contents::detect(expected.to_vec(), "").ok()?;
    let found = Contents::new(expected.format, found.to_vec());
    let in_values = listing::of(&found).difference(&listing::of(&expected));
    in_values.or_else(|| size_difference(&found, &expected))
}

/// Equal values may be stored at other widths, or a faulty reader may make two values look equal.
fn size_difference(found: &Contents, expected: &Contents) -> Option<String> {
    let found = field_sizes(found);
    let mut pairs = field_sizes(expected).into_iter().zip(found);
    let ((path, expected), (_, found)) = pairs.find(|(left, right)| left.1 != right.1)?;
    Some(format!("{path}: expected {expected} bytes, found {found}"))
}

fn field_sizes(contents: &Contents) -> Vec<(String, usize)> {
    let mut sizes = Vec::new();
    for part in contents.parts() {
        part.fields(&mut |field| sizes.push((window(field.path, 0), field.span.len)));
    }
    sizes
}

fn byte_difference(found: &[u8], expected: &[u8]) -> String {
    let pairs = expected.iter().zip(found);
    let offset = pairs.take_while(|(left, right)| left == right).count();
    let [expected, found] = [expected, found].map(|bytes| {
        let shown = bytes[offset..].iter().take(SHOWN_BYTES);
        let digits: Vec<_> = shown.map(|byte| format!("{byte:02x}")).collect();
        format!("[{}] of {}", digits.join(" "), plural(bytes.len(), "byte"))
    });
    format!("byte {offset}:\n  expected: {expected}\n     found: {found}")
}

/// The files of a folder.
impl Compare for Files {
    fn difference(&self, expected: &Self) -> Option<String> {
        let mut names = expected.keys().chain(self.keys());
        names.find_map(|name| {
            let difference = match (self.get(name), expected.get(name)) {
                (Some(found), Some(expected)) => found.difference(expected)?,
                (Some(_), None) => "expected no such file, found one".to_owned(),
                (None, _) => "expected this file, found none".to_owned(),
            };
            Some(format!("{}: {difference}", printable(name)))
        })
    }
}

impl Compare for Contents {
    fn difference(&self, expected: &Self) -> Option<String> {
        if self.format != expected.format {
            let found = self.format.name;
            let expected = expected.format.name;
            return Some(format!("expected the format {expected}, found {found}"));
        }
        match (&self.data, &expected.data) {
            (Data::File(found), Data::File(expected)) => found.difference(expected),
            (Data::Folder(found), Data::Folder(expected)) => {
                let files = found.difference(expected)?;
                // The first file that differs may be the manifest, which only follows the others.
                let other = Contents::new(self.format, expected.clone());
                let fields = listing::of(self).difference(&listing::of(&other));
                Some(fields.unwrap_or(files))
            }
            (Data::File(_), Data::Folder(_)) => Some("expected a folder, found a file".into()),
            (Data::Folder(_), Data::File(_)) => Some("expected a file, found a folder".into()),
        }
    }
}

/// Walks the nodes themselves, so that a fault in the encoder cannot hide a difference.
impl Compare for Tree {
    fn difference(&self, expected: &Self) -> Option<String> {
        if self == expected {
            return None;
        }
        let mut pairs = vec![(Some(self.root()), Some(expected.root()))];
        while let Some(pair) = pairs.pop() {
            let (Some(found), Some(expected)) = pair else {
                return Some(node_difference(pair.0, pair.1));
            };
            if found.name() != expected.name() || found.value() != expected.value() {
                return Some(node_difference(pair.0, pair.1));
            }
            pairs.extend(paired_children(found, expected).into_iter().rev());
        }
        Some("the nodes are equal, but the trees are not".into())
    }
}

type MaybeNode<'t> = Option<TreeNode<'t>>;

/// The children of two nodes, place by place, for as long as either has any.
fn paired_children<'t>(
    found: TreeNode<'t>,
    expected: TreeNode<'t>,
) -> Vec<(MaybeNode<'t>, MaybeNode<'t>)> {
    let mut found = found.children();
    let mut expected = expected.children();
    let pairs = std::iter::repeat_with(|| (found.next(), expected.next()));
    pairs
        .take_while(|(found, expected)| found.is_some() || expected.is_some())
        .collect()
}

fn node_difference(found: MaybeNode<'_>, expected: MaybeNode<'_>) -> String {
    let path = expected.or(found).map(|node| SCHEMA.path_of(node));
    let path = window(&path.unwrap_or_default(), 0);
    let [expected, found] = [expected, found].map(|node| match node {
        Some(node) => window(&format!("`{}` = {}", escape(node.name()), node.value()), 0),
        None => "no node".to_owned(),
    });
    format!("{path}: expected {expected}, found {found}")
}

impl Compare for Save {
    fn difference(&self, expected: &Self) -> Option<String> {
        self.tree.difference(&expected.tree)
    }
}

impl Compare for Slot {
    fn difference(&self, expected: &Self) -> Option<String> {
        let in_save = self.save.difference(&expected.save);
        in_save.or_else(|| debug_difference(self, expected))
    }
}
