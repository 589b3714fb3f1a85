//! The reader of the RELOAD container, after `reload.md`. It knows no schema.

mod cursor;
mod fault;
mod header;
mod json;
mod names;
mod node;
mod tree;
mod value;

use std::path::Path;

use crate::error::{Result, reject};
use crate::fault::Switch;
use crate::file;
use cursor::Cursor;
pub use fault::Fault;
use fault::Faults;
use names::NameTable;
pub(crate) use node::Node;
pub(crate) use value::Value;

/// Reads a RELOAD file with at most one fault on, and gives its nodes as JSON.
///
/// # Errors
///
/// Fails if the reader rejects the file or cannot read it.
pub fn read(path: &Path, fault: Option<Fault>) -> Result<serde_json::Value> {
    let faults = Switch(fault);
    let root = read_document(&file::read(path)?, faults)?;
    Ok(json::list_nodes(&root, faults))
}

/// Gives the root of a document, with no fault on.
pub(crate) fn parse(bytes: &[u8]) -> Result<Node> {
    read_document(bytes, Switch(None))
}

/// Gives a tree as JSON, with no fault on.
pub(crate) fn to_json(root: &Node) -> serde_json::Value {
    json::list_nodes(root, Switch(None))
}

fn read_document(bytes: &[u8], faults: Faults) -> Result<Node> {
    let mut cursor = Cursor::new(bytes, faults);
    let mut table_offset = header::read(&mut cursor, faults)?;
    let root_offset = cursor.position();
    if faults.has(Fault::TableOffsetIgnored) {
        table_offset = tree::read_end(&mut cursor)?;
    }

    cursor.seek(table_offset)?;
    let names = NameTable::read(&mut cursor, faults)?;

    cursor.seek(root_offset)?;
    let root = tree::read(&mut cursor, &names, faults)?;
    // A gap before the table is only a warning, as are bytes after it.
    if cursor.position() > table_offset {
        return reject("the name table starts before the root ends");
    }
    Ok(root)
}
