//! A save as JSON: it holds the save's values, and gives the same bytes back.

use savecheck_codec::{Class, Contents, Part};
use savecheck_ops::account::Purpose;
use savecheck_ops::json::{export, import};
use serde_json::{Value as Json, json};

use super::account::Expected;
use super::model::Model;
use super::samples::Sample;
use crate::expect::{same_bytes, same_items};
use crate::oracles::promises::{assert_inert, is_sound};
use crate::reference::table::{MANIFEST, NAMES, OBJECTS, RSAV, Table};
use crate::reference::tools::fields::{self, Field, Shape};
use crate::reference::tools::shown::{Datum, LONG_PATH};
use crate::reference::{reload, tag};

/// The JSON holds each field of the save, says what it leaves out, and imports as the same save.
pub fn exports_its_values(sample: &Sample) {
    let contents = sample.contents();
    let text = assert_exported(&sample.model, &contents);
    let imported = import(text.as_bytes());
    assert_eq!(
        imported.is_ok(),
        is_sound(&contents.check()),
        "{imported:?}"
    );
    if let Ok(imported) = imported {
        assert_same_save(&sample.model.contents(), &imported);
    }
}

/// Two saves have the same files.
pub(super) fn assert_same_save(expected: &Contents, found: &Contents) {
    assert_eq!(found.format, expected.format);
    let [expected, found] = [expected, found].map(Contents::parts);
    let name = |part: &Part<'_>| part.name.map(str::to_owned);
    same_items(
        "the files",
        expected.iter().map(name),
        found.iter().map(name),
    );
    for (expected, found) in expected.iter().zip(found) {
        same_bytes(
            found.name.unwrap_or("the file"),
            expected.bytes,
            found.bytes,
        );
    }
}

/// Returns the JSON.
pub(super) fn assert_exported(model: &Model, contents: &Contents) -> String {
    let mut output = Vec::new();
    let account = export(contents, &mut output).unwrap();
    let text = assert_inert(&output);
    assert!(!text.contains('<'), "a page would act on the JSON");
    let json: Json = serde_json::from_str(text).unwrap();
    assert_eq!(json["savecheck"], 1);
    assert_eq!(json["format"], contents.format.name);

    let mut expected = Expected::default();
    let parts = contents.parts();
    let files = json
        .get("files")
        .map_or(std::slice::from_ref(&json), |files| {
            files.as_array().unwrap()
        });
    assert_eq!(files.len(), parts.len(), "the count of files");
    for (part, file) in parts.into_iter().zip(files) {
        assert_eq!(file["name"].as_str(), part.name);
        let (objects, values) = objects_of(model, part);
        same_items("the fields", &objects, file["fields"].as_array().unwrap());
        expected.kept += values;
    }
    expected.lose_stray(contents);
    // The JSON has no layout, but it has every value, right or wrong.
    expected.mend(contents, &contents.check(), |rule| {
        rule.class == Class::Value
    });
    expected.assert_matches(&account, Purpose::Conversion);
    text.to_owned()
}

/// The objects for one file's fields, and how many of them are values.
fn objects_of(model: &Model, part: Part<'_>) -> (Vec<Json>, usize) {
    if let Model::Tag(save) = model {
        return (entry_objects(save), save.entries.len());
    }
    let Some(document) = reload::read(part.bytes) else {
        let datum = match (part.name, part.bytes.try_into()) {
            (Some("version.bin"), Ok(bytes)) => Datum::Int(u32::from_le_bytes(bytes).into()),
            (Some("README.TXT"), _) => Datum::Text(part.bytes.to_vec()),
            _ => Datum::Blob(part.bytes.to_vec()),
        };
        return (vec![object_of(&Field::new(String::new(), datum))], 1);
    };
    let table: Option<&Table> = match part.name {
        None => model.table(),
        Some("manifest.bin") => Some(&MANIFEST),
        Some("names.bin") => Some(&NAMES),
        Some("scriptobjs.bin") => Some(&OBJECTS),
        Some(_) => Some(&RSAV),
    };
    let fields = fields::of_tree(&document.root, table);
    let mut objects = vec![encoding("root", &document.root.name)];
    objects.extend(fields.iter().map(object_of));
    objects.extend(document.names.iter().map(|name| encoding("name", name)));
    let values = fields.iter().filter(|field| field.is_value());
    (objects, values.count())
}

fn entry_objects(save: &tag::Save) -> Vec<Json> {
    let prefix = save.has_prefix.then(|| encoding("prefix", b"ASSBF1.0"));
    let entry = |field: Field| json!({"path": field.path, "int": field.datum.json(), "string": latin1(&field.string)});
    let entries = fields::of_tag(save).into_iter().map(entry);
    prefix.into_iter().chain(entries).collect()
}

fn encoding(name: &str, text: &[u8]) -> Json {
    json!({"encoding": name, "text": latin1(text)})
}

fn object_of(field: &Field) -> Json {
    let depth = field.route.len();
    let mut object = if field.path.len() > LONG_PATH && depth > 1 {
        json!({"path": field.step(), "depth": depth})
    } else {
        json!({"path": field.path})
    };
    match &field.datum {
        Datum::Int(_) if field.shape != Shape::Key => object["int"] = field.datum.json(),
        Datum::Float(_) => object["float"] = field.datum.json(),
        Datum::Text(text) => object["text"] = json!(latin1(text)),
        Datum::Blob(_) => object["hex"] = field.datum.json(),
        _ => {}
    }
    object
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}
