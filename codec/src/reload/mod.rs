//! RELOAD, OHRRPGCE's binary tree: a header, one root node, and a table of the nodes' names.
//!
//! [`decode`] gives a [`Document`], a flat tape that borrows the input. A [`Tree`] is the same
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

mod check;
mod document;
mod fields;
mod head;
mod names;
mod nodes;
mod read;
pub mod rules;
mod tree;
mod vli;
mod write;

pub use check::check;
pub(crate) use check::decode_checked;
pub(crate) use document::Cell;
pub use document::{Document, Node};
pub(crate) use fields::{TreeAssembler, fields_by_schema, name_fields};
pub(crate) use head::kind;
pub use read::decode;
pub use tree::{NodeId, Tree, TreeNode};

use crate::file::UTF8_BOM;
use crate::{Format, Likeness};

const MAGIC: &[u8] = b"RELD";
/// The magic, format version 1, and the header's own length. The name table's offset follows.
const FIXED_HEADER: &[u8] = b"RELD\x01\x0d\0\0\0";
const HEADER_LEN: usize = 13;

/// RELOAD documents that are no saves, in the list of formats.
pub static FORMAT: Format = Format {
    name: "reload",
    rules: rules::ALL,
    by_name: |_| Likeness::No,
    by_content,
    check,
    fields: |bytes, visit| fields_by_schema(bytes, None, visit),
    assembler: || Box::new(TreeAssembler::default()),
};

pub(crate) fn by_content(bytes: &[u8]) -> Likeness {
    let bytes = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes);
    if bytes.starts_with(MAGIC) {
        Likeness::Strong
    } else if bytes.get(MAGIC.len()..FIXED_HEADER.len()) == Some(&FIXED_HEADER[MAGIC.len()..]) {
        Likeness::Weak
    } else {
        Likeness::No
    }
}

/// The root's name, without decoding the rest. `None` if damage hides it.
pub(crate) fn root_name(bytes: &[u8]) -> Option<&[u8]> {
    let (index, _) = vli::read(bytes, HEADER_LEN + 4)?;
    names::peek(bytes, read::table_offset(bytes)?, index)
}
