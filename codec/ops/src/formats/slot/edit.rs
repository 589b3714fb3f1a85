//! Edits of a slot's state, and of its other lumps.

use std::collections::BTreeMap;

use savecheck_codec::reload::Tree;
use savecheck_codec::schema::Kind;
use savecheck_codec::slot::{self, Lump, Slot};
use savecheck_codec::{Contents, Files};

use super::lumps::{LumpPath, LumpRole, files_of};
use crate::error::Error;
use crate::options::{Edit, PathOptions};
use crate::tree::{self, WithSchema};
use crate::{ohrrpgce, typed};

pub(super) fn edit(
    contents: &Contents,
    edits: &[Edit<'_>],
    options: PathOptions,
    hints: &mut Vec<String>,
) -> Result<Contents, Error> {
    let mut state_edits = Vec::new();
    let mut lump_edits = Vec::new();
    for edit in edits {
        match LumpPath::of(contents, &edit.path.parse()?) {
            Some(path) => lump_edits.push((path, edit.value)),
            None => state_edits.push(*edit),
        }
    }

    let mut slot = Slot::decode_lenient(files_of(contents))?;
    ohrrpgce::edit(&mut slot.save, &state_edits, options, hints)?;
    unbind_objects(&mut slot, &state_edits)?;
    let mut files = encode(contents, slot)?;
    if !lump_edits.is_empty() {
        for (path, text) in lump_edits {
            edit_lump(&mut files, &path, text, options, hints)?;
        }
        slot::reseal(&mut files)?;
    }
    Ok(Contents::new(contents.format, files))
}

/// A global holds an object or an integer, so one that is edited as an integer lets its object go.
fn unbind_objects(slot: &mut Slot, edits: &[Edit<'_>]) -> Result<(), Error> {
    let Some(objects) = &slot.objects else {
        return Ok(());
    };
    let bound = objects.globals();
    let mut integers = BTreeMap::new();
    for edit in edits {
        let global = ohrrpgce::global_at(&edit.path.parse()?);
        if let Some(id) = global.filter(|id| bound.contains_key(id)) {
            integers.insert(id, slot.save.global(id));
        }
    }
    if !integers.is_empty() {
        slot.set_globals(&integers)?;
    }
    Ok(())
}

pub(super) fn rebuild(old: &Contents, slot: Slot) -> Result<Contents, Error> {
    Ok(Contents::new(old.format, encode(old, slot)?))
}

/// The slot's files, with the README as it was: someone may have written in it.
fn encode(old: &Contents, slot: Slot) -> Result<Files, Error> {
    let mut files = slot.encode()?;
    let mut parts = old.parts().into_iter();
    if let Some(readme) = parts.find(|part| LumpRole::of(*part) == LumpRole::Readme) {
        files.insert(slot::README.into(), readme.bytes.to_vec());
    }
    Ok(files)
}

fn edit_lump(
    files: &mut Files,
    path: &LumpPath,
    text: Option<&str>,
    options: PathOptions,
    hints: &mut Vec<String>,
) -> Result<(), Error> {
    // An encoded slot has its lumps' names in lower case.
    let name = path.file.to_ascii_lowercase();
    let schema = Lump::named(&name).and_then(Lump::schema);
    match (path.role, &path.inside.steps[..], text, schema) {
        (LumpRole::Own, [], None, _) => {
            files.remove(&name).ok_or_else(|| path.absent())?;
        }
        (LumpRole::Own, [], Some(text), _) if name == slot::VERSION => {
            if options.string {
                typed::require_text(Some(Kind::Int), &name)?;
            }
            let expected = |_| Error::bad_value("a version from 0 to 4294967295", text);
            let version: u32 = text.parse().map_err(expected)?;
            files.insert(name, version.to_le_bytes().into());
        }
        (LumpRole::Own, [_, ..], _, Some(schema)) => {
            let bytes = files.get_mut(&name).ok_or_else(|| path.absent())?;
            let tree = Tree::decode(bytes)?;
            let mut lump = WithSchema { tree, schema };
            tree::edit(&mut lump, &path.inside, text, options, hints)?;
            *bytes = lump.tree.encode()?;
        }
        _ => {
            let message = format!(
                "{} has no value at this path that can be changed",
                path.file
            );
            return Err(Error::DoesNotApply(message));
        }
    }
    Ok(())
}
