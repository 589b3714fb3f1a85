//! Compares a repaired RELOAD document with its original, node by node.

use std::ops::Range;

use savecheck_codec::{Format, rsav};
use savecheck_ops::Account;
use savecheck_ops::account::Loss;

use crate::generate::damage::{Damage, Kind, Splice};
use crate::oracles::repair::judge::{Case, Original, Outcome, Verdict};
use crate::oracles::salvage::audit;
use crate::reference::paths::{Located, locate};
use crate::reference::reload::{Document, encode, read};
use crate::reference::table::RSAV;
use crate::reference::{Node, Value};

/// The bytes of a node with no value and no children.
const SMALLEST_NODE: usize = 7;

/// The most own bytes of a node that is no string.
const LONGEST_HEAD: usize = 20;

/// The header's field that says where the name table is.
const TABLE_OFFSET: Range<usize> = 9..13;

/// What an edit by hand puts in place of a string.
const TYPED_TEXT: &str = "Bob";

/// A sound RELOAD document or RSAV save.
pub struct TreeSave {
    format: &'static Format,
    bytes: Vec<u8>,
    /// The tree, and where its parts are.
    pub document: Document,
}

/// The shortest form of a number, as the reference writes a string's length.
pub(super) fn vli(number: usize) -> Vec<u8> {
    let file = encode(&Node::new("", &vec![0; number][..]));
    let offsets = read(&file).expect("an unsound file was written").offsets[0];
    file[offsets.kind + 1..offsets.count - number].to_vec()
}

impl TreeSave {
    /// Reads one.
    pub fn new(format: &'static Format, bytes: Vec<u8>) -> Self {
        let document = read(&bytes).expect("the original is damaged");
        Self {
            format,
            bytes,
            document,
        }
    }

    /// The header's field that says where the name table is.
    pub fn table_offset(&self) -> Range<usize> {
        TABLE_OFFSET
    }

    /// The count at the start of the name table.
    pub fn name_count(&self) -> Range<usize> {
        let table = self.document.table;
        table..table + vli(self.document.names.len()).len()
    }

    /// The bytes of a stored name with its length. The first is 0.
    pub(super) fn name_span(&self, index: usize) -> Range<usize> {
        const LONGEST_WITH_ONE_BYTE: usize = 63;
        let stored_len =
            |name: &Vec<u8>| name.len() + 1 + usize::from(name.len() > LONGEST_WITH_ONE_BYTE);
        let names = &self.document.names;
        let start = self.document.table_end - names[index..].iter().map(stored_len).sum::<usize>();
        start..start + stored_len(&names[index])
    }

    /// The bytes of a node, from its size to its count of children.
    pub(super) fn node_span(&self, index: usize) -> Range<usize> {
        let offsets = self.document.offsets[index];
        offsets.size..offsets.children
    }

    /// The nodes of a tree of this format, parents first.
    pub(super) fn locate<'a>(&self, root: &'a Node) -> Vec<Located<'a>> {
        locate(root, self.has_schema().then_some(&*RSAV))
    }

    pub(super) fn has_schema(&self) -> bool {
        self.format == &rsav::FORMAT
    }

    /// Whether some damage may have left no value of the game, which starts with `state` or `script`.
    pub(super) fn may_leave_nothing(&self, damage: &Damage) -> bool {
        let mut nodes = self.document.root.descendants().zip(&self.document.offsets);
        let first = nodes.find(|(node, _)| node.is("gold") || node.is("int"));
        // The node before a hole is dropped with it.
        first.is_none_or(|(_, offsets)| damage.touches(&(0..offsets.children + LONGEST_HEAD)))
    }

    /// Damage to the names can hide where the first one starts. That is the root's, which salvage
    /// then lists as lost and spells as the engine does. So it does if the root's own bytes are gone.
    fn has_lost_its_first_name(&self, case: &Case<'_>) -> bool {
        let mut mended = case.account.mended.listed.iter();
        let is_listed = mended.any(|one| one.message.contains("lost from the name table"));
        let is_named_rsav = read(case.result).is_some_and(|read| read.root.name == b"rsav");
        let root = self.node_span(0);
        let is_the_root =
            |loss: &Loss| matches!(loss, Loss::Bytes { span, .. } if span.offset == root.start);
        let has_lost_its_root =
            case.damage.touches(&root) && case.account.gone.listed.iter().any(is_the_root);
        let table = self.document.table..self.bytes.len();
        let has_lost_its_start = case.damage.touches(&table) && is_listed;
        (has_lost_its_start || has_lost_its_root) && is_named_rsav
    }

    /// A result with the saved text in place of a typed one. Nothing tells those two apart, even
    /// where the typed text has the next bytes for its end.
    fn without_the_typed_text(&self, result: &Node, damage: &Damage) -> Node {
        let mut untyped = result.clone();
        if damage.kind != Kind::Edit {
            return untyped;
        }
        let originals = self.locate(&self.document.root);
        for new in self.locate(result) {
            let text = new.node.value.as_bytes().unwrap_or_default();
            if text.starts_with(TYPED_TEXT.as_bytes())
                && let Some(index) = originals.iter().position(|old| old.path == new.path)
                && damage.touches(&self.node_span(index))
            {
                untyped.descend_mut(&new.route).value = originals[index].node.value.clone();
            }
        }
        untyped
    }

    fn is_name_touched(&self, name: &[u8], damage: &Damage) -> bool {
        let index = self.document.names.iter().position(|other| other == name);
        index.is_some_and(|index| damage.touches(&self.name_span(index)))
    }
}

