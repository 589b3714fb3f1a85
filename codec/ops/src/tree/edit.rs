//! One edit of a tree, from the text that a user typed.

use savecheck_codec::reload::Tree;
use savecheck_codec::rsav::{self, Save};
use savecheck_codec::schema::{Kind, Schema};
use savecheck_codec::{NewValue, Path};

use super::hints;
use crate::error::Error;
use crate::options::{Edit, PathOptions};
use crate::typed::{Typed, guess_kind, require_text};

type CodecResult<T> = Result<T, savecheck_codec::Error>;

/// A tree with the setter that guards it.
pub(crate) trait Editable {
    fn schema(&self) -> &'static Schema;
    fn tree(&self) -> &Tree;
    fn set(&mut self, path: &Path, value: NewValue<'_>) -> CodecResult<()>;
    fn remove(&mut self, path: &Path) -> CodecResult<bool>;
}

/// A game's state is changed through the library's own setter, so that the two cannot disagree.
impl Editable for Save {
    fn schema(&self) -> &'static Schema {
        &rsav::SCHEMA
    }

    fn tree(&self) -> &Tree {
        &self.tree
    }

    fn set(&mut self, path: &Path, value: NewValue<'_>) -> CodecResult<()> {
        Save::set(self, &path.to_string(), value)
    }

    fn remove(&mut self, path: &Path) -> CodecResult<bool> {
        Save::remove(self, &path.to_string())
    }
}

/// Any other tree.
pub(crate) struct WithSchema {
    pub(crate) tree: Tree,
    pub(crate) schema: &'static Schema,
}

impl Editable for WithSchema {
    fn schema(&self) -> &'static Schema {
        self.schema
    }

    fn tree(&self) -> &Tree {
        &self.tree
    }

    fn set(&mut self, path: &Path, value: NewValue<'_>) -> CodecResult<()> {
        self.schema.set(&mut self.tree, path, value)
    }

    fn remove(&mut self, path: &Path) -> CodecResult<bool> {
        self.schema.remove(&mut self.tree, path)
    }
}

/// Sets the value at a path from its text, or with no text removes it.
pub(crate) fn edit(
    target: &mut impl Editable,
    path: &Path,
    text: Option<&str>,
    options: PathOptions,
    hints: &mut Vec<String>,
) -> Result<(), Error> {
    if path.steps.is_empty() {
        return Err(Error::bad_value("a path", ""));
    }
    let schema = target.schema();
    let root = schema.resolve(target.tree().root());
    let known_kind = schema.kind_of(path).filter(|&kind| kind != Kind::Any);
    if options.string {
        require_text(known_kind, &path.to_string())?;
    }
    hints.extend(hints::repeats(root, path));

    let Some(text) = text else {
        let was_there = target.remove(path)?;
        if !was_there {
            return Err(hints::absent(schema, path));
        }
        return Ok(());
    };
    let kind = match known_kind {
        Some(kind) => kind,
        None if options.string => Kind::Text,
        None => guess_kind(root.get(path)?, text),
    };
    let result = match Typed::parse(text, kind)? {
        // Without a schema, only the text says that the node is a flag.
        Typed::Switch(false) if known_kind.is_none() => target.remove(path).map(drop),
        value => target.set(path, value.as_new_value()),
    };
    result.map_err(|error| match error {
        savecheck_codec::Error::UnknownPath(spelling) => Error::UnknownPath {
            path: spelling,
            similar: hints::similar_paths(schema, path),
        },
        other => other.into(),
    })
}

/// Makes edits in a document that is a file of its own.
pub(crate) fn edit_file(
    bytes: &[u8],
    schema: &'static Schema,
    edits: &[Edit<'_>],
    options: PathOptions,
    hints: &mut Vec<String>,
) -> Result<Vec<u8>, Error> {
    let tree = Tree::decode(bytes)?;
    let mut target = WithSchema { tree, schema };
    for Edit { path, value } in edits {
        edit(&mut target, &path.parse()?, *value, options, hints)?;
    }
    Ok(target.tree.encode()?)
}
