//! The limits of a slot that a fuzzer has the time to reach.

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::rsav::Save;
use savecheck_codec::slot;

use crate::expect::same_items;
use crate::plain;
use crate::reference::slot::Slot;
use crate::reference::{Node, Value};

const MOST_FILES: usize = 10_000;
const MOST_REORDERED: usize = 100_000;

/// A slot that is at a limit, or one past it.
#[derive(Debug, Clone, Copy)]
pub enum NearLimit {
    /// Most cases are this, since the others are slow.
    Far,
    /// A folder with so many files.
    Files(usize),
    /// A save in which so many nodes need their order recorded.
    Reordered(usize),
}

impl NearLimit {
    /// Each limit, and one past it.
    pub const ALL: [Self; 4] = [
        Self::Files(MOST_FILES),
        Self::Files(MOST_FILES + 1),
        Self::Reordered(MOST_REORDERED),
        Self::Reordered(MOST_REORDERED + 1),
    ];
}

impl Arbitrary<'_> for NearLimit {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        /// Mutations favour the least and the greatest bytes, so the slow cases lie between them.
        const FIRST_CHOICE: u8 = 0x70;
        let index = u.arbitrary::<u8>()?.wrapping_sub(FIRST_CHOICE);
        Ok(Self::ALL
            .get(usize::from(index))
            .copied()
            .unwrap_or(Self::Far))
    }
}

/// A slot at a limit is taken, and one past it is refused.
pub fn stops_at_the_limit(case: &NearLimit) {
    let mut root = Node::new("rsav", Value::Null);
    match *case {
        NearLimit::Far => {}
        NearLimit::Files(count) => {
            let mut files = Slot::new(root).write();
            let clutter = (files.len()..count).map(|n| (format!("._{n:05}"), Vec::new()));
            files.extend(clutter);
            let expected = (count > MOST_FILES).then_some("slot/too-many-files");
            let findings = slot::check(&files);
            same_items(
                "the findings",
                expected,
                findings.iter().map(|one| one.rule.id),
            );
        }
        NearLimit::Reordered(count) => {
            // An unknown node before a known one is out of order. The limit is on all such nodes,
            // so two of them are under another parent.
            let script = root.add("script", Value::Null);
            script.add("", Value::Null);
            script.add("globals", Value::Null);
            root.add("ver", 7);
            let mut tree = plain::to_tree(&root);
            for _ in root.descendants().count() - 1..count {
                tree.append(tree.root().id(), "", 0);
            }
            let mut save = Save::globals_only();
            save.tree = tree;
            let is_written = slot::Slot::new(save).encode().is_ok();
            assert_eq!(is_written, count <= MOST_REORDERED, "whether it is written");
        }
    }
}
