//! The dump as one page. The save goes in as inert JSON, and the page's script shows it as text.

use std::io::{self, Write};

use hashbrown::HashMap;
use savecheck_codec::text::printable;
use savecheck_game::Names;
use serde::Serialize;

use super::describe;
use crate::Contents;
use crate::render::json::{self, Line};
use crate::render::{Policy, Report};

const PAGE: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("page.js");

#[derive(Serialize)]
struct Data<'a> {
    report: Line<'a>,
    parts: Vec<Part<'a>>,
    meanings: Vec<&'static str>,
}

#[derive(Serialize)]
struct Part<'a> {
    lump: Option<&'a str>,
    label: String,
    hex: String,
    /// For each field: its length, depth, role, name, value, and its place in `meanings`.
    fields: Vec<(usize, usize, u8, String, String, usize)>,
}

/// Writes a page that needs no other file: a map of the save, its bytes, and its fields.
///
/// # Errors
/// If `out` fails.
pub fn html(
    contents: &Contents,
    title: &str,
    names: &Names,
    out: &mut impl Write,
) -> io::Result<()> {
    let (mut meanings, mut places) = (Vec::new(), HashMap::new());
    let mut parts = Vec::new();
    for (lump, bytes) in contents.parts() {
        let mut fields = Vec::new();
        contents.fields(lump, &mut |field| {
            let meaning = *places.entry(field.meaning).or_insert_with(|| {
                meanings.push(field.meaning);
                meanings.len() - 1
            });
            if field.span.len > 0 {
                fields.push((
                    field.span.len,
                    field.depth,
                    field.role as u8,
                    field.name.into(),
                    describe(field, names),
                    meaning,
                ));
            }
        });
        parts.push(Part {
            lump,
            label: printable(lump.unwrap_or(title)).to_string(),
            hex: hex::encode(bytes),
            fields,
        });
    }
    let (findings, policy) = (contents.check(), Policy::default());
    let report = Report {
        path: title.as_ref(),
        format: contents.format_name(),
        findings: &findings,
        policy: &policy,
    };
    write!(out, "{PAGE}<script id=\"data\" type=\"application/json\">")?;
    json::write(
        &mut *out,
        &Data {
            report: report.into(),
            parts,
            meanings,
        },
    )?;
    writeln!(out, "</script>\n<script>\n{SCRIPT}</script>")
}
