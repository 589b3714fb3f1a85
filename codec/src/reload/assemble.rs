//! Builds a document from fields. It needs no schema, since a path holds each key.

use super::arena::NodeId;
use super::tree::Tree;
use crate::error::{Error, invalid};
use crate::field::{Assembler, Field, Role};
use crate::path::Step;
use crate::value::Value;

#[derive(Default)]
pub(crate) struct TreeAssembler {
    tree: Option<Tree>,
    /// The last node at each depth below the root.
    ancestors: Vec<Ancestor>,
    /// Their steps, each with a slash after it.
    path: String,
    names: Vec<Vec<u8>>,
}

struct Ancestor {
    node: NodeId,
    /// Where its step ends in the path.
    end: usize,
}

impl TreeAssembler {
    fn push_node(&mut self, field: &Field<'_>) -> Result<(), Error> {
        let tree = self.tree.as_mut().ok_or_else(no_root)?;
        let root = tree.root().id();
        if field.path.is_empty() {
            tree.set_value(root, field.value);
            return Ok(());
        }

        let last_slash = memchr::memrchr(b'/', field.path.as_bytes());
        let (above, last_step) = field.path.split_at(last_slash.map_or(0, |at| at + 1));
        // With a depth, the path is only the last step.
        match field.depth.checked_sub(1) {
            Some(levels_above) if levels_above > self.ancestors.len() => return Err(astray()),
            Some(levels_above) => self.ancestors.truncate(levels_above),
            None => while self.ancestors.pop_if(|it| it.end > above.len()).is_some() {},
        }
        if !self.path.starts_with(above) {
            return Err(astray());
        }

        let step = Step::parse(last_step)?;
        let value = match (step.key, field.value) {
            (None, value) => value,
            (Some(key), Value::Null) => Value::Int(key),
            (Some(key), value) if value == Value::Int(key) => value,
            (Some(key), value) => return Err(invalid!("expected the key {key}, found {value}")),
        };
        let parent = self.ancestors.last().map_or(root, |parent| parent.node);
        self.path
            .truncate(self.ancestors.last().map_or(0, |parent| parent.end));
        self.path.push_str(last_step);
        self.path.push('/');
        self.ancestors.push(Ancestor {
            node: tree.append(parent, step.name, value),
            end: self.path.len(),
        });
        Ok(())
    }
}

fn astray() -> Error {
    invalid!("a field must follow its parent, or a sibling and its children")
}

fn no_root() -> Error {
    invalid!("the first field must be the encoding `root`, with the root's name")
}

impl Assembler for TreeAssembler {
    fn push(&mut self, field: &Field<'_>) -> Result<(), Error> {
        match (field.role, field.path, field.value) {
            (Role::Data, ..) => self.push_node(field)?,
            (_, "root", Value::Bytes(name)) if self.tree.is_none() => {
                self.tree = Some(Tree::new(name));
            }
            (_, "name", Value::Bytes(name)) => self.names.push(name.to_vec()),
            _ => {
                return Err(invalid!(
                    "expected the encoding `name`, or one `root`, with text"
                ));
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Vec<u8>, Error> {
        let tree = self.tree.ok_or_else(no_root)?;
        tree.with_name_table(self.names.iter().map(Vec::as_slice))
            .encode()
    }
}
