//! Values in a game's RELOAD lumps.

use savecheck_codec::reload::Node;

use crate::error::Error;
use crate::limits::MAX_NAME_BYTES;

/// The integer of a node; 0 for any other value.
pub(crate) fn int_of(node: Node<'_>) -> i64 {
    node.value().int().unwrap_or(0)
}

/// The bytes of a node's first child of this name; none if there is no such text.
pub(crate) fn child_bytes<'d>(node: Node<'d>, name: &str) -> &'d [u8] {
    let bytes = node.child(name).and_then(|child| child.value().bytes());
    bytes.unwrap_or_default()
}

/// As [`child_bytes`], for a name that will be kept.
pub(crate) fn child_name<'d>(node: Node<'d>, name: &str) -> Result<&'d [u8], Error> {
    let bytes = child_bytes(node, name);
    if bytes.len() > MAX_NAME_BYTES {
        return Err(Error::too_many(MAX_NAME_BYTES, "bytes in a name"));
    }
    Ok(bytes)
}

/// The nodes called `name` in the first child called `group`.
pub(crate) fn grandchildren<'d>(
    node: Node<'d>,
    group: &str,
    name: &str,
) -> impl Iterator<Item = Node<'d>> {
    node.child(group)
        .into_iter()
        .flat_map(move |group| group.children_named(name))
}
