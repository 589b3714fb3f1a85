//! Exported JSON that a person or a tool has been at, and what importing it gives.

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::{Contents, Data, Finding};
use savecheck_ops::Error;
use savecheck_ops::json::{export, import};
use serde_json::{Value as Json, json};

use super::exported::assert_same_save;
use super::samples::Sample;
use crate::generate::edges::{self, I64, one_in};
use crate::oracles::promises::{assert_inert, is_sound};
use crate::reference::paths::locate;
use crate::reference::tools::shown::Datum;
use crate::reference::{reload, tag};

/// The lines on which an export has its version and its format.
const VERSION_LINE: usize = 2;
const FORMAT_LINE: usize = 3;

/// What may stand in a field after its path, and is a mistake whatever the field is.
const BAD_MEMBERS: [&str; 16] = [
    r#""int":0.5"#,
    r#""int":1e16"#,
    r#""int":-1e16"#,
    r#""int":9223372036854775808"#,
    r#""int":"seven""#,
    r#""int":[]"#,
    r#""int":1,"text":"1""#,
    r#""int":1,"float":1"#,
    r#""int":1,"hex":"01""#,
    r#""float":"3ff0000000000000""#,
    r#""hex":"abc""#,
    r#""text":"\u0100""#,
    r#""int":1,"string":"\u0100""#,
    r#""int":1,"encoding":"name""#,
    r#""int":1,"\u001b":1"#,
    r#""int" 1"#,
];

/// An exported save, and what is done to its text.
#[derive(Debug)]
pub struct Retouch {
    touch: Touch,
    /// Picks the field, where one is needed.
    pick: usize,
    encoding: Encoding,
    sample: Sample,
}

