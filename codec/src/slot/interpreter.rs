//! `scrinterpret.bin`: the running scripts.

use std::sync::LazyLock;

use super::objects::{ObjectIds, check_values};
use super::{ScriptValue, rules};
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

/// One call of a script.
#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    /// The script's id.
    pub script: i64,
    /// Where in its compiled code it is.
    pub position: i64,
    /// Its arguments and variables.
    pub locals: Vec<ScriptValue>,
}

/// What a script waits for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wait {
    /// The command that it waits in.
    pub command: Vec<u8>,
    /// The command's arguments.
    pub arguments: Vec<i64>,
}

/// One triggered script with all that it has called.
#[derive(Debug, Clone, PartialEq)]
pub struct Thread {
    /// The highest runs first.
    pub id: i64,
    /// The call stack, outermost first.
    pub frames: Vec<Frame>,
    /// The value stack, bottom first.
    pub stack: Vec<ScriptValue>,
    /// `None` if it is ready to run.
    pub wait: Option<Wait>,
}

/// The running scripts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Interpreter {
    /// The nodes, unknown ones included.
    pub tree: Tree,
}

impl Default for Interpreter {
    fn default() -> Self {
        Self {
            tree: Tree::new(SCHEMA.root_name),
        }
    }
}

impl Interpreter {
    /// Every thread.
    pub fn threads(&self) -> impl Iterator<Item = Thread> {
        let frame = |node: TreeNode<'_>| Frame {
            script: node.child_int("script").unwrap_or(0),
            position: node.int(),
            locals: ScriptValue::read_all(node.child("locals")),
        };
        let wait = |node: TreeNode<'_>| Wait {
            command: node.value().bytes().unwrap_or_default().to_vec(),
            arguments: node.children_named("arg").map(TreeNode::int).collect(),
        };
        self.tree
            .root()
            .children_named("thread")
            .map(move |node| Thread {
                id: node.int(),
                frames: node.children_named("frame").map(frame).collect(),
                stack: ScriptValue::read_all(node.child("stack")),
                wait: node.child("wait").map(wait),
            })
    }

    /// Adds a thread, or replaces the one with its id.
    pub fn insert(&mut self, thread: &Thread) {
        let tree = &mut self.tree;
        let node = tree.replace_keyed("thread", thread.id);
        for frame in &thread.frames {
            let call = tree.append(node, "frame", frame.position);
            tree.append(call, "script", frame.script);
            ScriptValue::write_all(&frame.locals, tree, call, "locals");
        }
        ScriptValue::write_all(&thread.stack, tree, node, "stack");
        if let Some(Wait { command, arguments }) = &thread.wait {
            let wait = tree.append(node, "wait", &command[..]);
            for &argument in arguments {
                tree.append(wait, "arg", argument);
            }
        }
    }

    /// Removes the threads that are inside a script that `stop` picks by its id.
    pub fn stop_scripts(&mut self, stop: impl Fn(i64) -> bool) {
        let stopped = |frame: TreeNode<'_>| frame.child_int("script").is_some_and(&stop);
        let root = self.tree.root().id();
        self.tree
            .retain_children(root, |thread| !thread.children_named("frame").any(stopped));
    }
}

/// The rules that the schema cannot state.
pub(super) fn check(root: Node<'_>, ids: &ObjectIds, findings: &mut Findings) {
    for thread in root.children_named("thread") {
        for frame in thread.children_named("frame") {
            if frame.child("script").is_none() {
                let message = format_args!(
                    "expected a script for position {}, found none",
                    frame.value()
                );
                findings.add(
                    &rules::FRAME_WITHOUT_SCRIPT,
                    frame.span(),
                    "script",
                    message,
                );
            }
        }
        let locals = thread
            .children_named("frame")
            .filter_map(|frame| frame.child("locals"));
        for holder in locals.chain(thread.child("stack")) {
            check_values(holder, ids, findings);
        }
    }
}
