//! The dump as one page. The save goes in as inert JSON, and the page's script shows it as text.

use std::io::{self, Write};
use std::path::Path;

use hashbrown::HashMap;
use savecheck_codec::field::Field;
use savecheck_codec::text::printable;
use savecheck_codec::{Contents, Part};
use savecheck_game::Names;

use super::describe::describe;
use crate::encode::{Hex, Shown, write_json};
use crate::fields::try_each_field;
use crate::paths::{LONG_PATH, tail};
use crate::report::{Policy, Report};

const PAGE: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("page.js");

/// Writes a page that needs no other file: a map of the save, its bytes, and its fields.
///
/// # Errors
/// If `out` fails.
pub fn html(
    contents: &Contents,
    title: &str,
    names: &Names,
    out: &mut dyn Write,
) -> io::Result<()> {
    let report = Report {
        path: Path::new(title),
        format: contents.format.name,
        findings: &contents.check(),
        policy: &Policy::default(),
    };
    write!(out, "{PAGE}<script id=\"data\" type=\"application/json\">")?;
    write!(out, "{{\"report\":")?;
    write_json(&mut *out, &report)?;

    write!(out, ",\"parts\":[")?;
    let mut meanings = Meanings::default();
    for (index, part) in contents.parts().into_iter().enumerate() {
        if index > 0 {
            write!(out, ",")?;
        }
        write_part(part, title, names, &mut meanings, out)?;
    }
    write!(out, "],\"meanings\":")?;
    write_json(&mut *out, &meanings.all)?;
    writeln!(out, "}}</script>\n<script>\n{SCRIPT}</script>")
}

/// The spec's sentences. Thousands of fields share one, so a field has only its place here.
#[derive(Default)]
struct Meanings {
    all: Vec<&'static str>,
    places: HashMap<&'static str, usize>,
}

impl Meanings {
    fn place_of(&mut self, meaning: &'static str) -> usize {
        *self.places.entry(meaning).or_insert_with(|| {
            self.all.push(meaning);
            self.all.len() - 1
        })
    }
}

fn write_part(
    part: Part<'_>,
    title: &str,
    names: &Names,
    meanings: &mut Meanings,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, "{{\"lump\":")?;
    write_json(&mut *out, &part.name)?;
    write!(out, ",\"label\":")?;
    write_json(&mut *out, &Shown(printable(part.name.unwrap_or(title))))?;
    write!(out, ",\"hex\":\"{}\",\"fields\":[", Hex(part.bytes))?;

    let mut separator = "";
    let write_field = |field: &Field<'_>| {
        if field.span.len == 0 {
            return Ok(());
        }
        out.write_all(separator.as_bytes())?;
        separator = ",";
        // The script takes them in this order, and its `ROLES` are in the order of `Role`.
        let row = (
            field.span.len,
            field.depth,
            field.role as u8,
            tail(field.step, LONG_PATH),
            Shown(describe(field, names)),
            meanings.place_of(field.meaning),
        );
        write_json(&mut *out, &row)
    };
    try_each_field(part, write_field)?;
    write!(out, "]}}")
}
