//! A save as the JSON that the viewer reads. `viewer/pack.js` is the other side of this file.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::io::{self, Write};
use std::path::Path;

use hashbrown::HashMap;
use savecheck_codec::field::Field;
use savecheck_codec::text::printable;
use savecheck_codec::{Contents, Findings, Part, Segment};
use savecheck_game::Names;
use serde::Serialize;

use super::describe::describe;
use crate::encode::{Hex, Lazy, Shown, write_json};
use crate::fields::try_each_field;
use crate::formats::handler_of;
use crate::handler::Handler;
use crate::paths::{LONG_PATH, tail};
use crate::region::Region;
use crate::report::{Policy, Prospects, Report};

/// A map tells so many regions of a file apart. Any further ones are "other".
const MOST_REGIONS: usize = 200;
const LONGEST_LABEL: usize = 40;

/// Writes what the viewer shows: the findings with their advice, the bytes and the fields.
///
/// The JSON is for the viewer of the same release, and for nothing else.
///
/// # Errors
/// If `out` fails.
pub fn viewer_data(
    contents: &Contents,
    findings: &Findings,
    title: &str,
    names: &Names,
    out: &mut dyn Write,
) -> io::Result<()> {
    let report = Report {
        path: Path::new(title),
        format: contents.format.name,
        findings,
        policy: &Policy::default(),
    };
    write!(out, "{{\"report\":")?;
    write_json(&mut *out, &report)?;
    write!(out, ",\"advice\":")?;
    write_advice(contents, findings, out)?;

    write!(out, ",\"parts\":[")?;
    let mut writer = PartWriter {
        handler: handler_of(contents.format),
        title,
        names,
        meanings: Table::default(),
        shapes: Table::default(),
    };
    for (index, part) in contents.parts().into_iter().enumerate() {
        if index > 0 {
            write!(out, ",")?;
        }
        writer.write(part, out)?;
    }
    write!(out, "],\"meanings\":")?;
    write_json(&mut *out, &writer.meanings.into_list())?;
    write!(out, ",\"shapes\":")?;
    write_shapes(&writer.shapes.into_list(), out)?;
    write!(out, "}}")
}

/// What to do about each rule that is broken, by its id.
fn write_advice(contents: &Contents, findings: &Findings, out: &mut dyn Write) -> io::Result<()> {
    let prospects = Prospects::of(contents, findings);
    let advice: BTreeMap<_, _> = findings
        .counts()
        .map(|(rule, _)| (rule.id, prospects.advice(rule)))
        .collect();
    write_json(out, &advice)
}

fn write_shapes(shapes: &[Vec<Segment>], out: &mut dyn Write) -> io::Result<()> {
    let as_pairs = |shape: &Vec<Segment>| -> Vec<_> {
        let pair = |segment: &Segment| (segment.kind.name(), segment.len);
        shape.iter().map(pair).collect()
    };
    write_json(out, &Lazy(|| shapes.iter().map(as_pairs)))
}

/// Things that thousands of fields share, so that a field has only the place of one.
struct Table<T>(HashMap<T, usize>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Eq + Hash> Table<T> {
    fn place_of(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let mut entries = Vec::from_iter(self.0);
        entries.sort_unstable_by_key(|&(_, place)| place);
        entries.into_iter().map(|(item, _)| item).collect()
    }
}

#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
struct RegionJson {
    label: String,
    is_folded: bool,
}

/// The regions of one file.
#[derive(Default)]
struct Regions {
    table: Table<RegionJson>,
    /// The place of the last field's.
    current: usize,
}

impl Regions {
    fn place_of(&mut self, region: Region<'_>) -> usize {
        let (label, is_folded) = match &region {
            Region::Same => return self.current,
            Region::Labelled(label) => (label.as_ref(), false),
            Region::Folded(label) => (*label, true),
        };
        let mut json = RegionJson {
            label: tail(label, LONGEST_LABEL).into_owned(),
            is_folded,
        };
        let is_full = self.table.0.len() >= MOST_REGIONS;
        if is_full && !is_folded && !self.table.0.contains_key(&json) {
            json.label = "other".into();
        }
        self.current = self.table.place_of(json);
        self.current
    }
}

struct PartWriter<'a> {
    handler: &'static dyn Handler,
    title: &'a str,
    names: &'a Names,
    /// The spec's sentences.
    meanings: Table<&'static str>,
    /// The ways in which fields divide into segments.
    shapes: Table<Vec<Segment>>,
}

impl PartWriter<'_> {
    fn write(&mut self, part: Part<'_>, out: &mut dyn Write) -> io::Result<()> {
        let label = printable(part.name.unwrap_or(self.title));
        write!(out, "{{\"lump\":")?;
        write_json(&mut *out, &part.name)?;
        write!(out, ",\"label\":")?;
        write_json(&mut *out, &Shown(label))?;
        write!(out, ",\"hex\":\"{}\",\"fields\":[", Hex(part.bytes))?;

        let mut regions = Regions::default();
        let mut separator = "";
        let write_field = |field: &Field<'_>| {
            if field.span.len == 0 {
                return Ok(());
            }
            out.write_all(separator.as_bytes())?;
            separator = ",";
            // The script takes them in this order, and its `Role` has the numbers of ours.
            let row = (
                field.span.len,
                field.depth,
                field.role as u8,
                tail(field.step, LONG_PATH),
                Shown(std::fmt::from_fn(|f| describe(field, self.names, f))),
                self.meanings.place_of(field.meaning),
                self.shapes.place_of(part.segments(field)),
                regions.place_of(self.handler.region_of(field)),
            );
            write_json(&mut *out, &row)
        };
        try_each_field(part, write_field)?;
        write!(out, "],\"regions\":")?;
        write_json(&mut *out, &regions.table.into_list())?;
        write!(out, "}}")
    }
}
