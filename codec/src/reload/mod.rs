//! RELOAD, OHRRPGCE's binary tree: a header, one root node, and a table of the nodes' names.
//!
//! [`decode`] gives a [`Document`], which borrows the input. A [`Tree`] is the same
//! thing owned, for editing. Nothing here recurses, so depth cannot overflow the stack.
//!
//! ```
//! use savecheck_codec::{Value, reload};
//! let mut tree = reload::Tree::new("persist");
//! tree.append(tree.root().id(), "count", 3);
//! let bytes = tree.encode()?;
//!
//! let document = reload::decode(&bytes).into_result()?;
//! let count = document.root().and_then(|root| root.child("count")).unwrap();
//! assert_eq!(count.value(), Value::Int(3));
//! assert_eq!(document.encode()?, bytes);
//! # Ok::<(), savecheck_codec::Error>(())
//! ```

mod arena;
mod assemble;
mod cause;
mod check;
mod common;
mod document;
mod fields;
mod flaw;
mod format;
mod from_document;
mod head;
mod header;
pub mod loose;
mod name_set;
mod names;
mod node;
mod nodes;
mod paths;
mod read;
mod recount;
mod reencode;
mod rewrite;
pub(crate) mod rules;
mod slip;
mod survey;
mod tree;
mod twins;
mod view;
mod vli;
mod walk;
mod write;

pub use arena::NodeId;
pub use cause::Undone;
pub use check::{check, decode, undo};
pub use document::Document;
pub use format::FORMAT;
pub use node::Node;
pub use recount::recount_names;
pub use tree::{Tree, TreeNode};
pub use view::NodeView;

pub(crate) use assemble::TreeAssembler;
pub(crate) use cause::{blame_one_cause, undo as undo_by};
pub(crate) use check::{decode_checked, decode_irregular, oddities, presume_regular};
pub(crate) use fields::{fields, segments};
pub(crate) use head::{Head, kind};
pub(crate) use name_set::{NameSet, Renumbering};
pub(crate) use paths::{Guide, name_fields, step_to};
pub(crate) use read::root_name;
pub(crate) use rewrite::{Rewriter, rewrite};
pub(crate) use slip::Judge;
pub(crate) use walk::{Next, Visitor};