#[derive(Debug, Clone, Copy)]
enum Touch {
    /// A tool sorts the keys, and puts the text on one line or on many.
    Layout { is_pretty: bool },
    /// An integer gets a new value.
    Integer(i64, Spelling),
    /// A field gets one of [`BAD_MEMBERS`], on a line of its own.
    BadField(&'static str),
    /// The start says that it is of another version or format.
    BadStart(usize, &'static str),
    /// A slot gets another file, on the line of the first.
    BadFile(&'static str),
    /// A field gets a byte that is not UTF-8.
    BadByte,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Spelling {
    Number,
    Quoted,
    /// With a decimal point, where that is exact.
    Decimal,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Encoding {
    Utf8,
    MarkedUtf8,
    Utf16Le,
    Utf16Be,
}

impl Arbitrary<'_> for Retouch {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        const BAD_STARTS: [(usize, &str); 5] = [
            (VERSION_LINE, r#""savecheck": 2,"#),
            (VERSION_LINE, r#""savecheck": 0,"#),
            (FORMAT_LINE, r#""format": "zip","#),
            (FORMAT_LINE, r#""format": "slot", "#),
            (FORMAT_LINE, r#""format": 1,"#),
        ];
        let touch = match u.int_in_range(0..=9)? {
            0 => Touch::Layout {
                is_pretty: u.arbitrary()?,
            },
            1 => Touch::Integer(
                u.choose(&[1, -1])? * ((1 << 53) + u.int_in_range(-1..=1)?),
                u.arbitrary()?,
            ),
            2..=4 => Touch::Integer(edges::int(u, I64)?, u.arbitrary()?),
            5 | 6 => Touch::BadField(u.choose(&BAD_MEMBERS)?),
            7 => {
                let &(line, text) = u.choose(&BAD_STARTS)?;
                Touch::BadStart(line, text)
            }
            8 => Touch::BadFile(u.choose(&["README.TXT", "notes.txt"])?),
            _ => Touch::BadByte,
        };
        Ok(Self {
            touch,
            pick: u.arbitrary::<u8>()?.into(),
            encoding: u.arbitrary()?,
            sample: if one_in(u, 4)? {
                Sample::with_globals(u)?
            } else {
                u.arbitrary()?
            },
        })
    }
}

/// The line of a field that has a path.
struct FieldLine {
    /// From 1.
    number: usize,
    lump: Option<String>,
    /// Its place among the fields of its file that have paths.
    place: usize,
    object: Json,
}

fn field_lines(lines: &[String]) -> Vec<FieldLine> {
    let mut fields = Vec::new();
    let mut lump = None;
    let mut place = 0;
    for (line, number) in lines.iter().zip(1..) {
        if let Some(rest) = line.strip_prefix("{\"name\": \"") {
            lump = rest.split('"').next().map(str::to_owned);
            place = 0;
        } else if line.starts_with("  {\"path\"") {
            let object = serde_json::from_str(line.trim_end_matches(',')).unwrap();
            let lump = lump.clone();
            fields.push(FieldLine {
                number,
                lump,
                place,
                object,
            });
            place += 1;
        }
    }
    fields
}

/// Retouched JSON imports as the save that it describes, or is refused with the line of its mistake.
pub fn imports_or_names_the_line(case: &Retouch) {
    let contents = case.sample.model.contents();
    let mut output = Vec::new();
    export(&contents, &mut output).unwrap();
    let lines: Vec<_> = assert_inert(&output).lines().map(str::to_owned).collect();
    // Chance would seldom pair each of them with a field that it could pass for a value of.
    let touches = match case.touch {
        Touch::BadField(_) => BAD_MEMBERS.map(Touch::BadField).to_vec(),
        touch => vec![touch],
    };
    for touch in touches {
        import_retouched(case, touch, contents.clone(), lines.clone());
    }
}

fn import_retouched(case: &Retouch, touch: Touch, contents: Contents, mut lines: Vec<String>) {
    let Some(expected) = retouch(touch, case.pick, contents, &mut lines) else {
        return;
    };

    let text = lines.join("\n");
    let marked = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let bytes = match (touch, case.encoding) {
        (Touch::BadByte, _) => text
            .bytes()
            .map(|byte| if byte == 0 { 0xff } else { byte })
            .collect(),
        (_, Encoding::Utf8) => text.into_bytes(),
        (_, Encoding::MarkedUtf8) => format!("\u{feff}{text}").into_bytes(),
        (_, Encoding::Utf16Le) => marked().flat_map(u16::to_le_bytes).collect(),
        (_, Encoding::Utf16Be) => marked().flat_map(u16::to_be_bytes).collect(),
    };
    match (expected, import(&bytes)) {
        (Ok(expected), Ok(found)) => assert_same_save(&expected, &found),
        (Err(expected), Err(error @ Error::Json { line, .. })) => {
            assert_eq!(line, expected, "the line of: {error}");
            assert_inert(error.to_string().as_bytes());
        }
        (expected, found) => panic!(
            "expected the line {:?}, found {:?}",
            expected.err(),
            found.err()
        ),
    }
}

/// Changes the text, and gives the save that it then describes or the line of its mistake. `None`
/// if the save has nothing that the touch applies to.
fn retouch(
    touch: Touch,
    pick: usize,
    mut save: Contents,
    lines: &mut Vec<String>,
) -> Option<Result<Contents, usize>> {
    let fields = field_lines(lines);
    // The manifest's values follow from the other files.
    let mut candidates: Vec<_> = fields.iter().collect();
    candidates.retain(|field| field.lump.as_deref() != Some("manifest.bin"));
    if let Touch::Integer(..) = touch {
        candidates.retain(|field| {
            field.object.get("int").is_some() && field.lump.as_deref() != Some("version.bin")
        });
    }
    let field = *candidates.get(pick.checked_rem(candidates.len())?)?;
    let line = &mut lines[field.number - 1];
    let comma = if line.ends_with(',') { "," } else { "" };

    Some(match touch {
        Touch::Layout { is_pretty } => {
            let json: Json = serde_json::from_str(&lines.join("\n")).unwrap();
            *lines = vec![if is_pretty {
                format!("{json:#}")
            } else {
                json.to_string()
            }];
            Ok(is_sound(&save.check()).then_some(save)?)
        }
        Touch::Integer(int, spelling) => {
            let mut object = field.object.clone();
            object["int"] = match (spelling, Datum::Int(int).json()) {
                (Spelling::Decimal, Json::Number(_)) => json!(int as f64),
                (Spelling::Quoted, _) => json!(int.to_string()),
                _ => json!(int),
            };
            *line = format!("{object}{comma}");
            set_integer(&mut save, field, int);
            match save.check().first_error() {
                Some(error) => Err(line_of(error, &fields)),
                None => Ok(save),
            }
        }
        Touch::BadField(member) => {
            *line = format!("{{\"path\":{},{member}}}{comma}", field.object["path"]);
            Err(field.number)
        }
        Touch::BadStart(number, text) => {
            // A slot is a mistake only where there are `fields`.
            let is_right = save.format.is_folder() && text.contains("slot");
            lines[number - 1] = (!is_right).then(|| text.to_owned())?;
            Err(number)
        }
        Touch::BadFile(name) => {
            let first = lines
                .iter()
                .position(|line| line.starts_with("{\"name\""))?;
            let file = json!({"name": name, "fields": [{"path": "", "hex": ""}]});
            lines[first].insert_str(0, &format!("{file},"));
            is_sound(&save.check()).then_some(Err(first + 1))?
        }
        Touch::BadByte => {
            // No export has a NUL, so that can stand for the byte until the text is encoded.
            line.insert(0, '\0');
            Err(field.number)
        }
    })
}

fn set_integer(save: &mut Contents, field: &FieldLine, int: i64) {
    let bytes = match &mut save.data {
        Data::File(bytes) => bytes,
        Data::Folder(files) => files.get_mut(field.lump.as_ref().unwrap()).unwrap(),
    };
    if let Some(mut document) = reload::read(bytes) {
        let route = locate(&document.root, None).swap_remove(field.place).route;
        document.root.descend_mut(&route).value = int.into();
        *bytes = reload::encode_with_names(&document.root, &document.names);
    } else {
        let mut entries = tag::decode(bytes).unwrap();
        entries.entries[field.place].integer = int.to_string();
        *bytes = entries.encode();
    }
    save.seal().unwrap();
}

/// The line of the field that an error is about, or else of its nearest ancestor.
fn line_of(error: &Finding, fields: &[FieldLine]) -> usize {
    let mut path = error.field.as_str();
    loop {
        let is_it = |field: &&FieldLine| field.lump == error.lump && field.object["path"] == path;
        match (fields.iter().rfind(is_it), path.rsplit_once('/')) {
            (Some(field), _) => return field.number,
            (None, Some((parent, _))) => path = parent,
            (None, None) => return FORMAT_LINE,
        }
    }
}
