//! `scrinterpret.bin`: the running scripts.

use std::sync::LazyLock;

use super::objects::{ObjectIds, check_values};
use super::rules;
use crate::Findings;
use crate::reload::{Node, Tree, TreeNode};
use crate::schema::build::{MAX, any, int, key, node, text};
use crate::schema::{Row, Schema};

pub(super) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema::new("scrinterpret", ROWS));

#[rustfmt::skip]
static ROWS: &[Row] = &[
    node("", "The running scripts"),
    key("thread", MAX, "One triggered script with all that it has called; the highest key runs first"),
    int("thread/frame", "A call, outermost first. Its value is the position in the compiled script").list().range(0, MAX),
    int("thread/frame/script", "The script's id").optional().range(1, 32_767),
    node("thread/frame/locals", "Its arguments and variables"),
    any("thread/frame/locals/value", "The next one: an integer, a float, or nothing and a ref").list(),
    int("thread/frame/locals/value/ref", "The id of an object in scriptobjs.bin").optional(),
    node("thread/stack", "The value stack, bottom first"),
    any("thread/stack/value", "As a local").list(),
    int("thread/stack/value/ref", "The id of an object in scriptobjs.bin").optional(),
    text("thread/wait", "The command that it waits in, such as waitforkey; absent if it is ready to run").optional(),
    int("thread/wait/arg", "The command's next argument").list(),
];

/// The running scripts. A thread is one triggered script with all that it has called.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Interpreter {
    /// The nodes, unknown ones included.
    pub tree: Tree,
}

impl Interpreter {
    /// How many threads there are.
    pub fn thread_count(&self) -> usize {
        self.tree.root().children_named("thread").count()
    }

    /// The id of the script of each call in each thread.
    pub(super) fn scripts(&self) -> impl Iterator<Item = i64> {
        let threads = self.tree.root().children_named("thread");
        threads.flat_map(scripts_of)
    }

    /// Removes the threads that are inside a script that `stop` picks by its id.
    pub fn stop_scripts(&mut self, stop: impl Fn(i64) -> bool) {
        let root = self.tree.root().id();
        let is_stopped = |node: TreeNode<'_>| node.is("thread") && scripts_of(node).any(&stop);
        self.tree.retain_children(root, |node| !is_stopped(node));
    }
}

fn scripts_of(thread: TreeNode<'_>) -> impl Iterator<Item = i64> {
    let frames = thread.children_named("frame");
    frames.filter_map(|frame| frame.child_int("script"))
}

/// The rules that the schema cannot state.
pub(super) fn check(root: Node<'_>, ids: &ObjectIds, findings: &mut Findings) {
    for thread in root.children_named("thread") {
        let frames = || thread.children_named("frame");
        for frame in frames().filter(|frame| frame.child("script").is_none()) {
            let position = frame.value();
            let message = format_args!("expected a script for position {position}, found none");
            let rule = &rules::FRAME_WITHOUT_SCRIPT;
            findings.add(rule, frame.span(), "script", message);
        }
        let locals = frames().filter_map(|frame| frame.child("locals"));
        for holder in locals.chain(thread.child("stack")) {
            check_values(holder, ids, findings);
        }
    }
}
