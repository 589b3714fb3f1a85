//! A tree as the JSON of `conformance.md`.

use serde_json::json;

use super::fault::{Fault, Faults};
use super::{Node, Value};
use crate::text;

/// Lists every node, parents first.
pub(super) fn list_nodes(root: &Node, faults: Faults) -> serde_json::Value {
    let mut nodes = Vec::new();
    let mut waiting = vec![root];
    while let Some(node) = waiting.pop() {
        nodes.push(describe(node, faults));
        waiting.extend(node.children.iter().rev());
    }
    json!({ "nodes": nodes })
}

fn describe(node: &Node, faults: Faults) -> serde_json::Value {
    let mut object = json!({ "name": node.name, "children": node.children.len() });
    match &node.value {
        Value::None => {}
        Value::Integer(integer) => object["int"] = integer.to_string().into(),
        Value::Float(bits) => object["float"] = format!("{bits:016x}").into(),
        Value::String(bytes) => object["string"] = decode_string(bytes, faults).into(),
    }
    object
}

fn decode_string(bytes: &[u8], faults: Faults) -> String {
    if faults.has(Fault::StringAsUtf8) {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    text::latin1(bytes)
}
