//! The lumps of a slot, each by what it means for paths and comparisons.

use std::io::Write;

use savecheck_codec::field::{self, Field, FieldKind, Visitor};
use savecheck_codec::slot::{self, Content, FIXES, Lump};
use savecheck_codec::{Contents, Data, Files, Part, Path, Value, bits};

use crate::compare::Section;
use crate::datum::Datum;
use crate::error::Error;
use crate::fields::try_each_field;
use crate::options::PathOptions;
use crate::tree;

pub(super) fn files_of(contents: &Contents) -> &Files {
    static NO_FILES: Files = Files::new();
    match &contents.data {
        Data::Folder(files) => files,
        Data::File(_) => &NO_FILES,
    }
}

/// What a lump is to paths and comparisons.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LumpRole {
    /// It holds a share of the RSAV tree.
    Share,
    /// It holds other state, under paths that start with its name.
    Own,
    Manifest,
    FixBits,
    Readme,
}

impl LumpRole {
    pub(super) fn of(part: Part<'_>) -> Self {
        Self::named(part.name.unwrap_or_default())
    }

    fn named(name: &str) -> Self {
        let Some(lump) = Lump::named(name) else {
            return Self::Own;
        };
        match (lump.name, lump.content) {
            (slot::MANIFEST, _) => Self::Manifest,
            (slot::FIX_BITS, _) => Self::FixBits,
            (_, Content::Text) => Self::Readme,
            (_, Content::Share) => Self::Share,
            _ => Self::Own,
        }
    }
}

/// What a lump adds to a comparison; `None` if all of it follows from the other lumps.
pub(super) fn section(part: Part<'_>) -> Option<Section<'_>> {
    let mut section = Section::of_part(part);
    let lump = Lump::named(&section.name);
    section.holds = lump.map_or("A lump of an unknown kind", |lump| lump.holds);
    match LumpRole::of(part) {
        LumpRole::Readme => return None,
        LumpRole::Own => {}
        LumpRole::Share => section.is_prefix = false,
        LumpRole::Manifest => {
            section.holds = "The game's fingerprints";
            section.set_walk(move |_, visit| manifest_fields(part, visit));
        }
        LumpRole::FixBits => {
            // The known bits follow from the state.
            let has_unknown_bit = bits::set_bits(part.bytes).any(|bit| bit >= FIXES.len());
            if !has_unknown_bit {
                return None;
            }
            section.holds = "Unknown fix bits";
            section.set_walk(|bytes, visit| visit(&blob(bytes)));
        }
    }
    Some(section)
}

fn blob(bytes: &[u8]) -> Field<'_> {
    Field {
        value: Value::Bytes(bytes),
        kind: FieldKind::Blob,
        ..Field::default()
    }
}

/// The manifest's fields, without those that only describe the other files.
fn manifest_fields(manifest: Part<'_>, visit: Visitor<'_>) {
    const BOOKKEEPING: [&str; 4] = ["version", "lumps", "layout", "checksum"];
    // Each child of the root decides for all the fields below it.
    let mut is_wanted = true;
    manifest.fields(&mut |field| {
        if field.role == field::Role::Data && field.depth == 1 {
            is_wanted = !BOOKKEEPING.contains(&field.name);
        }
        if is_wanted {
            visit(field);
        }
    });
}

/// A path that starts with the name of a lump.
pub(super) struct LumpPath {
    /// The file's name as the slot has it, or would have it.
    pub(super) file: String,
    pub(super) role: LumpRole,
    /// The steps after that name.
    pub(super) inside: Path,
}

impl LumpPath {
    /// `None` for a path of the RSAV tree.
    pub(super) fn of(contents: &Contents, path: &Path) -> Option<Self> {
        let (first, inside) = path.steps.split_first()?;
        let name = str::from_utf8(&first.name).ok()?;
        let mut files = contents.parts().into_iter().filter_map(|part| part.name);
        let file = match files.find(|file| file.eq_ignore_ascii_case(name)) {
            Some(file) => file.to_owned(),
            None => Lump::named(name).map(|_| name.to_ascii_lowercase())?,
        };
        let role = LumpRole::named(&file);
        let is_plain_name = first.key.is_none() && first.nth.is_none();
        (is_plain_name && role != LumpRole::Share).then(|| Self {
            file,
            role,
            inside: Path {
                steps: inside.to_vec(),
            },
        })
    }

    pub(super) fn absent(&self) -> Error {
        let path = format!("{}/{}", self.file, self.inside);
        Error::Absent {
            path: path.trim_end_matches('/').to_owned(),
            similar: Vec::new(),
        }
    }

    pub(super) fn get(
        &self,
        contents: &Contents,
        options: PathOptions,
        out: &mut dyn Write,
    ) -> Result<Vec<String>, Error> {
        let mut parts = contents.parts().into_iter();
        let part = parts.find(|part| part.name == Some(&self.file));
        let part = part.ok_or_else(|| self.absent())?;
        if let Some(schema) = Lump::named(&self.file).and_then(Lump::schema) {
            return tree::get(part, schema, &self.inside, options, out);
        }
        if !self.inside.steps.is_empty() {
            return Err(self.absent());
        }
        if options.string && self.role != LumpRole::Readme {
            return Err(Error::no_string(&self.file));
        }
        let print = |field: &Field<'_>| writeln!(out, "{}", Datum::of(field));
        try_each_field(part, print)?;
        Ok(Vec::new())
    }
}