/// Whether an account lists a path as assumed. One that is long or full shortens and omits some.
pub(super) fn is_assumed(path: &str, account: &Account) -> bool {
    let mut listed = account.assumed.listed.iter();
    account.assumed.omitted > 0 || listed.any(|one| one.path == path || one.path.contains('…'))
}

impl Original for TreeSave {
    fn format(&self) -> &'static Format {
        self.format
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Each leaves the sizes and the table's offset as they were.
    fn edits_by_hand(&self) -> Vec<Damage> {
        let mut splices = Vec::new();
        for (node, offsets) in self.document.root.descendants().zip(&self.document.offsets) {
            let span = offsets.kind + 1..offsets.count;
            match &node.value {
                Value::Int(_) => {
                    for new in [99_i64, -1] {
                        splices.push(Splice::new(span.clone(), &new.to_le_bytes()[..span.len()]));
                    }
                }
                Value::Bytes(text) => {
                    // A new text, with its length put right and without.
                    let with_length = [&vli(TYPED_TEXT.len()), TYPED_TEXT.as_bytes()].concat();
                    splices.push(Splice::new(span.clone(), with_length));
                    splices.push(Splice::new(span.end - text.len()..span.end, TYPED_TEXT));
                }
                Value::Null | Value::Float(_) => {}
            }
        }
        let edit = |splice| Damage::new(Kind::Edit, [splice]);
        splices.into_iter().map(edit).collect()
    }

    fn compare(&self, case: &Case<'_>) -> Verdict {
        if case.result == self.bytes {
            return Ok(Outcome::Whole);
        }
        let result = read(case.result).ok_or("the result cannot be read")?.root;
        if case.result == case.damaged {
            return Ok(Outcome::Undetectable);
        }
        // Damage to the names can leave a file with no error, and with nothing to show where they
        // were changed. Repair then passes on what the engine would read.
        let is_passed_on =
            |sound: Document| sound.names != self.document.names && sound.root == result;
        if read(case.damaged).is_some_and(is_passed_on) {
            return Ok(Outcome::Warned);
        }
        // With no names, the zeros that end a file can take the place of those that a byte has moved.
        let is_read_so = |sound: Document| sound.names.is_empty() && sound.root == result;
        if case.damage.kind == Kind::Insertion && read(case.damaged).is_some_and(is_read_so) {
            return Ok(Outcome::Undetectable);
        }
        let original = &self.document.root;
        let count_children = |node: &Node| node.children.len();
        let old_shape = original.descendants().map(count_children);
        let has_its_shape = old_shape.eq(result.descendants().map(count_children));
        let is_salvaged = !has_its_shape || !case.account.rebuilt.is_empty();
        // A string that is typed shorter, by just the nodes after it, reads as one that holds them.
        let may_hide_nodes = case.damage.kind == Kind::Edit
            && case.damaged.len() + SMALLEST_NODE <= self.bytes.len();
        if is_salvaged && self.has_schema() && may_hide_nodes {
            return Ok(Outcome::Undetectable);
        }
        if is_salvaged && self.has_schema() {
            if audit(&self.bytes, case.result, case.account).is_ok() {
                return Ok(Outcome::Accounted);
            }
            let untyped = self.without_the_typed_text(&result, case.damage);
            audit(&self.bytes, &encode(&untyped), case.account)?;
            return Ok(Outcome::Undetectable);
        }
        // Any other repair has no way to list a node that it has moved.
        if !has_its_shape {
            return Err("nodes are added, lost or moved".into());
        }

        let mut outcome = Outcome::Whole;
        for (index, (old, new)) in original.descendants().zip(self.locate(&result)).enumerate() {
            if old.value == new.node.value && old.name == new.node.name {
                continue;
            }
            if index == 0 && old.value == new.node.value && self.has_lost_its_first_name(case) {
                outcome = Outcome::Accounted;
                continue;
            }
            let path = &new.path;
            let is_touched = case.damage.touches(&self.node_span(index));
            if !is_touched && !self.is_name_touched(&old.name, case.damage) {
                return Err(format!("`{path}` differs, though untouched"));
            }
            if !is_assumed(path, case.account) {
                return Err(format!("`{path}` differs, and is not assumed"));
            }
            outcome = Outcome::Accounted;
        }
        Ok(outcome)
    }
}
